// Passes that lower dispatch ops for a host compiler.

#ifndef DWCONV_CONVERSION_TOHOST_PASSES_H
#define DWCONV_CONVERSION_TOHOST_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/ToHost/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_TOHOST_PASSES_H
