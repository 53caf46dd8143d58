// RUN: dwconv-opt %s --split-input-file --dwconv-choose-layouts=packing=texture --verify-diagnostics

func.func @too_wide(%x: tensor<5000x4xf32>, %w: tensor<1x4xf32>) -> tensor<5000x4xf32> {
  // expected-error @below {{the input cannot be a texture: expected at most 2048 texels along each axis of texture(w, _, c), got 5000}}
  // expected-note @below {{packing 'auto' takes a buffer instead}}
  %r = dwconv.conv input(%x : tensor<5000x4xf32> as wc) filter(%w : tensor<1x4xf32> as wc)
      outs(%x : tensor<5000x4xf32>) -> tensor<5000x4xf32> as wc
  return %r : tensor<5000x4xf32>
}

// -----

func.func @bfloat(%x: tensor<5x4xf32>, %w: tensor<1x4xbf16>) -> tensor<5x4xf32> {
  // expected-error @below {{the filter cannot be a texture: expected f16 or f32 in a texture, got bf16}}
  // expected-note @below {{packing 'auto' takes a buffer instead}}
  %r = dwconv.conv input(%x : tensor<5x4xf32> as wc) filter(%w : tensor<1x4xbf16> as wc)
      outs(%x : tensor<5x4xf32>) -> tensor<5x4xf32> as wc
  return %r : tensor<5x4xf32>
}
