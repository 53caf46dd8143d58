// RUN: mlir-opt %s --load-dialect-plugin=%{build}/lib/DWConvPlugin%{so} \
// RUN:   --resolve-ranked-shaped-type-result-dims --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @window(
// CHECK-NOT: dwconv.conv
// CHECK-DAG: %[[WIDTH:.*]] = tensor.dim %arg0, %c0
// CHECK-DAG: %[[OUTPUTS:.*]] = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%[[WIDTH]]]
// CHECK-DAG: %[[CHANNELS:.*]] = tensor.dim %arg1, %c1
// CHECK: return %[[OUTPUTS]], %[[CHANNELS]]
!any = tensor<?x?xf32>
func.func @window(%x: !any, %w: tensor<3x?xf32>, %dest: !any) -> (index, index) {
  %y = dwconv.conv input(%x : !any as wc) filter(%w : tensor<3x?xf32> as wc) outs(%dest : !any)
      strides [2] low [1] -> !any as wc
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %outputs = tensor.dim %y, %c0 : !any
  %channels = tensor.dim %y, %c1 : !any
  return %outputs, %channels : index, index
}

// CHECK-LABEL: @state(
// CHECK: %[[CHANNELS:.*]] = tensor.dim %arg2
// CHECK: return %[[CHANNELS]]
!state = tensor<2x?xf32>
func.func @state(%x: !any, %w: tensor<3x?xf32>, %s: !state, %dest: !state) -> index {
  %y, %next = dwconv.conv input(%x : !any as wc) filter(%w : tensor<3x?xf32> as wc) state(%s : !state)
      outs(%x, %dest : !any, !state) -> !any as wc, !state
  %c1 = arith.constant 1 : index
  %channels = tensor.dim %next, %c1 : !state
  return %channels : index
}
