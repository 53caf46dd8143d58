// RUN: dwconv-opt %s --dwconv-set-target=profile=nvidia --dwconv-tile --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not=gpu.barrier --implicit-check-not=subgroup_mma_compute

// A row of 14 fits one matrix, so each of the three filter rows takes one product.
// CHECK-LABEL: gpu.func @conv_0
// CHECK: dwconv.make_matrix {{.*}} -> !gpu.mma_matrix<16x16xf32, "COp">
// CHECK: %[[INPUT:.*]] = dwconv.make_matrix {{.*}} -> !gpu.mma_matrix<16x16xf16, "AOp">
// CHECK: %[[BAND:.*]] = dwconv.make_matrix {{.*}} -> !gpu.mma_matrix<16x16xf16, "BOp">
// CHECK: gpu.subgroup_mma_compute %[[INPUT]], %[[BAND]]
// CHECK-COUNT-2: gpu.subgroup_mma_compute
// CHECK: dwconv.store
// Sums that are not finite are found by their bits, and one more product tests the
// layout of the fragments. Either has the outputs summed again.
// CHECK: arith.bitcast
// CHECK: gpu.subgroup_mma_compute
// CHECK: scf.if
// CHECK: math.fma
func.func @band(%x: tensor<1x4x14x14xf16>, %w: tensor<4x3x7xf16>, %out: tensor<1x4x14x14xf16>)
    -> tensor<1x4x14x14xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x14x14xf16> as nchw) filter(%w : tensor<4x3x7xf16> as chw)
      outs(%out : tensor<1x4x14x14xf16>) low [1, 3] high [1, 3]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>, unroll = <h = 3>>
      -> tensor<1x4x14x14xf16> as nchw
  return %y : tensor<1x4x14x14xf16>
}
