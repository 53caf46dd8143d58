// Passes that reduce kernel IR to what a target can express.

#ifndef DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD
#define DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD
