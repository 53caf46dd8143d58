// A 3x3 depthwise layer with padding and a ReLU, as a front end writes it.

#each = affine_map<(n, h, w, c) -> (n, h, w, c)>

func.func @layer(%x: tensor<1x14x14x32xf16>, %w: tensor<3x3x32xf16> {dwconv.unchanging})
    -> tensor<1x14x14x32xf16> {
  %zero = arith.constant 0.0 : f16
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %v: index, %c: index):
    tensor.yield %zero : f16
  } : tensor<1x14x14x32xf16> to tensor<1x16x16x32xf16>
  %empty = tensor.empty() : tensor<1x14x14x32xf16>
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : tensor<1x14x14x32xf16>) -> tensor<1x14x14x32xf16>
  %sums = linalg.depthwise_conv_2d_nhwc_hwc ins(%padded, %w : tensor<1x16x16x32xf16>, tensor<3x3x32xf16>)
      outs(%zeros : tensor<1x14x14x32xf16>) -> tensor<1x14x14x32xf16>
  %y = linalg.generic {indexing_maps = [#each, #each],
                       iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%sums : tensor<1x14x14x32xf16>) outs(%empty : tensor<1x14x14x32xf16>) {
  ^bb0(%sum: f16, %unused: f16):
    %relu = arith.maximumf %sum, %zero : f16
    linalg.yield %relu : f16
  } -> tensor<1x14x14x32xf16>
  return %y : tensor<1x14x14x32xf16>
}
