// RUN: dwconv-opt %s --dwconv-pipeline=packing=none --dwconv-convert-to-launches --canonicalize \
// RUN:   | FileCheck %s

!in = tensor<2x8x4xf32>
!filter = tensor<3x4xf32>
!out = tensor<2x6x4xf32>

// CHECK: gpu.container_module
// CHECK-LABEL: @in_place(
// CHECK-NOT: {{alloc|copy}}
// CHECK-DAG: %[[X:.*]] = memref.reinterpret_cast %arg0 {{.*}} sizes: [64]
// CHECK-DAG: %[[Y:.*]] = memref.reinterpret_cast %arg2 {{.*}} sizes: [48]
// CHECK-NOT: {{alloc|copy}}
// CHECK: gpu.launch_func @conv_0::@conv_0
// CHECK-NEXT: return
func.func @in_place(%input: memref<2x8x4xf32>, %filter: memref<3x4xf32>, %output: memref<2x6x4xf32>) {
  %x = bufferization.to_tensor %input restrict : memref<2x8x4xf32> to !in
  %w = bufferization.to_tensor %filter restrict : memref<3x4xf32> to !filter
  %zeros = arith.constant dense<0.0> : !out
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : !in, !filter) outs(%zeros : !out) -> !out
  bufferization.materialize_in_destination %y in restrict writable %output : (!out, memref<2x6x4xf32>) -> ()
  return
}

// A kernel cannot write what it reads, so the destination is not used.
// CHECK-LABEL: @overlap(
// CHECK: memref.alloc
// CHECK: gpu.launch_func
func.func @overlap(%buffer: memref<2x8x4xf32>, %w: !filter) -> !in {
  %x = bufferization.to_tensor %buffer restrict writable : memref<2x8x4xf32> to !in
  %y = dwconv.conv input(%x : !in as nwc) filter(%w : !filter as wc) outs(%x : !in)
      low [1] high [1] -> !in as nwc
  return %y : !in
}

// CHECK-LABEL: @strided_destination(
// CHECK: %[[DENSE:.*]] = memref.alloc
// CHECK: gpu.launch_func
// CHECK: memref.copy %[[DENSE]], %arg2
!gaps = memref<2x6x4xf32, strided<[64, 8, 1], offset: 4>>
func.func @strided_destination(%x: !in, %w: !filter, %output: !gaps) {
  %dest = bufferization.to_tensor %output restrict writable : !gaps to !out
  %y = dwconv.conv input(%x : !in as nwc) filter(%w : !filter as wc) outs(%dest : !out) -> !out as nwc
  return
}

// A view is bound as it lies, and its strides choose among the kernels.
// CHECK-LABEL: @view(
// CHECK: %[[VIEW:.*]] = bufferization.to_buffer %arg0 {{.*}} strided<[?, ?, ?], offset: ?>
// CHECK: memref.extract_strided_metadata %[[VIEW]]
// CHECK-NOT: memref.copy
// CHECK: scf.if
// CHECK: gpu.launch_func
// CHECK: } else {
// CHECK: gpu.launch_func
func.func @view(%x: !in {dwconv.view}, %w: !filter) -> !out {
  %empty = tensor.empty() : !out
  %y = dwconv.conv input(%x : !in as nwc) filter(%w : !filter as wc) outs(%empty : !out)
      schedule <strategy = direct, threads = 64, tile = <c = 4>> -> !out as nwc
  return %y : !out
}

// CHECK-LABEL: @packed(
// CHECK: cf.assert
// CHECK: memref.alloc(%{{.*}}) {{.*}} memref<?x2x8x4xf32>
// CHECK: gpu.launch_func @pack_
// CHECK: gpu.launch_func @unpack_
func.func @packed(%x: tensor<?x8x6xf32>) -> tensor<?x6x8xf32> {
  %p = dwconv.pack %x schedule <strategy = direct, threads = 64>
      : tensor<?x8x6xf32> as nwc -> !dwconv.packed<?x6x8xf32, ncw4>
  %y = dwconv.unpack %p schedule <strategy = direct, threads = 64>
      : !dwconv.packed<?x6x8xf32, ncw4> -> tensor<?x6x8xf32> as ncw
  return %y : tensor<?x6x8xf32>
}
