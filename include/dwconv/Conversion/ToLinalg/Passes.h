// The pass that lowers dwconv ops back to linalg.

#ifndef DWCONV_CONVERSION_TOLINALG_PASSES_H
#define DWCONV_CONVERSION_TOLINALG_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/ToLinalg/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_TOLINALG_PASSES_H
