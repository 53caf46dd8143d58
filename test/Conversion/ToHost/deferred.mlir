// The host's own bufferization sees the whole function, so the layer writes
// into the caller's destination and reads what the host's op wrote.

// RUN: mlir-opt %s --load-dialect-plugin=%{build}/lib/DWConvPlugin%{so} \
// RUN:   --load-pass-plugin=%{build}/lib/DWConvPlugin%{so} --pass-pipeline='builtin.module( \
// RUN:     dwconv-pipeline{packing=none}, dwconv-convert-to-launches{bufferize=false}, \
// RUN:     one-shot-bufferize{bufferize-function-boundaries \
// RUN:       function-boundary-type-conversion=identity-layout-map}, canonicalize)' | FileCheck %s

// CHECK-LABEL: @between(
// CHECK-NOT: {{alloc|copy}}
// CHECK: linalg.abs ins(%arg0 {{.*}} outs(%arg0
// CHECK-NOT: {{alloc|copy}}
// CHECK: memref.reinterpret_cast %arg2
// CHECK-NOT: {{alloc|copy}}
// CHECK: gpu.launch_func
// CHECK-NEXT: return %arg2
!in = tensor<2x8x4xf32>
!out = tensor<2x6x4xf32>
func.func @between(%x: !in, %w: tensor<3x4xf32>, %dest: !out) -> !out {
  %sizes = linalg.abs ins(%x : !in) outs(%x : !in) -> !in
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%dest : !out) -> !out
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%sizes, %w : !in, tensor<3x4xf32>) outs(%zeros : !out) -> !out
  return %y : !out
}
