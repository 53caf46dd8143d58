// RUN: dwconv-compile %s --emit-dir=%t.plain
// RUN: %{python} %S/Inputs/manifest.py %t.plain | FileCheck %s
// RUN: dwconv-compile %s --packing=texture --emit-dir=%t.texture
// RUN: %{python} %S/Inputs/manifest.py %t.texture | FileCheck %s --check-prefix=TEXTURE
// RUN: dwconv-compile %s --profile=all --emit-dir=%t.all
// RUN: %{python} %S/Inputs/manifest.py %t.all | FileCheck %s --check-prefix=ALL
// RUN: %if vulkan %{ dwconv-run %s --check %}
// RUN: %if vulkan %{ dwconv-run %s --check --packing=c4 --views %}
// RUN: %if vulkan %{ dwconv-run %s --check --packing=texture %}
// RUN: %if vulkan %{ dwconv-run %s --check --profile=all %}

// Three intermediate tensors take two slots.
// CHECK: result [4, 6] wc buffer 96
// CHECK-NEXT: slot buffer 240
// CHECK-NEXT: slot buffer 192
// CHECK-NEXT: dispatch argument0 argument1 slot0
// CHECK-NEXT: dispatch slot0 argument1 slot1
// CHECK-NEXT: dispatch slot1 argument1 slot0
// CHECK-NEXT: dispatch slot0 argument1 result0

// The filter is packed once, into a slot that nothing else writes.
// TEXTURE: slot texture2d [3, 2, 1]
// TEXTURE: once argument1 slot0
// TEXTURE-NEXT: dispatch argument0 slot0 slot1
// TEXTURE-NEXT: dispatch slot1 slot0 slot2
// TEXTURE-NEXT: dispatch slot2 slot0 slot3
// TEXTURE-NEXT: dispatch slot3 slot0 result0

// ALL-COUNT-4: dispatch {{.*}} for nvidia amd apple adreno mali portable
func.func @chain(%v0: tensor<12x6xf32>, %w: tensor<3x6xf32> {dwconv.unchanging}) -> tensor<4x6xf32> {
  %e1 = tensor.empty() : tensor<10x6xf32>
  %v1 = dwconv.conv input(%v0 : tensor<12x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e1 : tensor<10x6xf32>) -> tensor<10x6xf32> as wc
  %e2 = tensor.empty() : tensor<8x6xf32>
  %v2 = dwconv.conv input(%v1 : tensor<10x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e2 : tensor<8x6xf32>) -> tensor<8x6xf32> as wc
  %e3 = tensor.empty() : tensor<6x6xf32>
  %v3 = dwconv.conv input(%v2 : tensor<8x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e3 : tensor<6x6xf32>) -> tensor<6x6xf32> as wc
  %e4 = tensor.empty() : tensor<4x6xf32>
  %v4 = dwconv.conv input(%v3 : tensor<6x6xf32> as wc) filter(%w : tensor<3x6xf32> as wc)
      outs(%e4 : tensor<4x6xf32>) -> tensor<4x6xf32> as wc
  return %v4 : tensor<4x6xf32>
}
