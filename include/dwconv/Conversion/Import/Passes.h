// The pass that finds convolutions in linalg and TOSA.

#ifndef DWCONV_CONVERSION_IMPORT_PASSES_H
#define DWCONV_CONVERSION_IMPORT_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/Import/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_IMPORT_PASSES_H
