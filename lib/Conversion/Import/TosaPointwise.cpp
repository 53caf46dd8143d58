// Describes TOSA's elementwise ops. Their arithmetic comes from upstream's own
// lowering, applied to a scratch copy so that the host's op stays as it is.

#include "Constants.h"
#include "Rescale.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::dwconv;

/// The operands that hold elements. The rest are shifts and zero points.
static OperandRange getDataOperands(Operation *op) {
  if (isa<tosa::MulOp>(op))
    return op->getOperands().take_front(2);
  if (isa<tosa::NegateOp>(op))
    return op->getOperands().take_front(1);
  return op->getOperands();
}

/// Returns how `operand` broadcasts to the result, or null if that is decided
/// only at run time.
static AffineMap getBroadcastMap(Operation *op, Value operand) {
  auto type = dyn_cast<RankedTensorType>(operand.getType());
  auto result = cast<RankedTensorType>(op->getResult(0).getType());
  if (!type || type.getRank() != result.getRank())
    return {};
  Builder builder(op);
  SmallVector<AffineExpr> exprs;
  for (auto [dim, extent] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isDynamic(extent) &&
        ShapedType::isStatic(result.getDimSize(dim)))
      return {};
    exprs.push_back(extent == 1 ? builder.getAffineConstantExpr(0)
                                : builder.getAffineDimExpr(dim));
  }
  return AffineMap::get(type.getRank(), 0, exprs, builder.getContext());
}

/// Copies `op` into `scratch`, on tensors of one element. `standIns` gets the
/// copy's data operands.
static Operation *copyToScratch(Operation *op, ModuleOp scratch,
                                SmallVectorImpl<Value> &standIns) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(op->getLoc(), scratch.getBody());
  auto single = [](Value value) {
    return RankedTensorType::get({1}, getElementTypeOrSelf(value));
  };
  for (Value operand : getDataOperands(op))
    standIns.push_back(UnrealizedConversionCastOp::create(
                           builder, single(operand), ValueRange())
                           .getResult(0));
  SmallVector<Value> operands(standIns.begin(), standIns.end());
  for (Value operand : op->getOperands().drop_front(standIns.size())) {
    DenseElementsAttr literal = getLiteral(operand);
    if (!literal)
      return nullptr;
    operands.push_back(arith::ConstantOp::create(builder, literal));
  }
  return mlir::clone(builder, op, single(op->getResult(0)), operands);
}

static linalg::GenericOp lowerScratch(Operation *copy, ModuleOp scratch) {
  MLIRContext *context = scratch.getContext();
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  RewritePatternSet patterns(context);
  tosa::populateTosaToLinalgConversionPatterns(converter, &patterns);
  ConversionTarget target(*context);
  // The copy is not called illegal, which would make a failure an error.
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return op == copy ? std::nullopt : std::optional(true);
  });
  if (failed(applyPartialConversion(copy, target, std::move(patterns))))
    return {};
  auto generics = scratch.getOps<linalg::GenericOp>();
  return llvm::hasSingleElement(generics) ? *generics.begin() : nullptr;
}

static std::optional<Pointwise> describeElementwise(Operation *op) {
  OwningOpRef<ModuleOp> scratch = ModuleOp::create(op->getLoc());
  SmallVector<Value> standIns;
  Operation *copy = copyToScratch(op, *scratch, standIns);
  linalg::GenericOp generic = copy ? lowerScratch(copy, *scratch) : nullptr;
  if (!generic || !llvm::equal(generic.getInputs(), standIns))
    return std::nullopt;

  Pointwise pointwise = Pointwise::forResultOf(op);
  pointwise.broadcastsAtRunTime = true;
  IRMapping mapping;
  for (auto [operand, element] :
       llvm::zip(getDataOperands(op), generic.getBody()->getArguments())) {
    AffineMap map = getBroadcastMap(op, operand);
    if (!map)
      return std::nullopt;
    mapping.map(element, pointwise.addInput(operand, map));
  }
  for (Operation &scalar : generic.getBody()->without_terminator()) {
    // The body outlives the scratch module, so it may use nothing else of it.
    if (!llvm::all_of(scalar.getOperands(),
                      [&](Value operand) { return mapping.contains(operand); }))
      return std::nullopt;
    pointwise.body->push_back(scalar.clone(mapping));
  }
  pointwise.yielded =
      mapping.lookup(generic.getBody()->getTerminator()->getOperand(0));
  return pointwise;
}

/// Describes an op that copies its first operand through `permutation`.
static std::optional<Pointwise> describeCopy(Operation *op,
                                             AffineMap permutation) {
  if (!isa<RankedTensorType>(op->getOperand(0).getType()))
    return std::nullopt;
  Pointwise pointwise = Pointwise::forResultOf(op);
  pointwise.yielded = pointwise.addInput(
      op->getOperand(0), permutation ? permutation : pointwise.resultMap);
  return pointwise;
}

std::optional<Pointwise> mlir::dwconv::describeTosa(Operation *op) {
  // Upstream's patterns assume plain numbers, and not quantized types.
  auto holdsNumbers = [](Type type) {
    return getElementTypeOrSelf(type).isSignlessIntOrFloat();
  };
  if (!llvm::all_of(op->getOperandTypes(), holdsNumbers) ||
      !llvm::all_of(op->getResultTypes(), holdsNumbers))
    return std::nullopt;
  if (auto rescale = dyn_cast<tosa::RescaleOp>(op))
    return describeRescale(rescale);
  if (auto transpose = dyn_cast<tosa::TransposeOp>(op)) {
    SmallVector<int64_t> order(transpose.getPerms());
    return describeCopy(op, inversePermutation(AffineMap::getPermutationMap(
                                order, op->getContext())));
  }
  if (isa<tosa::IdentityOp, tosa::CastOp>(op) &&
      op->getOperand(0).getType() == op->getResult(0).getType())
    return describeCopy(op, {});
  if (op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
      isa<tosa::CastOp, tosa::MulOp, tosa::NegateOp>(op))
    return describeElementwise(op);
  return std::nullopt;
}
