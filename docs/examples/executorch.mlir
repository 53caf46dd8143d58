// Replaces ExecuTorch's Vulkan shader `conv2d_dw_output_tile`: 3D textures, a
// filter flattened to one row of a 2D texture, and a clamp with run-time bounds.

!tensor = !dwconv.packed<?x?x?x?xf16, texture(w, h, nc)>
!filter = !dwconv.packed<?x3x3xf16, texture(hw, c)>
!bias = !dwconv.packed<?xf16, texture(c, _)>

module attributes {dwconv.target = #dwconv.target<language = glsl>} {
  func.func @executorch(%input: !tensor, %filter: !filter, %bias: !bias,
                        %stride_h: index, %stride_w: index, %dilation_h: index, %dilation_w: index,
                        %pad_h: index, %pad_w: index, %out_min: f32, %out_max: f32) -> !tensor {
    %output = dwconv.conv input(%input : !tensor) filter(%filter : !filter) bias(%bias : !bias)
        extras(%out_min : f32, %out_max : f32)
        strides [%stride_h, %stride_w] dilations [%dilation_h, %dilation_w]
        low [%pad_h, %pad_w] high [%pad_h, %pad_w]
        abi <entry = "main", parameters = uniform,
             bindings = {output = 0, input = 1, filter = 2, bias = 3, parameters = 4}>
        -> !tensor {
    ^bb0(%sum: f32, %least: f32, %most: f32):
      %result = math.clampf %sum to [%least, %most] : f32
      dwconv.yield %result : f32
    }
    return %output : !tensor
  }
}
