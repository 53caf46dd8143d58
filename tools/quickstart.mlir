// The depthwise layer of MobileNetV2's third block, as a front end writes it:
// padding, a 3x3 convolution on 144 channels of 56x56, a bias and a ReLU6.

!image = tensor<1x56x56x144xf32>
#each = affine_map<(n, h, w, c) -> (n, h, w, c)>

func.func @mobilenetv2(%x: !image, %filter: tensor<3x3x144xf32>, %bias: tensor<144xf32>) -> !image {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : !image to tensor<1x58x58x144xf32>
  %empty = tensor.empty() : !image
  %biases = linalg.broadcast ins(%bias : tensor<144xf32>) outs(%empty : !image) dimensions = [0, 1, 2]
  %sums = linalg.depthwise_conv_2d_nhwc_hwc
      ins(%padded, %filter : tensor<1x58x58x144xf32>, tensor<3x3x144xf32>) outs(%biases : !image) -> !image
  %y = linalg.generic {indexing_maps = [#each, #each],
                       iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%sums : !image) outs(%empty : !image) {
  ^bb0(%sum: f32, %unused: f32):
    %positive = arith.maximumf %sum, %zero : f32
    %clamped = arith.minimumf %positive, %six : f32
    linalg.yield %clamped : f32
  } -> !image
  return %y : !image
}
