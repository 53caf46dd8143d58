// Recognizes the scalar code of a linalg convolution.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_BODY_H
#define DWCONV_LIB_CONVERSION_IMPORT_BODY_H

#include "Constants.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::dwconv {

/// One side of the product: an operand's element, widened, less a zero point.
struct Factor {
  OpOperand *operand = nullptr;
  bool isUnsigned = false;
  /// Null if nothing is subtracted.
  Value zeroPoint;
};

/// Matches the body `out + a * b`, and returns a and b.
std::optional<std::array<Factor, 2>> matchProduct(linalg::LinalgOp op);

/// Returns a factor's zero point, `value`, if it is a constant.
std::optional<int32_t> evaluateZeroPoint(linalg::LinalgOp op, Value value,
                                         Evaluator &evaluator);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_BODY_H
