// RUN: dwconv-opt %s --transform-interpreter | FileCheck %s
// RUN: dwconv-opt %s --transform-interpreter --dwconv-lowering-pipeline | FileCheck %s --check-prefix=LOWERED

// CHECK-LABEL: func @two_layers
// CHECK: %[[W:.*]] = dwconv.pack %arg1
// CHECK: dwconv.conv input(%arg0 {{.*}} filter(%[[W]] : !dwconv.packed<8x3x3xf32, chw4>)
// CHECK-SAME: schedule <strategy = direct, threads = 64, tile = <c = 4, w = 2>>
// CHECK: linalg.depthwise_conv_2d_nhwc_hwc

// LOWERED-LABEL: func @two_layers
// LOWERED-COUNT-2: dwconv.dispatch
// LOWERED: linalg.depthwise_conv_2d_nhwc_hwc
module attributes {transform.with_named_sequence} {
  func.func @two_layers(%x: tensor<1x6x6x8xf32>, %w: tensor<3x3x8xf32>) -> tensor<1x2x2x8xf32> {
    %z0 = arith.constant dense<0.0> : tensor<1x4x4x8xf32>
    %a = linalg.depthwise_conv_2d_nhwc_hwc {on_gpu} ins(%x, %w : tensor<1x6x6x8xf32>, tensor<3x3x8xf32>)
        outs(%z0 : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
    %z1 = arith.constant dense<0.0> : tensor<1x2x2x8xf32>
    %b = linalg.depthwise_conv_2d_nhwc_hwc ins(%a, %w : tensor<1x4x4x8xf32>, tensor<3x3x8xf32>)
        outs(%z1 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
    return %b : tensor<1x2x2x8xf32>
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %chosen = transform.structured.match attributes {on_gpu} in %root
        : (!transform.any_op) -> !transform.any_op
    %conv = transform.dwconv.import %chosen : (!transform.any_op) -> !transform.any_op
    %packed = transform.dwconv.set_layouts %conv filter <chw4>
        : (!transform.any_op) -> !transform.any_op
    %done = transform.dwconv.set_schedule %packed
        <strategy = direct, threads = 64, tile = <c = 4, w = 2>>
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
