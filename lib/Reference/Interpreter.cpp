// Walks a function, and builds a lazy tensor for each of its values.

#include "dwconv/Reference/Interpreter.h"
#include "ScalarOps.h"
#include "Tensors.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Reference/Placement.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

namespace {

using Outcome = llvm::Expected<LazyTensorPtr>;

/// A value's type, as far as it is known before a call.
struct Declared {
  ArrayRef<int64_t> shape;
  dwconv_element_type type;

  static llvm::Expected<Declared> read(Type type);
};

class Interpreter {
public:
  llvm::Error define(Value value, const LazyTensorPtr &tensor);
  llvm::Error run(Operation *op);
  LazyTensorPtr lookUp(Value value) const { return values.at(value); }

private:
  Outcome evaluate(OpResult result, const Declared &declared);
  Outcome evaluateScalar(OpResult result, dwconv_element_type type) const;
  Outcome evaluateAffine(Operation *op, AffineMap map) const;
  Outcome readExtent(Value source, int64_t dim) const;
  LazyTensorPtr collapse(tensor::CollapseShapeOp op) const;
  LazyTensorPtr relayout(Value source, LayoutAttr from, LayoutAttr to) const;

  int64_t getInteger(Value value) const {
    return static_cast<int64_t>(lookUp(value)->get(0).value);
  }
  /// Fills the dynamic entries of `shape` from `sizes`.
  SmallVector<int64_t> resolve(ArrayRef<int64_t> shape, ValueRange sizes) const;

  DenseMap<Value, LazyTensorPtr> values;
};

} // namespace

llvm::Expected<Declared> Declared::read(Type type) {
  ArrayRef<int64_t> shape;
  Type element = type;
  if (isa<RankedTensorType, PackedType>(type)) {
    shape = getLogicalType(type).getShape();
    element = getLogicalType(type).getElementType();
  }
  std::optional<dwconv_element_type> known = toElementType(element);
  if (type.isIntOrIndex() && !known)
    known = DWCONV_INDEX;
  if (!known)
    return formatError("expected a type that dwconv computes with, got {0}",
                       type);
  return Declared{shape, *known};
}

/// Returns the stored elements of a dense or resource attribute.
static llvm::Expected<HostTensor> readElements(ElementsAttr attr,
                                               dwconv_element_type type) {
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast<DenseElementsAttr>(attr))
    bytes = dense.getRawData();
  else if (auto resource = dyn_cast<DenseResourceElementsAttr>(attr))
    bytes = resource.getData();
  llvm::Expected<HostTensor> tensor =
      HostTensor::create(attr.getShapedType().getShape(), type);
  if (!tensor)
    return tensor;
  MutableArrayRef<uint8_t> stored = tensor->getBytes();
  if (bytes.size() != stored.size() && !isa<SplatElementsAttr>(attr))
    return formatError("expected a constant of {0} bytes, got {1}",
                       stored.size(), bytes.size());
  for (size_t at = 0; at < stored.size(); at += bytes.size())
    llvm::copy(bytes, stored.begin() + at);
  return tensor;
}

/// `layout` is the name of the one that `attr` is stored in.
static Outcome readConstant(ElementsAttr attr, StringRef layout,
                            const Declared &declared) {
  llvm::Expected<HostTensor> stored = readElements(attr, declared.type);
  if (!stored)
    return stored.takeError();
  StorageOrder order =
      llvm::cantFail(StorageOrder::parse(layout, declared.shape.size()));
  HostTensor logical(declared.shape, declared.type);
  int64_t index = 0;
  Placement(order, declared.shape, getRowMajorStrides(stored->getShape()))
      .forEachOffset(
          [&](int64_t offset) { logical.set(index++, stored->get(offset)); });
  return ownTensor(std::move(logical));
}

static LazyTensorPtr makeIndex(int64_t value) {
  return makeSplat({}, DWCONV_INDEX,
                   Estimate::exactly(static_cast<double>(value)));
}

SmallVector<int64_t> Interpreter::resolve(ArrayRef<int64_t> shape,
                                          ValueRange sizes) const {
  auto next = sizes.begin();
  return llvm::map_to_vector(shape, [&](int64_t extent) {
    return ShapedType::isDynamic(extent) ? getInteger(*next++) : extent;
  });
}

Outcome Interpreter::evaluateScalar(OpResult result,
                                    dwconv_element_type type) const {
  Operation *op = result.getOwner();
  if (!isa<arith::ConstantOp>(op) && !result.getType().isIntOrIndex() &&
      !result.getType().isF32())
    return formatError(
        "expected an op that the reference knows, got '{0}' of {1}",
        op->getName(), result.getType());
  llvm::Expected<ScalarFunction> function = getScalarFunction(result);
  if (!function)
    return function.takeError();
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return lookUp(operand)->get(0);
  });
  return makeSplat({}, type, (*function)(operands));
}

Outcome Interpreter::evaluateAffine(Operation *op, AffineMap map) const {
  Builder builder(op);
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value operand) -> Attribute {
        return builder.getIndexAttr(getInteger(operand));
      });
  SmallVector<int64_t> results;
  map.partialConstantFold(operands, &results);
  if (results.empty())
    return formatError("expected positive divisors and no overflow in '{0}'",
                       op->getName());
  return makeIndex(isa<affine::AffineMinOp>(op) ? *llvm::min_element(results)
                                                : *llvm::max_element(results));
}

Outcome Interpreter::readExtent(Value source, int64_t dim) const {
  ArrayRef<int64_t> shape = lookUp(source)->getShape();
  if (dim < 0 || dim >= std::ssize(shape))
    return formatError("expected a dimension below {0}, got {1}", shape.size(),
                       dim);
  return makeIndex(shape[dim]);
}

LazyTensorPtr Interpreter::collapse(tensor::CollapseShapeOp op) const {
  LazyTensorPtr source = lookUp(op.getSrc());
  SmallVector<int64_t> shape;
  for (const ReassociationIndices &dims : op.getReassociationIndices())
    shape.push_back(
        llvm::product_of(source->getShape().slice(dims.front(), dims.size())));
  return reshape(source, shape);
}

LazyTensorPtr Interpreter::relayout(Value source, LayoutAttr from,
                                    LayoutAttr to) const {
  AxisView view(lookUp(source), from);
  SmallVector<int64_t> shape;
  SmallVector<int64_t> strides;
  for (Axis axis : getDimensionAxes(to)) {
    shape.push_back(view.extents[axis]);
    strides.push_back(view.strides[axis]);
  }
  return getDimensionAxes(from) == getDimensionAxes(to)
             ? view.tensor
             : makeStrided(view.tensor, shape, strides);
}

Outcome Interpreter::evaluate(OpResult result, const Declared &declared) {
  return llvm::TypeSwitch<Operation *, Outcome>(result.getOwner())
      .Case<PackOp, UnpackOp>([&](auto op) {
        return relayout(op.getSource(), op.getSourceLayout(),
                        op.getResultLayout());
      })
      .Case<EmptyOp, tensor::EmptyOp>([&](auto op) {
        return makeSplat(resolve(declared.shape, op.getDynamicSizes()),
                         declared.type, Estimate::anything(0));
      })
      .Case([&](tensor::SplatOp op) {
        return makeSplat(resolve(declared.shape, op.getDynamicSizes()),
                         declared.type, lookUp(op.getInput())->get(0));
      })
      .Case([&](ConstantOp op) {
        return readConstant(op.getValue(), op.getType().getLayout().getName(),
                            declared);
      })
      .Case([&](arith::ConstantOp op) {
        auto elements = dyn_cast<ElementsAttr>(op.getValue());
        return elements ? readConstant(elements, "", declared)
                        : evaluateScalar(result, declared.type);
      })
      .Case([&](DimOp op) {
        return readExtent(op.getSource(), op.getIndexAttr().getInt());
      })
      .Case([&](tensor::DimOp op) {
        return readExtent(op.getSource(), getInteger(op.getIndex()));
      })
      .Case([&](tensor::CastOp op) { return lookUp(op.getSource()); })
      .Case([&](tensor::CollapseShapeOp op) { return collapse(op); })
      .Case([&](tensor::ExpandShapeOp op) -> Outcome {
        LazyTensorPtr source = lookUp(op.getSrc());
        LazyTensorPtr expanded = reshape(
            source, resolve(op.getStaticOutputShape(), op.getOutputShape()));
        if (expanded->size() != source->size())
          return formatError("expected to reshape {0} elements, got {1}",
                             expanded->size(), source->size());
        return expanded;
      })
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [&](auto op) { return evaluateAffine(op, op.getMap()); })
      .Default(
          [&](Operation *) { return evaluateScalar(result, declared.type); });
}

llvm::Error Interpreter::define(Value value, const LazyTensorPtr &tensor) {
  llvm::Expected<Declared> declared = Declared::read(value.getType());
  if (!declared)
    return declared.takeError();
  if (llvm::Error error =
          checkTensorType(declared->shape, declared->type, tensor->getShape(),
                          tensor->getType()))
    return error;
  // A convolution reads each element of its input and filter many times.
  bool isReread = llvm::any_of(value.getUses(), [](OpOperand &use) {
    return isa<ConvOp>(use.getOwner()) && use.getOperandNumber() < 2;
  });
  values[value] = isReread ? memoize(tensor) : tensor;
  return llvm::Error::success();
}

llvm::Error Interpreter::run(Operation *op) {
  SmallVector<LazyTensorPtr> results;
  if (auto conv = dyn_cast<ConvOp>(op)) {
    auto find = [&](Value value) { return lookUp(value); };
    if (llvm::Error error = convolve(conv, find).moveInto(results))
      return error;
  } else {
    for (OpResult result : op->getResults()) {
      llvm::Expected<Declared> declared = Declared::read(result.getType());
      if (!declared)
        return declared.takeError();
      if (llvm::Error error =
              evaluate(result, *declared).moveInto(results.emplace_back()))
        return error;
    }
  }
  for (auto [result, tensor] : llvm::zip_equal(op->getResults(), results))
    if (llvm::Error error = define(result, tensor))
      return error;
  return llvm::Error::success();
}

llvm::Expected<SmallVector<LazyTensorPtr>>
mlir::dwconv::interpret(func::FuncOp function, ArrayRef<HostTensor> arguments) {
  if (!function.getBody().hasOneBlock())
    return formatError("expected a function of one block, got {0}",
                       function.getBlocks().size());
  if (arguments.size() != function.getNumArguments())
    return formatError("expected {0} inputs, got {1}",
                       function.getNumArguments(), arguments.size());
  Interpreter interpreter;
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (llvm::Error error = interpreter.define(function.getArgument(index),
                                               borrowTensor(argument)))
      return withContext("input " + Twine(index), std::move(error));
  for (Operation &op : function.front().without_terminator())
    if (llvm::Error error = interpreter.run(&op))
      return error;
  return llvm::map_to_vector(
      function.front().getTerminator()->getOperands(),
      [&](Value value) { return interpreter.lookUp(value); });
}
