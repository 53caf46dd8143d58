// Recognizes the op at the heart of a layer.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_MATCH_H
#define DWCONV_LIB_CONVERSION_IMPORT_MATCH_H

#include "Constants.h"
#include "View.h"

namespace mlir::dwconv {

/// A convolution of the host's, in dwconv's terms.
struct Match {
  Operation *op = nullptr;
  View input;
  View filter;
  View output;
  /// What the sums are added to: linalg's `outs`, or TOSA's bias.
  View addend;
  /// The axes of the input and the output, in logical order.
  SmallVector<Axis> axes;
  /// If not empty, the order that makes `filter` hold each group's outputs
  /// together.
  SmallVector<int64_t> filterOrder;
  /// The window, the multiplier and the zero points, with no operand yet.
  ConvSpec spec;
};

/// Remarks that `op` stays with the host, and why. Converts to a failure.
InFlightDiagnostic leave(Operation *op);

/// Checks that dwconv can hold the input, the filter and the sum.
LogicalResult checkTypes(Operation *op, Value input, Value filter, Type sum);

/// These change no IR. They fail with a remark on a convolution that dwconv
/// cannot take, and without one on any other op.
FailureOr<Match> matchLinalg(Operation *candidate, Evaluator &evaluator);
FailureOr<Match> matchTosa(Operation *op);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_MATCH_H
