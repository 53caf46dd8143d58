// RUN: dwconv-opt %s | dwconv-opt --mlir-print-local-scope | FileCheck %s
// RUN: dwconv-opt %s --mlir-print-op-generic | dwconv-opt --mlir-print-local-scope | FileCheck %s
// RUN: dwconv-opt %s --emit-bytecode | dwconv-opt --mlir-print-local-scope | FileCheck %s

// CHECK: dwconv.target = #dwconv.target<language = msl, name = "test", features = storage16|matrix, max_threads = 256, matrix = <m = 16, n = 8, k = 16>>
module attributes {dwconv.target = #dwconv.target<language = msl, name = "test", features = storage16 | matrix, max_threads = 256, matrix = <m = 16, n = 8, k = 16>>} {

// CHECK-LABEL: @epilogue
// CHECK: dwconv.conv input(%{{.*}} : tensor<1x8x8x4xf16> as nhwc) filter(%{{.*}} : tensor<3x3x4xf16> as hwc) bias(%{{.*}} : tensor<4xf16> as c)
// CHECK-SAME: extras(%{{.*}} : tensor<1x4x4x4xf16> as nhwc, %{{.*}} : f32)
// CHECK-SAME: strides [2, 2] low [1, 1] high [1, 1]
// CHECK-SAME: schedule <strategy = direct, threads = 64, tile = <c = 4, w = 2>>
// CHECK: dwconv.yield
func.func @epilogue(%x: tensor<1x8x8x4xf16>, %w: tensor<3x3x4xf16>, %b: tensor<4xf16>,
                    %r: tensor<1x4x4x4xf16>, %bound: f32) -> tensor<1x4x4x4xf16> {
  %empty = tensor.empty() : tensor<1x4x4x4xf16>
  %y = dwconv.conv input(%x : tensor<1x8x8x4xf16> as nhwc) filter(%w : tensor<3x3x4xf16> as hwc)
      bias(%b : tensor<4xf16> as c) extras(%r : tensor<1x4x4x4xf16> as nhwc, %bound : f32)
      outs(%empty : tensor<1x4x4x4xf16>) strides [2, 2] low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <c = 4, w = 2>>
      -> tensor<1x4x4x4xf16> as nhwc {
  ^bb0(%sum: f32, %residual: f32, %most: f32):
    %added = arith.addf %sum, %residual : f32
    %clamped = arith.minimumf %added, %most : f32
    dwconv.yield %clamped : f32
  }
  return %y : tensor<1x4x4x4xf16>
}

// CHECK-LABEL: @packed
// CHECK: dwconv.pack %{{.*}} : tensor<?x?x?x6xf32> as nhwc -> !dwconv.packed<?x6x?x?xf32, texture(w, h, nc)>
// CHECK: strides [%{{.*}}, 1] low [1, 1] pad_mode reflect abi <entry = "main", parameters = uniform>
// CHECK-SAME: -> !dwconv.packed<?x12x?x?xf32, cnhw8>
// CHECK: dwconv.unpack
func.func @packed(%x: tensor<?x?x?x6xf32> {dwconv.view},
                  %w: !dwconv.packed<12x3x3xf16, texture(hw, c)> {dwconv.unchanging},
                  %stride: index) -> tensor<?x12x?x?xf32> {
  %p = dwconv.pack %x : tensor<?x?x?x6xf32> as nhwc -> !dwconv.packed<?x6x?x?xf32, texture(w, h, nc)>
  %y = dwconv.conv input(%p : !dwconv.packed<?x6x?x?xf32, texture(w, h, nc)>)
      filter(%w : !dwconv.packed<12x3x3xf16, texture(hw, c)>)
      strides [%stride, 1] low [1, 1] pad_mode reflect abi <entry = "main", parameters = uniform>
      {multiplier = 2} -> !dwconv.packed<?x12x?x?xf32, cnhw8>
  %u = dwconv.unpack %y : !dwconv.packed<?x12x?x?xf32, cnhw8> -> tensor<?x12x?x?xf32> as nchw
  return %u : tensor<?x12x?x?xf32>
}

// CHECK-LABEL: @streaming
// CHECK: state(%{{.*}} : tensor<2x6x3xbf16>)
// CHECK-SAME: -> tensor<2x6x1xbf16> as ncw, tensor<2x6x3xbf16>
func.func @streaming(%x: tensor<2x6x1xbf16>, %w: tensor<6x4xbf16>, %s: tensor<2x6x3xbf16>)
    -> (tensor<2x6x1xbf16>, tensor<2x6x3xbf16>) {
  %y, %next = dwconv.conv input(%x : tensor<2x6x1xbf16> as ncw) filter(%w : tensor<6x4xbf16> as cw)
      state(%s : tensor<2x6x3xbf16>) outs(%x, %s : tensor<2x6x1xbf16>, tensor<2x6x3xbf16>)
      -> tensor<2x6x1xbf16> as ncw, tensor<2x6x3xbf16>
  return %y, %next : tensor<2x6x1xbf16>, tensor<2x6x3xbf16>
}

// CHECK-LABEL: gpu.func @copy
// CHECK: dwconv.load %{{.*}}[%{{.*}}] if %{{.*}} : memref<?xf16> -> vector<4xf32>, vector<4xf32>
gpu.module @copy {
  gpu.func @copy(%input: memref<?xf16> {dwconv.name = "input"},
                 %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                 %batch: i32 {dwconv.name = "batch"}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %zero = arith.constant 0 : i32
    %any = arith.cmpi sgt, %batch, %zero : i32
    %low, %high = dwconv.load %input[%zero] if %any : memref<?xf16> -> vector<4xf32>, vector<4xf32>
    dwconv.store %output[%zero], %low, %high : memref<?xf16>, vector<4xf32>, vector<4xf32>
    gpu.return
  }
}

// CHECK-LABEL: @dispatch
// CHECK: dwconv.require affine_set<()[s0] : (s0 - 1 >= 0)> [%{{.*}}], "expected a batch"
// CHECK: dwconv.dispatch [#dwconv.variant<kernel = @copy::@copy, grid = affine_map<()[s0] -> (s0, 1, 1)>>]
func.func @dispatch(%x: tensor<?x8xf16>, %batch: index) -> tensor<?x8xf16> {
  dwconv.require affine_set<()[s0] : (s0 - 1 >= 0)> [%batch], "expected a batch"
  %empty = tensor.empty(%batch) : tensor<?x8xf16>
  %y = dwconv.dispatch [#dwconv.variant<kernel = @copy::@copy, grid = affine_map<()[s0] -> (s0, 1, 1)>>]
      ins(%x : tensor<?x8xf16>) outs(%empty : tensor<?x8xf16>) sizes(%batch)
  return %y : tensor<?x8xf16>
}

}
