// RUN: dwconv-opt %s --split-input-file --dwconv-tile --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @first
// CHECK: kernel = @conv_0::@conv_0
// CHECK-LABEL: func.func @second
// CHECK: kernel = @conv_0::@conv_0
// CHECK-LABEL: func.func @third
// CHECK: kernel = @conv_1::@conv_1
func.func @first(%x: tensor<1x4x4x4xf16>, %w: tensor<3x3x4xf16>, %out: tensor<1x4x4x4xf16>)
    -> tensor<1x4x4x4xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x4x4xf16> as nhwc) filter(%w : tensor<3x3x4xf16> as hwc)
      outs(%out : tensor<1x4x4x4xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64>
      -> tensor<1x4x4x4xf16> as nhwc
  return %y : tensor<1x4x4x4xf16>
}
func.func @second(%x: tensor<1x4x4x4xf16>, %w: tensor<3x3x4xf16>, %out: tensor<1x4x4x4xf16>)
    -> tensor<1x4x4x4xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x4x4xf16> as nhwc) filter(%w : tensor<3x3x4xf16> as hwc)
      outs(%out : tensor<1x4x4x4xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64>
      -> tensor<1x4x4x4xf16> as nhwc
  return %y : tensor<1x4x4x4xf16>
}
func.func @third(%x: tensor<1x4x4x4xf16>, %w: tensor<3x3x4xf16>, %out: tensor<1x4x4x4xf16>)
    -> tensor<1x4x4x4xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x4x4xf16> as nhwc) filter(%w : tensor<3x3x4xf16> as hwc)
      outs(%out : tensor<1x4x4x4xf16>) low [1, 1] high [1, 1] pad_mode edge
      schedule <strategy = direct, threads = 64>
      -> tensor<1x4x4x4xf16> as nhwc
  return %y : tensor<1x4x4x4xf16>
}

// -----

// CHECK-LABEL: func.func @run_time_channels
// CHECK: dwconv.require {{.*}} "expected the extent of 'input' along 'c' to agree with the other operands'"
// CHECK: dwconv.require {{.*}} "expected 'input' to have at most 2147483647 elements"
// CHECK: dwconv.dispatch [#dwconv.variant<kernel = @conv_0::@conv_0, {{.*}} guard = affine_set<()[s0] : (s0 mod 4 == 0)>>,
// CHECK-SAME: #dwconv.variant<kernel = @conv_1::@conv_1
// CHECK-NOT: guard
// CHECK-SAME: sizes(%{{.*}})
// CHECK: gpu.func @conv_0({{.*}} {dwconv.name = "channels"})
// CHECK: dwconv.load {{.*}} -> vector<4xf32>
// CHECK: gpu.func @conv_1
// CHECK-NOT: dwconv.load {{.*}} -> vector
// CHECK: gpu.return
func.func @run_time_channels(%x: tensor<1x4x4x?xf16>, %w: tensor<3x3x?xf16>, %out: tensor<1x4x4x?xf16>)
    -> tensor<1x4x4x?xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x4x?xf16> as nhwc) filter(%w : tensor<3x3x?xf16> as hwc)
      outs(%out : tensor<1x4x4x?xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <c = 4>>
      -> tensor<1x4x4x?xf16> as nhwc
  return %y : tensor<1x4x4x?xf16>
}

// -----

// CHECK-LABEL: func.func @view
// CHECK: guard = affine_set<()[s0, s1, s2, s3, s4] : (s0 mod 4 == 0, s2 mod 4 == 0, s3 mod 4 == 0, s4 - 1 == 0)>
// CHECK-SAME: views [0]
// CHECK: gpu.func @conv_0({{.*}}"input_offset"{{.*}}"input_stride_n"{{.*}}"input_stride_c"
func.func @view(%x: tensor<1x4x4x4xf16> {dwconv.view}, %w: tensor<3x3x4xf16>, %out: tensor<1x4x4x4xf16>)
    -> tensor<1x4x4x4xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x4x4xf16> as nhwc) filter(%w : tensor<3x3x4xf16> as hwc)
      outs(%out : tensor<1x4x4x4xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <c = 4>>
      -> tensor<1x4x4x4xf16> as nhwc
  return %y : tensor<1x4x4x4xf16>
}

// -----

// Each half of the rows binds its own input, with a row of halo.
// CHECK-LABEL: func.func @past_the_binding_range
// CHECK: %[[HALF:.*]] = dwconv.dispatch {{.*}} ranges [0, 4352, 0, 144, 0, 4096]
// CHECK: %[[WHOLE:.*]] = dwconv.dispatch {{.*}} outs(%[[HALF]] {{.*}} ranges [3840, 4352, 0, 144, 4096, 4096]
// CHECK: return %[[WHOLE]]
module attributes {dwconv.target = #dwconv.target<max_binding_bytes = 5000>} {
func.func @past_the_binding_range(%x: tensor<1x32x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x32x16x8xf16>)
    -> tensor<1x32x16x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x32x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x32x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64>
      -> tensor<1x32x16x8xf16> as nhwc
  return %y : tensor<1x32x16x8xf16>
}
}
