// Prints legal kernel IR as MSL, WGSL, OpenCL C or GLSL.

#ifndef DWCONV_LIB_TARGET_SOURCE_PRINTER_H
#define DWCONV_LIB_TARGET_SOURCE_PRINTER_H

#include "dwconv/Target/Kernel.h"

namespace mlir::dwconv::source {

/// Fills in the code, version and features of `result`, whose other fields
/// already describe `kernel`.
LogicalResult printKernel(gpu::GPUFuncOp kernel, EmittedKernel &result);

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_PRINTER_H
