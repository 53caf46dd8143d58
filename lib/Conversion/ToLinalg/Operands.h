// Prepares the tensors that a lowered convolution reads.

#ifndef DWCONV_LIB_CONVERSION_TOLINALG_OPERANDS_H
#define DWCONV_LIB_CONVERSION_TOLINALG_OPERANDS_H

#include "dwconv/Dialect/Ops.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::dwconv {

/// Returns the map that indexes `operand` from a loop for each axis of `loops`.
/// An axis that `loops` lacks is indexed by 0.
AffineMap getIndexingMap(LayoutAttr loops, LayoutAttr operand);

/// Builds a `linalg.generic` that fills `dest` with what `getElement` makes of
/// one element of each of the `inputs`.
Value mapElements(
    ImplicitLocOpBuilder &builder, LaidValue dest, ArrayRef<LaidValue> inputs,
    function_ref<Value(ImplicitLocOpBuilder &, ValueRange)> getElement);

/// Extends a scalar to f32 or i32.
Value widen(ImplicitLocOpBuilder &builder, Value element,
            bool isUnsigned = false);

/// Returns the plain input of `spec`, spread out and padded. Its elements are
/// widened if the padding needs that.
LaidValue padInput(ImplicitLocOpBuilder &builder, const ConvSpec &spec);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOLINALG_OPERANDS_H
