// RUN: dwconv-opt %s --dwconv-isolate-boundaries | FileCheck %s

// CHECK-LABEL: @results
// CHECK-SAME: %arg0: tensor<8x6xf32> {dwconv.layout = #dwconv.layout<wc>}
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: %[[Y:.*]] = dwconv.conv {{.*}} outs(%[[EMPTY]]
// CHECK: %[[AGAIN:.*]] = dwconv.unpack %[[Y]]
// CHECK: %[[X:.*]] = dwconv.unpack %arg0
// CHECK: return %[[Y]], %[[AGAIN]], %[[X]]
func.func @results(%x: tensor<8x6xf32>, %w: tensor<1x6xf32>)
    -> (tensor<8x6xf32>, tensor<8x6xf32>, tensor<8x6xf32>) {
  %y = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<1x6xf32> as wc)
      outs(%x : tensor<8x6xf32>) -> tensor<8x6xf32> as wc
  return %y, %y, %x : tensor<8x6xf32>, tensor<8x6xf32>, tensor<8x6xf32>
}

// CHECK-LABEL: @reshaped_views
// CHECK: %[[DENSE:.*]] = dwconv.unpack %arg0
// CHECK: tensor.collapse_shape %[[DENSE]]
// CHECK: %[[FLAT:.*]] = tensor.collapse_shape
// CHECK: %[[VIEW:.*]] = dwconv.unpack %[[FLAT]]
// CHECK: return %[[VIEW]]
func.func @reshaped_views(%x: tensor<2x4x6xf32> {dwconv.view}) -> (tensor<48xf32> {dwconv.view}) {
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x4x6xf32> into tensor<8x6xf32>
  %y = dwconv.unpack %rows : tensor<8x6xf32> as wc -> tensor<6x8xf32> as cw
  %flat = tensor.collapse_shape %y [[0, 1]] : tensor<6x8xf32> into tensor<48xf32>
  return %flat : tensor<48xf32>
}
