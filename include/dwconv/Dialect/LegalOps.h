// The ops that legalization leaves in kernels.

#ifndef DWCONV_DIALECT_LEGALOPS_H
#define DWCONV_DIALECT_LEGALOPS_H

#include "dwconv/Dialect/KernelOps.h"

#define GET_OP_CLASSES
#include "dwconv/Dialect/LegalOps.h.inc"

#endif // DWCONV_DIALECT_LEGALOPS_H
