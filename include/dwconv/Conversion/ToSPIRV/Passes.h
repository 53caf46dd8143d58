// The pass that lowers legal kernel IR to the spirv dialect.

#ifndef DWCONV_CONVERSION_TOSPIRV_PASSES_H
#define DWCONV_CONVERSION_TOSPIRV_PASSES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"

namespace mlir::spirv {
class ModuleOp;
} // namespace mlir::spirv

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Conversion/ToSPIRV/Passes.h.inc"

/// Returns the module that holds a converted kernel's body, or else null.
spirv::ModuleOp getSPIRVModule(gpu::GPUFuncOp kernel);

} // namespace mlir::dwconv

#endif // DWCONV_CONVERSION_TOSPIRV_PASSES_H
