func.func @layer(%x: tensor<?x?x?xf32>, %w: !dwconv.packed<?x3xf32, cw4>, %stride: index, %scale: f32)
    -> tensor<?x?x?xf32> {
  %y = dwconv.conv input(%x : tensor<?x?x?xf32> as nwc) filter(%w : !dwconv.packed<?x3xf32, cw4>)
      extras(%scale : f32) strides [%stride] low [1] high [1] -> !dwconv.packed<?x?x?xf32, cnw8> {
  ^bb0(%sum: f32, %factor: f32):
    %scaled = arith.mulf %sum, %factor : f32
    dwconv.yield %scaled : f32
  }
  %plain = dwconv.unpack %y : !dwconv.packed<?x?x?xf32, cnw8> -> tensor<?x?x?xf32> as nwc
  return %plain : tensor<?x?x?xf32>
}
