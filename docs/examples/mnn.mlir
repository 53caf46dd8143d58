// Replaces MNN's Metal kernel `conv_depthwise`: f16, with channels in blocks of
// four outside the batch, [C/4][N][H][W][4].
//
// `activation` is MNN's own: 0 for none, 1 for ReLU and 2 for ReLU6.

!tensor = !dwconv.packed<?x?x?x?xf16, cnhw4>
!filter = !dwconv.packed<?x?x?xf16, chw4>
!bias = !dwconv.packed<?xf16, c4>

module attributes {dwconv.target = #dwconv.target<language = msl, name = "apple", family = apple>} {
  func.func @mnn(%input: !tensor, %filter: !filter, %bias: !bias,
                 %stride_h: index, %stride_w: index, %dilation_h: index, %dilation_w: index,
                 %top: index, %left: index, %bottom: index, %right: index,
                 %activation: i32) -> !tensor {
    %output = dwconv.conv input(%input : !tensor) filter(%filter : !filter) bias(%bias : !bias)
        extras(%activation : i32)
        strides [%stride_h, %stride_w] dilations [%dilation_h, %dilation_w]
        low [%top, %left] high [%bottom, %right]
        abi <entry = "conv_depthwise", parameters = uniform,
             bindings = {input = 0, output = 1, parameters = 2, filter = 3, bias = 4}>
        -> !tensor {
    ^bb0(%sum: f32, %kind: i32):
      %none = arith.constant 0 : i32
      %relu6 = arith.constant 2 : i32
      %zero = arith.constant 0.0 : f32
      %six = arith.constant 6.0 : f32
      %has_floor = arith.cmpi ne, %kind, %none : i32
      %has_ceiling = arith.cmpi eq, %kind, %relu6 : i32
      %positive = arith.maximumf %sum, %zero : f32
      %floored = arith.select %has_floor, %positive, %sum : f32
      %capped = arith.minimumf %floored, %six : f32
      %result = arith.select %has_ceiling, %capped, %floored : f32
      dwconv.yield %result : f32
    }
    return %output : !tensor
  }
}
