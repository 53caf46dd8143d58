!image = memref<?x2xf32, strided<[?, ?], offset: ?>>

func.func @smooth(%input: !image, %output: !image) attributes {llvm.emit_c_interface} {
  %x = bufferization.to_tensor %input restrict : !image to tensor<?x2xf32>
  %dest = bufferization.to_tensor %output restrict writable : !image to tensor<?x2xf32>
  %w = arith.constant dense<[[1.0, 1.0], [2.0, 0.0], [1.0, -1.0]]> : tensor<3x2xf32>
  %y = dwconv.conv input(%x : tensor<?x2xf32> as wc) filter(%w : tensor<3x2xf32> as wc)
      outs(%dest : tensor<?x2xf32>) low [1] high [1] -> tensor<?x2xf32> as wc
  bufferization.materialize_in_destination %y in writable %output : (tensor<?x2xf32>, !image) -> ()
  return
}
