// Describes the elementwise ops of linalg, and arith and math on tensors.

#include "Pointwise.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace mlir::dwconv;

static llvm::SmallBitVector findUnits(ArrayRef<int64_t> extents) {
  llvm::SmallBitVector units(extents.size());
  for (auto [index, extent] : llvm::enumerate(extents))
    units[index] = extent == 1;
  return units;
}

Pointwise Pointwise::forResultOf(Operation *op) {
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  Pointwise pointwise;
  pointwise.resultMap =
      AffineMap::getMultiDimIdentityMap(type.getRank(), op->getContext());
  pointwise.unitLoops = findUnits(type.getShape());
  pointwise.ownedBody = std::make_unique<Block>();
  pointwise.body = pointwise.ownedBody.get();
  return pointwise;
}

Value Pointwise::addInput(Value value, AffineMap map) {
  Value element =
      body->addArgument(getElementTypeOrSelf(value), value.getLoc());
  inputs.push_back({value, map, element});
  return element;
}

const Pointwise::Input *Pointwise::findInput(Value element) const {
  const Input *input = llvm::find_if(
      inputs, [&](const Input &input) { return input.element == element; });
  return input == inputs.end() ? nullptr : input;
}

static std::optional<Pointwise> describeLinalg(linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumReductionLoops() != 0)
    return std::nullopt;
  Pointwise pointwise;
  pointwise.resultMap = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (!pointwise.resultMap.isPermutation())
    return std::nullopt;
  pointwise.unitLoops = findUnits(op.getStaticLoopRanges());
  pointwise.body = op.getBlock();
  pointwise.yielded = pointwise.body->getTerminator()->getOperand(0);
  for (auto [operand, element] : llvm::zip(op.getOpOperandsMatchingBBargs(),
                                           pointwise.body->getArguments()))
    if (!element.use_empty())
      pointwise.inputs.push_back(
          {operand->get(), op.getMatchingIndexingMap(operand), element});
  return pointwise;
}

static Pointwise describeMappable(Operation *op) {
  Pointwise pointwise = Pointwise::forResultOf(op);
  OperationState scalar(op->getLoc(), op->getName());
  for (Value operand : op->getOperands())
    scalar.addOperands(pointwise.addInput(operand, pointwise.resultMap));
  scalar.addTypes(getElementTypeOrSelf(op->getResult(0)));
  scalar.addAttributes(op->getAttrDictionary().getValue());
  pointwise.body->push_back(Operation::create(scalar));
  pointwise.yielded = pointwise.body->back().getResult(0);
  return pointwise;
}

std::optional<Pointwise> Pointwise::describe(Operation *op) {
  if (!op || op->getNumResults() != 1 ||
      !isa<RankedTensorType>(op->getResult(0).getType()))
    return std::nullopt;
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    return describeLinalg(linalgOp);
  if (isa_and_present<tosa::TosaDialect>(op->getDialect()))
    return describeTosa(op);
  if (isa_and_present<arith::ArithDialect, math::MathDialect>(
          op->getDialect()) &&
      OpTrait::hasElementwiseMappableTraits(op))
    return describeMappable(op);
  return std::nullopt;
}
