// A tensor past the target's limit takes a chain of dispatches, in one call.

// REQUIRES: vulkan, mlir-runner

// RUN: dwconv-opt %s --dwconv-pipeline | FileCheck %s

// Upstream gets the module without its target.
// RUN: %{python} %S/Inputs/compare.py %s --library=%{build}/lib/libdwconv-host%{so} \
// RUN:   --lower="sed s/attributes.{.*}//" \
// RUN:   --host='dwconv-opt --dwconv-pipeline --dwconv-convert-to-runtime'

// -----

// CHECK-COUNT-2: dwconv.dispatch {{.*}} ranges
module attributes {dwconv.target = #dwconv.target<max_binding_bytes = 4096>} {
func.func @split(%x: tensor<4x66x8xf32>, %w: tensor<3x8xf32>, %dest: tensor<4x64x8xf32>)
    -> tensor<4x64x8xf32> {
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : tensor<4x66x8xf32>, tensor<3x8xf32>)
      outs(%dest : tensor<4x64x8xf32>) -> tensor<4x64x8xf32>
  return %y : tensor<4x64x8xf32>
}
}
