// Joins, widens and rounds estimates.

#include "Intervals.h"

using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

void reference::admit(Estimate &estimate, double sample) {
  admit(estimate, Estimate::exactly(sample));
}

void reference::admit(Estimate &estimate, const Estimate &other) {
  estimate.low = std::min(estimate.low, other.low);
  estimate.high = std::max(estimate.high, other.high);
  estimate.mayBeNaN |= other.mayBeNaN;
}

llvm::SmallVector<double, 4>
reference::getCriticalPoints(const Estimate &estimate) {
  llvm::SmallVector<double, 4> points;
  if (estimate.low <= estimate.high)
    points.push_back(estimate.low);
  if (estimate.low < estimate.high)
    points.push_back(estimate.high);
  if (estimate.low < 0 && estimate.high > 0)
    points.push_back(0);
  if (estimate.mayBeNaN)
    points.push_back(std::numeric_limits<double>::quiet_NaN());
  return points;
}

double reference::getFiniteMagnitude(const Estimate &estimate) {
  if (estimate.mustBeNaN() ||
      (estimate.low == estimate.high && std::isinf(estimate.low)))
    return 0;
  return std::min<double>(std::max(-estimate.low, estimate.high),
                          std::numeric_limits<float>::max());
}

Estimate reference::widen(Estimate estimate, double absolute, double ulps) {
  auto getSlack = [&](double end) {
    return absolute + (ulps * 0x1p-23 * std::abs(end));
  };
  if (std::isfinite(estimate.low))
    estimate.low -= getSlack(estimate.low);
  if (std::isfinite(estimate.high))
    estimate.high += getSlack(estimate.high);
  return estimate;
}

/// Returns the least that `value` can become in `format`.
static double roundDown(double value, FloatFormat format) {
  if (!std::isfinite(value))
    return value;
  if (value > 0 && value < std::numeric_limits<float>::min())
    return 0;
  double ulp = format.getUlp(value);
  double rounded = std::floor(value / ulp) * ulp;
  return rounded < -format.largest ? -Estimate::kInfinity
                                   : std::min(rounded, format.largest);
}

Estimate reference::roundOutward(Estimate estimate, dwconv_element_type type) {
  FloatFormat format = getFloatFormat(type);
  // Kernels round to bf16 themselves, so no driver's choice has to be allowed.
  if (type == DWCONV_BF16) {
    estimate = roundOutward(estimate, DWCONV_F32);
    estimate.low = roundToNearest(estimate.low, format);
    estimate.high = roundToNearest(estimate.high, format);
    return estimate;
  }
  estimate.low = roundDown(estimate.low, format);
  estimate.high = -roundDown(-estimate.high, format);
  return estimate;
}

Estimate reference::anyInteger(double value, unsigned width) {
  double half = std::ldexp(1, static_cast<int>(width) - 1);
  return {value, -half, half - 1, false};
}
