// RUN: dwconv-opt %s --dwconv-fit-bindings | FileCheck %s
// RUN: %if vulkan %{ dwconv-run %s --function=floats --profile=portable --check %}
// RUN: %if vulkan %{ dwconv-run %s --function=integers --profile=portable --check %}
// RUN: %if vulkan %{ dwconv-run %s --function=integers --profile=portable --packing=c4 --check %}

// The portable target binds four buffers. The constant leaves before the bias.
// CHECK-LABEL: @floats
// CHECK: bias(%arg2 : tensor<3xf32> as c) extras(%{{.*}} : !dwconv.packed<3xf32, texture(c, _)>)
func.func @floats(%x: tensor<8x3xf32>, %w: tensor<1x3xf32>, %b: tensor<3xf32>) -> tensor<8x3xf32> {
  %scales = arith.constant dense<[0.5, 2.0, -1.0]> : tensor<3xf32>
  %y = dwconv.conv input(%x : tensor<8x3xf32> as wc) filter(%w : tensor<1x3xf32> as wc)
      bias(%b : tensor<3xf32> as c) extras(%scales : tensor<3xf32> as c)
      outs(%x : tensor<8x3xf32>) -> tensor<8x3xf32> as wc {
  ^bb0(%sum: f32, %scale: f32):
    %scaled = arith.mulf %sum, %scale : f32
    dwconv.yield %scaled : f32
  }
  return %y : tensor<8x3xf32>
}

// CHECK-LABEL: @zero_bias
// CHECK-NOT: dwconv.pack
// CHECK-NOT: bias(
// CHECK: return
func.func @zero_bias(%x: tensor<8x3xf32>, %w: tensor<1x3xf32>) -> tensor<8x3xf32> {
  %zeros = arith.constant dense<0.0> : tensor<3xf32>
  %y = dwconv.conv input(%x : tensor<8x3xf32> as wc) filter(%w : tensor<1x3xf32> as wc)
      bias(%zeros : tensor<3xf32> as c) extras(%x : tensor<8x3xf32> as wc)
      outs(%x : tensor<8x3xf32>) -> tensor<8x3xf32> as wc {
  ^bb0(%sum: f32, %residual: f32):
    %added = arith.addf %sum, %residual : f32
    dwconv.yield %added : f32
  }
  return %y : tensor<8x3xf32>
}

// A large integer takes two floats, and a small one takes one.
// CHECK-LABEL: @integers
// CHECK: dense<[3.276700e+04, -3.276800e+04, -1.000000e+00]>
// CHECK: dense<[6.553500e+04, 0.000000e+00, 6.553500e+04]>
// CHECK: dense<[-1.280000e+02, 0.000000e+00, 1.270000e+02]>
// CHECK-NOT: bias(
// CHECK: ^bb0(%{{.*}}: i32, %{{.*}}: i32, %{{.*}}: f32, %{{.*}}: f32, %{{.*}}: f32)
func.func @integers(%x: tensor<8x3xi8>, %w: tensor<1x3xi8>, %mask: tensor<3xi32>) -> tensor<8x3xi32> {
  %bias = arith.constant dense<[2147483647, -2147483648, -1]> : tensor<3xi32>
  %offsets = arith.constant dense<[-128, 0, 127]> : tensor<3xi8>
  %e = tensor.empty() : tensor<8x3xi32>
  %y = dwconv.conv input(%x : tensor<8x3xi8> as wc) filter(%w : tensor<1x3xi8> as wc)
      bias(%bias : tensor<3xi32> as c) extras(%mask : tensor<3xi32> as c, %offsets : tensor<3xi8> as c)
      outs(%e : tensor<8x3xi32>) -> tensor<8x3xi32> as wc {
  ^bb0(%sum: i32, %bits: i32, %offset: i8):
    %wide = arith.extsi %offset : i8 to i32
    %masked = arith.xori %sum, %bits : i32
    %moved = arith.addi %masked, %wide : i32
    dwconv.yield %moved : i32
  }
  return %y : tensor<8x3xi32>
}
