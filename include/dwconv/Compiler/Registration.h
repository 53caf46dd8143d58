// Makes dwconv known to a context or a tool.

#ifndef DWCONV_COMPILER_REGISTRATION_H
#define DWCONV_COMPILER_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::dwconv {

/// Adds the dwconv dialect, and the upstream ones that it reads and writes.
void registerDialects(DialectRegistry &registry);

/// Adds dwconv's passes and pipelines to MLIR's global registry, which only
/// textual pipelines need.
void registerPasses();

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_REGISTRATION_H
