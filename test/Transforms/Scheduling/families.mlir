// RUN: dwconv-opt %s --dwconv-set-target=profile=nvidia --dwconv-choose-schedules=remarks 2>&1 | FileCheck %s --check-prefix=NVIDIA
// RUN: dwconv-opt %s --dwconv-set-target=profile=mali --dwconv-choose-schedules | FileCheck %s --check-prefix=MALI \
// RUN:   --implicit-check-not="borders = skip" --implicit-check-not=staged

// NVIDIA: remark: {{.*}}bound by memory
// MALI-LABEL: @small_filter
// MALI: tile = <c = 4, {{[hw] = [23]}}>
func.func @small_filter(%x: tensor<32x56x56x128xf16>, %w: tensor<3x3x128xf16>, %out: tensor<32x56x56x128xf16>)
    -> tensor<32x56x56x128xf16> {
  %y = dwconv.conv input(%x : tensor<32x56x56x128xf16> as nhwc) filter(%w : tensor<3x3x128xf16> as hwc)
      outs(%out : tensor<32x56x56x128xf16>) low [1, 1] high [1, 1]
      -> tensor<32x56x56x128xf16> as nhwc
  return %y : tensor<32x56x56x128xf16>
}

// NVIDIA: remark: {{.*}}bound by arithmetic
func.func @large_filter(%x: tensor<32x48x48x128xf32>, %w: tensor<13x13x128xf32>, %out: tensor<32x48x48x128xf32>)
    -> tensor<32x48x48x128xf32> {
  %y = dwconv.conv input(%x : tensor<32x48x48x128xf32> as nhwc) filter(%w : tensor<13x13x128xf32> as hwc)
      outs(%out : tensor<32x48x48x128xf32>) low [6, 6] high [6, 6]
      -> tensor<32x48x48x128xf32> as nhwc
  return %y : tensor<32x48x48x128xf32>
}

// NVIDIA: remark: {{.*}}bound by dispatch
func.func @tiny(%x: tensor<1x4x4x8xf32>, %w: tensor<3x3x8xf32>, %out: tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32> {
  %y = dwconv.conv input(%x : tensor<1x4x4x8xf32> as nhwc) filter(%w : tensor<3x3x8xf32> as hwc)
      outs(%out : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32> as nhwc
  return %y : tensor<1x2x2x8xf32>
}

// A pack stores whole blocks.
// NVIDIA-LABEL: @pack
// NVIDIA: dwconv.pack {{.*}}tile = <c = 8
func.func @pack(%x: tensor<32x128x64x64xf16>) -> !dwconv.packed<32x128x64x64xf16, nchw8> {
  %y = dwconv.pack %x : tensor<32x128x64x64xf16> as nchw -> !dwconv.packed<32x128x64x64xf16, nchw8>
  return %y : !dwconv.packed<32x128x64x64xf16, nchw8>
}
