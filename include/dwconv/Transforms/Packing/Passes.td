// Passes that choose layouts and fold the conversions between them.

#ifndef DWCONV_TRANSFORMS_PACKING_PASSES_TD
#define DWCONV_TRANSFORMS_PACKING_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_TRANSFORMS_PACKING_PASSES_TD
