// RUN: dwconv-compile %s --emit-dir=%t
// RUN: %{python} %S/Inputs/manifest.py %t | FileCheck %s
// RUN: %if vulkan %{ dwconv-run %s --function=reshapes --check %}
// RUN: %if vulkan %{ dwconv-run %s --function=reshapes --check --views %}
// RUN: %if vulkan %{ dwconv-run %s --function=copies --check %}
// RUN: %if vulkan %{ dwconv-run %s --function=copies --check --views %}

// CHECK: constant buffer 6 070007000700

// CHECK-LABEL: function reshapes
// CHECK-NEXT: result [36] - buffer 144
// CHECK-NEXT: dispatch argument0 argument1 result0
func.func @reshapes(%x: tensor<2x4x6xf32>, %w: tensor<3x6xf32>) -> tensor<36xf32> {
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x4x6xf32> into tensor<8x6xf32>
  %e = tensor.empty() : tensor<6x6xf32>
  %y = dwconv.conv input(%rows : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e : tensor<6x6xf32>) -> tensor<6x6xf32> as wc
  %flat = tensor.collapse_shape %y [[0, 1]] : tensor<6x6xf32> into tensor<36xf32>
  return %flat : tensor<36xf32>
}

// An argument as `outs` is not written.
// CHECK-LABEL: function copies
// CHECK: dispatch argument0 argument1 result0
// CHECK-NEXT: dispatch result0 result1
// CHECK-NEXT: dispatch argument0 result2
// CHECK-NEXT: dispatch constant0 result3
func.func @copies(%x: tensor<5x3xf16>, %w: tensor<1x3xf16>)
    -> (tensor<5x3xf16>, tensor<5x3xf16>, tensor<5x3xf16>, tensor<3xi16>) {
  %y = dwconv.conv input(%x : tensor<5x3xf16> as wc) filter(%w : tensor<1x3xf16> as wc)
      outs(%x : tensor<5x3xf16>) -> tensor<5x3xf16> as wc
  %sevens = arith.constant dense<7> : tensor<3xi16>
  return %y, %y, %x, %sevens : tensor<5x3xf16>, tensor<5x3xf16>, tensor<5x3xf16>, tensor<3xi16>
}

func.func private @declared()
