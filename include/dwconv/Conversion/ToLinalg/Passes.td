// The pass that lowers dwconv ops back to linalg.

#ifndef DWCONV_CONVERSION_TOLINALG_PASSES_TD
#define DWCONV_CONVERSION_TOLINALG_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_CONVERSION_TOLINALG_PASSES_TD
