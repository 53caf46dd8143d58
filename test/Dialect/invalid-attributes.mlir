// RUN: dwconv-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected a layout made of the axes n, c, i, d, h and w, got 'nhwx'}}
func.func private @layout_letters() attributes {value = #dwconv.layout<nhwx>}

// -----

// expected-error @below {{expected each axis once, got 'h' again}}
func.func private @layout_r1() attributes {value = #dwconv.layout<nhhc>}

// -----

// expected-error @below {{expected a block of 4 or 8 channels, got 16}}
func.func private @layout_r2_block() attributes {value = #dwconv.layout<nchw16>}

// -----

// expected-error @below {{expected a blocked or texture layout to have a 'c' axis, got none}}
func.func private @layout_r2_channel() attributes {value = #dwconv.layout<texture(w, h)>}

// -----

// expected-error @below {{expected 2 or 3 texture coordinates, got 4}}
func.func private @layout_r3() attributes {value = #dwconv.layout<texture(w, h, c, n)>}

// -----

// expected-error @below {{expected a count from 1 to 1024, got 0}}
func.func private @box() attributes {value = #dwconv.box<w = 0>}

// -----

// expected-error @below {{expected a thread count from 1 to 1024, got 2048}}
func.func private @schedule_threads() attributes {value = #dwconv.schedule<strategy = direct, threads = 2048>}

// -----

// expected-error @below {{expected a box of outputs to have no 'i' axis}}
func.func private @schedule_r1_outputs() attributes {value = #dwconv.schedule<strategy = direct, threads = 1, tile = <i = 2>>}

// -----

// expected-error @below {{expected 'unroll' to have no 'n' or 'c' axis}}
func.func private @schedule_r1_taps() attributes {value = #dwconv.schedule<strategy = direct, threads = 1, unroll = <c = 2>>}

// -----

// expected-error @below {{expected 'spacing' to have spatial axes alone}}
func.func private @schedule_r2() attributes {value = #dwconv.schedule<strategy = direct, threads = 1, spacing = <c = 2>>}

// -----

// expected-error @below {{expected a matrix extent of 8, 16 or 32, got 4}}
func.func private @matrix_shape() attributes {value = #dwconv.matrix_shape<m = 4, n = 8, k = 8>}

// -----

// expected-error @below {{expected a limit of at least 0, got -1}}
func.func private @target_r1_negative() attributes {value = #dwconv.target<max_shared_bytes = -1>}

// -----

// expected-error @below {{expected a limit of at least 1, got 0}}
func.func private @target_r1_zero() attributes {value = #dwconv.target<max_threads = 0>}

// -----

// expected-error @below {{expected the 'matrix' feature and a matrix shape together, got only one}}
func.func private @target_r2() attributes {value = #dwconv.target<features = matrix>}

// -----

// expected-error @below {{expected a blocked or texture layout, got hwc}}
func.func private @packed_r1(!dwconv.packed<1x2x3xf32, hwc>)

// -----

// expected-error @below {{expected 4 extents for nchw4, got 3}}
func.func private @packed_r2(!dwconv.packed<1x2x3xf32, nchw4>)

// -----

// expected-error @below {{expected elements of f32, f16, bf16, i32, i16 or i8, got 'f64'}}
func.func private @packed_r3_element(!dwconv.packed<4xf64, c4>)

// -----

// expected-error @below {{expected a texture to hold f16 or f32, got 'i8'}}
func.func private @packed_r3_texel(!dwconv.packed<4xi8, texture(c, _)>)

// -----

// expected-error @below {{expected 2 or 3 texture coordinates, got 1}}
func.func private @texture_rank(!dwconv.texture<1, f32>)

// -----

// expected-error @below {{expected "dwconv.target" to be a #dwconv.target, got "nvidia"}}
module attributes {dwconv.target = "nvidia"} {}

// -----

// expected-error @below {{expected an attribute that dwconv defines here, got "dwconv.veiw"}}
func.func private @unknown(tensor<4xf32> {dwconv.veiw})

// -----

// expected-error @below {{expected a view to be a tensor in a buffer}}
func.func private @view(!dwconv.packed<4xf32, texture(c, _)> {dwconv.view})

// -----

// expected-error @below {{expected a plain layout with an axis for each dimension of 'tensor<4xf32>'}}
func.func private @boundary_layout(tensor<4xf32> {dwconv.layout = #dwconv.layout<hw>})
