// RUN: dwconv-opt %s --dwconv-convert-to-linalg | FileCheck %s

// No upstream type holds a packed argument or result, so their copies stay. So
// does the host's own op, which could be folded.
// CHECK-LABEL: @packed_boundary(
// CHECK: arith.addi
// CHECK: dwconv.unpack %arg0
// CHECK: linalg.generic
// CHECK: dwconv.pack
!in = !dwconv.packed<6x7xf32, cw4>
!out = !dwconv.packed<6x5xf32, cw4>
func.func @packed_boundary(%x: !in, %w: tensor<6x3xf32>) -> (!out, i32) {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %y = dwconv.conv input(%x : !in) filter(%w : tensor<6x3xf32> as cw) -> !out
  return %y, %two : !out, i32
}
