// Upstream's transforms tile a convolution and fuse it into a consumer's loop.
// Frontends/to-linalg.test checks that the results stay the same.

// RUN: mlir-opt %s --load-dialect-plugin=%{build}/lib/DWConvPlugin%{so} \
// RUN:   --transform-preload-library=transform-library-paths=%S/Inputs/tile.mlir \
// RUN:   --transform-interpreter | FileCheck %s

// -----

// A tile has whole groups, and the rows that its window reaches.
// CHECK-LABEL: @groups(
// CHECK-COUNT-3: scf.for
// CHECK: dwconv.conv input(%{{.*}} : tensor<2x?x?x?xf32> as nhwc) filter(%{{.*}} : tensor<3x2x2x?xf32> as hwic)
// CHECK-SAME: strides [2, 1] dilations [1, 2] low [%{{.*}}, %{{.*}}] high [%{{.*}}, %{{.*}}]
// CHECK: arith.mulf
// CHECK: tensor.insert_slice
!out = tensor<2x7x7x9xf32>
func.func @groups(%x: tensor<2x7x8x6xf32>, %w: tensor<3x2x2x9xf32>, %b: tensor<9xf32>,
    %gate: tensor<7x9xf32>) -> tensor<2x7x7x9xf32> {
  %empty = tensor.empty() : !out
  %y = dwconv.conv input(%x : tensor<2x7x8x6xf32> as nhwc) filter(%w : tensor<3x2x2x9xf32> as hwic)
      bias(%b : tensor<9xf32> as c) extras(%gate : tensor<7x9xf32> as wc) outs(%empty : !out)
      strides [2, 1] dilations [1, 2] low [7, -1] high [1, 2]
      {multiplier = 3, pad_value = 0.5 : f32} -> !out as nhwc {
  ^bb0(%sum: f32, %factor: f32):
    %gated = arith.mulf %sum, %factor : f32
    dwconv.yield %gated : f32
  }
  return %y : !out
}

// -----

// INPUTS: 1x4x5x4 2x3x4 1x9x6x4
// CHECK-LABEL: @edge(
// CHECK-COUNT-3: scf.for
// CHECK: pad_mode edge
func.func @edge(%x: tensor<1x?x?x4xf32>, %w: tensor<2x3x4xf32>, %dest: tensor<1x?x?x4xf32>)
    -> tensor<1x?x?x4xf32> {
  %y = dwconv.conv input(%x : tensor<1x?x?x4xf32> as nhwc) filter(%w : tensor<2x3x4xf32> as hwc)
      outs(%dest : tensor<1x?x?x4xf32>) low [1, 2] high [5, 1] pad_mode edge
      -> tensor<1x?x?x4xf32> as nhwc
  return %y : tensor<1x?x?x4xf32>
}

// -----

// These two keep the input's whole extent, and move only the pads.
// CHECK-LABEL: @reflect(
// CHECK: dwconv.conv input(%{{.*}} : tensor<1x5x6x2xf32> as nhwc)
func.func @reflect(%x: tensor<1x5x6x4xf32>, %w: tensor<3x3x4xf32>) -> tensor<1x8x6x4xf32> {
  %empty = tensor.empty() : tensor<1x8x6x4xf32>
  %y = dwconv.conv input(%x : tensor<1x5x6x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%empty : tensor<1x8x6x4xf32>) low [4, 1] high [1, 1] pad_mode reflect
      -> tensor<1x8x6x4xf32> as nhwc
  return %y : tensor<1x8x6x4xf32>
}

// -----

// CHECK-LABEL: @transposed(
// CHECK: dwconv.conv input(%{{.*}} : tensor<1x3x4x2xf32> as nhwc)
func.func @transposed(%x: tensor<1x3x4x4xf32>, %w: tensor<4x4x4xf32>) -> tensor<1x6x8x4xf32> {
  %empty = tensor.empty() : tensor<1x6x8x4xf32>
  %y = dwconv.conv input(%x : tensor<1x3x4x4xf32> as nhwc) filter(%w : tensor<4x4x4xf32> as hwc)
      outs(%empty : tensor<1x6x8x4xf32>) low [2, 2] high [2, 2] input_dilations [2, 2]
      -> tensor<1x6x8x4xf32> as nhwc
  return %y : tensor<1x6x8x4xf32>
}

// -----

// CHECK-LABEL: @producer(
// CHECK: scf.forall
// CHECK: dwconv.conv {{.*}} -> tensor<?x8xf32> as wc
// CHECK: dwconv.conv {{.*}} -> tensor<2x8xf32> as wc
func.func @producer(%x: tensor<8x4xf32>, %w: tensor<3x8xf32>) -> tensor<6x8xf32> {
  %empty = tensor.empty() : tensor<6x8xf32>
  %sums = dwconv.conv input(%x : tensor<8x4xf32> as wc) filter(%w : tensor<3x8xf32> as wc)
      outs(%empty : tensor<6x8xf32>) {multiplier = 2, producer} -> tensor<6x8xf32> as wc
  %dest = tensor.empty() : tensor<6x8xf32>
  %y = dwconv.conv input(%sums : tensor<6x8xf32> as wc) filter(%w : tensor<3x8xf32> as wc)
      outs(%dest : tensor<6x8xf32>) low [1] high [1] {consumer} -> tensor<6x8xf32> as wc
  return %y : tensor<6x8xf32>
}
