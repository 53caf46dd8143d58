// Recognizes the multiplication and the sum in a linalg convolution's body.

#include "Body.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dwconv;

static Value skipFloatCasts(Value value) {
  while (isa_and_present<arith::ExtFOp, arith::TruncFOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

static std::optional<Factor> matchFactor(linalg::LinalgOp op, Value value) {
  Factor factor;
  if (auto difference = value.getDefiningOp<arith::SubIOp>()) {
    factor.zeroPoint = difference.getRhs();
    value = difference.getLhs();
  }
  // Integer sums wrap, so it is all one whether they narrow early or late.
  Operation *cast = value.getDefiningOp();
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp,
                      arith::SIToFPOp, arith::UIToFPOp>(cast)) {
    factor.isUnsigned = isa<arith::ExtUIOp>(cast);
    value = cast->getOperand(0);
  }
  auto element = dyn_cast<BlockArgument>(skipFloatCasts(value));
  if (!element || element.getOwner() != op.getBlock() ||
      element.getArgNumber() >= op.getNumDpsInputs())
    return std::nullopt;
  factor.operand = op.getMatchingOpOperand(element);
  return factor;
}

std::optional<std::array<Factor, 2>>
mlir::dwconv::matchProduct(linalg::LinalgOp op) {
  Block *body = op.getBlock();
  Operation *sum = body->getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp, math::FmaOp>(sum) ||
      !llvm::all_of(body->without_terminator(), [](Operation &scalar) {
        return isMemoryEffectFree(&scalar);
      }))
    return std::nullopt;
  Value accumulated = body->getArguments().back();
  Operation *product = sum;
  if (isa<math::FmaOp>(sum)) {
    if (sum->getOperand(2) != accumulated)
      return std::nullopt;
  } else {
    if (!llvm::is_contained(sum->getOperands(), accumulated))
      return std::nullopt;
    Value term = sum->getOperand(sum->getOperand(0) == accumulated ? 1 : 0);
    product = skipFloatCasts(term).getDefiningOp();
    if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
      return std::nullopt;
  }
  std::optional<Factor> lhs = matchFactor(op, product->getOperand(0));
  std::optional<Factor> rhs = matchFactor(op, product->getOperand(1));
  if (!lhs || !rhs)
    return std::nullopt;
  return std::array{*lhs, *rhs};
}

std::optional<int32_t> mlir::dwconv::evaluateZeroPoint(linalg::LinalgOp op,
                                                       Value value,
                                                       Evaluator &evaluator) {
  if (!value)
    return 0;
  Operation *cast = value.getDefiningOp();
  if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(cast))
    value = cast->getOperand(0);
  if (auto element = dyn_cast<BlockArgument>(value);
      element && element.getOwner() == op.getBlock()) {
    if (element.getArgNumber() >= op.getNumDpsInputs())
      return std::nullopt;
    value = op.getMatchingOpOperand(element)->get();
  }
  auto constant =
      dyn_cast_if_present<IntegerAttr>(evaluator.evaluateUniform(value));
  if (!constant)
    return std::nullopt;
  APInt bits = isa_and_present<arith::ExtUIOp>(cast)
                   ? constant.getValue().zextOrTrunc(32)
                   : constant.getValue().sextOrTrunc(32);
  return static_cast<int32_t>(bits.getSExtValue());
}
