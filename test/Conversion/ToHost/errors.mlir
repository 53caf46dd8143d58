// RUN: split-file %s %t
// RUN: dwconv-opt %t/untiled.mlir --dwconv-convert-to-runtime --verify-diagnostics
// RUN: dwconv-opt %t/boundary.mlir --dwconv-pipeline --dwconv-convert-to-runtime --verify-diagnostics
// RUN: dwconv-opt %t/boundary.mlir --dwconv-pipeline --dwconv-convert-to-launches --verify-diagnostics
// RUN: dwconv-opt %t/texture.mlir --dwconv-pipeline --dwconv-convert-to-launches --verify-diagnostics
// RUN: dwconv-opt %t/large.mlir --dwconv-pipeline --dwconv-convert-to-launches --verify-diagnostics

//--- untiled.mlir
func.func @untiled(%x: tensor<4x8xf32>) -> tensor<8x4xf32> {
  // expected-error @below {{expected the dispatches that 'dwconv-pipeline' leaves, got 'dwconv.unpack'}}
  %y = dwconv.unpack %x : tensor<4x8xf32> as cw -> tensor<8x4xf32> as wc
  return %y : tensor<8x4xf32>
}

//--- boundary.mlir
func.func @boundary(%x: tensor<4x8xf32>) -> !dwconv.packed<4x8xf32, cw4> {
  %y = dwconv.pack %x : tensor<4x8xf32> as cw -> !dwconv.packed<4x8xf32, cw4>
  // expected-error @below {{expected packed tensors only between dispatches}}
  return %y : !dwconv.packed<4x8xf32, cw4>
}

//--- texture.mlir
!texture = !dwconv.packed<4x8xf32, texture(w, c)>
func.func @texture(%x: tensor<4x8xf32>) -> !texture {
  // expected-error @below {{expected buffers alone, got '!dwconv.packed<4x8xf32, texture(w, c)>'}}
  // expected-note @below {{'packing=none' keeps tensors out of textures}}
  %y = dwconv.pack %x : tensor<4x8xf32> as cw -> !texture
  return %y : !texture
}

//--- large.mlir
!large = tensor<64x1024x1024xf32>
func.func @large(%x: !large, %w: tensor<1x1024xf32>, %dest: !large) -> !large {
  // expected-error @below {{expected tensors within the target's max_binding_bytes}}
  %y = dwconv.conv input(%x : !large as nwc) filter(%w : tensor<1x1024xf32> as wc)
      outs(%dest : !large) -> !large as nwc
  return %y : !large
}
