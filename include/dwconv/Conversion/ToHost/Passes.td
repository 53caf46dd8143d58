// Passes that lower dispatch ops for a host compiler.

#ifndef DWCONV_CONVERSION_TOHOST_PASSES_TD
#define DWCONV_CONVERSION_TOHOST_PASSES_TD

include "mlir/Pass/PassBase.td"

class DWConv_HostPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::func::FuncDialect", "::mlir::gpu::GPUDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"
  ];
}

def ConvertToRuntime : DWConv_HostPass<"dwconv-convert-to-runtime"> {
  let summary = "Replace dispatches by calls of the runtime, on the host's memrefs";
  let description = [{
    Needs the output of `dwconv-pipeline`. Moves the kernels into an artifact in
    a `memref.global`, and replaces each run of dispatches by calls of the
    functions in `dwconv-c/Host.h`. Only upstream ops remain. Fails if a packed
    tensor is used by anything but a dispatch.
  }];
}

def ConvertToLaunches : DWConv_HostPass<"dwconv-convert-to-launches"> {
  let summary = "Replace dispatches by gpu.launch_func on the host's own buffers";
  let description = [{
    Needs the output of `dwconv-pipeline`. Bufferizes the dispatches alone, so
    that each writes into its destination where that is safe. Fails where
    `dwconv-convert-to-runtime` does, and on a texture or a dispatch with
    `ranges`, which memrefs cannot express.
  }];
  let options = [
    Option<"bufferize", "bufferize", "bool", "true",
           "If false, leave the dispatches for the host's own one-shot-bufferize to launch">
  ];
}

#endif // DWCONV_CONVERSION_TOHOST_PASSES_TD
