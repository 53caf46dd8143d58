// The elementary functions, built from the primitives that every target has.
// No formula depends on the order of a sum, since drivers may reorder them.

#include "Elementary.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace mlir::dwconv::elementary {

using std::numbers::ln2;
using std::numbers::log10e;
using std::numbers::log2e;
using std::numbers::pi;

static constexpr double kInfinity = std::numeric_limits<double>::infinity();
static constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
static constexpr uint32_t kSignBit = 0x80000000;
static constexpr uint32_t kExponentBits = 0x7f800000;
static constexpr int kFractionWidth = 23;
/// A float is `significand * 2^(exponent - kExponentOffset)`.
static constexpr int kExponentOffset = 127 + kFractionWidth;

static Term exp2(Term x) { return x.apply<math::Exp2Op>(); }
static Term sqrt(Term x) { return x.apply<math::SqrtOp>(); }
static Term floor(Term x) { return x.apply<math::FloorOp>(); }
static Term hasSignBit(Term x) { return x.asBits() < 0; }
static Term getExponent(Term x) {
  return (x.asBits() & kExponentBits) >> kFractionWidth;
}
static Term getSignificand(Term x) {
  constexpr uint32_t kLeadingOne = 1U << kFractionWidth;
  return (x.asBits() & (kLeadingOne - 1)) | kLeadingOne;
}

/// Evaluates a polynomial whose coefficients start with the constant.
static Term polynomial(Term x, ArrayRef<double> coefficients) {
  Term sum = x.like(coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = sum.apply<math::FmaOp>(x, coefficient);
  return sum;
}

Term abs(Term x) { return x.apply<math::AbsFOp>(); }

Term copysign(Term magnitude, Term sign) {
  return ((magnitude.asBits() & ~kSignBit) | (sign.asBits() & kSignBit))
      .asFloat();
}

Term isfinite(Term x) {
  return isUnequal(x.asBits() & kExponentBits, kExponentBits);
}

Term trunc(Term x) { return copysign(floor(abs(x)), x); }

Term round(Term x) {
  Term size = abs(x);
  Term whole = floor(size);
  return copysign(select(size - whole >= 0.5, whole + 1, whole), x);
}

// Long division of the significands, since x - trunc(x / y) * y has no correct
// digit once the quotient is large.
Term fmod(Term x, Term y) {
  constexpr int kBitsPerStep = 8;
  Term divisor = getSignificand(y);
  Term rest = getSignificand(x).apply<arith::RemUIOp>(divisor);
  Term shift = (getExponent(x) - getExponent(y)).apply<arith::MaxSIOp>(0);
  for (int done = 0; done < 256; done += kBitsPerStep) {
    Term step = shift.apply<arith::MinSIOp>(kBitsPerStep);
    rest = (rest << step).apply<arith::RemUIOp>(divisor);
    shift = shift - step;
  }
  Term scale = (y.asBits() & kExponentBits).asFloat();
  Term result = copysign(rest.toFloat() * 0x1p-23 * scale, x);
  return select(isfinite(x) & (abs(y) > 0), select(abs(x) < abs(y), x, result),
                kNaN);
}

Term exp(Term x) { return exp2(x * log2e); }

Term expm1(Term x) {
  Term series = x * polynomial(x, {1, 1. / 2, 1. / 6, 1. / 24, 1. / 120,
                                   1. / 720, 1. / 5040, 1. / 40320});
  return select(abs(x) < 0.5, series, exp(x) - 1);
}

// Vulkan leaves the logarithm of zero or less undefined.
Term log2(Term x) {
  return select(x > 0, x.apply<math::Log2Op>(),
                select(isEqual(x, 0), x.like(-kInfinity), kNaN));
}

Term log(Term x) { return log2(x) * ln2; }
Term log10(Term x) { return log2(x) * (ln2 * log10e); }

/// The series of `atanh(x)`, for |x| up to 1/3.
static Term smallAtanh(Term x) {
  return x * polynomial(x * x,
                        {1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13});
}

Term log1p(Term x) {
  return select(abs(x) < 0.5, 2 * smallAtanh(x / (x + 2)), log(x + 1));
}

Term softplus(Term x) {
  Term tail = exp(-abs(x));
  return select(x < 0, 0, x) + 2 * smallAtanh(tail / (tail + 2));
}

/// Returns `x` to a constant power by multiplying, if the power is a small
/// whole number.
static std::optional<Term> multiplyOut(Term x, Term power) {
  std::optional<double> n = getSplatValue(power);
  if (!n || *n != std::trunc(*n) || std::abs(*n) > 16)
    return std::nullopt;
  // Inverting first keeps a large result from having a subnormal inverse.
  if (*n < 0)
    x = 1 / x;
  Term product = x.like(1);
  for (auto bits = static_cast<unsigned>(std::abs(*n)); bits != 0; bits /= 2) {
    if (bits % 2 != 0)
      product = product * x;
    x = x * x;
  }
  return product;
}

/// `x` to the power `y`, taking a negative `x` to be allowed.
static Term signedPower(Term x, Term y, Term isOdd) {
  Term size =
      select(isEqual(y, 0) | (isEqual(abs(x), 1) & ~isNaN(y)) | isEqual(x, 1),
             1, exp2(y * log2(abs(x))));
  return select(isOdd, copysign(size, x), size);
}

Term pow(Term x, Term y) {
  if (std::optional<Term> product = multiplyOut(x, y))
    return *product;
  Term isWhole = isEqual(floor(y), y);
  Term isOdd = isWhole & isUnequal(floor(y * 0.5), y * 0.5);
  return select((x < 0) & isfinite(x) & ~isWhole, kNaN,
                signedPower(x, y, isOdd));
}

Term pown(Term x, Term n) {
  if (std::optional<Term> product = multiplyOut(x, n))
    return *product;
  return signedPower(x, n.toFloat(), isUnequal(n & 1, 0));
}

Term cbrt(Term x) {
  Term root = copysign(exp2(log2(abs(x)) * (1. / 3)), x);
  // A step of Newton's method removes the error that grows with the exponent.
  Term better = (2 * root + x / (root * root)) * (1. / 3);
  return select(isfinite(x) & isUnequal(x, 0), better, x);
}

/// `exp(|x|) / 2`, which is finite for longer than `exp(|x|)` is.
static Term halfExp(Term x) {
  return exp2(abs(x).apply<math::FmaOp>(log2e, -1));
}

Term sinh(Term x) {
  Term series =
      x * polynomial(x * x, {1, 1. / 6, 1. / 120, 1. / 5040, 1. / 362880});
  Term half = halfExp(x);
  return select(abs(x) < 1, series, copysign(half - 0.25 / half, x));
}

Term cosh(Term x) {
  Term half = halfExp(x);
  return half + 0.25 / half;
}

Term onePlusTanh(Term x) { return 2 / (1 + exp2(x * (-2 * log2e))); }

Term tanh(Term x) {
  Term series =
      x * polynomial(x * x, {1, -1. / 3, 2. / 15, -17. / 315, 62. / 2835});
  return select(abs(x) < 0.3, series, onePlusTanh(x) - 1);
}

/// Past this, a square may overflow, and 1 is nothing beside it.
static constexpr double kHuge = 0x1p20;

Term asinh(Term x) {
  Term size = abs(x);
  Term square = x * x;
  Term usual = log1p(size + square / (1 + sqrt(square + 1)));
  return copysign(select(size > kHuge, log(size) + ln2, usual), x);
}

Term acosh(Term x) {
  Term excess = x - 1;
  Term usual = log1p(excess + sqrt(excess * (x + 1)));
  return select(x < 1, kNaN, select(x > kHuge, log(x) + ln2, usual));
}

Term atanh(Term x) {
  return select(abs(x) < 1. / 3, smallAtanh(x),
                (log(1 + x) - log(1 - x)) * 0.5);
}

/// `erfc(|x|)` to within 2^-25 absolutely: a minimax fit of its logarithm on
/// [0, 4.5], which keeps falling beyond.
static Term roughErfc(Term x) {
  Term size = abs(x);
  return exp2(size *
              polynomial(size, {-1.62790859, -0.918416386, -0.14848165,
                                0.0282537601, -0.000774721628, -0.00148938477,
                                0.000445490026, -4.53564581e-05}));
}

Term onePlusErf(Term x) {
  Term tail = roughErfc(x);
  return select(x < 0, tail, 2 - tail);
}

Term erf(Term x) {
  // A minimax fit on [0, 0.75].
  Term small = x * polynomial(x * x, {1.12837909, -0.37611967, 0.112740629,
                                      -0.0263694693, 0.00416695756});
  return select(abs(x) < 0.75, small, copysign(1 - roughErfc(x), x));
}

Term erfc(Term x) {
  // A minimax fit of log2(erfc(x) * exp(x^2) / t), for x in [0, 10].
  Term t = 2 / (abs(x) + 2);
  Term fit = polynomial(t, {-1.82564605, 1.44051949, 0.559627551, 0.0408769677,
                            0.0292443558, -0.168710434, -0.939259165,
                            1.61904031, -0.960813307, 0.205120354});
  Term tail = t * exp2((x * x).apply<math::FmaOp>(-log2e, fit));
  return select(x < 0, 2 - tail, tail);
}

namespace {
/// An angle of `quarters * pi/2 + rest`, where |rest| is at most pi/4.
struct ReducedAngle {
  Term quarters;
  Term rest;
};
} // namespace

/// Reduces `size`, which is not negative, by Payne and Hanek's method: only the
/// 64 bits of 1/(2 pi) that its exponent selects affect the fraction of a turn.
static ReducedAngle reduceAngle(Term size) {
  static constexpr std::array<uint32_t, 7> kTurnsPerRadian = {
      0,          0x28be60db, 0x9391054a, 0x7f09d5f4,
      0x7d4d3770, 0x36d8a566, 0x4f10e410};
  Term firstBit = getExponent(size) - (kExponentOffset - 32);
  Term shift = firstBit & 31;
  auto getWord = [&](size_t offset) {
    Term word = shift.like(kTurnsPerRadian[offset]);
    for (size_t first = 1; first + 2 < kTurnsPerRadian.size(); ++first)
      word = select(firstBit >= static_cast<double>(32 * first),
                    kTurnsPerRadian[first + offset], word);
    return word;
  };
  auto funnel = [&](Term high, Term low) {
    return (high << shift) | ((low >> 1) >> (31 - shift));
  };
  Term middle = getWord(1);
  Term significand = getSignificand(size);
  KernelBuilder &builder = size.getBuilder();
  auto low = arith::MulUIExtendedOp::create(builder, Value(significand),
                                            Value(funnel(middle, getWord(2))));
  Term turns =
      significand * funnel(getWord(0), middle) + builder.term(low.getHigh());

  Term quarters = (turns + (1 << 29)) >> 30;
  Term rest = (turns - (quarters << 30)).toFloat() +
              (builder.term(low.getLow()) >> 1).toFloat() * 0x1p-31;
  Term isSmall = size < pi / 4;
  return {select(isSmall, 0, quarters),
          select(isSmall, size,
                 select(isfinite(size), rest * (2 * pi * 0x1p-32), kNaN))};
}

SineAndCosine sincos(Term x) {
  auto [quarters, rest] = reduceAngle(abs(x));
  Term square = rest * rest;
  Term sin = rest * polynomial(square,
                               {1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880});
  Term cos = polynomial(square, {1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320});
  Term isOdd = isUnequal(quarters & 1, 0);
  auto flip = [](Term value, Term sign) {
    return (value.asBits() ^ (sign & kSignBit)).asFloat();
  };
  return {flip(select(isOdd, cos, sin), (quarters << 30) ^ x.asBits()),
          flip(select(isOdd, sin, cos), (quarters + 1) << 30)};
}

Term tan(Term x) {
  auto [sin, cos] = sincos(x);
  return sin / cos;
}

/// The angle of the point (x, y), neither of which is negative.
static Term firstQuadrantAngle(Term y, Term x) {
  Term isSteep = y > x;
  Term ratio = select(isSteep, x, y) / select(isSteep, y, x);
  // Two zeros, or two infinities, have no quotient.
  Term t = select(isEqual(x, y), select(isEqual(y, 0), y, 1), ratio);
  // A minimax fit on [0, 1].
  Term angle =
      t * polynomial(t * t, {0.999999985, -0.333330733, 0.199926186,
                             -0.142036362, 0.106408951, -0.0750419899,
                             0.0426902477, -0.0160677603, 0.00284965111});
  return select(isSteep, pi / 2 - angle, angle);
}

Term atan2(Term y, Term x) {
  Term angle = firstQuadrantAngle(abs(y), abs(x));
  return copysign(select(hasSignBit(x), pi - angle, angle), y);
}

Term atan(Term x) { return copysign(firstQuadrantAngle(abs(x), x.like(1)), x); }

/// `sqrt(1 - x^2)`, or NaN outside [-1, 1].
static Term complement(Term x) {
  return select(abs(x) <= 1, sqrt((1 - x) * (1 + x)), kNaN);
}

Term asin(Term x) { return atan2(x, complement(x)); }
Term acos(Term x) { return atan2(complement(x), x); }

} // namespace mlir::dwconv::elementary
