// The pass that turns scheduled ops into kernels and dispatches.

#ifndef DWCONV_TRANSFORMS_TILING_PASSES_TD
#define DWCONV_TRANSFORMS_TILING_PASSES_TD

include "mlir/Pass/PassBase.td"

def Tile : Pass<"dwconv-tile", "::mlir::ModuleOp"> {
  let summary = "Turns each scheduled op into kernels and a dispatch";
  let description = [{
    Every `dwconv.conv`, `dwconv.pack` and `dwconv.unpack` must have a schedule
    that the target can run. Each becomes a `dwconv.dispatch`, after the
    `dwconv.require` ops that its run-time sizes need. Kernels go into a
    `gpu.module` each, and equal ops share theirs. Other ops are left alone.

    Where run-time sizes or views may break the alignment of wide accesses, a
    guarded kernel that assumes it comes before a general one. A static op with
    a tensor past the target's binding range becomes a chain of dispatches.
  }];
  let dependentDialects = [
    "DWConvDialect", "::mlir::gpu::GPUDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // DWCONV_TRANSFORMS_TILING_PASSES_TD
