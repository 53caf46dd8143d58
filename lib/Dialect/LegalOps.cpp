// The ops that legalization leaves in kernels.

#include "dwconv/Dialect/LegalOps.h"

void mlir::dwconv::DWConvDialect::registerLegalOps() {}
