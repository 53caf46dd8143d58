// Arithmetic on estimates, which keeps every result that a kernel may give.

#ifndef DWCONV_LIB_REFERENCE_INTERVALS_H
#define DWCONV_LIB_REFERENCE_INTERVALS_H

#include "Elements.h"
#include "dwconv/Reference/Estimate.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::dwconv::reference {

/// An estimate with the ideal `value` that as yet admits nothing.
inline Estimate admitNothing(double value) {
  return {value, Estimate::kInfinity, -Estimate::kInfinity, false};
}

/// Makes `estimate` admit `sample`, or all that `other` admits.
void admit(Estimate &estimate, double sample);
void admit(Estimate &estimate, const Estimate &other);

/// The ends of the range, zero if it lies between them, and NaN if admitted.
llvm::SmallVector<double, 4> getCriticalPoints(const Estimate &estimate);

/// These apply a function that is monotonic in each operand on each side of
/// zero, without rounding.
template <typename Function>
Estimate applyMonotonic(const Estimate &a, Function function) {
  Estimate result = admitNothing(function(a.value));
  for (double x : getCriticalPoints(a))
    admit(result, function(x));
  return result;
}

template <typename Function>
Estimate applyMonotonic(const Estimate &a, const Estimate &b,
                        Function function) {
  Estimate result = admitNothing(function(a.value, b.value));
  auto others = getCriticalPoints(b);
  for (double x : getCriticalPoints(a))
    for (double y : others)
      admit(result, function(x, y));
  return result;
}

/// The largest finite size that `estimate` admits; zero if it admits none.
double getFiniteMagnitude(const Estimate &estimate);

/// Moves each finite end outward by `absolute` plus `ulps` of f32.
Estimate widen(Estimate estimate, double absolute, double ulps = 0);

/// Admits either neighbor in `type` of each admitted number (in bf16 the
/// nearest), and zero for one that is subnormal in f32. The ideal value stays
/// unrounded.
Estimate roundOutward(Estimate estimate, dwconv_element_type type = DWCONV_F32);

/// Admits every integer of `width` bits.
Estimate anyInteger(double value, unsigned width);

} // namespace mlir::dwconv::reference

#endif // DWCONV_LIB_REFERENCE_INTERVALS_H
