// The elementary functions, built from the primitives that every target has.

#ifndef DWCONV_LIB_TRANSFORMS_LEGALIZE_ELEMENTARY_H
#define DWCONV_LIB_TRANSFORMS_LEGALIZE_ELEMENTARY_H

#include "KernelBuilder.h"

/// Each function builds its namesake in `<cmath>`, on f32 scalars or vectors.
/// `docs/targets.md` bounds their errors.
namespace mlir::dwconv::elementary {

Term abs(Term x);
Term copysign(Term magnitude, Term sign);
Term isfinite(Term x);
Term trunc(Term x);
Term round(Term x);
Term fmod(Term x, Term y);

Term exp(Term x);
Term expm1(Term x);
Term log2(Term x);
Term log(Term x);
Term log10(Term x);
Term log1p(Term x);
Term pow(Term x, Term y);
/// `x` to the power of the integer `n`.
Term pown(Term x, Term n);
Term cbrt(Term x);

Term sinh(Term x);
Term cosh(Term x);
Term tanh(Term x);
Term asinh(Term x);
Term acosh(Term x);
Term atanh(Term x);
Term erf(Term x);
Term erfc(Term x);

struct SineAndCosine {
  Term sin;
  Term cos;
};
SineAndCosine sincos(Term x);
Term tan(Term x);
Term asin(Term x);
Term acos(Term x);
Term atan(Term x);
Term atan2(Term y, Term x);

/// `log(1 + exp(x))`, which here cannot overflow.
Term softplus(Term x);
/// `1 + tanh(x)` and `1 + erf(x)`, the hearts of the two GELUs. Each is cheaper
/// than its parts, and has no cancellation.
Term onePlusTanh(Term x);
Term onePlusErf(Term x);

} // namespace mlir::dwconv::elementary

#endif // DWCONV_LIB_TRANSFORMS_LEGALIZE_ELEMENTARY_H
