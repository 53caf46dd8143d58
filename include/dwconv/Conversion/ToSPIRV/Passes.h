// The pass that lowers legal kernel IR to the spirv dialect.

#ifndef DWCONV_CONVERSION_TOSPIRV_PASSES_H
#define DWCONV_CONVERSION_TOSPIRV_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/ToSPIRV/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_TOSPIRV_PASSES_H
