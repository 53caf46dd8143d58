// The pass that lowers legal kernel IR to the spirv dialect.

#ifndef DWCONV_CONVERSION_TOSPIRV_PASSES_TD
#define DWCONV_CONVERSION_TOSPIRV_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToSPIRVPass : Pass<"dwconv-convert-to-spirv", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Moves the body of each kernel to a spirv.module beside it";
  let description = [{
    Needs legal kernel IR, and fails on any other op. The `gpu.func` keeps its
    signature, because dispatches refer to it. Does nothing unless the target's
    language is SPIR-V.
  }];
  let dependentDialects = ["::mlir::spirv::SPIRVDialect"];
}

#endif // DWCONV_CONVERSION_TOSPIRV_PASSES_TD
