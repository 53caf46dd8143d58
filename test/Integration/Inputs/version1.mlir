// A module as version 0.1 wrote it. Never edit it: every later version opens it.
module attributes {dwconv.target = #dwconv.target<name = "stored", max_threads = 64>} {
  func.func @stored(%x: tensor<1x2x3x1xf32> {dwconv.view}, %limit: f32) -> tensor<1x1x1x2xf16> {
    %w = dwconv.constant dense<[[[[1.0, 0.0, 0.0, 0.0], [2.0, 0.0, 0.0, 0.0]],
                                 [[3.0, 0.0, 0.0, 0.0], [4.0, 0.0, 0.0, 0.0]]]]>
        : tensor<1x2x2x4xf32> -> !dwconv.packed<1x2x2xf32, chw4>
    %b = arith.constant dense<0.5> : tensor<1xf32>
    %p = dwconv.pack %x : tensor<1x2x3x1xf32> as nhwc -> !dwconv.packed<1x1x2x3xf32, texture(w, h, nc)>
    %y = dwconv.conv input(%p : !dwconv.packed<1x1x2x3xf32, texture(w, h, nc)>)
        filter(%w : !dwconv.packed<1x2x2xf32, chw4>) bias(%b : tensor<1xf32> as c)
        extras(%limit : f32) strides [1, 2] high [0, 1] pad_mode edge
        schedule <strategy = direct, threads = 32, tile = <c = 4, w = 2>, unroll = <h = 2, w = 2>>
        -> !dwconv.packed<1x1x1x2xf16, nchw4> {
    ^bb0(%sum: f32, %most: f32):
      %clamped = arith.minimumf %sum, %most : f32
      dwconv.yield %clamped : f32
    }
    %u = dwconv.unpack %y : !dwconv.packed<1x1x1x2xf16, nchw4> -> tensor<1x1x1x2xf16> as nchw
    return %u : tensor<1x1x1x2xf16>
  }
}
