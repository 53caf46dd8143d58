// What the numerics allow a computed element to be.

#ifndef DWCONV_REFERENCE_ESTIMATE_H
#define DWCONV_REFERENCE_ESTIMATE_H

#include <cmath>
#include <limits>

namespace mlir::dwconv {

/// An ideal value, and the range that a correct kernel's value lies in. The
/// range is empty (`low > high`) when only NaN is correct.
struct Estimate {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  double value = 0;
  double low = 0;
  double high = 0;
  bool mayBeNaN = false;

  static Estimate exactly(double value) {
    return std::isnan(value) ? Estimate{value, kInfinity, -kInfinity, true}
                             : Estimate{value, value, value, false};
  }
  /// For results that the numerics leave unspecified.
  static Estimate anything(double value) {
    return {value, -kInfinity, kInfinity, true};
  }

  bool isExact() const { return low == high && !mayBeNaN; }
  bool mustBeNaN() const { return low > high; }
  bool admits(double actual) const {
    return std::isnan(actual) ? mayBeNaN : low <= actual && actual <= high;
  }
};

} // namespace mlir::dwconv

#endif // DWCONV_REFERENCE_ESTIMATE_H
