// Passes that name the target and choose a schedule for each op.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD
#define DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_TRANSFORMS_SCHEDULING_PASSES_TD
