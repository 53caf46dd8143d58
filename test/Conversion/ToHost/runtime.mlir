// Frontends/hosted.test runs these under mlir-runner.

// RUN: dwconv-opt %s --dwconv-pipeline --dwconv-convert-to-runtime | mlir-opt | FileCheck %s
// RUN: dwconv-opt %s --dwconv-pipeline=packing=texture --dwconv-convert-to-runtime \
// RUN:   | mlir-opt | FileCheck %s

!in = tensor<2x8x4xf32>
!middle = tensor<2x6x4xf32>
!out = tensor<2x4x4xf32>

// -----

// Neighboring layers stay on the device, and their constants in the artifact.
// CHECK-LABEL: @neighbors(
// CHECK-NOT: dense<
// CHECK: %[[CALL:.*]] = call @dwconv_host_begin
// CHECK: bufferization.to_buffer %arg0 read_only {{.*}} strided<[?, ?, ?], offset: ?>
// CHECK: call @dwconv_host_pass_f32(%[[CALL]]
// CHECK-NOT: dwconv_host_pass
// CHECK: memref.alloc() : memref<2x4x4xf32>
// CHECK: call @dwconv_host_take_f32(%[[CALL]]
// CHECK: call @dwconv_host_end(%[[CALL]])
// CHECK-NEXT: return
func.func @neighbors(%x: tensor<2x8x4xf32>) -> tensor<2x4x4xf32> {
  %w = arith.constant dense<[[1., 2., 3., 4.], [0., -1., 1., 2.], [2., 1., 0., -3.]]> : tensor<3x4xf32>
  %zeros = arith.constant dense<0.0> : !middle
  %first = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, tensor<3x4xf32>)
      outs(%zeros : !middle) -> !middle
  %ones = arith.constant dense<1.0> : !out
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%first, %w : !middle, tensor<3x4xf32>)
      outs(%ones : !out) -> !out
  return %y : !out
}

// -----

// The host's op needs the first result, which the second layer reads as well.
// CHECK-LABEL: @interrupted(
// CHECK: call @dwconv_host_end
// CHECK: tensor.extract_slice
// CHECK: call @dwconv_host_begin
func.func @interrupted(%x: tensor<2x8x4xf32>, %w: tensor<3x4xf32>) -> tensor<2x4x4xf32> {
  %zeros = arith.constant dense<0.0> : !middle
  %first = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, tensor<3x4xf32>)
      outs(%zeros : !middle) -> !middle
  %strided = tensor.extract_slice %first[0, 1, 0] [2, 4, 4] [1, 1, 1] : !middle to !out
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%first, %w : !middle, tensor<3x4xf32>)
      outs(%strided : !out) -> !out
  return %y : !out
}

// -----

// One layer runs on ever shorter slices, with a new scalar each time.
// INPUTS: 2x9x8 3x4 =0.5
// CHECK-LABEL: @loop(
// CHECK: scf.for
// CHECK: cf.assert
// CHECK-DAG: call @dwconv_host_pass_integer
// CHECK-DAG: call @dwconv_host_pass_real
// CHECK: scf.yield
func.func @loop(%x: tensor<2x?x8xf32>, %w: tensor<3x4xf32>, %start: f32) -> tensor<2x?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %length = tensor.dim %x, %c1 : tensor<2x?x8xf32>
  %even = tensor.extract_slice %x[0, 0, 1] [2, %length, 4] [1, 1, 2] : tensor<2x?x8xf32> to tensor<2x?x4xf32>
  %y, %last = scf.for %step = %c0 to %c2 step %c1 iter_args(%in = %even, %bias = %start)
      -> (tensor<2x?x4xf32>, f32) {
    %inputs = tensor.dim %in, %c1 : tensor<2x?x4xf32>
    %outputs = arith.subi %inputs, %c2 : index
    %empty = tensor.empty(%outputs) : tensor<2x?x4xf32>
    %init = linalg.fill ins(%bias : f32) outs(%empty : tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %out = linalg.depthwise_conv_1d_nwc_wc ins(%in, %w : tensor<2x?x4xf32>, tensor<3x4xf32>)
        outs(%init : tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %doubled = arith.addf %bias, %bias : f32
    scf.yield %out, %doubled : tensor<2x?x4xf32>, f32
  }
  return %y : tensor<2x?x4xf32>
}

// CHECK: memref.global "private" constant @dwconv_artifact
