// TOSA's depthwise convolution, and the ops around it.

// RUN: dwconv-opt %s --dwconv-import --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=tosa. --implicit-check-not="to i64"

// -----

// A layer as TFLite's converter writes it: per-channel scales, rounded twice.
// CHECK-LABEL: @tflite(
// CHECK: bias({{.*}}) extras(%{{.*}} : tensor<8xi32> as c, %{{.*}} : tensor<8xi8> as c)
// CHECK-SAME: strides [2, 2] high [1, 1] {input_zero_point = -3 : i32, multiplier = 2
// CHECK: arith.mulsi_extended
// CHECK-NOT: arith.select
// CHECK: dwconv.yield %{{.*}} : i8
func.func @tflite(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>) -> tensor<1x4x4x8xi8> {
  %bias = "tosa.const"() {values = dense<[-2121, -5925, 6986, -8072, 3773, 5180, -8931, 5594]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %x_zero = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %w_zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %x_zero, %w_zero {acc_type = i32,
      pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x4x4x8xi32>
  %multiplier = "tosa.const"() {values = dense<[1362286842, 1209262696, 1621498398, 1326970308, 2137680573, 2039016529, 2087880752, 1888959307]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %shift = "tosa.const"() {values = dense<[38, 39, 37, 40, 38, 39, 41, 38]>
      : tensor<8xi8>} : () -> tensor<8xi8>
  %sum_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y_zero = "tosa.const"() {values = dense<-5> : tensor<1xi8>} : () -> tensor<1xi8>
  %scaled = tosa.rescale %sums, %multiplier, %shift, %sum_zero, %y_zero {scale32 = true,
      rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x8xi32>, tensor<8xi32>, tensor<8xi8>, tensor<1xi32>, tensor<1xi8>)
      -> tensor<1x4x4x8xi8>
  %y = tosa.clamp %scaled {min_val = -5 : i8, max_val = 110 : i8}
      : (tensor<1x4x4x8xi8>) -> tensor<1x4x4x8xi8>
  return %y : tensor<1x4x4x8xi8>
}

// -----

// The results are wide, so that no clamp hides a wrong bit.
// CHECK-LABEL: @every_shift(
// CHECK: arith.mulsi_extended
func.func @every_shift(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>) -> tensor<1x4x4x8xi32> {
  %bias = "tosa.const"() {values = dense<[3491, -1903, 4831, -8049, 8289, -1736, 5348, 7246]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %x_zero = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %w_zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %x_zero, %w_zero {acc_type = i32,
      pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x4x4x8xi32>
  %multiplier = "tosa.const"() {values = dense<[1645682337, 1565004952, 1293272975, 1755416777, 1139433326, 1121678193, 1128386396, 1093509279]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %shift = "tosa.const"() {values = dense<[19, 30, 31, 32, 33, 34, 45, 62]>
      : tensor<8xi8>} : () -> tensor<8xi8>
  %sum_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = tosa.rescale %sums, %multiplier, %shift, %sum_zero, %y_zero {scale32 = true,
      rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x8xi32>, tensor<8xi32>, tensor<8xi8>, tensor<1xi32>, tensor<1xi32>)
      -> tensor<1x4x4x8xi32>
  return %y : tensor<1x4x4x8xi32>
}

// -----

// These scales are powers of two, so many results are ties.
// CHECK-LABEL: @halves(
// CHECK: arith.mulsi_extended
func.func @halves(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>) -> tensor<1x4x4x8xi32> {
  %bias = "tosa.const"() {values = dense<[-1363, 2327, -1435, -1831, 6060, 495, -8296, 4637]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %x_zero = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %w_zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %x_zero, %w_zero {acc_type = i32,
      pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x4x4x8xi32>
  %multiplier = "tosa.const"() {values = dense<[1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %shift = "tosa.const"() {values = dense<[29, 31, 32, 33, 34, 35, 31, 32]>
      : tensor<8xi8>} : () -> tensor<8xi8>
  %sum_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = tosa.rescale %sums, %multiplier, %shift, %sum_zero, %y_zero {scale32 = true,
      rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x8xi32>, tensor<8xi32>, tensor<8xi8>, tensor<1xi32>, tensor<1xi32>)
      -> tensor<1x4x4x8xi32>
  return %y : tensor<1x4x4x8xi32>
}

// -----

// CHECK-LABEL: @unsigned(
// CHECK-NOT: extras
// CHECK: arith.mulsi_extended
func.func @unsigned(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>) -> tensor<1x4x4x8xi8> {
  %bias = "tosa.const"() {values = dense<[-5724, -2909, 712, -5039, 1901, 7410, 4831, 7636]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %x_zero = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %w_zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %x_zero, %w_zero {acc_type = i32,
      pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x4x4x8xi32>
  %multiplier = "tosa.const"() {values = dense<[1518500250]> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<[39]> : tensor<1xi8>} : () -> tensor<1xi8>
  %sum_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y_zero = "tosa.const"() {values = dense<-128> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.rescale %sums, %multiplier, %shift, %sum_zero, %y_zero {scale32 = true,
      rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = true}
      : (tensor<1x4x4x8xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
      -> tensor<1x4x4x8xi8>
  return %y : tensor<1x4x4x8xi8>
}

// -----

// CHECK-LABEL: @scale16(
// CHECK: arith.mulsi_extended
func.func @scale16(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>) -> tensor<1x4x4x8xi16> {
  %bias = "tosa.const"() {values = dense<[-2780, 940, 311, 7363, 7557, 3889, -7869, 6736]>
      : tensor<8xi32>} : () -> tensor<8xi32>
  %x_zero = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %w_zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %x_zero, %w_zero {acc_type = i32,
      pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, tensor<8xi32>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x4x4x8xi32>
  %multiplier = "tosa.const"() {values = dense<[23170]> : tensor<1xi16>} : () -> tensor<1xi16>
  %shift = "tosa.const"() {values = dense<[17]> : tensor<1xi8>} : () -> tensor<1xi8>
  %sum_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y_zero = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %y = tosa.rescale %sums, %multiplier, %shift, %sum_zero, %y_zero {scale32 = false,
      rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x8xi32>, tensor<1xi16>, tensor<1xi8>, tensor<1xi32>, tensor<1xi16>)
      -> tensor<1x4x4x8xi16>
  return %y : tensor<1x4x4x8xi16>
}

// -----

// As onnx-mlir writes a layer: in NCHW, with the filter and the bias reshaped.
// INEXACT
// CHECK-LABEL: @transposed(
// CHECK: dwconv.conv input(%arg0 : tensor<2x4x5x6xf16> as nchw) filter(%{{.*}} : tensor<4x3x3xf16> as chw)
// CHECK-SAME: extras(%arg2 : tensor<4xf16> as c)
// CHECK-SAME: low [2, 1] high [1, 1] -> tensor<2x4x6x6xf16> as nchw
// CHECK: math.exp
!nhwc = tensor<2x6x6x4xf16>
func.func @transposed(%x: tensor<2x4x5x6xf16>, %w: tensor<4x1x3x3xf16>, %gain: tensor<4xf16>)
    -> tensor<2x4x6x6xf16> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf16>} : () -> tensor<1xf16>
  %bias = "tosa.const"() {values = dense<0.5> : tensor<1xf16>} : () -> tensor<1xf16>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %sides = tosa.const_shape {values = dense<[0, 0, 0, 0, 1, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %padded = tosa.pad %x, %sides, %zero
      : (tensor<2x4x5x6xf16>, !tosa.shape<8>, tensor<1xf16>) -> tensor<2x4x6x6xf16>
  %nhwc = tosa.transpose %padded {perms = array<i32: 0, 2, 3, 1>} : (tensor<2x4x6x6xf16>) -> !nhwc
  %hwcm = tosa.transpose %w {perms = array<i32: 2, 3, 0, 1>} : (tensor<4x1x3x3xf16>) -> tensor<3x3x4x1xf16>
  %sums = tosa.depthwise_conv2d %nhwc, %hwcm, %bias, %zero, %zero {acc_type = f32,
      pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!nhwc, tensor<3x3x4x1xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> !nhwc
  %shape = tosa.const_shape {values = dense<[1, 1, 1, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %wide = tosa.reshape %gain, %shape : (tensor<4xf16>, !tosa.shape<4>) -> tensor<1x1x1x4xf16>
  %scaled = tosa.mul %sums, %wide, %shift : (!nhwc, tensor<1x1x1x4xf16>, tensor<1xi8>) -> !nhwc
  %gate = tosa.sigmoid %scaled : (!nhwc) -> !nhwc
  %silu = tosa.mul %scaled, %gate, %shift : (!nhwc, !nhwc, tensor<1xi8>) -> !nhwc
  %y = tosa.transpose %silu {perms = array<i32: 0, 3, 1, 2>} : (!nhwc) -> tensor<2x4x6x6xf16>
  return %y : tensor<2x4x6x6xf16>
}

// -----

// INPUTS: 3x5x5x2 2x2x2x1 2
// CHECK-LABEL: @dynamic_batch(
// CHECK: dilations [2, 1] -> tensor<?x3x4x2xi8> as nhwc
// CHECK: arith.fptosi
func.func @dynamic_batch(%x: tensor<?x5x5x2xf32>, %w: tensor<2x2x2x1xf32>, %bias: tensor<2xf32>)
    -> tensor<?x3x4x2xi8> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %sums = tosa.depthwise_conv2d %x, %w, %bias, %zero, %zero {acc_type = f32,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 2, 1>}
      : (tensor<?x5x5x2xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>)
      -> tensor<?x3x4x2xf32>
  %relu6 = tosa.clamp %sums {min_val = 0.0 : f32, max_val = 6.0 : f32}
      : (tensor<?x3x4x2xf32>) -> tensor<?x3x4x2xf32>
  %y = tosa.cast %relu6 : (tensor<?x3x4x2xf32>) -> tensor<?x3x4x2xi8>
  return %y : tensor<?x3x4x2xi8>
}
