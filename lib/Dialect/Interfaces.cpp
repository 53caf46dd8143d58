// The upstream interfaces that hosts use to transform a convolution.

#include "dwconv/Dialect/Ops.h"

void mlir::dwconv::registerInterfaces(DialectRegistry &registry) {}
