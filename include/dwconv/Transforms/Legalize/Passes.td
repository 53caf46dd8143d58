// Passes that reduce kernel IR to what a target can express.

#ifndef DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD
#define DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

class DWConv_LegalizePass<string name> : Pass<name, "::mlir::gpu::GPUModuleOp"> {
  let dependentDialects = [
    "::mlir::dwconv::DWConvDialect", "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"
  ];
}

def WidenIntegersPass : DWConv_LegalizePass<"dwconv-widen-integers"> {
  let summary = "Computes narrow integers in 32 bits";
  let description = [{
    Afterwards every integer is an i32, sign-extended from its old width, or an
    i1 that only logic ops and selects use. Fails on a value that no target can
    hold: a float other than f32, an integer past 32 bits, or a vector whose
    length is not 2 or 4.
  }];
}

def ExpandMathPass : DWConv_LegalizePass<"dwconv-expand-math"> {
  let summary = "Expands arith, math and vector ops to a few primitives";
  let description = [{
    Needs integers widened. `docs/targets.md` lists the primitives and bounds the
    error of each expansion.
  }];
}

def LegalizeMemoryPass : DWConv_LegalizePass<"dwconv-legalize-memory"> {
  let summary = "Turns loads and stores into accesses that the target has";
  let description = [{
    Replaces `dwconv.load`, `dwconv.store` and the loads and stores of matrices
    by reads and writes of units, with the arithmetic that converts elements.
    Fails if a kernel uses matrices and the target cannot.
  }];
}

#endif // DWCONV_TRANSFORMS_LEGALIZE_PASSES_TD
