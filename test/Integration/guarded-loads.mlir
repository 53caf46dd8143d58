// REQUIRES: vulkan, opencl, webgpu, msl-host
// RUN: dwconv-run %s --check --device=vulkan
// RUN: dwconv-run %s --check --device=vulkan --target=glsl
// RUN: dwconv-run %s --check --device=opencl
// RUN: dwconv-run %s --check --device=webgpu
// RUN: dwconv-run %s --check --device=msl-host:1

// Skipped loads lie outside the buffer, where the last device would report them.
func.func @skips_borders(%x: tensor<2x3x5x8xf16>, %w: tensor<3x3x3xf16>) -> tensor<2x3x5x8xf16> {
  %out = tensor.empty() : tensor<2x3x5x8xf16>
  %y = dwconv.conv input(%x : tensor<2x3x5x8xf16> as nchw) filter(%w : tensor<3x3x3xf16> as chw)
      outs(%out : tensor<2x3x5x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 16, tile = <h = 2, w = 4>, unroll = <h = 3, w = 3>, borders = skip>
      -> tensor<2x3x5x8xf16> as nchw
  return %y : tensor<2x3x5x8xf16>
}
