// The memory accesses that tiling writes into kernels.

#ifndef DWCONV_DIALECT_KERNELOPS_H
#define DWCONV_DIALECT_KERNELOPS_H

#include "dwconv/Dialect/Dialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

#define GET_OP_CLASSES
#include "dwconv/Dialect/KernelOps.h.inc"

namespace mlir::dwconv {

/// The widest access of `dwconv.load` and `dwconv.store`.
inline constexpr int64_t kMaxAccessBytes = 16;

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_KERNELOPS_H
