// The launches of dwconv-convert-to-launches, run by a small OpenCL host.

// REQUIRES: opencl, mlir-runner

// RUN: %{cc} -shared -fPIC %S/Inputs/launch.c -l:libOpenCL.so.1 -o %t%{so}
// RUN: %{python} %S/Inputs/compare.py %s --library=%t%{so} \
// RUN:   --host='%{python} %S/Inputs/launch.py packing=c4'

// -----

// Run-time sizes, a scalar, and a constant that is packed.
// INPUTS: 2x9x6 =0.5
func.func @dynamic(%x: tensor<?x?x6xf32>, %start: f32) -> tensor<?x?x6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %w = arith.constant dense<[[1., 2., 3., 4., 5., 6.], [0., -1., 1., 2., -2., 3.]]> : tensor<2x6xf32>
  %batch = tensor.dim %x, %c0 : tensor<?x?x6xf32>
  %inputs = tensor.dim %x, %c1 : tensor<?x?x6xf32>
  %outputs = arith.subi %inputs, %c1 : index
  %empty = tensor.empty(%batch, %outputs) : tensor<?x?x6xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<?x?x6xf32>) -> tensor<?x?x6xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : tensor<?x?x6xf32>, tensor<2x6xf32>)
      outs(%init : tensor<?x?x6xf32>) -> tensor<?x?x6xf32>
  return %y : tensor<?x?x6xf32>
}

// -----

// The callee binds a slice of the caller's tensor as it lies.
func.func @strided(%whole: tensor<2x9x16xf32>, %w: tensor<3x4xf32>) -> tensor<2x6x4xf32> {
  %x = tensor.extract_slice %whole[0, 1, 3] [2, 8, 4] [1, 1, 2] : tensor<2x9x16xf32> to tensor<2x8x4xf32>
  %y = call @view(%x, %w) : (tensor<2x8x4xf32>, tensor<3x4xf32>) -> tensor<2x6x4xf32>
  return %y : tensor<2x6x4xf32>
}

func.func private @view(%x: tensor<2x8x4xf32> {dwconv.view}, %w: tensor<3x4xf32>) -> tensor<2x6x4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2x6x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : tensor<2x8x4xf32>, tensor<3x4xf32>)
      outs(%zeros : tensor<2x6x4xf32>) -> tensor<2x6x4xf32>
  return %y : tensor<2x6x4xf32>
}

// -----

// The host's own slice is not a view, and the destination is also read.
func.func @slice(%whole: tensor<2x9x16xf32>, %w: tensor<3x4xf32>, %init: tensor<2x6x4xf32>)
    -> tensor<2x6x4xf32> {
  %x = tensor.extract_slice %whole[0, 1, 3] [2, 8, 4] [1, 1, 2] : tensor<2x9x16xf32> to tensor<2x8x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%x, %w : tensor<2x8x4xf32>, tensor<3x4xf32>)
      outs(%init : tensor<2x6x4xf32>) -> tensor<2x6x4xf32>
  return %y : tensor<2x6x4xf32>
}
