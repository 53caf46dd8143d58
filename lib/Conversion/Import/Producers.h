// Looks through the ops that prepare a convolution's operands.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_PRODUCERS_H
#define DWCONV_LIB_CONVERSION_IMPORT_PRODUCERS_H

#include "Match.h"

namespace mlir::dwconv {

/// Follows an input or a filter back through reshapes, transposes and casts
/// that widen. `isUnsigned` says how its integers widen, before and after.
View traceOperand(View view, bool &isUnsigned);

/// Follows an epilogue's operand back through the same, and through broadcasts
/// and fills. The result may be a scalar.
View traceExtra(View view, Evaluator &evaluator);

/// Follows `match.input` back through padding too, which goes into
/// `match.spec`. Sums of run-time pads are built with `builder`.
void absorbPadding(OpBuilder &builder, Match &match, Evaluator &evaluator);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_PRODUCERS_H
