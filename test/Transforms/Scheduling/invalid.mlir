// RUN: dwconv-opt %s --split-input-file --verify-diagnostics --dwconv-choose-schedules

func.func @threads(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 128 threads in a workgroup, got 256}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 256>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

module attributes {dwconv.target = #dwconv.target<max_grid = 4>} {
func.func @grid(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 15 workgroups, got 32}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
}

// -----

func.func @tile(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 512 outputs in a tile, got 2048}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, tile = <c = 8, h = 16, w = 16>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

func.func @code(%x: tensor<1x16x16x8xf16>, %w: tensor<9x9x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 16384 unrolled multiply-adds, got 20736}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<9x9x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [4, 4] high [4, 4]
      schedule <strategy = direct, threads = 64, tile = <h = 16, w = 16>, unroll = <h = 9, w = 9>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

module attributes {dwconv.target = #dwconv.target<max_loop_iterations = 50>} {
func.func @loops(%x: tensor<1x16x16x8xf16>, %w: tensor<9x9x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 50 loop iterations in a thread, got 100}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<9x9x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [4, 4] high [4, 4]
      schedule <strategy = direct, threads = 64>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
}

// -----

func.func @taps(%x: tensor<1x16x16x8xf16>, %w: tensor<?x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected no unrolling of the run-time filter extent along 'h', got 3}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<?x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = direct, threads = 64, unroll = <h = 3, w = 3>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

func.func @texture(%x: tensor<4x8xf16>) {
  // expected-error @below {{expected whole texels of 4 channels in a tile, got 1 channels}}
  // expected-note @below {{the target is}}
  %p = dwconv.pack %x schedule <strategy = direct, threads = 64> : tensor<4x8xf16> as cw -> !dwconv.packed<4x8xf16, texture(w, c)>
  return
}

// -----

module attributes {dwconv.target = #dwconv.target<max_buffers = 5>} {
func.func @state(%x: tensor<1x4x8xf32>, %w: tensor<4x3xf32>, %s: tensor<1x4x2xf32>) {
  // expected-error @below {{expected no spacing in a convolution with state}}
  // expected-note @below {{the target is}}
  %y:2 = dwconv.conv input(%x : tensor<1x4x8xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x2xf32>) outs(%x, %s : tensor<1x4x8xf32>, tensor<1x4x2xf32>)
      schedule <strategy = direct, threads = 64, spacing = <w = 2>> -> tensor<1x4x8xf32> as ncw, tensor<1x4x2xf32>
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<max_buffers = 5>} {
func.func @state(%x: tensor<1x4x8xf32>, %w: tensor<4x3xf32>, %s: tensor<1x4x2xf32>) {
  // expected-error @below {{expected a static window with no input dilation or state for staging}}
  // expected-note @below {{the target is}}
  %y:2 = dwconv.conv input(%x : tensor<1x4x8xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x2xf32>) outs(%x, %s : tensor<1x4x8xf32>, tensor<1x4x2xf32>)
      schedule <strategy = staged, threads = 64> -> tensor<1x4x8xf32> as ncw, tensor<1x4x2xf32>
  return
}
}

// -----

func.func @block(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 64 tiles in a block, one for each thread, got 256}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = staged, threads = 64, block = <h = 16, w = 16>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

func.func @spacing(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected a block that is a multiple of the spacing along 'w', got 3}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = staged, threads = 64, spacing = <w = 2>, block = <w = 3>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}

// -----

module attributes {dwconv.target = #dwconv.target<max_shared_bytes = 1000>} {
func.func @memory(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 1000 bytes of workgroup memory, got 1600}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = staged, threads = 64, tile = <c = 8>, block = <h = 8, w = 8>>
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = amd, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @unknown_fragments(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected SPIR-V with NVIDIA's or lavapipe's matrices for the matrix strategy}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_type(%x: tensor<1x8x16x16xf32>, %w: tensor<8x3x3xf32>, %out: tensor<1x8x16x16xf32>) {
  // expected-error @below {{expected an f16 input and filter for the matrix strategy}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf32> as nchw) filter(%w : tensor<8x3x3xf32> as chw)
      outs(%out : tensor<1x8x16x16xf32>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf32> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_form(%x: tensor<1x8x16x16xf16>, %w: tensor<8x?x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected a static 1D or 2D window, no pad value and a result in a buffer}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x?x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_span(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x1x1xf16>) {
  // expected-error @below {{expected a matrix of outputs to span at most 512 inputs, got 603}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x1x1xf16>) strides [40, 40] low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x1x1xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @groups(%x: tensor<1x16x16x4xf16>, %w: tensor<3x3x2x8xf16>, %out: tensor<1x16x16x8xf16>) {
  // expected-error @below {{expected square groups that tile a matrix for the matrix strategy, got 2 inputs and 4 outputs}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x4xf16> as nhwc) filter(%w : tensor<3x3x2x8xf16> as hwic)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>> {multiplier = 4}
      -> tensor<1x16x16x8xf16> as nhwc
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @subgroups(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected whole subgroups of 32 threads, got 48}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 48, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @band_tile(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected a tile of whole matrices of 16 along 'w'}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 8>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @group_tile(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x4x8xf16>, %out: tensor<1x16x16x8xf16>) {
  // expected-error @below {{expected a tile of whole matrices of 16 along 'c'}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x4x8xf16> as hwic)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>> {multiplier = 4}
      -> tensor<1x16x16x8xf16> as nhwc
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_block(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected a block of 16 tiles along 'n', 'h' and 'w'}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 8>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_count(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected at most 128 matrices in a tile, got 256}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <c = 8, h = 32, w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_products(%x: tensor<1x8x16x16xf16>, %w: tensor<8x17x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected at most 2048 unrolled matrix products, got 2176}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x17x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [8, 1] high [8, 1]
      schedule <strategy = matrix, threads = 32, tile = <c = 8, h = 16, w = 16>, block = <h = 16>, unroll = <h = 17>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

module attributes {dwconv.target = #dwconv.target<family = nvidia, features = float16|matrix, max_loop_iterations = 100, matrix = <m = 16, n = 16, k = 16>>} {
func.func @matrix_loops(%x: tensor<1x8x16x16xf16>, %w: tensor<8x3x3xf16>, %out: tensor<1x8x16x16xf16>) {
  // expected-error @below {{expected at most 100 loop iterations in a thread, got 153}}
  // expected-note @below {{the target is}}
  %y = dwconv.conv input(%x : tensor<1x8x16x16xf16> as nchw) filter(%w : tensor<8x3x3xf16> as chw)
      outs(%out : tensor<1x8x16x16xf16>) low [1, 1] high [1, 1]
      schedule <strategy = matrix, threads = 32, tile = <w = 16>, block = <h = 16>>
      -> tensor<1x8x16x16xf16> as nchw
  return
}
}

// -----

func.func @texture(%x: tensor<4x5000xf16>) {
  // expected-error @below {{expected at most 4096 texels along a side of a 2D texture, got 5000}}
  %p = dwconv.pack %x : tensor<4x5000xf16> as cw -> !dwconv.packed<4x5000xf16, texture(w, c)>
  return
}

// -----

module attributes {dwconv.target = #dwconv.target<max_buffers = 2>} {
func.func @buffers(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected at most 2 buffers in a kernel, got 3}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
}

// -----

func.func @reach(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x1x1x8xf16>)
    -> tensor<1x1x1x8xf16> {
  // expected-error @below {{expected at most 1073741824 positions in reach along 'h'}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x1x1x8xf16>) strides [2147483648, 2147483648] low [1, 1] high [1, 1]
      -> tensor<1x1x1x8xf16> as nhwc
  return %y : tensor<1x1x1x8xf16>
}

// -----

func.func @size(%x: tensor<1000000000x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1000000000x16x16x8xf16>)
    -> tensor<1000000000x16x16x8xf16> {
  // expected-error @below {{expected tensors that 4096 dispatches can bind, 134217728 bytes at a time and with no view or texture, got one of 4096000000000 bytes}}
  %y = dwconv.conv input(%x : tensor<1000000000x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1000000000x16x16x8xf16>) low [1, 1] high [1, 1]
      -> tensor<1000000000x16x16x8xf16> as nhwc
  return %y : tensor<1000000000x16x16x8xf16>
}
