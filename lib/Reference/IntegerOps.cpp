// The integer ops, which are exact unless an operand came from a float.

#include "Intervals.h"
#include "ScalarOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

namespace {

/// An op's result before it wraps, or nullopt if that is unspecified.
using MaybeInteger = std::optional<int64_t>;
using Formula = MaybeInteger (*)(int64_t a, int64_t b, int64_t width);

enum class Sign : uint8_t { Signed, Unsigned };
enum class Shape : uint8_t { Monotonic, Other };

struct IntegerOp {
  Formula formula = nullptr;
  Shape shape = Shape::Other;
  Sign sign = Sign::Signed;
};

} // namespace

Estimate reference::asUnsigned(const Estimate &integer, unsigned width) {
  double span = std::ldexp(1, static_cast<int>(width));
  auto lift = [&](double x) { return x < 0 ? x + span : x; };
  if (integer.low < 0 && integer.high >= 0)
    return {lift(integer.value), 0, span - 1};
  return {lift(integer.value), lift(integer.low), lift(integer.high)};
}

static int64_t multiplyWrapping(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) *
                              static_cast<uint64_t>(b));
}

static MaybeInteger raiseTo(int64_t base, int64_t exponent, int64_t) {
  if (exponent < 0 && base == 0)
    return std::nullopt;
  if (exponent < 0 && std::abs(base) > 1)
    return 0;
  int64_t power = 1;
  for (int64_t bits = std::abs(exponent); bits > 0; bits /= 2) {
    power = multiplyWrapping(power, bits % 2 ? base : 1);
    base = multiplyWrapping(base, base);
  }
  return power;
}

// One row an op. `a` and `b` are its operands, and `width` the bits of `a`.
#define FORMULA(expression)                                                    \
  [](int64_t a, int64_t b, int64_t width) -> MaybeInteger {                    \
    return (expression);                                                       \
  }
#define GUARDED(condition, expression)                                         \
  FORMULA((condition) ? MaybeInteger(expression) : std::nullopt)

static IntegerOp findIntegerOp(StringRef name, bool isSecondResult) {
  using enum Shape;
  using enum Sign;
  Formula same = FORMULA(a);
  Formula product = FORMULA(multiplyWrapping(a, b));
  Formula high =
      FORMULA(multiplyWrapping(a, b) >> std::min<int64_t>(width, 63));
  Formula sum = FORMULA(a + b);
  Formula carry = FORMULA((a + b) >> std::min<int64_t>(width, 63));
  Formula quotient = GUARDED(b != 0, a / b);
  Formula ceiling = GUARDED(b != 0, llvm::divideCeilSigned(a, b));
  Formula remainder = GUARDED(b != 0, a % b);
  Formula least = FORMULA(std::min(a, b));
  Formula most = FORMULA(std::max(a, b));
  Formula right = GUARDED(b >= 0 && b < width, a >> b);
  return llvm::StringSwitch<IntegerOp>(name)
      .Case("addi", {sum, Monotonic})
      .Case("subi", {FORMULA(a - b), Monotonic})
      .Case("muli", {product, Monotonic})
      .Case("mulsi_extended", {isSecondResult ? high : product, Monotonic})
      .Case("mului_extended",
            {isSecondResult ? high : product, Other, Unsigned})
      .Case("addui_extended", {isSecondResult ? carry : sum, Other, Unsigned})
      .Case("divsi", {quotient, Monotonic})
      .Case("divui", {quotient, Monotonic, Unsigned})
      .Case("ceildivsi", {ceiling, Monotonic})
      .Case("ceildivui", {ceiling, Monotonic, Unsigned})
      .Case("floordivsi",
            {GUARDED(b != 0, llvm::divideFloorSigned(a, b)), Monotonic})
      .Case("remsi", {remainder})
      .Case("remui", {remainder, Other, Unsigned})
      .Case("minsi", {least, Monotonic})
      .Case("maxsi", {most, Monotonic})
      .Case("minui", {least, Monotonic, Unsigned})
      .Case("maxui", {most, Monotonic, Unsigned})
      .Case("andi", {FORMULA(a & b)})
      .Case("ori", {FORMULA(a | b)})
      .Case("xori", {FORMULA(a ^ b)})
      .Case("shli", {GUARDED(b >= 0 && b < width, a << b), Monotonic})
      .Case("shrsi", {right, Monotonic})
      .Case("shrui", {right, Monotonic, Unsigned})
      .Cases({"extsi", "trunci", "index_cast"}, {same, Monotonic})
      .Cases({"extui", "index_castui"}, {same, Monotonic, Unsigned})
      .Case("ipowi", {raiseTo})
      .Case("absi", {FORMULA(std::abs(a)), Monotonic})
      .Case("ctpop", {FORMULA(std::popcount<uint64_t>(a)), Other, Unsigned})
      .Case("ctlz",
            {FORMULA(width - std::bit_width<uint64_t>(a)), Other, Unsigned})
      .Case("cttz", {FORMULA(a ? std::countr_zero<uint64_t>(a) : width), Other,
                     Unsigned})
      .Default({});
}

#undef GUARDED
#undef FORMULA

static Estimate applyIntegerOp(const IntegerOp &op, const Estimate &a,
                               const Estimate &b, unsigned operandWidth,
                               unsigned width) {
  bool isSpecified = true;
  // Whether every outcome has lost the same amount by wrapping.
  bool wrapsAlike = true;
  std::optional<int64_t> lost;
  Estimate result = applyMonotonic(a, b, [&](double x, double y) {
    MaybeInteger outcome = std::nullopt;
    if (std::abs(x) < 0x1p62 && std::abs(y) < 0x1p62)
      outcome = op.formula(static_cast<int64_t>(x), static_cast<int64_t>(y),
                           operandWidth);
    isSpecified &= outcome.has_value();
    int64_t wrapped = wrapSigned(outcome.value_or(0), width);
    int64_t difference = outcome.value_or(0) - wrapped;
    wrapsAlike &= lost.value_or(difference) == difference;
    lost = difference;
    return static_cast<double>(wrapped);
  });
  bool triedEveryPair = a.high - a.low <= 1 && b.high - b.low <= 1;
  bool isBounded =
      triedEveryPair || (op.shape == Shape::Monotonic && wrapsAlike);
  return isSpecified && isBounded ? result : anyInteger(result.value, width);
}

ScalarFunction reference::getIntegerFunction(OpResult result) {
  Operation *owner = result.getOwner();
  IntegerOp op = findIntegerOp(owner->getName().stripDialect(),
                               result.getResultNumber() == 1);
  if (!op.formula)
    return nullptr;
  return [op, operandWidth = getWidth(owner->getOperand(0).getType()),
          width = getWidth(result.getType())](ArrayRef<Estimate> in) {
    auto read = [&](size_t index) {
      if (index >= in.size())
        return Estimate{};
      return op.sign == Sign::Unsigned ? asUnsigned(in[index], operandWidth)
                                       : in[index];
    };
    return applyIntegerOp(op, read(0), read(1), operandWidth, width);
  };
}
