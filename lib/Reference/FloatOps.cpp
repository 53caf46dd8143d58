// The float ops, each with the error that docs/targets.md allows it.

#include "Intervals.h"
#include "ScalarOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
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
  /// Further ulps for each unit of the operand's size, and of its square.
  double ulpsPerUnit = 0;
  double ulpsPerSquare = 0;
};

} // namespace

static constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

static Estimate allow(const Estimate &ideal, Tolerance tolerance,
                      const Estimate &operand) {
  // Past this size an exponential has overflowed or vanished.
  constexpr double kLargestExponent = 256;
  double units = std::min(getFiniteMagnitude(operand), kLargestExponent);
  double ulps =
      tolerance.ulps +
      (units * (tolerance.ulpsPerUnit + (units * tolerance.ulpsPerSquare)));
  // An op that is not exact may flush a result below this.
  double flushed = ulps > 0 ? 0x1p-124 : 0;
  return roundOutward(widen(ideal, tolerance.absolute + flushed, ulps));
}

/// A function that is monotonic on each side of zero.
static ScalarFunction unary(double (*function)(double),
                            Tolerance tolerance = {}) {
  return [=](Operands in) {
    return allow(applyMonotonic(in[0], function), tolerance, in[0]);
  };
}

/// Like `unary`, for a function that is NaN outside `[least, most]`.
static ScalarFunction unaryWithin(double least, double most,
                                  double (*function)(double),
                                  Tolerance tolerance) {
  return [=](Operands in) {
    Estimate ideal = applyMonotonic(in[0], function);
    for (double end : {least, most})
      if (in[0].admits(end))
        admit(ideal, function(end));
    return allow(ideal, tolerance, in[0]);
  };
}

/// Like `unary`, for a root: a driver gives what it likes below zero.
static ScalarFunction root(double (*function)(double), Tolerance tolerance) {
  return [inDomain = unary(function, tolerance)](Operands in) {
    Estimate result = inDomain(in);
    return in[0].low < 0 ? Estimate::anything(result.value) : result;
  };
}

/// The sine or the cosine, whose slope is at most 1.
static Estimate applyWave(const Estimate &x, double (*function)(double)) {
  Estimate ideal = Estimate::exactly(function(x.value));
  if (x.mustBeNaN() || x.isExact())
    return allow(ideal, {.ulps = 4, .absolute = 0x1p-36}, x);
  if (x.mayBeNaN || std::isinf(x.high - x.low))
    return Estimate::anything(ideal.value);
  double reach = std::max(x.high - x.value, x.value - x.low);
  return allow(widen(ideal, reach), {.ulps = 4, .absolute = 0x1p-36}, x);
}

static Estimate sine(Operands in) {
  return applyWave(in[0], [](double x) { return std::sin(x); });
}

static Estimate cosine(Operands in) {
  return applyWave(in[0], [](double x) { return std::cos(x); });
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

static Estimate tangent(Operands in) { return divide({sine(in), cosine(in)}); }

static Estimate remainderOf(Operands in) {
  Estimate result = applyMonotonic(
      in[0], in[1], [](double x, double y) { return std::fmod(x, y); });
  Estimate quotient = applyMonotonic(
      in[0], in[1], [](double x, double y) { return std::trunc(x / y); });
  return quotient.isExact() || (in[0].isExact() && in[1].isExact())
             ? roundOutward(result)
             : Estimate::anything(result.value);
}

static Estimate angle(Operands in) {
  Estimate ideal = applyMonotonic(
      in[0], in[1], [](double y, double x) { return std::atan2(y, x); });
  // The angle jumps across the negative axis, by the sign of a zero.
  if (in[0].admits(0) && in[1].low <= 0)
    for (double zero : {0.0, -0.0})
      admit(ideal, std::atan2(zero, -1));
  return allow(ideal, {.ulps = 8}, in[0]);
}

static Estimate multiplyAdd(Operands in) {
  Estimate product =
      roundOutward(applyMonotonic(in[0], in[1], std::multiplies()));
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
  Estimate ideal = applyMonotonic(
      in[0], in[1], [](double x, double y) { return std::pow(x, y); });
  bool isWhole = in[1].isExact() && in[1].low == std::trunc(in[1].low);
  if (!isWhole && in[0].low < 0)
    return Estimate::anything(ideal.value);
  // Targets compute exp2(y * log2(x)), which magnifies the logarithm's error.
  double logarithm = getFiniteMagnitude(
      applyMonotonic(in[0], [](double x) { return std::log2(std::abs(x)); }));
  double ulps = 4 + (getFiniteMagnitude(in[1]) * (4 + (6 * logarithm)));
  return allow(ideal, {.ulps = ulps}, in[0]);
}

/// Classifies a number, by a test that is monotonic in its size.
static ScalarFunction classify(bool (*holds)(double)) {
  return [=](Operands in) {
    Estimate bit =
        applyMonotonic(in[0], [=](double x) { return holds(x) ? -1.0 : 0.0; });
    // Only `isnormal` holds between the critical points and at none of them.
    if (std::isinf(in[0].high - in[0].low))
      admit(bit, holds(1) ? -1.0 : 0.0);
    return bit;
  };
}

#define OF_X(expression) (+[](double x) { return (expression); })

ScalarFunction reference::getFloatFunction(OpResult result) {
  constexpr double kInfinity = Estimate::kInfinity;
  constexpr Tolerance kExponential{.ulps = 3, .ulpsPerUnit = 2};
  constexpr Tolerance kHyperbolic{.ulps = 8, .ulpsPerUnit = 2};
  constexpr Tolerance kLogarithm{.ulps = 4, .absolute = 0x1p-21};
  // `1 + tanh(x)` and `1 + erf(x)` are bounded as wholes.
  bool isAdded = llvm::any_of(result.getUsers(), llvm::IsaPred<arith::AddFOp>);
  Tolerance tanh = isAdded ? Tolerance{8, 0x1p-19, 8} : Tolerance{8};
  Tolerance erf = {4, isAdded ? 0x1p-21 : 0};
  return llvm::StringSwitch<ScalarFunction>(
             result.getOwner()->getName().stripDialect())
      .Case("addf", binary(std::plus()))
      .Case("subf", binary(std::minus()))
      .Case("mulf", binary(std::multiplies()))
      .Case("divf", divide)
      .Case("fma", multiplyAdd)
      .Case("minimumf", binary(minimum))
      .Case("maximumf", binary(maximum))
      .Case("minnumf",
            binary([](double a, double b) { return std::fmin(a, b); }))
      .Case("maxnumf",
            binary([](double a, double b) { return std::fmax(a, b); }))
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
      .Case("expm1", unary(OF_X(std::expm1(x)), kHyperbolic))
      .Case("sinh", unary(OF_X(std::sinh(x)), kHyperbolic))
      .Case("cosh", unary(OF_X(std::cosh(x)), kHyperbolic))
      .Case("log", unary(OF_X(std::log(x)), kLogarithm))
      .Case("log2", unary(OF_X(std::log2(x)), kLogarithm))
      .Case("log10", unary(OF_X(std::log10(x)), kLogarithm))
      .Case("log1p", unaryWithin(-1, kInfinity, OF_X(std::log1p(x)), {16}))
      .Case("asinh", unary(OF_X(std::asinh(x)), {16}))
      .Case("acosh", unaryWithin(1, kInfinity, OF_X(std::acosh(x)), {16}))
      .Case("atanh", unaryWithin(-1, 1, OF_X(std::atanh(x)), {16}))
      .Case("sqrt", root(OF_X(std::sqrt(x)), {4.5}))
      .Case("rsqrt", root(OF_X(1 / std::sqrt(x)), {2}))
      .Case("cbrt", unary(OF_X(std::cbrt(x)), {4}))
      .Case("tanh", unary(OF_X(std::tanh(x)), tanh))
      .Case("erf", unary(OF_X(std::erf(x)), erf))
      .Case("erfc", unary(OF_X(std::erfc(x)), {.ulps = 8, .ulpsPerSquare = 3}))
      .Case("sin", sine)
      .Case("cos", cosine)
      .Case("sincos", result.getResultNumber() == 0 ? sine : cosine)
      .Case("tan", tangent)
      .Case("asin", unaryWithin(-1, 1, OF_X(std::asin(x)), {8}))
      .Case("acos", unaryWithin(-1, 1, OF_X(std::acos(x)), {8}))
      .Case("atan", unary(OF_X(std::atan(x)), {8}))
      .Case("atan2", angle)
      .Case("remf", remainderOf)
      .Case("isnan", classify(OF_X(std::isnan(x))))
      .Case("isinf", classify(OF_X(std::isinf(x))))
      .Case("isfinite", classify(OF_X(std::isfinite(x))))
      .Case("isnormal", classify(OF_X(std::isnormal(static_cast<float>(x)))))
      .Default(nullptr);
}

#undef OF_X
