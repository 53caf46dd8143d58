// RUN: dwconv-opt %s --split-input-file --verify-diagnostics

func.func @conv_r1_rank(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected a layout that describes the input 'tensor<1x5x5x4xf32>', got hwc}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as hwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r1_encoding(%x: tensor<1x5x5x4xf32, "c4">, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the input to have no encoding}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32, "c4"> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r2_input(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the input to have 'c', a spatial axis and no 'i', got nhwi}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwi) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r2_result(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the result to have the input's axes, got ndwc}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as ndwc
  return
}

// -----

func.func @conv_r2_filter(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the filter to have 'c', the input's spatial axes and no 'n', got dwc}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as dwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r2_bias(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{expected the bias to have the axis 'c' alone, got w}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      bias(%b : tensor<4xf32> as w) outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r2_extra(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>, %e: tensor<4xf32>) {
  // expected-error @below {{expected the extra to have only axes of the result, got d}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      extras(%e : tensor<4xf32> as d) outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r3_length(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected 2 entries in 'strides', got 1}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) strides [1] -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r3_values(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected 1 values in 'low', got 0}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) {static_low = array<i64: -9223372036854775808, 0>} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r3_step(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected 'dilations' to be at least 1, got 0}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) dilations [1, 0] -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_group_inputs(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x?x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected a static, positive 'i' extent}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x?x4xf32> as hwic)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_multiplier(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected 'multiplier' to be at least 1, got 0}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) {multiplier = 0} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_taps(%x: tensor<1x5x5x4xf32>, %w: tensor<0x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected at least one tap along 'h', got 0}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<0x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_input_groups(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected input channels in whole groups of 3, got 4}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x3x4xf32> as hwic)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_filter_groups(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected filter channels in whole groups of 3, got 4}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) {multiplier = 3} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r4_groups(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x6xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the filter to have 4 groups, got 6}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x6xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r5_window(%x: tensor<1x5x5x4xf32>, %w: tensor<3x9x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the window to fit the padded input}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x9x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r5_overflow(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the window to fit the padded input}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) low [9223372036854775807, 0] high [9223372036854775807, 0] -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r5_result(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the result to have extent 2 along 'w', got 3}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) strides [1, 2] -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r5_bias(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>, %b: tensor<5xf32>) {
  // expected-error @below {{expected the bias to have extent 4 along 'c', got 5}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      bias(%b : tensor<5xf32> as c) outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r6_filter(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xi8>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the filter to widen to 'f32', got 'i8'}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xi8> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r6_pad_value(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected 'pad_value' to be 'f32', got 'i32'}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) {pad_value = 1 : i32} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r6_zero_point(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected zero points and signedness on integers alone, got 'f32'}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) {input_zero_point = 1 : i32} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r7_mode(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected constant padding with 'pad_value' or 'input_dilations', got edge}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) pad_mode edge {pad_value = 1.0 : f32} -> tensor<1x3x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r7_reflect(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x8x3x4xf32>) {
  // expected-error @below {{expected more than 5 positions along 'h' for reflect padding, got 5}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x8x3x4xf32>) low [5, 0] pad_mode reflect -> tensor<1x8x3x4xf32> as nhwc
  return
}

// -----

func.func @conv_r8_result(%x: tensor<1x4x2xf32>, %w: tensor<4x3xf32>, %y: tensor<1x4x2xf32>, %s: tensor<1x4x2xf32>) {
  // expected-error @below {{expected 'state' and a second result of its type together, got only one}}
  %0 = dwconv.conv input(%x : tensor<1x4x2xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x2xf32>) outs(%y : tensor<1x4x2xf32>) -> tensor<1x4x2xf32> as ncw
  return
}

// -----

func.func @conv_r8_form(%x: tensor<1x4x2xf32>, %w: tensor<4x3xf32>, %y: tensor<1x4x2xf32>, %s: tensor<1x4x2xf32>) {
  // expected-error @below {{expected 'state' on a plain depthwise convolution along 'w'}}
  %0:2 = dwconv.conv input(%x : tensor<1x4x2xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x2xf32>) outs(%y, %s : tensor<1x4x2xf32>, tensor<1x4x2xf32>) low [1] -> tensor<1x4x2xf32> as ncw, tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_r8_type(%x: tensor<1x4x2xf32>, %w: tensor<4x3xf32>, %y: tensor<1x4x2xf32>, %s: tensor<1x4x2xf16>) {
  // expected-error @below {{expected a state of 'f32' with a static width}}
  %0:2 = dwconv.conv input(%x : tensor<1x4x2xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x2xf16>) outs(%y, %s : tensor<1x4x2xf32>, tensor<1x4x2xf16>) -> tensor<1x4x2xf32> as ncw, tensor<1x4x2xf16>
  return
}

// -----

func.func @conv_r8_width(%x: tensor<1x4x2xf32>, %w: tensor<4x3xf32>, %y: tensor<1x4x2xf32>, %s: tensor<1x4x3xf32>) {
  // expected-error @below {{expected the state to have extent 2 along 'w', got 3}}
  %0:2 = dwconv.conv input(%x : tensor<1x4x2xf32> as ncw) filter(%w : tensor<4x3xf32> as cw)
      state(%s : tensor<1x4x3xf32>) outs(%y, %s : tensor<1x4x2xf32>, tensor<1x4x3xf32>) -> tensor<1x4x2xf32> as ncw, tensor<1x4x3xf32>
  return
}

// -----

func.func @conv_r9_missing(%x: tensor<1x5x5x4xi8>, %w: tensor<3x3x4xi8>, %y: tensor<1x3x3x4xi8>) {
  // expected-error @below {{expected an epilogue to use the extras and yield 'i8', got none}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xi8> as nhwc) filter(%w : tensor<3x3x4xi8> as hwc)
      outs(%y : tensor<1x3x3x4xi8>) -> tensor<1x3x3x4xi8> as nhwc
  return
}

// -----

func.func @conv_r9_arguments(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  // expected-error @below {{expected the epilogue to take 'f32', got 'f16'}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc {
  ^bb0(%sum: f16):
    dwconv.yield %sum : f16
  }
  return
}

// -----

func.func @conv_r9_yield(%x: tensor<1x5x5x4xi8>, %w: tensor<3x3x4xi8>, %y: tensor<1x3x3x4xi8>) {
  // expected-error @below {{expected the epilogue to end in a 'dwconv.yield' of 'i8'}}
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xi8> as nhwc) filter(%w : tensor<3x3x4xi8> as hwc)
      outs(%y : tensor<1x3x3x4xi8>) -> tensor<1x3x3x4xi8> as nhwc {
  ^bb0(%sum: i32):
    dwconv.yield %sum : i32
  }
  return
}

// -----

func.func @conv_r10_dialect(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc {
  ^bb0(%sum: f32):
    // expected-error @below {{expected an 'arith' or 'math' op in the epilogue, got tensor.empty}}
    %1 = tensor.empty() : tensor<f32>
    dwconv.yield %sum : f32
  }
  return
}

// -----

func.func @conv_r10_type(%x: tensor<1x5x5x4xf32>, %w: tensor<3x3x4xf32>, %y: tensor<1x3x3x4xf32>) {
  %0 = dwconv.conv input(%x : tensor<1x5x5x4xf32> as nhwc) filter(%w : tensor<3x3x4xf32> as hwc)
      outs(%y : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32> as nhwc {
  ^bb0(%sum: f32):
    // expected-error @below {{expected f32, i1, i8, i16 or i32 in the epilogue, got 'f64'}}
    %1 = arith.extf %sum : f32 to f64
    dwconv.yield %sum : f32
  }
  return
}
