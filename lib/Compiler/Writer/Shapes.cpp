// The run-time value of each size and tensor extent in a function.

#include "Shapes.h"
#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;
using artifact::ExprOp;

Shape Shape::get(Type type, ArrayRef<Size> logical, Size one) {
  Shape shape{type, llvm::to_vector(logical), llvm::to_vector(logical)};
  if (auto packed = dyn_cast<PackedType>(type)) {
    PerAxis<Size> extents(one);
    for (auto [axis, extent] :
         llvm::zip_equal(packed.getLayout().getTypeAxes(), logical))
      extents[axis] = extent;
    shape.physical = getPhysicalShape(packed.getLayout(), extents, one);
  }
  shape.bytes = getProduct(shape.physical, one) * shape.getElementBytes();
  return shape;
}

int64_t Shape::getElementBytes() const {
  return getLogicalType(type).getElementTypeBitWidth() / 8;
}

artifact::StorageT Shape::getStorage() const {
  artifact::StorageT storage;
  auto packed = dyn_cast<PackedType>(type);
  if (!packed || !packed.getLayout().isTexture()) {
    storage.byteSize = bytes.getId();
    return storage;
  }
  SmallVector<Size> texels =
      getTextureExtents<Size>(packed.getLayout(), physical, bytes.constant(1));
  storage.kind = texels.size() == 2 ? artifact::StorageKind::Texture2D
                                    : artifact::StorageKind::Texture3D;
  storage.format = packed.getElementType().isF16()
                       ? artifact::TextureFormat::RGBA16F
                       : artifact::TextureFormat::RGBA32F;
  storage.extent = toDim3(texels);
  return storage;
}

/// Narrower integers wrap, which an artifact's checked arithmetic does not.
static bool isSize(Type type) { return type.isIndex() || type.isInteger(64); }

static std::optional<ExprOp> getArithmetic(Operation *op) {
  if (op->getNumResults() != 1 || !isSize(op->getResult(0).getType()))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<ExprOp>>(op)
      .Case<arith::AddIOp>([](auto) { return ExprOp::Add; })
      .Case<arith::SubIOp>([](auto) { return ExprOp::Sub; })
      .Case<arith::MulIOp>([](auto) { return ExprOp::Mul; })
      .Case<arith::FloorDivSIOp, arith::DivSIOp, arith::DivUIOp>(
          [](auto) { return ExprOp::FloorDiv; })
      .Case<arith::CeilDivSIOp>([](auto) { return ExprOp::CeilDiv; })
      .Case<arith::RemSIOp, arith::RemUIOp>([](auto) { return ExprOp::Mod; })
      .Case<arith::MinSIOp>([](auto) { return ExprOp::Min; })
      .Case<arith::MaxSIOp>([](auto) { return ExprOp::Max; })
      .Default(std::nullopt);
}

static bool isSignedComparison(arith::CmpIOp op) {
  return isSize(op.getLhs().getType()) &&
         op.getPredicate() <= arith::CmpIPredicate::sge;
}

static Size compare(arith::CmpIPredicate predicate, Size lhs, Size rhs) {
  switch (predicate) {
  case arith::CmpIPredicate::eq:
    return lhs.equals(rhs);
  case arith::CmpIPredicate::sge:
    return lhs.atLeast(rhs);
  case arith::CmpIPredicate::sle:
    return rhs.atLeast(lhs);
  default:
    return compare(arith::invertPredicate(predicate), lhs, rhs)
        .equals(lhs.constant(0));
  }
}

bool Shapes::canFollow(Operation *op) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return isSignedComparison(comparison);
  if (auto cast = dyn_cast<arith::IndexCastOp>(op))
    return isSize(cast.getType());
  return getArithmetic(op) || isAlias(op) ||
         isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp,
             arith::ConstantOp, cf::AssertOp, tensor::DimOp, tensor::EmptyOp,
             ConstantOp, DimOp, DispatchOp, EmptyOp, RequireOp>(op);
}

Size Shapes::addSymbol(const Twine &name) {
  function.symbols.push_back(name.str());
  return {builder, builder.symbol(function.symbols.size() - 1)};
}

void Shapes::require(Size condition, const Twine &message) {
  if (condition == one || !required.insert(condition.getId()).second)
    return;
  artifact::PreconditionT &added = artifact::append(function.preconditions);
  added.condition = condition.getId();
  added.message = message.str();
}

SmallVector<Size> Shapes::getSizes(ValueRange values) const {
  return llvm::map_to_vector(values,
                             [&](Value value) { return getSize(value); });
}

void Shapes::addArgument(BlockArgument argument, StringRef name) {
  Type type = argument.getType();
  if (type.isIntOrIndex())
    sizes[argument] = addSymbol(name);
  if (type.isIntOrIndexOrFloat())
    return;
  SmallVector<Size> dynamic;
  for (auto [dim, extent] : llvm::enumerate(getLogicalType(type).getShape()))
    if (ShapedType::isDynamic(extent))
      dynamic.push_back(addSymbol(name + "_dim" + Twine(dim)));
  define(argument, dynamic);
}

void Shapes::define(Value tensor, ArrayRef<Size> dynamic) {
  SmallVector<Size> extents;
  for (int64_t extent : getLogicalType(tensor.getType()).getShape())
    extents.push_back(ShapedType::isDynamic(extent) ? dynamic.consume_front()
                                                    : one.constant(extent));
  shapes[tensor] = Shape::get(tensor.getType(), extents, one);
}

void Shapes::visitAlias(Operation *op) {
  SmallVector<Size> source = getShape(op->getOperand(0)).logical;
  Value result = op->getResult(0);
  RankedTensorType type = getLogicalType(result.getType());
  SmallVector<Size> extents;
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    for (ReassociationIndices &group : collapse.getReassociationIndices())
      extents.push_back(
          getProduct(ArrayRef(source).slice(group.front(), group.size()), one));
  } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    for (OpFoldResult extent : expand.getMixedOutputShape()) {
      std::optional<int64_t> constant = getConstantIntValue(extent);
      extents.push_back(constant ? one.constant(*constant)
                                 : getSize(cast<Value>(extent)));
    }
  } else if (isa<tensor::CastOp>(op)) {
    extents = source;
  } else {
    for (int64_t extent : type.getShape())
      extents.push_back(one.constant(extent));
  }

  SmallVector<Size> dynamic;
  for (auto [extent, declared] : llvm::zip_equal(extents, type.getShape())) {
    if (ShapedType::isDynamic(declared))
      dynamic.push_back(extent);
    else
      require(extent.equals(one.constant(declared)),
              "expected the extent " + Twine(declared) + " that '" +
                  op->getName().getStringRef() + "' declares");
  }
  if (isa<tensor::ExpandShapeOp, tensor::ReshapeOp>(op))
    require(getProduct(extents, one).equals(getProduct(source, one)),
            "expected a reshape to keep the number of elements");
  define(result, dynamic);
}

void Shapes::visitArithmetic(Operation *op, ExprOp kind) {
  Size lhs = getSize(op->getOperand(0));
  Size rhs = getSize(op->getOperand(1));
  // These round toward zero, which is downward only for such operands.
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(op))
    require(lhs.atLeast(one.constant(0)).both(rhs.atLeast(one)),
            "expected a size to be divided by a positive number");
  sizes[op->getResult(0)] = lhs.apply(kind, rhs);
}

LogicalResult Shapes::visitDim(Operation *op, Value tensor,
                               artifact::Checked index) {
  ArrayRef<Size> extents = getShape(tensor).logical;
  if (!index || *index < 0 || *index >= std::ssize(extents))
    return op->emitOpError()
           << "expected a constant dimension below " << extents.size();
  sizes[op->getResult(0)] = extents[*index];
  return success();
}

LogicalResult Shapes::visit(Operation *op) {
  if (auto dim = dyn_cast<tensor::DimOp>(op))
    return visitDim(op, dim.getSource(), getSize(dim.getIndex()).getConstant());
  if (auto dim = dyn_cast<DimOp>(op))
    return visitDim(op, dim.getSource(), dim.getIndexAttr().getInt());

  auto evaluate = [&](auto affine, ValueRange operands) {
    return AffineOperands(getSizes(operands), one).evaluate(affine);
  };
  TypeSwitch<Operation *>(op)
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [&](auto apply) {
            SmallVector<Size> all = evaluate(apply.getMap(), op->getOperands());
            sizes[apply] = std::accumulate(
                all.begin(), all.end(), all.front(),
                std::mem_fn(isa<affine::AffineMinOp>(op) ? &Size::min
                                                         : &Size::max));
          })
      .Case<arith::ConstantOp, ConstantOp>([&](Value constant) {
        APInt number;
        if (isa<RankedTensorType, PackedType>(constant.getType()))
          return define(constant, {});
        if (matchPattern(constant, m_ConstantInt(&number)))
          sizes[constant] = one.constant(number.getSExtValue());
      })
      .Case<tensor::EmptyOp, EmptyOp>(
          [&](Value empty) { define(empty, getSizes(op->getOperands())); })
      .Case([&](arith::IndexCastOp cast) {
        sizes.insert({cast, getSize(cast.getIn())});
      })
      .Case([&](arith::CmpIOp comparison) {
        SmallVector<Size> sides = getSizes(op->getOperands());
        sizes[comparison] =
            compare(comparison.getPredicate(), sides[0], sides[1]);
      })
      .Case([&](cf::AssertOp check) {
        require(getSize(check.getArg()), check.getMsg());
      })
      .Case([&](RequireOp check) {
        require(evaluate(check.getCondition(), check.getSizes()),
                check.getMessage());
      })
      .Case([&](DispatchOp dispatch) {
        for (auto [result, outs] :
             llvm::zip_equal(dispatch.getResults(), dispatch.getOuts()))
          shapes.insert({result, getShape(outs)});
      })
      .Default([&](Operation *) {
        if (std::optional<ExprOp> kind = getArithmetic(op))
          visitArithmetic(op, *kind);
        else
          visitAlias(op);
      });
  return success();
}
