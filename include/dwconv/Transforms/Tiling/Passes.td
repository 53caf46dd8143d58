// The pass that turns scheduled ops into kernels and dispatches.

#ifndef DWCONV_TRANSFORMS_TILING_PASSES_TD
#define DWCONV_TRANSFORMS_TILING_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_TRANSFORMS_TILING_PASSES_TD
