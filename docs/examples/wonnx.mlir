// Replaces one instance of wonnx's WGSL template `conv.wgsl`: NCHW with static
// shapes, here 32 groups of 4 channels, with a bias and a leaky ReLU.
//
// Without `bias(...)`, bind the output at 2, as wonnx does.

!tensor = tensor<1x128x56x56xf32>
!filter = tensor<128x4x3x3xf32>

module attributes {dwconv.target = #dwconv.target<language = wgsl>} {
  func.func @wonnx(%input: !tensor, %filter: !filter, %bias: tensor<128xf32>) -> !tensor {
    %empty = tensor.empty() : !tensor
    %output = dwconv.conv input(%input : !tensor as nchw) filter(%filter : !filter as cihw)
        bias(%bias : tensor<128xf32> as c) outs(%empty : !tensor) low [1, 1] high [1, 1]
        abi <entry = "main", bindings = {input = 0, filter = 1, bias = 2, output = 3}>
        {multiplier = 4} -> !tensor as nchw {
    ^bb0(%sum: f32):
      %zero = arith.constant 0.0 : f32
      %alpha = arith.constant 0.01 : f32
      %negative = arith.cmpf olt, %sum, %zero : f32
      %leak = arith.mulf %sum, %alpha : f32
      %result = arith.select %negative, %leak, %sum : f32
      dwconv.yield %result : f32
    }
    return %output : !tensor
  }
}
