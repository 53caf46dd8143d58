// RUN: dwconv-opt %s --canonicalize | FileCheck %s

!c4 = !dwconv.packed<6x2xf32, cw4>

// CHECK-LABEL: @round_trip
// CHECK-SAME: (%[[X:.*]]: tensor<2x6xf32>)
// CHECK-NEXT: return %[[X]]
func.func @round_trip(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %p = dwconv.pack %x : tensor<2x6xf32> as wc -> !c4
  %u = dwconv.unpack %p : !c4 -> tensor<2x6xf32> as wc
  return %u : tensor<2x6xf32>
}

// CHECK-LABEL: @two_copies_become_one
// CHECK-NEXT: dwconv.pack %{{.*}} : !dwconv.packed<6x2xf32, cw4> -> !dwconv.packed<6x2xf32, cw8>
// CHECK-NEXT: return
func.func @two_copies_become_one(%x: !c4) -> !dwconv.packed<6x2xf32, cw8> {
  %u = dwconv.unpack %x : !c4 -> tensor<2x6xf32> as wc
  %p = dwconv.pack %u : tensor<2x6xf32> as wc -> !dwconv.packed<6x2xf32, cw8>
  return %p : !dwconv.packed<6x2xf32, cw8>
}

// Renaming the axes in between transposes the tensor.
// CHECK-LABEL: @renamed_axes_stay
// CHECK: dwconv.unpack
// CHECK-NEXT: = dwconv.pack
func.func @renamed_axes_stay(%x: !dwconv.packed<4x4xf32, cw4>) -> !dwconv.packed<4x4xf32, cw4> {
  %u = dwconv.unpack %x : !dwconv.packed<4x4xf32, cw4> -> tensor<4x4xf32> as wc
  %p = dwconv.pack %u : tensor<4x4xf32> as cw -> !dwconv.packed<4x4xf32, cw4>
  return %p : !dwconv.packed<4x4xf32, cw4>
}

// CHECK-LABEL: @dims
// CHECK-SAME: (%[[WIDTH:.*]]: index)
// CHECK: %[[SIX:.*]] = arith.constant 6
// CHECK: return %[[SIX]], %[[WIDTH]]
func.func @dims(%width: index) -> (index, index) {
  %e = dwconv.empty(%width) : !dwconv.packed<6x?xf32, cw4>
  %c = dwconv.dim %e, 0 : !dwconv.packed<6x?xf32, cw4>
  %w = dwconv.dim %e, 1 : !dwconv.packed<6x?xf32, cw4>
  return %c, %w : index, index
}

// CHECK-LABEL: @constant_and_unused_extras_go
// CHECK-NOT: extras
// CHECK: ^bb0(%[[SUM:.*]]: f32):
// CHECK: %[[TWO:.*]] = arith.constant 2.0
// CHECK: arith.mulf %[[SUM]], %[[TWO]]
func.func @constant_and_unused_extras_go(%x: !c4, %w: tensor<6x1xf32>, %unused: f32) -> !c4 {
  %scale = arith.constant dense<2.0> : tensor<6xf16>
  %y = dwconv.conv input(%x : !c4) filter(%w : tensor<6x1xf32> as cw)
      extras(%unused : f32, %scale : tensor<6xf16> as c) -> !c4 {
  ^bb0(%sum: f32, %ignored: f32, %by: f32):
    %scaled = arith.mulf %sum, %by : f32
    dwconv.yield %scaled : f32
  }
  return %y : !c4
}

// CHECK-LABEL: @identity_epilogue_goes
// CHECK-NOT: dwconv.yield
func.func @identity_epilogue_goes(%x: !c4, %w: tensor<6x1xf32>) -> !c4 {
  %y = dwconv.conv input(%x : !c4) filter(%w : tensor<6x1xf32> as cw) -> !c4 {
  ^bb0(%sum: f32):
    dwconv.yield %sum : f32
  }
  return %y : !c4
}
