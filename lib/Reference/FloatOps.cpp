// The float ops, each with the error that docs/targets.md allows it.

#include "Intervals.h"
#include "ScalarOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

using Operands = ArrayRef<Estimate>;

namespace {

struct Tolerance {
  /// In units of 2^-23 of the result.
  double ulps = 0;
  double absolute = 0;
  /// Further ulps for each unit of the operand's size.
  double ulpsPerUnit = 0;
};

} // namespace

static constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

static Estimate allow(const Estimate &ideal, Tolerance tolerance,
                      const Estimate &operand) {
  // Past this size an exponential has overflowed or vanished.
  constexpr double kLargestExponent = 256;
  double units = std::min(getFiniteMagnitude(operand), kLargestExponent);
  return roundOutward(widen(ideal, tolerance.absolute,
                            tolerance.ulps + (tolerance.ulpsPerUnit * units)));
}

/// A function that is monotonic on each side of zero.
static ScalarFunction unary(double (*function)(double), Tolerance tolerance = {}) {
  return [=](Operands in) {
    return allow(applyMonotonic(in[0], function), tolerance, in[0]);
  };
}

/// Like `unary`, but targets give anything for an operand below `least`.
static ScalarFunction unaryFrom(double least, double (*function)(double),
                                Tolerance tolerance) {
  return [least, inDomain = unary(function, tolerance)](Operands in) {
    Estimate result = inDomain(in);
    return in[0].low < least ? Estimate::anything(result.value) : result;
  };
}

/// The sine or the cosine, whose slope is at most 1.
static ScalarFunction wave(double (*function)(double)) {
  return [=](Operands in) {
    const Estimate &x = in[0];
    double size = std::max(-x.low, x.high);
    if (x.mayBeNaN || std::isinf(size))
      return Estimate::anything(function(x.value));
    double reach = std::max(x.high - x.value, x.value - x.low);
    return roundOutward(widen(Estimate::exactly(function(x.value)),
                              reach + 0x1p-11 + (size * 0x1p-22)));
  };
}

template <typename Function>
static ScalarFunction binary(Function function) {
  return [=](Operands in) {
    return roundOutward(applyMonotonic(in[0], in[1], function));
  };
}

static double minimum(double a, double b) {
  return std::isunordered(a, b) ? kNaN : std::min(a, b);
}

static double maximum(double a, double b) { return -minimum(-a, -b); }

static Estimate divide(Operands in) {
  Estimate quotient = applyMonotonic(in[0], in[1], std::divides());
  if (in[1].admits(0))
    return Estimate::anything(quotient.value);
  // A target may multiply by the reciprocal, which past 2^126 is flushed.
  if (getFiniteMagnitude(in[1]) > 0x1p126)
    admit(quotient, 0.0);
  return allow(quotient, {.ulps = 2.5}, in[0]);
}

static Estimate multiplyAdd(Operands in) {
  Estimate product = roundOutward(applyMonotonic(in[0], in[1], std::multiplies()));
  return roundOutward(applyMonotonic(product, in[2], std::plus()));
}

static Estimate copySign(Operands in) {
  // Estimates do not know the sign of a zero or a NaN.
  Estimate sign = Estimate::exactly(std::copysign(1, in[1].value));
  if (in[1].low <= 0 || in[1].mayBeNaN)
    admit(sign, -1.0);
  if (in[1].high >= 0 || in[1].mayBeNaN)
    admit(sign, 1.0);
  return applyMonotonic(in[0], sign,
                        [](double x, double y) { return std::copysign(x, y); });
}

static Estimate clamp(Operands in) {
  return applyMonotonic(applyMonotonic(in[0], in[2], minimum), in[1], maximum);
}

static Estimate power(Operands in) {
  Estimate ideal = applyMonotonic(in[0], in[1], [](double x, double y) {
    return std::pow(x, y);
  });
  bool isWhole = in[1].isExact() && in[1].low == std::trunc(in[1].low);
  if (!isWhole && in[0].low < 0)
    return Estimate::anything(ideal.value);
  // Targets compute exp2(y * log2(x)), which magnifies the logarithm's error.
  double logarithm = getFiniteMagnitude(
      applyMonotonic(in[0], [](double x) { return std::log2(std::abs(x)); }));
  double ulps = 4 + (getFiniteMagnitude(in[1]) * (4 + (6 * logarithm)));
  return allow(ideal, {.ulps = ulps}, in[0]);
}

static ScalarFunction test(bool (*holds)(double)) {
  return [=](Operands in) {
    return applyMonotonic(in[0], [=](double x) { return holds(x) ? -1.0 : 0.0; });
  };
}

#define OF_X(expression) +[](double x) { return (expression); }

ScalarFunction reference::getFloatFunction(Operation *op) {
  constexpr Tolerance kExponential{.ulps = 3, .ulpsPerUnit = 2};
  constexpr Tolerance kLogarithm{.ulps = 4, .absolute = 0x1p-21};
  constexpr Tolerance kSaturating{.absolute = 0x1p-20};
  constexpr double kPositive = std::numeric_limits<float>::min();
  return llvm::StringSwitch<ScalarFunction>(op->getName().stripDialect())
      .Case("addf", binary(std::plus()))
      .Case("subf", binary(std::minus()))
      .Case("mulf", binary(std::multiplies()))
      .Case("divf", divide)
      .Case("fma", multiplyAdd)
      .Case("minimumf", binary(minimum))
      .Case("maximumf", binary(maximum))
      .Case("minnumf", binary([](double a, double b) { return std::fmin(a, b); }))
      .Case("maxnumf", binary([](double a, double b) { return std::fmax(a, b); }))
      .Case("clampf", clamp)
      .Case("copysign", copySign)
      .Cases({"powf", "fpowi"}, power)
      .Case("negf", unary(OF_X(-x)))
      .Case("absf", unary(OF_X(std::abs(x))))
      .Case("floor", unary(OF_X(std::floor(x))))
      .Case("ceil", unary(OF_X(std::ceil(x))))
      .Case("trunc", unary(OF_X(std::trunc(x))))
      .Case("round", unary(OF_X(std::round(x))))
      .Case("roundeven", unary(OF_X(std::nearbyint(x))))
      .Case("exp", unary(OF_X(std::exp(x)), kExponential))
      .Case("exp2", unary(OF_X(std::exp2(x)), kExponential))
      .Case("expm1", unary(OF_X(std::expm1(x)), {.ulps = 8, .ulpsPerUnit = 2}))
      .Case("log", unaryFrom(kPositive, OF_X(std::log(x)), kLogarithm))
      .Case("log2", unaryFrom(kPositive, OF_X(std::log2(x)), kLogarithm))
      .Case("log10", unaryFrom(kPositive, OF_X(std::log10(x)), kLogarithm))
      .Case("log1p", unaryFrom(0x1p-24 - 1, OF_X(std::log1p(x)), kLogarithm))
      .Case("sqrt", unaryFrom(0, OF_X(std::sqrt(x)), {.ulps = 4.5}))
      .Case("rsqrt", unaryFrom(kPositive, OF_X(1 / std::sqrt(x)), {.ulps = 2}))
      .Case("tanh", unary(OF_X(std::tanh(x)), kSaturating))
      .Case("erf", unary(OF_X(std::erf(x)), kSaturating))
      .Case("erfc", unary(OF_X(std::erfc(x)), kSaturating))
      .Case("sin", wave(OF_X(std::sin(x))))
      .Case("cos", wave(OF_X(std::cos(x))))
      .Case("isnan", test(OF_X(std::isnan(x))))
      .Case("isinf", test(OF_X(std::isinf(x))))
      .Case("isfinite", test(OF_X(std::isfinite(x))))
      .Default(nullptr);
}

#undef OF_X
