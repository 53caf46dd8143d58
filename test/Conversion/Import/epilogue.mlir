// The ops that join a convolution's bias and epilogue.

// RUN: dwconv-opt %s --dwconv-import --verify-diagnostics | FileCheck %s --implicit-check-not=linalg

#same = affine_map<(n, w, c) -> (n, w, c)>
#channel = affine_map<(n, w, c) -> (c)>
#unary = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel", "parallel"]}
#per_channel = {indexing_maps = [#same, #channel, #same],
                iterator_types = ["parallel", "parallel", "parallel"]}
!in = tensor<2x8x4xf32>
!filter = tensor<3x4xf32>
!out = tensor<2x6x4xf32>

// -----

// CHECK-LABEL: @bias_in_outs(
// CHECK: bias(%arg2 : tensor<4xf32> as c)
// CHECK-NEXT: return
func.func @bias_in_outs(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>, %bias: tensor<4xf32>)
    -> tensor<2x6x4xf32> {
  %empty = tensor.empty() : !out
  %init = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : !out) dimensions = [0, 1]
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%init : !out) -> !out
  return %y : !out
}

// -----

// CHECK-LABEL: @bias_after(
// CHECK: bias(%arg2 : tensor<4xf32> as c)
// CHECK-NEXT: return
func.func @bias_after(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>, %bias: tensor<4xf32>)
    -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %y = linalg.generic #per_channel ins(%sums, %bias : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  return %y : !out
}

// -----

// INPUTS: 2x8x4 3x4 =0.5 =1.25
// CHECK-LABEL: @scalars(
// CHECK: extras(%arg2 : f32, %arg3 : f32)
// CHECK: arith.addf
// CHECK: arith.minimumf
func.func @scalars(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>, %start: f32, %most: f32)
    -> tensor<2x6x4xf32> {
  %empty = tensor.empty() : !out
  %init = linalg.fill ins(%start : f32) outs(%empty : !out) -> !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%init : !out) -> !out
  %y = linalg.generic #unary ins(%sums : !out) outs(%sums : !out) {
  ^bb0(%a: f32, %out: f32):
    %0 = arith.minimumf %a, %most : f32
    linalg.yield %0 : f32
  } -> !out
  return %y : !out
}

// -----

// Each kind of elementwise op, in a diamond.
// INEXACT
// CHECK-LABEL: @silu(
// CHECK: arith.negf
// CHECK: math.exp
// CHECK: arith.addf
// CHECK: arith.divf
func.func @silu(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %ones = arith.constant dense<1.0> : !out
  %negated = linalg.map {arith.negf} ins(%sums : !out) outs(%zeros : !out)
  %power = linalg.elementwise kind=#linalg.elementwise_kind<exp>
      ins(%negated : !out) outs(%zeros : !out) -> !out
  %divisor = arith.addf %power, %ones : !out
  %y = linalg.div ins(%sums, %divisor : !out, !out) outs(%zeros : !out) -> !out
  return %y : !out
}

// -----

// CHECK-LABEL: @prelu(
// CHECK: extras(%arg2 : tensor<4xf32> as c)
// CHECK: arith.select
func.func @prelu(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>, %slope: tensor<4xf32>)
    -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %positive = arith.cmpf ogt, %sums, %zeros : !out
  %scaled = linalg.generic #per_channel ins(%sums, %slope : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.mulf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  %y = arith.select %positive, %sums, %scaled : tensor<2x6x4xi1>, !out
  return %y : !out
}

// -----

// CHECK-LABEL: @residual(
// CHECK: bias(%arg2 : tensor<4xf32> as c) extras(%arg3 : tensor<2x4x6xf32> as ncw)
func.func @residual(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>, %bias: tensor<4xf32>,
    %skip: tensor<2x4x6xf32>)
    -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %biased = linalg.generic #per_channel ins(%sums, %bias : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  %turned = linalg.transpose ins(%skip : tensor<2x4x6xf32>) outs(%zeros : !out) permutation = [0, 2, 1]
  %y = linalg.add ins(%biased, %turned : !out, !out) outs(%zeros : !out) -> !out
  return %y : !out
}

// -----

// The factor is computed at compile time, and its assertion with it.
// CHECK-LABEL: @batch_norm(
// CHECK: %[[FACTOR:.*]] = arith.constant dense<[1.000000e+00, 5.000000e-01, 2.500000e-01, 2.000000e+00]>
// CHECK: extras(%{{.*}} as c, %[[FACTOR]] : tensor<4xf32> as c, %{{.*}} as c, %{{.*}} as c)
func.func @batch_norm(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %mean = arith.constant dense<[0.5, -1.0, 2.0, 0.25]> : tensor<4xf32>
  %variance = arith.constant dense<[0.875, 3.875, 15.875, 0.125]> : tensor<4xf32>
  %gain = arith.constant dense<[2.0, -3.0, 0.5, 1.0]> : tensor<4xf32>
  %offset = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %epsilon = arith.constant 0.125 : f64
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %factor = linalg.map ins(%variance : tensor<4xf32>) outs(%mean : tensor<4xf32>) (%v: f32, %out: f32) {
    %small = arith.truncf %epsilon : f64 to f32
    %safe = arith.addf %v, %small : f32
    %root = math.sqrt %safe : f32
    %divides = arith.cmpf one, %root, %zero : f32
    cf.assert %divides, "a variance is zero"
    %inverse = arith.divf %one, %root : f32
    linalg.yield %inverse : f32
  }
  %centered = linalg.generic #per_channel ins(%sums, %mean : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.subf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  %normal = linalg.generic #per_channel ins(%centered, %factor : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.mulf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  %scaled = linalg.generic #per_channel ins(%normal, %gain : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.mulf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  %y = linalg.generic #per_channel ins(%scaled, %offset : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  return %y : !out
}

// -----

// The first narrowing is dropped, and the last is the result's.
// CHECK-LABEL: @narrowing(
// CHECK: -> tensor<2x6x4xf16> as nwc {
// CHECK-NOT: f16
// CHECK: dwconv.yield
func.func @narrowing(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x6x4xf16> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %half = arith.truncf %sums : !out to tensor<2x6x4xf16>
  %y = arith.mulf %half, %half : tensor<2x6x4xf16>
  return %y : tensor<2x6x4xf16>
}

// -----

// The first result has two users, so it is kept, and both layers read it.
// CHECK-LABEL: @two_layers(
// CHECK: %[[FIRST:.*]] = dwconv.conv input(%arg0
// CHECK: dwconv.conv input(%[[FIRST]] {{.*}} extras(%[[FIRST]] :
func.func @two_layers(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %first = arith.maximumf %sums, %zeros : !out
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %first low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %zero : f32
  } : !out to !in
  %second = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %w : !in, !filter) outs(%zeros : !out) -> !out
  %y = arith.addf %second, %first : !out
  return %y : !out
}
