// What stays with the host, and the remark that says why.

// RUN: dwconv-opt %s --dwconv-import=textures=false --verify-diagnostics | FileCheck %s

#same = affine_map<(n, w, c) -> (n, w, c)>
#channel = affine_map<(n, w, c) -> (c)>
#unary = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel", "parallel"]}
#per_channel = {indexing_maps = [#same, #channel, #same],
                iterator_types = ["parallel", "parallel", "parallel"]}
!in = tensor<2x8x4xf32>
!filter = tensor<3x4xf32>
!out = tensor<2x6x4xf32>

// CHECK-LABEL: @shared(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: arith.negf
func.func @shared(%x: !in, %w: !filter) -> (!out, !out) {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{arith.negf is left to the host: expected the only use of its operand, got another use}}
  %y = arith.negf %sums : !out
  return %y, %sums : !out, !out
}

// CHECK-LABEL: @mask(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: arith.cmpf
func.func @mask(%x: !in, %w: !filter) -> tensor<2x6x4xi1> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{expected a result of f32, f16, bf16, i32, i16 or i8, got i1}}
  %y = arith.cmpf ogt, %sums, %zeros : !out
  return %y : tensor<2x6x4xi1>
}

// CHECK-LABEL: @masked(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: arith.select
func.func @masked(%x: !in, %w: !filter, %mask: tensor<2x6x4xi1>) -> !out {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{expected operands that a kernel can take, got tensor<2x6x4xi1>}}
  %y = arith.select %mask, %sums, %zeros : tensor<2x6x4xi1>, !out
  return %y : !out
}

// CHECK-LABEL: @double(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: arith.extf
func.func @double(%x: !in, %w: !filter) -> tensor<2x6x4xf64> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{expected 'arith' and 'math' ops on at most 32 bits, got 'arith.extf'}}
  %y = arith.extf %sums : !out to tensor<2x6x4xf64>
  return %y : tensor<2x6x4xf64>
}

// CHECK-LABEL: @buffers(
// CHECK: dwconv.conv {{.*}} bias(
// CHECK-NEXT: arith.mulf
func.func @buffers(%x: !in, %w: !filter, %bias: tensor<4xf32>, %gate: !out) -> !out {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %biased = linalg.generic #per_channel ins(%sums, %bias : !out, tensor<4xf32>) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  // expected-remark @below {{expected a layer to bind at most the target's 4 buffers, got 5}}
  %y = arith.mulf %biased, %gate : !out
  return %y : !out
}

// CHECK-LABEL: @broadcast(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: linalg.broadcast
func.func @broadcast(%x: !in, %w: !filter, %dest: tensor<2x6x4x3xf32>) -> tensor<2x6x4x3xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{expected one result for each of the convolution's, got tensor<2x6x4x3xf32>}}
  %y = linalg.broadcast ins(%sums : !out) outs(%dest : tensor<2x6x4x3xf32>) dimensions = [3]
  return %y : tensor<2x6x4x3xf32>
}

// CHECK-LABEL: @reversed(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: linalg.generic
func.func @reversed(%x: !in, %w: !filter, %other: !out) -> !out {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  // expected-remark @below {{expected operands indexed by the result's axes}}
  %y = linalg.generic {indexing_maps = [#same, affine_map<(n, w, c) -> (n, 5 - w, c)>, #same],
                       iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%sums, %other : !out, !out) outs(%zeros : !out) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !out
  return %y : !out
}

// CHECK-LABEL: @flattened(
// CHECK: dwconv.conv
// CHECK-NOT: dwconv.yield
// CHECK: tensor.collapse_shape
// CHECK: arith.negf
func.func @flattened(%x: !in, %w: !filter) -> tensor<48xf32> {
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  %flat = tensor.collapse_shape %sums [[0, 1, 2]] : !out into tensor<48xf32>
  %y = arith.negf %flat : tensor<48xf32>
  return %y : tensor<48xf32>
}

// CHECK-LABEL: @pads(
// CHECK: tensor.pad
// CHECK: dwconv.conv {{.*}} low [1] ->
func.func @pads(%x: tensor<2x6x4xf32>, %w: !filter) -> !out {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  // expected-remark @below {{tensor.pad is left to the host: expected one constant around the spatial axes alone}}
  %first = tensor.pad %x low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %one : f32
  } : tensor<2x6x4xf32> to tensor<2x7x4xf32>
  %second = tensor.pad %first low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<2x7x4xf32> to !in
  %zeros = arith.constant dense<0.0> : !out
  %sums = linalg.depthwise_conv_1d_nwc_wc ins(%second, %w : !in, !filter) outs(%zeros : !out) -> !out
  return %sums : !out
}

// CHECK-LABEL: @dense(
// CHECK-NEXT: linalg.conv_1d_nwc_wcf
func.func @dense(%x: !in, %w: tensor<3x4x4xf32>,
    %init: !out) {
  // expected-remark @below {{expected groups of channels, got a dense convolution}}
  %y = linalg.conv_1d_nwc_wcf
      ins(%x, %w : !in, tensor<3x4x4xf32>)
      outs(%init : !out) -> !out
  return
}

// CHECK-LABEL: @pooling(
// CHECK-NEXT: linalg.pooling_nwc_sum
func.func @pooling(%x: !in, %w: tensor<3xf32>,
    %init: !out) {
  %y = linalg.pooling_nwc_sum
      ins(%x, %w : !in, tensor<3xf32>)
      outs(%init : !out) -> !out
  return
}

// CHECK-LABEL: @f64(
// CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wc
func.func @f64(%x: !in, %w: !filter,
    %init: tensor<2x6x4xf64>) {
  // expected-remark @below {{expected f32, f16, bf16, i32, i16 or i8, got 'f64'}}
  %y = linalg.depthwise_conv_1d_nwc_wc
      ins(%x, %w : !in, !filter)
      outs(%init : tensor<2x6x4xf64>) -> tensor<2x6x4xf64>
  return
}

// CHECK-LABEL: @mixed(
// CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wc
func.func @mixed(%x: !in, %w: tensor<3x4xi8>,
    %init: !out) {
  // expected-remark @below {{expected all floats or all integers, got 'i8' summed as 'f32'}}
  %y = linalg.depthwise_conv_1d_nwc_wc
      ins(%x, %w : !in, tensor<3x4xi8>)
      outs(%init : !out) -> !out
  return
}

// CHECK-LABEL: @memrefs(
// CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wc
func.func @memrefs(%x: memref<2x8x4xf32>, %w: memref<3x4xf32>,
    %init: memref<2x6x4xf32>) {
  // expected-remark @below {{expected ranked tensors with no encoding, got 'memref<2x8x4xf32>'}}
  linalg.depthwise_conv_1d_nwc_wc
      ins(%x, %w : memref<2x8x4xf32>, memref<3x4xf32>)
      outs(%init : memref<2x6x4xf32>)
  return
}

// CHECK-LABEL: @no_taps(
// CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wc
func.func @no_taps(%x: !in, %w: tensor<0x4xf32>,
    %init: !out) {
  // expected-remark @below {{expected a filter with elements}}
  %y = linalg.depthwise_conv_1d_nwc_wc
      ins(%x, %w : !in, tensor<0x4xf32>)
      outs(%init : !out) -> !out
  return
}

// CHECK-LABEL: @multiplier(
// CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wcm
func.func @multiplier(%x: !in, %w: tensor<3x4x?xf32>,
    %init: tensor<2x6x4x?xf32>) {
  // expected-remark @below {{expected groups of a static, positive size}}
  %y = linalg.depthwise_conv_1d_nwc_wcm
      ins(%x, %w : !in, tensor<3x4x?xf32>)
      outs(%init : tensor<2x6x4x?xf32>) -> tensor<2x6x4x?xf32>
  return
}

// CHECK-LABEL: @zero_point(
// CHECK-NEXT: linalg.depthwise_conv_2d_nhwc_hwc_q
func.func @zero_point(%x: tensor<1x3x3x4xi8>, %w: tensor<3x3x4xi8>,
    %init: tensor<1x1x1x4xi32>, %zero: i32) {
  // expected-remark @below {{expected constant zero points, got run-time ones}}
  %y = linalg.depthwise_conv_2d_nhwc_hwc_q
      ins(%x, %w, %zero, %zero : tensor<1x3x3x4xi8>, tensor<3x3x4xi8>, i32, i32)
      outs(%init : tensor<1x1x1x4xi32>) -> tensor<1x1x1x4xi32>
  return
}

// CHECK-LABEL: @largest(
// CHECK-NEXT: linalg.generic
func.func @largest(%x: tensor<2x8x4xf32>, %w: !filter,
    %init: !out) {
  // expected-remark @below {{expected a body that adds a product to 'outs'}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(n, w, c, k) -> (n, w + k, c)>,
                       affine_map<(n, w, c, k) -> (k, c)>,
                       affine_map<(n, w, c, k) -> (n, w, c)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<2x8x4xf32>, !filter)
      outs(%init : !out) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.maximumf %sum, %product : f32
    linalg.yield %next : f32
  } -> !out
  return
}

// CHECK-LABEL: @shifted(
// CHECK-NEXT: linalg.generic
func.func @shifted(%x: tensor<2x9x4xf32>, %w: !filter,
    %init: !out) {
  // expected-remark @below {{expected the indexing maps of a convolution}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(n, w, c, k) -> (n, w + k + 1, c)>,
                       affine_map<(n, w, c, k) -> (k, c)>,
                       affine_map<(n, w, c, k) -> (n, w, c)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<2x9x4xf32>, !filter)
      outs(%init : !out) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> !out
  return
}

// CHECK-LABEL: @interleaved(
// CHECK-NEXT: linalg.generic
func.func @interleaved(%x: tensor<8x4xf32>, %w: tensor<3x4x2xf32>,
    %init: tensor<6x2x4xf32>) {
  // expected-remark @below {{expected each group's channels to lie together}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(w, g, f, k) -> (w + k, g)>,
                       affine_map<(w, g, f, k) -> (k, g, f)>,
                       affine_map<(w, g, f, k) -> (w, f, g)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<8x4xf32>, tensor<3x4x2xf32>)
      outs(%init : tensor<6x2x4xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<6x2x4xf32>
  return
}

// CHECK-LABEL: @four_axes(
// CHECK-NEXT: linalg.generic
func.func @four_axes(%x: tensor<4x3x3x3x4xf32>, %w: tensor<4x3xf32>,
    %init: tensor<4x2x2x2x2xf32>) {
  // expected-remark @below {{expected at most 3 spatial axes}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(c, t, d, h, w, k) -> (c, t * 2, d * 2, h * 2, w + k)>,
                       affine_map<(c, t, d, h, w, k) -> (c, k)>,
                       affine_map<(c, t, d, h, w, k) -> (c, t, d, h, w)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<4x3x3x3x4xf32>, tensor<4x3xf32>)
      outs(%init : tensor<4x2x2x2x2xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<4x2x2x2x2xf32>
  return
}

// CHECK-LABEL: @tosa(
// CHECK: tosa.conv2d
// CHECK-COUNT-2: tosa.depthwise_conv2d
// CHECK: dwconv.conv
// CHECK: tosa.rescale
// CHECK: dwconv.conv
// CHECK: tosa.add
!x = tensor<?x3x3x4xi8>
!y = tensor<?x3x3x4xi32>
!point = tensor<1xi8>
func.func @tosa(%x: !x, %w: tensor<1x1x4x1xi8>, %dense: tensor<4x1x1x4xi8>, %loose: tensor<1x1x4x?xi8>,
                %b: tensor<4xi32>, %unknown: !point, %scale: tensor<1xi32>, %skip: !y,
                %narrow: tensor<4xi16>) -> (!x, !y) {
  %zero = "tosa.const"() {values = dense<0> : !point} : () -> !point
  %wide_zero = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-remark @below {{expected groups of channels}}
  %0 = tosa.conv2d %x, %dense, %b, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<4x1x1x4xi8>, tensor<4xi32>, !point, !point) -> !y
  // expected-remark @below {{expected constant zero points}}
  %1 = tosa.depthwise_conv2d %x, %w, %b, %unknown, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x1xi8>, tensor<4xi32>, !point, !point) -> !y
  // expected-remark @below {{expected a static, positive multiplier}}
  %2 = tosa.depthwise_conv2d %x, %loose, %b, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x?xi8>, tensor<4xi32>, !point, !point) -> !y
  %3 = tosa.depthwise_conv2d %x, %w, %b, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x1xi8>, tensor<4xi32>, !point, !point) -> !y
  // expected-remark @below {{expected constant zero points, exact rounding and at most 32 bits}}
  %4 = tosa.rescale %3, %scale, %unknown, %wide_zero, %unknown {scale32 = true, per_channel = false,
      rounding_mode = SINGLE_ROUND, input_unsigned = false, output_unsigned = false}
      : (!y, tensor<1xi32>, !point, tensor<1xi32>, !point) -> !x
  %5 = tosa.depthwise_conv2d %x, %w, %b, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x1xi8>, tensor<4xi32>, !point, !point) -> !y
  // expected-remark @below {{expected an operand whose broadcast is static}}
  %6 = tosa.add %5, %skip : (!y, !y) -> !y
  // expected-remark @below {{expected a bias of the result's type, got 'tensor<4xi16>'}}
  %7 = tosa.depthwise_conv2d %x, %w, %narrow, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x1xi8>, tensor<4xi16>, !point, !point) -> !y
  %8 = tosa.depthwise_conv2d %x, %w, %b, %zero, %zero
      {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (!x, tensor<1x1x4x1xi8>, tensor<4xi32>, !point, !point) -> !y
  // expected-remark @below {{expected arithmetic with constant parameters}}
  %9 = tosa.mul %8, %8, %unknown : (!y, !y, !point) -> !y
  return %4, %6 : !x, !y
}
