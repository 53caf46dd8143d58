// RUN: dwconv-opt %s --dwconv-fold-layouts | FileCheck %s

// Measuring a conversion's result does not keep it alive.
// CHECK-LABEL: @both_sides
// CHECK-NOT: dwconv.pack
// CHECK: %[[Y:.*]] = dwconv.conv input(%arg0 : tensor<?x6xf32> as wc) {{.*}} -> tensor<?x6xf32> as wc
// CHECK-NOT: dwconv.unpack
// CHECK: return %[[Y]]
func.func @both_sides(%x: tensor<?x6xf32>, %w: tensor<3x6xf32>) -> (tensor<?x6xf32>, index, index) {
  %p = dwconv.pack %x : tensor<?x6xf32> as wc -> !dwconv.packed<6x?xf32, cw4>
  %before = dwconv.dim %p, 1 : !dwconv.packed<6x?xf32, cw4>
  %y = dwconv.conv input(%p : !dwconv.packed<6x?xf32, cw4>) filter(%w : tensor<3x6xf32> as wc)
      -> !dwconv.packed<6x?xf32, cw4>
  %after = dwconv.dim %y, 1 : !dwconv.packed<6x?xf32, cw4>
  %u = dwconv.unpack %y : !dwconv.packed<6x?xf32, cw4> -> tensor<?x6xf32> as wc
  return %u, %before, %after : tensor<?x6xf32>, index, index
}

// CHECK-LABEL: @transposes_for_a_large_window
// CHECK: %[[P:.*]] = dwconv.pack %arg0
// CHECK: dwconv.conv input(%[[P]]
func.func @transposes_for_a_large_window(%x: tensor<6x40xf32>, %w: tensor<31x6xf32>)
    -> !dwconv.packed<6x10xf32, cw4> {
  %p = dwconv.pack %x : tensor<6x40xf32> as cw -> !dwconv.packed<6x40xf32, cw4>
  %y = dwconv.conv input(%p : !dwconv.packed<6x40xf32, cw4>) filter(%w : tensor<31x6xf32> as wc)
      -> !dwconv.packed<6x10xf32, cw4>
  return %y : !dwconv.packed<6x10xf32, cw4>
}

// CHECK-LABEL: @two_readers
// CHECK: %[[Y:.*]] = dwconv.conv {{.*}} -> !dwconv.packed<6x6xf32, cw4>
// CHECK: dwconv.unpack %[[Y]]
func.func @two_readers(%x: tensor<8x6xf32>, %w: tensor<3x6xf32>)
    -> (tensor<6x6xf32>, !dwconv.packed<6x6xf32, cw4>) {
  %y = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      -> !dwconv.packed<6x6xf32, cw4>
  %u = dwconv.unpack %y : !dwconv.packed<6x6xf32, cw4> -> tensor<6x6xf32> as wc
  return %u, %y : tensor<6x6xf32>, !dwconv.packed<6x6xf32, cw4>
}

// The pack takes the convolution's width for channels, so no layout of the
// convolution's gives the same bytes.
// CHECK-LABEL: @renamed_axes
// CHECK: %[[Y:.*]] = dwconv.conv {{.*}} -> tensor<6x6xf32> as wc
// CHECK: dwconv.pack %[[Y]] : tensor<6x6xf32> as cw
func.func @renamed_axes(%x: tensor<8x6xf32>, %w: tensor<3x6xf32>, %e: tensor<6x6xf32>)
    -> !dwconv.packed<6x6xf32, cw4> {
  %y = dwconv.conv input(%x : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e : tensor<6x6xf32>) -> tensor<6x6xf32> as wc
  %p = dwconv.pack %y : tensor<6x6xf32> as cw -> !dwconv.packed<6x6xf32, cw4>
  return %p : !dwconv.packed<6x6xf32, cw4>
}

// CHECK-LABEL: @host_ops
// CHECK: arith.addi
func.func @host_ops(%a: i32) {
  %dead = arith.addi %a, %a : i32
  return
}
