// Prints the statements of a kernel.

#ifndef DWCONV_LIB_TARGET_SOURCE_BODY_H
#define DWCONV_LIB_TARGET_SOURCE_BODY_H

#include "Syntax.h"

namespace mlir::dwconv::source {

/// Prints the body of `kernel`, indented once. Fails on an op that is not
/// legal.
LogicalResult printBody(gpu::GPUFuncOp kernel, const Signature &signature,
                        Syntax &syntax, NameTable &names, raw_ostream &os);

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_BODY_H
