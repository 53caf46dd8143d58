// RUN: dwconv-opt %s --split-input-file --dwconv-tile --mlir-print-local-scope | FileCheck %s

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

// -----

// A row of 14 fits one matrix, so each filter row takes one product.
// CHECK-LABEL: func.func @matrix
// CHECK: gpu.barrier
// CHECK: scf.for
// CHECK: scf.for
// CHECK: dwconv.gather_matrix
// CHECK: gpu.subgroup_mma_compute
// CHECK-NOT: gpu.subgroup_mma_compute
// CHECK: gpu.subgroup_mma_store_matrix
// CHECK: gpu.barrier
// Sums that are not finite are found by their bits, and summed again.
// CHECK: arith.bitcast
// CHECK: scf.if
// CHECK: math.fma
module attributes {dwconv.target = #dwconv.target<features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix(%x: tensor<1x4x14x14xf16>, %w: tensor<4x7x7xf16>, %out: tensor<1x4x14x14xf16>)
    -> tensor<1x4x14x14xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x14x14xf16> as nchw) filter(%w : tensor<4x7x7xf16> as chw)
      outs(%out : tensor<1x4x14x14xf16>) low [3, 3] high [3, 3]
      schedule <strategy = matrix, threads = 32, block = <h = 14, w = 14>>
      -> tensor<1x4x14x14xf16> as nchw
  return %y : tensor<1x4x14x14xf16>
}
}
