// RUN: dwconv-opt %s --dwconv-choose-layouts=packing=c4 --dwconv-fold-layouts --dwconv-pack-constants \
// RUN:   | FileCheck %s --check-prefixes=CHECK,C4 --implicit-check-not='dwconv.pack %%' --implicit-check-not=dwconv.unpack
// RUN: dwconv-opt %s --dwconv-choose-layouts=packing=texture --dwconv-fold-layouts --dwconv-pack-constants \
// RUN:   | FileCheck %s --check-prefixes=CHECK,TEXTURE --implicit-check-not='dwconv.pack %%' --implicit-check-not=dwconv.unpack
// RUN: dwconv-opt %s --dwconv-pipeline=packing=c4 | FileCheck %s --check-prefix=TILED
// RUN: dwconv-opt %s --dwconv-pipeline=packing=texture | FileCheck %s --check-prefix=TILED

// Three layers are three dispatches: the first reads the plain argument, the last
// writes the plain result, and the constant filter is packed here.

// CHECK-LABEL: func @chain
// CHECK: %[[A:.*]] = dwconv.conv input(%arg0 : tensor<2x9x9x6xf32> as nhwc)
// C4-SAME: !dwconv.packed<6x3x3xf32, chw4>) {{.*}}-> !dwconv.packed<2x6x7x7xf32, nchw4>
// TEXTURE-SAME: !dwconv.packed<6x3x3xf32, texture(hw, c)>) {{.*}}-> !dwconv.packed<2x6x7x7xf32, texture(cw, nh)>
// CHECK: %[[B:.*]] = dwconv.conv input(%[[A]] : {{.*}} -> !dwconv.packed<2x6x5x5xf32
// CHECK: %[[C:.*]] = dwconv.conv input(%[[B]] : {{.*}} -> tensor<2x3x3x6xf32> as nhwc
// CHECK: return %[[C]]

// TILED-LABEL: func @chain
// TILED-COUNT-3: dwconv.dispatch
// TILED-NOT: dwconv.dispatch
func.func @chain(%x: tensor<2x9x9x6xf32>) -> tensor<2x3x3x6xf32> {
  %w = arith.constant dense<0.5> : tensor<3x3x6xf32>
  %e0 = tensor.empty() : tensor<2x7x7x6xf32>
  %a = dwconv.conv input(%x : tensor<2x9x9x6xf32> as nhwc) filter(%w : tensor<3x3x6xf32> as hwc)
      outs(%e0 : tensor<2x7x7x6xf32>) -> tensor<2x7x7x6xf32> as nhwc
  %e1 = tensor.empty() : tensor<2x5x5x6xf32>
  %b = dwconv.conv input(%a : tensor<2x7x7x6xf32> as nhwc) filter(%w : tensor<3x3x6xf32> as hwc)
      outs(%e1 : tensor<2x5x5x6xf32>) -> tensor<2x5x5x6xf32> as nhwc
  %e2 = tensor.empty() : tensor<2x3x3x6xf32>
  %c = dwconv.conv input(%b : tensor<2x5x5x6xf32> as nhwc) filter(%w : tensor<3x3x6xf32> as hwc)
      outs(%e2 : tensor<2x3x3x6xf32>) -> tensor<2x3x3x6xf32> as nhwc
  return %c : tensor<2x3x3x6xf32>
}
