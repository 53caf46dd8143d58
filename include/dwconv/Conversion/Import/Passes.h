// The pass that finds convolutions in linalg and TOSA.

#ifndef DWCONV_CONVERSION_IMPORT_PASSES_H
#define DWCONV_CONVERSION_IMPORT_PASSES_H

#include "dwconv/Dialect/Ops.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/Import/Passes.h.inc"

/// Does to the one convolution `op` what `dwconv-import` does to all. Fails,
/// with no change, if `op` is no convolution that dwconv can take. The pass's
/// dependent dialects must be loaded.
FailureOr<ConvOp> importConvolution(RewriterBase &rewriter, Operation *op);

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_IMPORT_PASSES_H
