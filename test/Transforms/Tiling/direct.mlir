// RUN: dwconv-opt %s --split-input-file --dwconv-tile --mlir-print-local-scope | FileCheck %s

// A 2x2 tile of a 3x3 window loads its 16 inputs and 9 weights once each, 16 bytes at a time.
// CHECK-LABEL: func.func @loads_each_element_once
// CHECK: dwconv.dispatch [#dwconv.variant<kernel = @conv_0::@conv_0, grid = affine_map<() -> (1, 1, 1)>>]
// CHECK: gpu.func @conv_0
// CHECK-COUNT-25: dwconv.load {{.*}} -> vector<4xf32>, vector<4xf32>
// CHECK-NOT: dwconv.load
// CHECK: gpu.return
func.func @loads_each_element_once(%x: tensor<1x8x8x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x8x8x8xf16>)
    -> tensor<1x8x8x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x8x8x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x8x8x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <c = 8, h = 2, w = 2>, unroll = <h = 3, w = 3>>
      -> tensor<1x8x8x8xf16> as nhwc
  return %y : tensor<1x8x8x8xf16>
}

// -----

// Along the width, the halo is a masked element on each side of a wide load.
// CHECK-LABEL: func.func @vectorizes_along_the_width
// CHECK: gpu.func @conv_0(%[[INPUT:[a-z0-9]*]]:
// CHECK: dwconv.load %[[INPUT]][%{{.*}}] if %{{.*}} : memref<?xf16> -> f32{{$}}
// CHECK: dwconv.load %[[INPUT]]{{.*}} -> f32, f32, f32, f32, f32, f32, f32, f32{{$}}
// CHECK: dwconv.load %[[INPUT]][%{{.*}}] if %{{.*}} : memref<?xf16> -> f32{{$}}
// CHECK: dwconv.store {{.*}} : memref<?xf16>, f32, f32, f32, f32, f32, f32, f32, f32{{$}}
func.func @vectorizes_along_the_width(%x: tensor<1x4x8x32xf16>, %w: tensor<4x3x3xf16>, %out: tensor<1x4x8x32xf16>)
    -> tensor<1x4x8x32xf16> {
  %y = dwconv.conv input(%x : tensor<1x4x8x32xf16> as nchw) filter(%w : tensor<4x3x3xf16> as chw)
      outs(%out : tensor<1x4x8x32xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <w = 8>, unroll = <h = 3, w = 3>>
      -> tensor<1x4x8x32xf16> as nchw
  return %y : tensor<1x4x8x32xf16>
}

// -----

// A 2x2 image meets 9 of 49 taps, in 16 products, and needs no masks.
// CHECK-LABEL: func.func @drops_taps_on_padding
// CHECK: gpu.func
// CHECK-NOT: dwconv.load {{.*}} if
// CHECK-COUNT-16: math.fma
// CHECK-NOT: math.fma
// CHECK: gpu.return
func.func @drops_taps_on_padding(%x: tensor<1x2x2x64xf16>, %w: tensor<7x7x64xf16>, %out: tensor<1x2x2x64xf16>)
    -> tensor<1x2x2x64xf16> {
  %y = dwconv.conv input(%x : tensor<1x2x2x64xf16> as nhwc) filter(%w : tensor<7x7x64xf16> as hwc)
      outs(%out : tensor<1x2x2x64xf16>) low [3, 3] high [3, 3]
      schedule <strategy = direct, threads = 64, tile = <h = 2, w = 2>, unroll = <h = 7, w = 7>>
      -> tensor<1x2x2x64xf16> as nhwc
  return %y : tensor<1x2x2x64xf16>
}

// -----

// 182 taps are 22 passes of 8 and 6 left over, whatever the count of rows.
// CHECK-LABEL: func.func @bounds_unrolling
// CHECK: gpu.func
// CHECK-COUNT-2: scf.for
// CHECK-COUNT-14: math.fma
// CHECK-NOT: math.fma
// CHECK: gpu.return
func.func @bounds_unrolling(%x: tensor<1x1x400x400xf16>, %w: tensor<1x182x182xf16>, %out: tensor<1x1x219x219xf16>)
    -> tensor<1x1x219x219xf16> {
  %y = dwconv.conv input(%x : tensor<1x1x400x400xf16> as nchw) filter(%w : tensor<1x182x182xf16> as chw)
      outs(%out : tensor<1x1x219x219xf16>)
      schedule <strategy = direct, threads = 64, unroll = <w = 8>>
      -> tensor<1x1x219x219xf16> as nchw
  return %y : tensor<1x1x219x219xf16>
}

// -----

// Outputs one dilation apart share inputs: 16 loads and 9 weights, as without dilation.
// CHECK-LABEL: func.func @spacing
// CHECK: gpu.func
// CHECK-COUNT-25: dwconv.load
// CHECK-NOT: dwconv.load
// CHECK: gpu.return
func.func @spacing(%x: tensor<1x24x24x1xf16>, %w: tensor<3x3x1xf16>, %out: tensor<1x24x24x1xf16>)
    -> tensor<1x24x24x1xf16> {
  %y = dwconv.conv input(%x : tensor<1x24x24x1xf16> as nhwc) filter(%w : tensor<3x3x1xf16> as hwc)
      outs(%out : tensor<1x24x24x1xf16>) dilations [3, 3] low [3, 3] high [3, 3]
      schedule <strategy = direct, threads = 64, tile = <h = 2, w = 2>, spacing = <h = 3, w = 3>, unroll = <h = 3, w = 3>>
      -> tensor<1x24x24x1xf16> as nhwc
  return %y : tensor<1x24x24x1xf16>
}

// -----

// CHECK-LABEL: func.func @folds_a_long_grid
// CHECK: grid = affine_map<() -> (50000, 2, 1)>
// CHECK: gpu.block_id x
// CHECK: gpu.block_id y
func.func @folds_a_long_grid(%x: tensor<100000x1x1x64xf16>, %w: tensor<1x1x64xf16>, %out: tensor<100000x1x1x64xf16>)
    -> tensor<100000x1x1x64xf16> {
  %y = dwconv.conv input(%x : tensor<100000x1x1x64xf16> as nhwc) filter(%w : tensor<1x1x64xf16> as hwc)
      outs(%out : tensor<100000x1x1x64xf16>)
      schedule <strategy = direct, threads = 64>
      -> tensor<100000x1x1x64xf16> as nhwc
  return %y : tensor<100000x1x1x64xf16>
}

// -----

// CHECK-LABEL: func.func @skips_borders
// CHECK: gpu.func @conv_0
// CHECK: dwconv.load %{{.*}} if %{{.*}} {guarded}
func.func @skips_borders(%x: tensor<1x8x8x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x8x8x8xf16>)
    -> tensor<1x8x8x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x8x8x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x8x8x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, unroll = <h = 3, w = 3>, borders = skip>
      -> tensor<1x8x8x8xf16> as nhwc
  return %y : tensor<1x8x8x8xf16>
}

// -----

// CHECK-LABEL: func.func @prefetches
// CHECK: gpu.func @conv_0(%[[INPUT:[a-z0-9]*]]:
// CHECK-NOT: dwconv.load
// CHECK: dwconv.prefetch %[[INPUT]]
// CHECK: dwconv.load %[[INPUT]]
func.func @prefetches(%x: tensor<1x8x8x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x8x8x8xf16>)
    -> tensor<1x8x8x8xf16> {
  %y = dwconv.conv input(%x : tensor<1x8x8x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x8x8x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, prefetch = true>
      -> tensor<1x8x8x8xf16> as nhwc
  return %y : tensor<1x8x8x8xf16>
}
