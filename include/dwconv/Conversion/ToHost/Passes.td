// Passes that lower dispatch ops for a host compiler.

#ifndef DWCONV_CONVERSION_TOHOST_PASSES_TD
#define DWCONV_CONVERSION_TOHOST_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_CONVERSION_TOHOST_PASSES_TD
