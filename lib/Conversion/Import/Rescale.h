// TOSA's `rescale` in 32-bit arithmetic.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_RESCALE_H
#define DWCONV_LIB_CONVERSION_IMPORT_RESCALE_H

#include "Pointwise.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace mlir::dwconv {

/// Describes a rescale with constant zero points, bit for bit.
std::optional<Pointwise> describeRescale(tosa::RescaleOp op);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_RESCALE_H
