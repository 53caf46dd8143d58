// RUN: dwconv-opt %s --dwconv-set-target=profile=nvidia --dwconv-choose-schedules=remarks --verify-diagnostics | FileCheck %s
// RUN: dwconv-opt %s --dwconv-choose-schedules | FileCheck %s --check-prefix=PORTABLE

// CHECK-LABEL: @keeps_the_users
// CHECK: schedule <strategy = direct, threads = 7, tile = <w = 3>>
func.func @keeps_the_users(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 7, tile = <w = 3>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// CHECK-LABEL: @large_filter
// CHECK: schedule <strategy = matrix
// PORTABLE-LABEL: @large_filter
// PORTABLE: schedule <strategy = {{direct|staged}}
func.func @large_filter(%x: tensor<8x64x48x48xf16>, %w: tensor<64x25x25xf16>, %out: tensor<8x64x48x48xf16>)
    -> tensor<8x64x48x48xf16> {
  // expected-remark @below {{the nvidia model expects}}
  %y = dwconv.conv input(%x : tensor<8x64x48x48xf16> as nchw) filter(%w : tensor<64x25x25xf16> as chw)
      outs(%out : tensor<8x64x48x48xf16>) low [12, 12] high [12, 12]
      -> tensor<8x64x48x48xf16> as nchw
  return %y : tensor<8x64x48x48xf16>
}
