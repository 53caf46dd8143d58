// TOSA's `rescale` in 32-bit arithmetic, since few GPUs have 64-bit integers.

#include "Rescale.h"
#include "Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// A 64-bit integer, as two i32.
struct Wide {
  Value low;
  Value high;
};

/// Writes the arithmetic. No shift in it is by 32 or more, even on the side of
/// a select that is not taken.
class ScaleBuilder {
public:
  ScaleBuilder(Block *block, Location loc) : builder(loc, loc.getContext()) {
    builder.setInsertionPointToEnd(block);
  }

  Value constant(int64_t value) {
    return arith::ConstantIntOp::create(builder, value, 32);
  }
  template <typename Op>
  Value apply(Value lhs, Value rhs) {
    return Op::create(builder, lhs, rhs);
  }
  template <typename Op>
  Value apply(Value lhs, int64_t rhs) {
    return apply<Op>(lhs, constant(rhs));
  }
  Value extend(Value value, bool isUnsigned) {
    if (value.getType().isInteger(32))
      return value;
    if (isUnsigned)
      return arith::ExtUIOp::create(builder, builder.getI32Type(), value);
    return arith::ExtSIOp::create(builder, builder.getI32Type(), value);
  }
  Value truncate(Value value, Type type) {
    return arith::TruncIOp::create(builder, type, value);
  }

  /// TOSA's `apply_scale_32`. `leastShift` bounds `shift` from below.
  Value scale(Value value, Value multiplier, Value shift, int64_t leastShift,
              bool roundsTwice);

private:
  Value compare(arith::CmpIPredicate predicate, Value lhs, int64_t rhs) {
    return arith::CmpIOp::create(builder, predicate, lhs, constant(rhs));
  }
  Value select(Value condition, Value lhs, Value rhs) {
    return arith::SelectOp::create(builder, condition, lhs, rhs);
  }
  Wide addQuarters(Wide wide, Value quarters);
  Value roundHigh(Wide wide, Value shift);
  Value roundBoth(Wide wide, Value shift);

  ImplicitLocOpBuilder builder;
};

} // namespace

/// Adds `quarters` * 2^30, where `quarters` is -1, 0 or 1.
Wide ScaleBuilder::addQuarters(Wide wide, Value quarters) {
  Value top =
      apply<arith::AddIOp>(apply<arith::ShRUIOp>(wide.low, 30), quarters);
  return {apply<arith::AddIOp>(wide.low, apply<arith::ShLIOp>(quarters, 30)),
          apply<arith::AddIOp>(wide.high, apply<arith::ShRSIOp>(top, 2))};
}

/// Divides by 2^shift and rounds halves up, for a shift above 32.
Value ScaleBuilder::roundHigh(Wide wide, Value shift) {
  Value halves =
      apply<arith::ShRSIOp>(wide.high, apply<arith::SubIOp>(shift, 33));
  return apply<arith::ShRSIOp>(apply<arith::AddIOp>(halves, 1), 1);
}

/// The same for a shift from 1 to 32.
Value ScaleBuilder::roundBoth(Wide wide, Value shift) {
  Value halves =
      apply<arith::ShRUIOp>(wide.low, apply<arith::SubIOp>(shift, 1));
  Value rounded = apply<arith::AddIOp>(apply<arith::ShRUIOp>(halves, 1),
                                       apply<arith::AndIOp>(halves, 1));
  Value rest = apply<arith::SubIOp>(constant(32), shift);
  return apply<arith::AddIOp>(apply<arith::ShLIOp>(wide.high, rest), rounded);
}

Value ScaleBuilder::scale(Value value, Value multiplier, Value shift,
                          int64_t leastShift, bool roundsTwice) {
  using enum arith::CmpIPredicate;
  auto product = arith::MulSIExtendedOp::create(builder, value, multiplier);
  Wide wide{product.getLow(), product.getHigh()};
  if (roundsTwice) {
    Value sign = apply<arith::OrIOp>(apply<arith::ShRSIOp>(value, 31), 1);
    if (leastShift < 32)
      sign = select(compare(sge, shift, 32), sign, constant(0));
    wide = addQuarters(wide, sign);
  }
  // Scales below 1/4, which trained layers nearly always have, end here.
  if (leastShift > 32)
    return roundHigh(wide, shift);
  Value high = roundHigh(wide, apply<arith::MaxSIOp>(shift, 33));
  Value both = roundBoth(wide, apply<arith::MinSIOp>(shift, 32));
  return select(compare(sgt, shift, 32), high, both);
}

static int64_t getLeastShift(Value shift) {
  DenseElementsAttr shifts = getLiteral(shift);
  if (!shifts || shifts.empty())
    return 0;
  return *llvm::min_element(shifts.getValues<int8_t>());
}

std::optional<Pointwise> mlir::dwconv::describeRescale(tosa::RescaleOp op) {
  Type result = getElementTypeOrSelf(op.getType());
  auto isNarrow = [](Type type) {
    return type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 32;
  };
  auto inputType = dyn_cast<RankedTensorType>(op.getInput().getType());
  FailureOr<int64_t> inputZero = op.getInputZeroPoint();
  FailureOr<int64_t> outputZero = op.getOutputZeroPoint();
  if (!inputType || !isNarrow(inputType.getElementType()) ||
      !isNarrow(result) || failed(inputZero) || failed(outputZero) ||
      op.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
    return std::nullopt;

  Pointwise pointwise = Pointwise::forResultOf(op);
  AffineMap identity = pointwise.resultMap;
  AffineMap perChannel =
      op.getPerChannel()
          ? identity.getMinorSubMap(1)
          : AffineMap::get(identity.getNumDims(), 0,
                           getAffineConstantExpr(0, op.getContext()));
  ScaleBuilder builder(pointwise.body, op.getLoc());
  Value value = builder.extend(pointwise.addInput(op.getInput(), identity),
                               op.getInputUnsigned());
  Value multiplier =
      builder.extend(pointwise.addInput(op.getMultiplier(), perChannel), false);
  Value shift =
      builder.extend(pointwise.addInput(op.getShift(), perChannel), false);
  if (*inputZero != 0)
    value = builder.apply<arith::SubIOp>(value, *inputZero);
  value =
      builder.scale(value, multiplier, shift, getLeastShift(op.getShift()),
                    op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND);
  if (*outputZero != 0)
    value = builder.apply<arith::AddIOp>(value, *outputZero);

  if (unsigned bits = result.getIntOrFloatBitWidth(); bits < 32) {
    int64_t least = op.getOutputUnsigned() ? 0 : llvm::minIntN(bits);
    value = builder.apply<arith::MaxSIOp>(value, least);
    value =
        builder.apply<arith::MinSIOp>(value, least + (int64_t{1} << bits) - 1);
    value = builder.truncate(value, result);
  }
  pointwise.yielded = value;
  return pointwise;
}
