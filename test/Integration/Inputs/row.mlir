// Adds each position to ten times the one before it, in two channels.
func.func @row(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %w = arith.constant dense<[[10.0, 1.0], [10.0, 1.0]]> : tensor<2x2xf32>
  %y = dwconv.conv input(%x : tensor<2x?xf32> as cw) filter(%w : tensor<2x2xf32> as cw)
      outs(%x : tensor<2x?xf32>) low [1] -> tensor<2x?xf32> as cw
  return %y : tensor<2x?xf32>
}
