// Sums each 3x3 window of each channel, weighted by `%w`.
func.func @layer(%x: tensor<1x4x4x8xf32>, %w: tensor<3x3x8xf32>) -> tensor<1x2x2x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x2x2x8xf32>
  %y = linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %w : tensor<1x4x4x8xf32>, tensor<3x3x8xf32>)
      outs(%zeros : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
  return %y : tensor<1x2x2x8xf32>
}
