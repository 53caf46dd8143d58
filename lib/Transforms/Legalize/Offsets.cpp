// Turns offsets that count elements into indices that count larger units.

#include "Offsets.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

int64_t OffsetDivider::getKnownFactor(Value value) {
  if (int64_t known = factors.lookup(value))
    return known;
  // No unit holds more elements than this.
  constexpr int64_t kEnough = kMaxAccessBytes;
  int64_t factor = 1;
  Operation *op = value.getDefiningOp();
  if (std::optional<int64_t> constant = getConstantIntValue(value)) {
    factor = std::gcd(*constant, kEnough);
  } else if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp,
                             arith::MinSIOp, arith::MaxSIOp, arith::SelectOp>(
                 op)) {
    ValueRange operands = op->getOperands().take_back(2);
    int64_t lhs = getKnownFactor(operands[0]);
    int64_t rhs = getKnownFactor(operands[1]);
    factor = isa<arith::MulIOp>(op) ? std::min(lhs * rhs, kEnough)
                                    : std::min(lhs, rhs);
  }
  return factors[value] = factor;
}

Term OffsetDivider::buildQuotient(Value offset, int64_t divisor) {
  auto isMultiple = [&](Value value) {
    return getKnownFactor(value) >= divisor;
  };
  if (auto sum = offset.getDefiningOp<arith::AddIOp>();
      sum && (isMultiple(sum.getLhs()) || isMultiple(sum.getRhs()))) {
    Term lhs = divide(sum.getLhs(), divisor);
    return lhs + divide(sum.getRhs(), divisor);
  }
  if (auto product = offset.getDefiningOp<arith::MulIOp>();
      product && isMultiple(offset)) {
    int64_t rhsShare = std::min(getKnownFactor(product.getRhs()), divisor);
    Term lhs = divide(product.getLhs(), divisor / rhsShare);
    return lhs * divide(product.getRhs(), rhsShare);
  }
  if (auto choice = offset.getDefiningOp<arith::SelectOp>();
      choice && getConstantIntValue(choice.getFalseValue())) {
    Term yes = divide(choice.getTrueValue(), divisor);
    return select(builder.term(choice.getCondition()), yes,
                  divide(choice.getFalseValue(), divisor));
  }
  // A part of an offset may be negative.
  return shiftRightSigned(builder.term(offset), llvm::Log2_64(divisor));
}

Term OffsetDivider::divide(Value offset, int64_t divisor) {
  if (divisor == 1)
    return builder.term(offset);
  if (std::optional<int64_t> constant = getConstantIntValue(offset))
    return builder.term(offset).like(
        static_cast<double>(llvm::divideFloorSigned(*constant, divisor)));
  if (Value known = quotients.lookup({offset, divisor}))
    return builder.term(known);

  // Beside the offset, the quotient serves all its uses, and is outside any
  // loop that the offset is outside.
  OpBuilder::InsertionGuard guard(builder);
  builder.moveAfter(offset);
  Term quotient = buildQuotient(offset, divisor);
  quotients[{offset, divisor}] = quotient;
  return quotient;
}

Term OffsetDivider::remainder(Value offset, int64_t divisor) {
  if (getKnownFactor(offset) >= divisor)
    return builder.term(offset).like(0);
  if (auto sum = offset.getDefiningOp<arith::AddIOp>();
      sum && getKnownFactor(sum.getRhs()) >= divisor)
    return remainder(sum.getLhs(), divisor);
  return builder.term(offset) & static_cast<double>(divisor - 1);
}
