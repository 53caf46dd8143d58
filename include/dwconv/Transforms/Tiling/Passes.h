// The pass that turns scheduled ops into kernels and dispatches.

#ifndef DWCONV_TRANSFORMS_TILING_PASSES_H
#define DWCONV_TRANSFORMS_TILING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Transforms/Tiling/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_TILING_PASSES_H
