// Each form of dwconv.conv, lowered. Frontends/to-linalg.test runs them.

// RUN: dwconv-opt %s --dwconv-convert-to-linalg --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not=dwconv.

// Importing the result finds the convolutions again.
// RUN: dwconv-opt %s --dwconv-convert-to-linalg --dwconv-import | FileCheck %s --check-prefix=BACK

// -----

// INPUTS: 2x7x6x3 3x2x3 3 2x4x3 =1.5
// CHECK-LABEL: @epilogue(
// CHECK: tensor.pad %arg0 low[0, 1, 0, 0] high[0, 1, 1, 0]
// CHECK: linalg.generic {{.*}} -> (d0, d2 * 2 + d4, d3 + d5 * 2, d1)>
// CHECK: arith.mulf %{{.*}} : f32
// CHECK: arith.truncf %{{.*}} : f32 to f16
// BACK-LABEL: @epilogue(
// BACK: dwconv.conv input(%arg0 {{.*}} bias(%arg2 {{.*}} strides [2, 1] dilations [1, 2] low [1, 0] high [1, 1]
func.func @epilogue(%x: tensor<2x7x6x3xf16>, %w: tensor<3x2x3xf16>, %b: tensor<3xf16>,
    %gate: tensor<2x4x3xf16>, %most: f32) -> tensor<2x3x4x5xf16> {
  %empty = tensor.empty() : tensor<2x3x4x5xf16>
  %y = dwconv.conv input(%x : tensor<2x7x6x3xf16> as nhwc) filter(%w : tensor<3x2x3xf16> as hwc)
      bias(%b : tensor<3xf16> as c) extras(%gate : tensor<2x4x3xf16> as nhc, %most : f32)
      outs(%empty : tensor<2x3x4x5xf16>) strides [2, 1] dilations [1, 2] low [1, 0] high [1, 1]
      -> tensor<2x3x4x5xf16> as nchw {
  ^bb0(%sum: f32, %factor: f32, %bound: f32):
    %gated = arith.mulf %sum, %factor : f32
    %clamped = arith.minimumf %gated, %bound : f32
    dwconv.yield %clamped : f32
  }
  return %y : tensor<2x3x4x5xf16>
}

// -----

// CHECK-LABEL: @groups(
// CHECK: tensor.expand_shape {{.*}} into tensor<3x2x8xi32>
// CHECK: tensor.collapse_shape
// BACK-LABEL: @groups(
// BACK: dwconv.conv {{.*}} multiplier = 4
func.func @groups(%x: tensor<6x7xi8>, %w: tensor<12x2x3xi8>) -> tensor<12x6xi32> {
  %empty = tensor.empty() : tensor<12x6xi32>
  %y = dwconv.conv input(%x : tensor<6x7xi8> as cw) filter(%w : tensor<12x2x3xi8> as ciw)
      outs(%empty : tensor<12x6xi32>) low [2] high [-1]
      {multiplier = 4, input_unsigned, input_zero_point = 200 : i32, filter_zero_point = -3 : i32}
      -> tensor<12x6xi32> as cw
  return %y : tensor<12x6xi32>
}

// -----

// CHECK-LABEL: @transposed(
// CHECK: tensor.insert_slice {{.*}} [1, 3, 4, 2] [1, 2, 3, 1]
func.func @transposed(%x: tensor<1x3x4x2xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x6x9x2xf32> {
  %empty = tensor.empty() : tensor<1x6x9x2xf32>
  %y = dwconv.conv input(%x : tensor<1x3x4x2xf32> as nhwc) filter(%w : tensor<3x2x2xf32> as hwc)
      outs(%empty : tensor<1x6x9x2xf32>) low [2, -1] high [1, 1] input_dilations [2, 3]
      {pad_value = 0.75 : f32} -> tensor<1x6x9x2xf32> as nhwc
  return %y : tensor<1x6x9x2xf32>
}

// -----

// CHECK-LABEL: @reflect(
// CHECK: tensor.extract
// BACK-LABEL: @reflect(
// BACK: dwconv.conv input(%arg0 {{.*}} low [3] high [2] pad_mode reflect
func.func @reflect(%x: tensor<2x5x3xf32>, %w: tensor<4x3xf32>) -> tensor<2x7x3xf32> {
  %empty = tensor.empty() : tensor<2x7x3xf32>
  %y = dwconv.conv input(%x : tensor<2x5x3xf32> as nwc) filter(%w : tensor<4x3xf32> as wc)
      outs(%empty : tensor<2x7x3xf32>) low [3] high [2] pad_mode reflect -> tensor<2x7x3xf32> as nwc
  return %y : tensor<2x7x3xf32>
}

// -----

// CHECK-LABEL: @edge(
// CHECK: arith.minsi
func.func @edge(%x: tensor<2x5x3xbf16>, %w: tensor<2x6xbf16>) -> tensor<2x11x6xbf16> {
  %empty = tensor.empty() : tensor<2x11x6xbf16>
  %y = dwconv.conv input(%x : tensor<2x5x3xbf16> as nwc) filter(%w : tensor<2x6xbf16> as wc)
      outs(%empty : tensor<2x11x6xbf16>) low [6] high [1] pad_mode edge {multiplier = 2}
      -> tensor<2x11x6xbf16> as nwc
  return %y : tensor<2x11x6xbf16>
}

// -----

// A run-time stride has no indexing map, so the input is gathered.
// INPUTS: 2x11x3 3x3 2x5x3 =2 =-1 =2
// CHECK-LABEL: @run_time(
// CHECK: tensor.extract_slice
// CHECK: linalg.index
// CHECK: tensor.extract
func.func @run_time(%x: tensor<?x?x3xf32>, %w: tensor<?x3xf32>, %dest: tensor<?x?x3xf32>,
    %stride: index, %low: index, %high: index) -> tensor<?x?x3xf32> {
  %y = dwconv.conv input(%x : tensor<?x?x3xf32> as nwc) filter(%w : tensor<?x3xf32> as wc)
      outs(%dest : tensor<?x?x3xf32>) strides [%stride] low [%low] high [%high]
      -> tensor<?x?x3xf32> as nwc
  return %y : tensor<?x?x3xf32>
}

// -----

// CHECK-LABEL: @streaming(
// CHECK: tensor.concat dim(2) %arg2, %arg0
func.func @streaming(%x: tensor<2x3x2xf32>, %w: tensor<3x4xf32>, %s: tensor<2x3x3xf32>)
    -> (tensor<2x3x2xf32>, tensor<2x3x3xf32>) {
  %y, %next = dwconv.conv input(%x : tensor<2x3x2xf32> as ncw) filter(%w : tensor<3x4xf32> as cw)
      state(%s : tensor<2x3x3xf32>) outs(%x, %s : tensor<2x3x2xf32>, tensor<2x3x3xf32>)
      -> tensor<2x3x2xf32> as ncw, tensor<2x3x3xf32>
  return %y, %next : tensor<2x3x2xf32>, tensor<2x3x3xf32>
}

// -----

// INPUTS: 2x7x6 6x3
// CHECK-LABEL: @packed(
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<?x7x6xf32>) outs(%{{.*}} : tensor<?x6x7xf32>)
!in = !dwconv.packed<?x6x7xf32, ncw4>
!out = !dwconv.packed<?x6x5xf32, ncw4>
func.func @packed(%x: tensor<?x7x6xf32>, %w: tensor<6x3xf32>) -> tensor<?x5x6xf32> {
  %p = dwconv.pack %x : tensor<?x7x6xf32> as nwc -> !in
  %sums = dwconv.conv input(%p : !in) filter(%w : tensor<6x3xf32> as cw) -> !out
  %y = dwconv.unpack %sums : !out -> tensor<?x5x6xf32> as nwc
  return %y : tensor<?x5x6xf32>
}
