// Transform-dialect ops, with which a host's script steers dwconv.

#ifndef DWCONV_TRANSFORMOPS_TRANSFORMOPS_H
#define DWCONV_TRANSFORMOPS_TRANSFORMOPS_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::dwconv {

/// Extends the transform dialect with the ops of TransformOps.td.
void registerTransformOps(DialectRegistry &registry);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMOPS_TRANSFORMOPS_H
