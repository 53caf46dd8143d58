// Teaches upstream's bufferization to launch a dispatch.

#ifndef DWCONV_LIB_CONVERSION_TOHOST_LAUNCH_H
#define DWCONV_LIB_CONVERSION_TOHOST_LAUNCH_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::dwconv {

/// Makes a dispatch on plain tensors bufferize to `gpu.launch_func`.
void registerLaunches(DialectRegistry &registry);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOHOST_LAUNCH_H
