// The pass that lowers legal kernel IR to the spirv dialect.

#ifndef DWCONV_CONVERSION_TOSPIRV_PASSES_TD
#define DWCONV_CONVERSION_TOSPIRV_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_CONVERSION_TOSPIRV_PASSES_TD
