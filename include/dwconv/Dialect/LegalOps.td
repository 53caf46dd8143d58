// The ops that legalization leaves in kernels.

#ifndef DWCONV_DIALECT_LEGALOPS_TD
#define DWCONV_DIALECT_LEGALOPS_TD

include "dwconv/Dialect/Types.td"

#endif // DWCONV_DIALECT_LEGALOPS_TD
