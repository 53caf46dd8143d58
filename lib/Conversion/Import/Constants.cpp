// Evaluates elementwise ops on constants, one element at a time.

#include "Constants.h"
#include "View.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Admits any real depthwise filter, and keeps activations out.
static constexpr uint64_t kMaxElements = 1 << 18;
/// Bounds the recursion. Front ends derive constants in a handful of steps.
static constexpr unsigned kMaxDepth = 32;

DenseElementsAttr mlir::dwconv::getLiteral(Value tensor) {
  Attribute value;
  if (!matchPattern(tensor, m_Constant(&value)))
    return {};
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource)
    return dyn_cast<DenseElementsAttr>(value);
  bool isSplat = false;
  if (resource.getElementType().isInteger(1) ||
      !DenseElementsAttr::isValidRawBuffer(resource.getType(),
                                           resource.getData(), isSplat))
    return {};
  return DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                             resource.getData());
}

/// Folds the ops whose upstream folders decline to round, or that have none.
static TypedAttr foldInexact(Operation *op, ArrayRef<Attribute> operands) {
  auto number =
      operands.size() == 1 ? dyn_cast<FloatAttr>(operands[0]) : nullptr;
  if (!number)
    return {};
  Type type = op->getResult(0).getType();
  auto narrow = dyn_cast<arith::TruncFOp>(op);
  if (narrow && !narrow.getRoundingmode())
    return FloatAttr::get(type, number.getValueAsDouble());
  if (isa<math::RsqrtOp>(op))
    return FloatAttr::get(type, 1 / std::sqrt(number.getValueAsDouble()));
  return {};
}

TypedAttr Evaluator::fold(Operation *op, ArrayRef<Attribute> operands) {
  if (op->getNumResults() != 1 || op->getNumRegions() != 0 ||
      !isa_and_present<arith::ArithDialect, math::MathDialect>(
          op->getDialect()))
    return {};
  if (TypedAttr result = foldInexact(op, operands))
    return result;

  // A folder may edit its op and look at the operands' producers, so it gets a
  // copy whose operands have none.
  OwningOpRef<Operation *> copy = op->cloneWithoutRegions();
  for (OpOperand &operand : copy.get()->getOpOperands()) {
    Type type = operand.get().getType();
    Value &pooled = pooledOperands[{type, operand.getOperandNumber()}];
    if (!pooled)
      pooled = operandPool.addArgument(type, op->getLoc());
    operand.set(pooled);
  }
  SmallVector<Value> arguments = copy.get()->getOperands();
  SmallVector<OpFoldResult> results;
  if (failed(copy.get()->fold(operands, results)) || results.empty())
    return {};
  for (auto [argument, operand] : llvm::zip_equal(arguments, operands))
    if (results.front() == OpFoldResult(argument))
      results.front() = operand;
  auto result = dyn_cast<Attribute>(results.front());
  return isa_and_present<IntegerAttr, FloatAttr>(result)
             ? cast<TypedAttr>(result)
             : nullptr;
}

/// Returns an element of a tensor, or a scalar itself.
static TypedAttr getElement(Attribute value, ArrayRef<int64_t> index) {
  auto elements = dyn_cast_if_present<DenseElementsAttr>(value);
  if (!elements)
    return cast_if_present<TypedAttr>(value);
  SmallVector<uint64_t> position(index);
  if (!position.empty() &&
      !ElementsAttr::isValidIndex(elements.getType(), position))
    return {};
  return dyn_cast<TypedAttr>(elements.getValues<Attribute>()[position]);
}

TypedAttr Evaluator::computeOp(Operation &op, ArrayRef<int64_t> position,
                               const Scalars &known) {
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return IntegerAttr::get(index.getType(), position[index.getDim()]);
  SmallVector<Attribute> operands;
  for (Value operand : op.getOperands())
    operands.push_back(known.contains(operand) ? known.lookup(operand)
                                               : evaluate(operand));
  if (llvm::is_contained(operands, nullptr))
    return {};
  auto extract = dyn_cast<tensor::ExtractOp>(op);
  if (!extract)
    return fold(&op, operands);
  auto toIndex = [](Attribute index) {
    return cast<IntegerAttr>(index).getInt();
  };
  return getElement(operands.front(),
                    llvm::map_to_vector(llvm::drop_begin(operands), toIndex));
}

std::optional<Evaluator::Scalars>
Evaluator::evaluateBody(const Pointwise &op, ArrayRef<int64_t> position) {
  Scalars known;
  auto toIndex = [&](AffineExpr expr) {
    auto loop = dyn_cast<AffineDimExpr>(expr);
    return loop ? position[loop.getPosition()] : 0;
  };
  for (const Pointwise::Input &input : op.inputs)
    known[input.element] =
        input.map.isProjectedPermutation(/*allowZeroInResults=*/true)
            ? getElement(evaluate(input.value),
                         llvm::map_to_vector(input.map.getResults(), toIndex))
            : nullptr;
  for (Operation &scalar : op.getOps()) {
    if (auto check = dyn_cast<cf::AssertOp>(scalar)) {
      auto holds = dyn_cast_if_present<BoolAttr>(known.lookup(check.getArg()));
      if (!holds || !holds.getValue())
        return std::nullopt;
    } else if (scalar.getNumResults() == 1 && isMemoryEffectFree(&scalar)) {
      TypedAttr result = computeOp(scalar, position, known);
      known[scalar.getResult(0)] = result;
    } else {
      return std::nullopt;
    }
  }
  if (!known.contains(op.yielded))
    known[op.yielded] = evaluate(op.yielded);
  return known;
}

/// Whether every element of the result is computed from the same values.
bool Evaluator::isUniform(const Pointwise &op) {
  return llvm::none_of(op.getOps(), llvm::IsaPred<linalg::IndexOp>) &&
         llvm::all_of(op.inputs, [&](const Pointwise::Input &input) {
           return evaluateUniform(input.value);
         });
}

TypedAttr Evaluator::computeElements(const Pointwise &op,
                                     RankedTensorType type) {
  bool uniform = isUniform(op);
  uint64_t size = countElements(type.getShape());
  if (size == 0 || (!uniform && size > kMaxElements))
    return {};
  int64_t count = uniform ? 1 : type.getNumElements();
  AffineMap toLoops = inversePermutation(op.resultMap);

  SmallVector<int64_t> position(type.getRank());
  SmallVector<Attribute> elements;
  for (int64_t offset : llvm::seq(count)) {
    if (!uniform)
      position = applyPermutationMap<int64_t>(
          toLoops, delinearize(offset, computeStrides(type.getShape())));
    std::optional<Scalars> known = evaluateBody(op, position);
    elements.push_back(known ? known->lookup(op.yielded) : nullptr);
    if (!elements.back())
      return {};
  }
  return DenseElementsAttr::get(type, elements);
}

TypedAttr Evaluator::compute(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return {};
  if (value.getType().isIntOrIndexOrFloat()) {
    TypedAttr constant;
    if (matchPattern(value, m_Constant(&constant)))
      return isa<IntegerAttr, FloatAttr>(constant) ? constant : nullptr;
    return isa<linalg::IndexOp>(op) ? nullptr : computeOp(*op, {}, Scalars());
  }

  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || !type.hasStaticShape() ||
      !type.getElementType().isIntOrIndexOrFloat())
    return {};
  if (op->hasTrait<OpTrait::ConstantLike>())
    return getLiteral(value);
  if (isReshape(op)) {
    auto source =
        cast_if_present<DenseElementsAttr>(evaluate(op->getOperand(0)));
    return source && source.size() == type.getNumElements()
               ? source.reshape(type)
               : nullptr;
  }
  std::optional<Pointwise> pointwise = Pointwise::describe(op);
  return pointwise ? computeElements(*pointwise, type) : nullptr;
}

TypedAttr Evaluator::evaluate(Value value) {
  if (auto found = values.find(value); found != values.end())
    return found->second;
  if (depth == kMaxDepth)
    return {};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  TypedAttr result = compute(value);
  values[value] = result;
  return result;
}

TypedAttr Evaluator::evaluateUniform(Value value) {
  TypedAttr result = evaluate(value);
  auto elements = dyn_cast_if_present<DenseElementsAttr>(result);
  if (!elements)
    return result;
  return elements.isSplat() ? elements.getSplatValue<TypedAttr>() : nullptr;
}

bool Evaluator::hasEvaluated(Operation *op) const {
  return op->getNumResults() == 1 && values.lookup(op->getResult(0));
}

void Evaluator::forget(Operation *op) {
  for (Value result : op->getResults())
    values.erase(result);
}
