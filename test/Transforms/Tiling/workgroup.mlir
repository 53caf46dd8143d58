// RUN: dwconv-opt %s --dwconv-tile --mlir-print-local-scope | FileCheck %s

// Masks are applied once, on the way into workgroup memory: 10x10 pixels of 8 channels.
// CHECK-LABEL: func.func @staged
// CHECK: workgroup(%[[STAGED:.*]] : memref<800xf16, #gpu.address_space<workgroup>>)
// CHECK: dwconv.load {{.*}} if
// CHECK: dwconv.store %[[STAGED]]
// CHECK: gpu.barrier
// CHECK-NOT: dwconv.load {{.*}} if
// CHECK: gpu.return
func.func @staged(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = staged, threads = 64, tile = <c = 2, h = 2, w = 2>, block = <c = 4, h = 4, w = 4>, unroll = <h = 3, w = 3>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
