// Replaces the CWHN form of ggml's WebGPU shader `conv2d_dw`. ggml names the
// fastest axis first, so that is NHWC. The filter is f16 and the data f32, and
// each starts at a run-time element offset.

!tensor = tensor<?x?x?x?xf32>
!filter = tensor<?x?x?xf16>
#outputs = affine_map<()[size, pad, taps, dilation, stride]
    -> ((size + 2 * pad - (taps - 1) * dilation - 1) floordiv stride + 1)>

module attributes {dwconv.target = #dwconv.target<language = wgsl>} {
  func.func @ggml_cwhn(%input: !tensor {dwconv.view}, %filter: !filter {dwconv.view},
                       %stride_h: index, %stride_w: index, %dilation_h: index, %dilation_w: index,
                       %pad_h: index, %pad_w: index) -> (!tensor {dwconv.view}) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %batch = tensor.dim %input, %c0 : !tensor
    %channels = tensor.dim %input, %c3 : !tensor
    %height = tensor.dim %input, %c1 : !tensor
    %width = tensor.dim %input, %c2 : !tensor
    %filter_height = tensor.dim %filter, %c0 : !filter
    %filter_width = tensor.dim %filter, %c1 : !filter
    %output_height = affine.apply #outputs()[%height, %pad_h, %filter_height, %dilation_h, %stride_h]
    %output_width = affine.apply #outputs()[%width, %pad_w, %filter_width, %dilation_w, %stride_w]
    %empty = tensor.empty(%batch, %output_height, %output_width, %channels) : !tensor
    %output = dwconv.conv input(%input : !tensor as nhwc) filter(%filter : !filter as hwc)
        outs(%empty : !tensor)
        strides [%stride_h, %stride_w] dilations [%dilation_h, %dilation_w]
        low [%pad_h, %pad_w] high [%pad_h, %pad_w]
        abi <entry = "main", read_write = ["filter", "input"],
             bindings = {filter = 0, input = 1, output = 2, parameters = 3}>
        -> !tensor as nhwc
    return %output : !tensor
  }
}
