// RUN: dwconv-opt %s --split-input-file --verify-diagnostics

func.func @pack_r2_axis(%x: tensor<3x6x2xf32>) {
  // expected-error @below {{expected the result to keep the axis 'n', got cw4}}
  %0 = dwconv.pack %x : tensor<3x6x2xf32> as ncw -> !dwconv.packed<6x2xf32, cw4>
  return
}

// -----

func.func @pack_r2_type(%x: !dwconv.packed<6x2xf32, cw4>) {
  // expected-error @below {{expected the result type 'tensor<2x6xf32>', got 'tensor<6x2xf32>'}}
  %0 = dwconv.unpack %x : !dwconv.packed<6x2xf32, cw4> -> tensor<6x2xf32> as wc
  return
}

// -----

func.func @constant_dynamic() {
  // expected-error @below {{expected a static shape}}
  %0 = dwconv.constant dense<0.0> : tensor<1x4xf32> -> !dwconv.packed<?xf32, c4>
  return
}

// -----

func.func @constant_shape() {
  // expected-error @below {{expected a value of type 'tensor<2x2x4xf32>', got 'tensor<6x2xf32>'}}
  %0 = dwconv.constant dense<0.0> : tensor<6x2xf32> -> !dwconv.packed<6x2xf32, cw4>
  return
}

// -----

func.func @empty() {
  // expected-error @below {{expected 1 dynamic sizes, got 0}}
  %0 = dwconv.empty() : !dwconv.packed<?xf32, c4>
  return
}

// -----

func.func @dim(%x: !dwconv.packed<6x2xf32, cw4>) {
  // expected-error @below {{expected a dimension below 2, got 2}}
  %0 = dwconv.dim %x, 2 : !dwconv.packed<6x2xf32, cw4>
  return
}

// -----

func.func @dispatch_view(%x: tensor<4xf32>) {
  // expected-error @below {{expected a view's binding below 2, got 2}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) views [2]
  return
}

// -----

func.func @dispatch_ranges(%x: tensor<4xf32>) {
  // expected-error @below {{expected an offset and a size for each of 2 bindings}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) ranges [0, 16]
  return
}

// -----

func.func @dispatch_variants(%x: tensor<4xf32>) {
  // expected-error @below {{expected at least one variant, got none}}
  %0 = dwconv.dispatch [] ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

func.func @dispatch_grid(%x: tensor<4xf32>) {
  // expected-error @below {{expected a grid of 3 results over 0 symbols}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

func.func @dispatch_guard(%x: tensor<4xf32>) {
  // expected-error @below {{expected a guard over 0 symbols}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1, 1, 1)>, guard = affine_set<()[s0] : (s0 == 0)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

func.func @dispatch_kernel(%x: tensor<4xf32>) {
  // expected-error @below {{expected the name of a kernel, got @k::@k}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

gpu.module @k {
  gpu.func @k() kernel { gpu.return }
}
func.func @dispatch_arguments(%x: tensor<4xf32>) {
  // expected-error @below {{expected @k::@k to take 2 arguments, got 0}}
  %0 = dwconv.dispatch [#dwconv.variant<kernel = @k::@k, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>)
  return
}

// -----

func.func @require() {
  // expected-error @below {{expected a condition over 0 symbols}}
  dwconv.require affine_set<()[s0] : (s0 == 0)> [], "unused"
  return
}

// -----

func.func @load_type(%b: memref<?xf16>, %i: i32) {
  // expected-error @below {{expected values of one type made of 'f32'}}
  %0 = dwconv.load %b[%i] : memref<?xf16> -> i32
  return
}

// -----

func.func @load_count(%b: memref<?xf16>, %i: i32) {
  // expected-error @below {{expected a power of two of elements within 16 bytes, got 3}}
  %0:3 = dwconv.load %b[%i] : memref<?xf16> -> f32, f32, f32
  return
}

// -----

func.func @texel(%t: !dwconv.texture<2, f16>, %i: i32) {
  // expected-error @below {{expected 2 coordinates, got 1}}
  %0 = dwconv.load_texel %t[%i] : !dwconv.texture<2, f16> -> vector<4xf32>
  return
}
