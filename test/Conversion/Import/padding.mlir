// The ways that an input is padded or spread out.

// RUN: dwconv-opt %s --dwconv-import --verify-diagnostics | FileCheck %s --implicit-check-not=linalg

// -----

// CHECK-LABEL: @twice(
// CHECK: dwconv.conv input(%arg0 {{.*}} low [3] high [1] ->
func.func @twice(%x: tensor<2x6x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x8x4xf32> {
  %value = arith.constant 0.0 : f32
  %once = tensor.pad %x low[0, 2, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %value : f32
  } : tensor<2x6x4xf32> to tensor<2x8x4xf32>
  %padded = tensor.pad %once low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %value : f32
  } : tensor<2x8x4xf32> to tensor<2x10x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x8x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x10x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x8x4xf32>) -> tensor<2x8x4xf32>
  return %y : tensor<2x8x4xf32>
}

// -----

// CHECK-LABEL: @constant(
// CHECK: low [1] high [2] {pad_value = -1.500000e+00 : f32}
func.func @constant(%x: tensor<2x6x4xf16>, %w: tensor<3x4xf16>) -> tensor<2x7x4xf16> {
  %value = arith.constant -1.5 : f16
  %padded = tensor.pad %x low[0, 1, 0] high[0, 2, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %value : f16
  } : tensor<2x6x4xf16> to tensor<2x9x4xf16>
  %zeros = arith.constant dense<0.0> : tensor<2x7x4xf16>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x9x4xf16>, tensor<3x4xf16>)
      outs(%zeros : tensor<2x7x4xf16>) -> tensor<2x7x4xf16>
  return %y : tensor<2x7x4xf16>
}

// -----

// INPUTS: 2x6x4 3x4 =2 =1
// CHECK-LABEL: @run_time(
// CHECK: low [%arg2] high [%arg3]
func.func @run_time(%x: tensor<2x6x4xf32>, %w: tensor<3x4xf32>, %low: index, %high: index) -> tensor<2x7x4xf32> {
  %value = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, %low, 0] high[0, %high, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %value : f32
  } : tensor<2x6x4xf32> to tensor<2x9x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x7x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x9x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x7x4xf32>) -> tensor<2x7x4xf32>
  return %y : tensor<2x7x4xf32>
}

// -----

// CHECK-LABEL: @spread(
// CHECK: low [1] high [2] input_dilations [3]
func.func @spread(%x: tensor<2x4x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x11x4xf32> {
  %value = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x13x4xf32>
  %filled = linalg.fill ins(%value : f32) outs(%empty : tensor<2x13x4xf32>) -> tensor<2x13x4xf32>
  %padded = tensor.insert_slice %x into %filled[0, 1, 0] [2, 4, 4] [1, 3, 1]
      : tensor<2x4x4xf32> into tensor<2x13x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x11x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x13x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x11x4xf32>) -> tensor<2x11x4xf32>
  return %y : tensor<2x11x4xf32>
}

// -----

// CHECK-LABEL: @edge(
// CHECK: low [2] high [1] pad_mode edge
func.func @edge(%x: tensor<2x6x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x7x4xf32> {
  %empty = tensor.empty() : tensor<2x9x4xf32>
  %padded = linalg.generic {indexing_maps = [affine_map<(n, w, c) -> (n, w, c)>],
                            iterator_types = ["parallel", "parallel", "parallel"]}
      outs(%empty : tensor<2x9x4xf32>) {
  ^bb0(%out: f32):
    %n = linalg.index 0 : index
    %i = linalg.index 1 : index
    %c = linalg.index 2 : index
    %c0 = arith.constant 0 : index
    %low = arith.constant 2 : index
    %last = arith.constant 5 : index
    %shifted = arith.subi %i, %low : index
    %above = arith.maxsi %shifted, %c0 : index
    %from = arith.minsi %above, %last : index
    %element = tensor.extract %x[%n, %from, %c] : tensor<2x6x4xf32>
    linalg.yield %element : f32
  } -> tensor<2x9x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x7x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x9x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x7x4xf32>) -> tensor<2x7x4xf32>
  return %y : tensor<2x7x4xf32>
}

// -----

// CHECK-LABEL: @reflect(
// CHECK: low [2] high [1] pad_mode reflect
func.func @reflect(%x: tensor<2x6x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x7x4xf32> {
  %empty = tensor.empty() : tensor<2x9x4xf32>
  %padded = linalg.generic {indexing_maps = [affine_map<(n, w, c) -> (n, w, c)>],
                            iterator_types = ["parallel", "parallel", "parallel"]}
      outs(%empty : tensor<2x9x4xf32>) {
  ^bb0(%out: f32):
    %n = linalg.index 0 : index
    %i = linalg.index 1 : index
    %c = linalg.index 2 : index
    %c0 = arith.constant 0 : index
    %low = arith.constant 2 : index
    %last = arith.constant 5 : index
    %shifted = arith.subi %i, %low : index
    %negated = arith.subi %c0, %shifted : index
    %above = arith.maxsi %shifted, %negated : index
    %rest = arith.subi %last, %above : index
    %over = arith.subi %c0, %rest : index
    %back = arith.maxsi %rest, %over : index
    %from = arith.subi %last, %back : index
    %element = tensor.extract %x[%n, %from, %c] : tensor<2x6x4xf32>
    linalg.yield %element : f32
  } -> tensor<2x9x4xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x7x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : tensor<2x9x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x7x4xf32>) -> tensor<2x7x4xf32>
  return %y : tensor<2x7x4xf32>
}

// -----

// CHECK-LABEL: @zero_point(
// CHECK: low [1, 0] high [0, 1] {input_zero_point = -7 : i32}
func.func @zero_point(%x: tensor<1x3x3x4xi8>, %w: tensor<2x2x4xi8>) -> tensor<1x3x3x4xi32> {
  %value = arith.constant -7 : i8
  %padded = tensor.pad %x low[0, 1, 0, 0] high[0, 0, 1, 0] {
  ^bb0(%n: index, %i: index, %j: index, %c: index):
    tensor.yield %value : i8
  } : tensor<1x3x3x4xi8> to tensor<1x4x4x4xi8>
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : tensor<1x3x3x4xi32>
  %y = linalg.depthwise_conv_2d_nhwc_hwc_q
      ins(%padded, %w, %x_zero, %w_zero : tensor<1x4x4x4xi8>, tensor<2x2x4xi8>, i32, i32)
      outs(%zeros : tensor<1x3x3x4xi32>) -> tensor<1x3x3x4xi32>
  return %y : tensor<1x3x3x4xi32>
}

// -----

// With a zero point, a pad of 0 is not neutral.
// CHECK-LABEL: @true_zero(
// CHECK: {input_zero_point = -7 : i32, pad_value = 0 : i32}
func.func @true_zero(%x: tensor<1x3x3x4xi8>, %w: tensor<2x2x4xi8>) -> tensor<1x3x3x4xi32> {
  %value = arith.constant 0 : i8
  %padded = tensor.pad %x low[0, 1, 0, 0] high[0, 0, 1, 0] {
  ^bb0(%n: index, %i: index, %j: index, %c: index):
    tensor.yield %value : i8
  } : tensor<1x3x3x4xi8> to tensor<1x4x4x4xi8>
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : tensor<1x3x3x4xi32>
  %y = linalg.depthwise_conv_2d_nhwc_hwc_q
      ins(%padded, %w, %x_zero, %w_zero : tensor<1x4x4x4xi8>, tensor<2x2x4xi8>, i32, i32)
      outs(%zeros : tensor<1x3x3x4xi32>) -> tensor<1x3x3x4xi32>
  return %y : tensor<1x3x3x4xi32>
}
