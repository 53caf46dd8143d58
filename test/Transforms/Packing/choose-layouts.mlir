// RUN: dwconv-opt %s --split-input-file --dwconv-choose-layouts --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @plain_on_nvidia
// CHECK-NOT: dwconv.pack
module attributes {dwconv.target = #dwconv.target<family = nvidia>} {
func.func @plain_on_nvidia(%x: tensor<8x6xf32>, %w: tensor<3x6xf32> {dwconv.unchanging},
                           %y: tensor<6x6xf32>) -> tensor<6x6xf32> {
  %r = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%y : tensor<6x6xf32>) -> tensor<6x6xf32> as wc
  return %r : tensor<6x6xf32>
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = mali>} {

// A filter that may change would cost a dispatch in every launch.
// CHECK-LABEL: @blocks_on_mali
// CHECK-DAG: %[[X:.*]] = dwconv.pack %arg0 {{.*}} -> !dwconv.packed<6x8xf32, cw4>
// CHECK-DAG: %[[B:.*]] = dwconv.pack %arg2 {{.*}} -> !dwconv.packed<6xf32, c4>
// CHECK: %[[Y:.*]] = dwconv.conv input(%[[X]] {{.*}} filter(%arg1 {{.*}} bias(%[[B]] {{.*}} -> !dwconv.packed<6x6xf32, cw4>
// CHECK: dwconv.unpack %[[Y]]
func.func @blocks_on_mali(%x: tensor<8x6xf32>, %w: tensor<3x6xf32>, %b: tensor<6xf32> {dwconv.unchanging},
                          %y: tensor<6x6xf32>) -> tensor<6x6xf32> {
  %r = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      bias(%b : tensor<6xf32> as c) outs(%y : tensor<6x6xf32>) -> tensor<6x6xf32> as wc
  return %r : tensor<6x6xf32>
}

// CHECK-LABEL: @carries_a_layout
// CHECK: %[[A:.*]] = dwconv.conv input(%arg0 {{.*}} -> !dwconv.packed<2x6x6xf32, cnw8>
// CHECK: dwconv.conv input(%[[A]] {{.*}} -> !dwconv.packed<2x6x4xf32, cnw8>
func.func @carries_a_layout(%x: !dwconv.packed<2x6x8xf32, cnw8>, %w: tensor<3x6xf32>,
                            %y: tensor<2x6x6xf32>, %z: tensor<2x6x4xf32>) -> tensor<2x6x4xf32> {
  %a = dwconv.conv input(%x : !dwconv.packed<2x6x8xf32, cnw8>) filter(%w : tensor<3x6xf32> as wc)
      outs(%y : tensor<2x6x6xf32>) -> tensor<2x6x6xf32> as ncw
  %b = dwconv.conv input(%a : tensor<2x6x6xf32> as ncw) filter(%w : tensor<3x6xf32> as wc)
      outs(%z : tensor<2x6x4xf32>) -> tensor<2x6x4xf32> as ncw
  return %b : tensor<2x6x4xf32>
}

// CHECK-LABEL: @scheduled
// CHECK-NOT: dwconv.pack
func.func @scheduled(%x: tensor<8x6xf32>, %w: tensor<3x6xf32>, %y: tensor<6x6xf32>) -> tensor<6x6xf32> {
  // expected-remark @below {{kept the layouts of a convolution with a schedule, an ABI or state}}
  %r = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%y : tensor<6x6xf32>) schedule <strategy = direct, threads = 64> -> tensor<6x6xf32> as wc
  return %r : tensor<6x6xf32>
}

}

// -----

module attributes {dwconv.target = #dwconv.target<family = adreno, max_texture2d = 64, max_texture3d = 32>} {

// CHECK-LABEL: @too_wide_for_2d
// CHECK: dwconv.conv {{.*}} -> !dwconv.packed<1x12x4x30xf16, texture(w, h, nc)>
func.func @too_wide_for_2d(%x: tensor<1x4x30x12xf16>, %w: tensor<1x1x12xf16>) -> tensor<1x4x30x12xf16> {
  %r = dwconv.conv input(%x : tensor<1x4x30x12xf16> as nhwc) filter(%w : tensor<1x1x12xf16> as hwc)
      outs(%x : tensor<1x4x30x12xf16>) -> tensor<1x4x30x12xf16> as nhwc
  return %r : tensor<1x4x30x12xf16>
}

// CHECK-LABEL: @too_wide_for_any
// CHECK: dwconv.conv input(%{{.*}} : !dwconv.packed<1x12x4x40xf16, nchw4>)
func.func @too_wide_for_any(%x: tensor<1x4x40x12xf16>, %w: tensor<1x1x12xf16>) -> tensor<1x4x40x12xf16> {
  // expected-remark @below {{the input takes a buffer: expected at most 32 texels along each axis of texture(w, h, nc), got 40}}
  // expected-remark @below {{the result takes a buffer}}
  %r = dwconv.conv input(%x : tensor<1x4x40x12xf16> as nhwc) filter(%w : tensor<1x1x12xf16> as hwc)
      outs(%x : tensor<1x4x40x12xf16>) -> tensor<1x4x40x12xf16> as nhwc
  return %r : tensor<1x4x40x12xf16>
}

}
