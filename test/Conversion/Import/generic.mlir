// Convolutions that have no name in linalg, and sizes known only at run time.

// RUN: dwconv-opt %s --dwconv-import --verify-diagnostics | FileCheck %s --implicit-check-not=linalg

// -----

// The filter comes first, the loops are shuffled, and the product is fused.
// CHECK-LABEL: @shuffled(
// CHECK: dwconv.conv input(%arg1 : tensor<9x3x2xf32> as wcn) filter(%arg0 : tensor<3x2xf32> as cw)
// CHECK-SAME: strides [2] dilations [3] -> tensor<3x2x3xf32> as cnw
func.func @shuffled(%w: tensor<3x2xf32>, %x: tensor<9x3x2xf32>) -> tensor<3x2x3xf32> {
  %zeros = arith.constant dense<0.0> : tensor<3x2x3xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(k, w, n, c) -> (c, k)>,
                       affine_map<(k, w, n, c) -> (k * 3 + w * 2, c, n)>,
                       affine_map<(k, w, n, c) -> (c, n, w)>],
      iterator_types = ["reduction", "parallel", "parallel", "parallel"]}
      ins(%w, %x : tensor<3x2xf32>, tensor<9x3x2xf32>) outs(%zeros : tensor<3x2x3xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %next = math.fma %a, %b, %sum : f32
    linalg.yield %next : f32
  } -> tensor<3x2x3xf32>
  return %y : tensor<3x2x3xf32>
}

// -----

// What folding unit dimensions leaves of a 1x3 filter at batch 1.
// CHECK-LABEL: @folded_units(
// CHECK: dwconv.conv input(%arg0 : tensor<4x5x6xf32> as chw)
// CHECK-SAME: strides [2, 1]
func.func @folded_units(%x: tensor<4x5x6xf32>, %w: tensor<4x3xf32>) -> tensor<4x3x4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4x3x4xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(c, h, w, k) -> (c, h * 2, w + k)>,
                       affine_map<(c, h, w, k) -> (c, k)>,
                       affine_map<(c, h, w, k) -> (c, h, w)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<4x5x6xf32>, tensor<4x3xf32>) outs(%zeros : tensor<4x3x4xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %product, %sum : f32
    linalg.yield %next : f32
  } -> tensor<4x3x4xf32>
  return %y : tensor<4x3x4xf32>
}

// -----

// A grouped 1D convolution of uint8, whose sums wrap at 16 bits.
// CHECK-LABEL: @unsigned_groups(
// CHECK: filter({{.*}} : tensor<3x2x6xi8> as wic)
// CHECK-SAME: input_unsigned, input_zero_point = 128 : i32, multiplier = 3
// CHECK: arith.trunci %{{.*}} : i32 to i16
func.func @unsigned_groups(%x: tensor<1x7x2x2xi8>, %w: tensor<3x2x2x3xi8>) -> tensor<1x5x2x3xi16> {
  %zeros = arith.constant dense<0> : tensor<1x5x2x3xi16>
  %middle = arith.constant 128 : i16
  %y = linalg.generic {
      indexing_maps = [affine_map<(n, w, g, f, k, i) -> (n, w + k, g, i)>,
                       affine_map<(n, w, g, f, k, i) -> (k, i, g, f)>,
                       affine_map<(n, w, g, f, k, i) -> (n, w, g, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %w : tensor<1x7x2x2xi8>, tensor<3x2x2x3xi8>) outs(%zeros : tensor<1x5x2x3xi16>) {
  ^bb0(%a: i8, %b: i8, %sum: i16):
    %wide_a = arith.extui %a : i8 to i16
    %centered = arith.subi %wide_a, %middle : i16
    %wide_b = arith.extsi %b : i8 to i16
    %product = arith.muli %centered, %wide_b : i16
    %next = arith.addi %sum, %product : i16
    linalg.yield %next : i16
  } -> tensor<1x5x2x3xi16>
  return %y : tensor<1x5x2x3xi16>
}

// -----

// CHECK-LABEL: @short_result(
// CHECK: strides [2] high [-4]
func.func @short_result(%x: tensor<1x9x4xf32>, %w: tensor<3x4xf32>) -> tensor<1x2x4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x2x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc {strides = dense<2> : tensor<1xi64>}
      ins(%x, %w : tensor<1x9x4xf32>, tensor<3x4xf32>) outs(%zeros : tensor<1x2x4xf32>) -> tensor<1x2x4xf32>
  return %y : tensor<1x2x4xf32>
}

// -----

// The result is provably as long as the input allows, so the pads stay static.
// INPUTS: 2x10x3 3x3x2
// CHECK-LABEL: @dynamic(
// CHECK: dwconv.conv input(%arg0 : tensor<?x?x?xf32> as nwc)
// CHECK-SAME: strides [2] low [1] high [1] {multiplier = 2
// CHECK: math.absf
func.func @dynamic(%x: tensor<?x?x?xf32>, %w: tensor<3x?x2xf32>) -> tensor<?x?x?x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : tensor<?x?x?xf32> to tensor<?x?x?xf32>
  %batch = tensor.dim %padded, %c0 : tensor<?x?x?xf32>
  %inputs = tensor.dim %x, %c1 : tensor<?x?x?xf32>
  %channels = tensor.dim %x, %c2 : tensor<?x?x?xf32>
  %outputs = arith.ceildivsi %inputs, %c2 : index
  %empty = tensor.empty(%batch, %outputs, %channels) : tensor<?x?x?x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?x?x2xf32>) -> tensor<?x?x?x2xf32>
  %sums = linalg.depthwise_conv_1d_nwc_wcm {strides = dense<2> : tensor<1xi64>}
      ins(%padded, %w : tensor<?x?x?xf32>, tensor<3x?x2xf32>)
      outs(%zeros : tensor<?x?x?x2xf32>) -> tensor<?x?x?x2xf32>
  %again = tensor.dim %sums, %c1 : tensor<?x?x?x2xf32>
  %dest = tensor.empty(%batch, %again, %channels) : tensor<?x?x?x2xf32>
  %y = linalg.abs ins(%sums : tensor<?x?x?x2xf32>) outs(%dest : tensor<?x?x?x2xf32>) -> tensor<?x?x?x2xf32>
  return %y : tensor<?x?x?x2xf32>
}

// -----

// Nothing relates the result's size to the input's, so the crop is computed.
// INPUTS: 1x4x11 4x2 1x4x6
// CHECK-LABEL: @unrelated_sizes(
// CHECK: high [%{{.*}}]
func.func @unrelated_sizes(%x: tensor<1x4x?xf32>, %w: tensor<4x?xf32>, %init: tensor<1x4x?xf32>)
    -> tensor<1x4x?xf32> {
  %y = linalg.depthwise_conv_1d_ncw_cw ins(%x, %w : tensor<1x4x?xf32>, tensor<4x?xf32>)
      outs(%init : tensor<1x4x?xf32>) -> tensor<1x4x?xf32>
  return %y : tensor<1x4x?xf32>
}

// -----

// Transposes and casts of the operands, and of the result, become layouts.
// CHECK-LABEL: @transposes(
// CHECK: dwconv.conv input(%arg0 : tensor<2x3x7xf16> as ncw) filter(%arg1 : tensor<3x2xf32> as cw)
// CHECK-SAME: -> tensor<3x6x2xf32> as cwn
func.func @transposes(%x: tensor<2x3x7xf16>, %w: tensor<3x2xf32>) -> tensor<3x6x2xf32> {
  %wide = arith.extf %x : tensor<2x3x7xf16> to tensor<2x3x7xf32>
  %0 = tensor.empty() : tensor<2x7x3xf32>
  %nwc = linalg.transpose ins(%wide : tensor<2x3x7xf32>) outs(%0 : tensor<2x7x3xf32>) permutation = [0, 2, 1]
  %loose = tensor.cast %nwc : tensor<2x7x3xf32> to tensor<?x7x3xf32>
  %1 = tensor.empty() : tensor<2x3xf32>
  %wc = linalg.transpose ins(%w : tensor<3x2xf32>) outs(%1 : tensor<2x3xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<2x6x3xf32>
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%loose, %wc : tensor<?x7x3xf32>, tensor<2x3xf32>)
      outs(%zeros : tensor<2x6x3xf32>) -> tensor<2x6x3xf32>
  %2 = tensor.empty() : tensor<3x6x2xf32>
  %y = linalg.transpose ins(%sums : tensor<2x6x3xf32>) outs(%2 : tensor<3x6x2xf32>) permutation = [2, 1, 0]
  return %y : tensor<3x6x2xf32>
}

// -----

// torch-mlir's 1D form, with every extent but the length equal to 1.
// CHECK-LABEL: @unit_axes(
// CHECK: dwconv.conv input(%arg0 : tensor<1x1x6xf32> as ncw) filter(%{{.*}} : tensor<1x3xf32> as cw)
func.func @unit_axes(%x: tensor<1x1x6xf32>, %w: tensor<1x3x1xf32>) -> tensor<4xf32> {
  %tall = tensor.expand_shape %x [[0], [1], [2, 3]] output_shape [1, 1, 6, 1]
      : tensor<1x1x6xf32> into tensor<1x1x6x1xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x1x4x1xf32>
  %sums = linalg.depthwise_conv_2d_nchw_chw ins(%tall, %w : tensor<1x1x6x1xf32>, tensor<1x3x1xf32>)
      outs(%zeros : tensor<1x1x4x1xf32>) -> tensor<1x1x4x1xf32>
  %row = tensor.collapse_shape %sums [[0, 1, 2, 3]] : tensor<1x1x4x1xf32> into tensor<4xf32>
  %y = arith.negf %row : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// A causal layer as PyTorch spells it: padded on both sides, and then cut short.
// INPUTS: 2x4x7 4x3
// CHECK-LABEL: @causal(
// CHECK: dwconv.conv input(%arg0 {{.*}} low [2] -> tensor<2x4x?xf32> as ncw
// CHECK: math.absf
// CHECK-NOT: extract_slice
func.func @causal(%x: tensor<2x4x?xf32>, %w: tensor<4x3xf32>) -> tensor<2x4x?xf32> {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 2] high[0, 0, 2] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : tensor<2x4x?xf32> to tensor<2x4x?xf32>
  %length = tensor.dim %x, %c2 : tensor<2x4x?xf32>
  %longer = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%length]
  %empty = tensor.empty(%longer) : tensor<2x4x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x4x?xf32>) -> tensor<2x4x?xf32>
  %sums = linalg.depthwise_conv_1d_ncw_cw ins(%padded, %w : tensor<2x4x?xf32>, tensor<4x3xf32>)
      outs(%zeros : tensor<2x4x?xf32>) -> tensor<2x4x?xf32>
  %kept = tensor.extract_slice %sums[0, 0, 0] [2, 4, %length] [1, 1, 1]
      : tensor<2x4x?xf32> to tensor<2x4x?xf32>
  %y = math.absf %kept : tensor<2x4x?xf32>
  return %y : tensor<2x4x?xf32>
}
