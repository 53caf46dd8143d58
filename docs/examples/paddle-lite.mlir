// Replaces Paddle-Lite's OpenCL kernel `depthwise_conv2d`: NCHW, with ReLU.
//
// For a layer with no bias, pass 0 as `has_bias` and the filter as `bias`.

!tensor = tensor<?x?x?x?xf32>
!filter = tensor<?x?x?xf32>
#outputs = affine_map<()[size, pad, taps, stride] -> ((size + 2 * pad - taps) floordiv stride + 1)>

module attributes {dwconv.target = #dwconv.target<language = opencl>} {
  func.func @paddle_lite(%input: !tensor, %filter: !filter, %bias: tensor<?xf32>,
                         %stride_h: index, %stride_w: index, %pad_h: index, %pad_w: index,
                         %has_bias: i32) -> !tensor {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %batch = tensor.dim %input, %c0 : !tensor
    %channels = tensor.dim %input, %c1 : !tensor
    %height = tensor.dim %input, %c2 : !tensor
    %width = tensor.dim %input, %c3 : !tensor
    %filter_height = tensor.dim %filter, %c1 : !filter
    %filter_width = tensor.dim %filter, %c2 : !filter
    %output_height = affine.apply #outputs()[%height, %pad_h, %filter_height, %stride_h]
    %output_width = affine.apply #outputs()[%width, %pad_w, %filter_width, %stride_w]
    %empty = tensor.empty(%batch, %channels, %output_height, %output_width) : !tensor
    %output = dwconv.conv input(%input : !tensor as nchw) filter(%filter : !filter as chw)
        extras(%bias : tensor<?xf32> as c, %has_bias : i32) outs(%empty : !tensor)
        strides [%stride_h, %stride_w] low [%pad_h, %pad_w] high [%pad_h, %pad_w]
        abi <entry = "depthwise_conv2d", bindings = {input = 1, output = 13, filter = 14, extra0 = 15},
             order = ["batch", "input_height", "input_width", "channels", "output_height",
                      "output_width", "filter_height", "filter_width", "stride_h", "stride_w",
                      "pad_h", "pad_w", "scalar0"]>
        -> !tensor as nchw {
    ^bb0(%sum: f32, %addend: f32, %flag: i32):
      %no = arith.constant 0 : i32
      %zero = arith.constant 0.0 : f32
      %wanted = arith.cmpi ne, %flag, %no : i32
      %offset = arith.select %wanted, %addend, %zero : f32
      %biased = arith.addf %sum, %offset : f32
      %result = arith.maximumf %biased, %zero : f32
      dwconv.yield %result : f32
    }
    return %output : !tensor
  }
}
