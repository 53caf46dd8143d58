// The pass that finds convolutions in linalg and TOSA.

#ifndef DWCONV_CONVERSION_IMPORT_PASSES_TD
#define DWCONV_CONVERSION_IMPORT_PASSES_TD

include "mlir/Pass/PassBase.td"

def Import : Pass<"dwconv-import", "::mlir::ModuleOp"> {
  let summary = "Turn linalg and TOSA convolutions into dwconv.conv";
  let description = [{
    Finds depthwise and grouped convolutions on tensors, and absorbs the
    padding, bias, transposes and elementwise ops around each, as far as the
    target can bind their operands. Sums and epilogues of f16 and bf16 widen to
    f32. Every other op stays as it is, and a remark says why a convolution or
    one of its consumers was left. The pass never fails.
  }];
  let options = [
    Option<"textures", "textures", "bool", "true",
           "Count on dwconv-fit-bindings to move operands into textures">
  ];
  let dependentDialects = [
    "::mlir::dwconv::DWConvDialect", "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::math::MathDialect", "::mlir::tensor::TensorDialect"
  ];
}

#endif // DWCONV_CONVERSION_IMPORT_PASSES_TD
