// The pass that lowers dwconv ops back to linalg.

#ifndef DWCONV_CONVERSION_TOLINALG_PASSES_TD
#define DWCONV_CONVERSION_TOLINALG_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToLinalg : Pass<"dwconv-convert-to-linalg"> {
  let summary = "Lower dwconv.conv to linalg and tensor ops";
  let description = [{
    Each convolution becomes its padding, a `linalg.generic` that sums in f32 or
    i32, and another for its bias and epilogue. Packs and unpacks cancel or
    become transpositions, but for those of a packed constant, argument or
    result, which no upstream type can hold.
  }];
  let dependentDialects = [
    "::mlir::dwconv::DWConvDialect", "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::tensor::TensorDialect"
  ];
}

#endif // DWCONV_CONVERSION_TOLINALG_PASSES_TD
