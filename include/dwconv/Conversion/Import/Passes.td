// The pass that finds convolutions in linalg and TOSA.

#ifndef DWCONV_CONVERSION_IMPORT_PASSES_TD
#define DWCONV_CONVERSION_IMPORT_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // DWCONV_CONVERSION_IMPORT_PASSES_TD
