// Reasons about dynamic extents without keeping the tensors that have them.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_SIZES_H
#define DWCONV_LIB_CONVERSION_IMPORT_SIZES_H

#include "mlir/IR/Builders.h"

namespace mlir::dwconv {

/// Whether `resolveSize` looks through `op`.
bool canResolveSizes(Operation *op);

/// Returns the extent of a dimension, from the ops that made `tensor` if those
/// are destination-style ops, pads, slices or reshapes.
OpFoldResult resolveSize(OpBuilder &builder, Location loc, Value tensor,
                         int64_t dim);

/// Whether `expr` is below `bound` whatever its symbols, `operands`, turn out
/// to be. Sizes are followed through `arith`, `affine.apply` and `tensor.dim`.
bool isProvablyBelow(AffineExpr expr, ArrayRef<OpFoldResult> operands,
                     int64_t bound);

/// Whether `size` is provably the extent of a dimension of `tensor`.
bool isExtentOf(OpFoldResult size, Value tensor, int64_t dim);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_SIZES_H
