// Every depthwise and grouped op of linalg, by name and as a generic. Each adds
// into an `outs` that is not zero.

// RUN: dwconv-opt %s --dwconv-import --verify-diagnostics | FileCheck %s --implicit-check-not=linalg
// RUN: mlir-opt %s --linalg-generalize-named-ops | dwconv-opt --dwconv-import --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=linalg

// -----

// CHECK-LABEL: @conv1d_nwc_wc(
// CHECK: dwconv.conv input({{.*}} as nwc) filter({{.*}} as wc) extras({{.*}} as nwc)
func.func @conv1d_nwc_wc(%x: tensor<2x12x3xf32>, %w: tensor<3x3xf32>,
    %init: tensor<2x4x3xf32>) -> tensor<2x4x3xf32> {
  %y = linalg.depthwise_conv_1d_nwc_wc
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[2]> : tensor<1xi64>}
      ins(%x, %w : tensor<2x12x3xf32>, tensor<3x3xf32>)
      outs(%init : tensor<2x4x3xf32>) -> tensor<2x4x3xf32>
  return %y : tensor<2x4x3xf32>
}

// -----

// CHECK-LABEL: @conv1d_ncw_cw(
// CHECK: dwconv.conv input({{.*}} as ncw) filter({{.*}} as cw) extras({{.*}} as ncw)
func.func @conv1d_ncw_cw(%x: tensor<2x3x9xf16>, %w: tensor<3x4xf16>,
    %init: tensor<2x3x6xf16>) -> tensor<2x3x6xf16> {
  %y = linalg.depthwise_conv_1d_ncw_cw
      {strides = dense<[1]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%x, %w : tensor<2x3x9xf16>, tensor<3x4xf16>)
      outs(%init : tensor<2x3x6xf16>) -> tensor<2x3x6xf16>
  return %y : tensor<2x3x6xf16>
}

// -----

// CHECK-LABEL: @conv1d_nwc_wcm(
// CHECK: dwconv.conv input({{.*}} as nwc) filter({{.*}} as wc) extras({{.*}} as nwc)
// CHECK-SAME: multiplier = 2
func.func @conv1d_nwc_wcm(%x: tensor<2x9x3xf32>, %w: tensor<3x3x2xf32>,
    %init: tensor<2x4x3x2xf32>) -> tensor<2x4x3x2xf32> {
  %y = linalg.depthwise_conv_1d_nwc_wcm
      {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%x, %w : tensor<2x9x3xf32>, tensor<3x3x2xf32>)
      outs(%init : tensor<2x4x3x2xf32>) -> tensor<2x4x3x2xf32>
  return %y : tensor<2x4x3x2xf32>
}

// -----

// CHECK-LABEL: @conv2d_nhwc_hwc(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as hwc) extras({{.*}} as nhwc)
// CHECK-SAME: strides [2, 1] dilations [1, 2]
func.func @conv2d_nhwc_hwc(%x: tensor<2x7x9x5xf16>, %w: tensor<3x2x5xf16>,
    %init: tensor<2x3x7x5xf32>) -> tensor<2x3x7x5xf32> {
  %y = linalg.depthwise_conv_2d_nhwc_hwc
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%x, %w : tensor<2x7x9x5xf16>, tensor<3x2x5xf16>)
      outs(%init : tensor<2x3x7x5xf32>) -> tensor<2x3x7x5xf32>
  return %y : tensor<2x3x7x5xf32>
}

// -----

// CHECK-LABEL: @conv2d_nhwc_hwc_q(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as hwc) extras({{.*}} as nhwc)
// CHECK-SAME: filter_zero_point = 5 : i32, input_zero_point = -7 : i32
func.func @conv2d_nhwc_hwc_q(%x: tensor<1x6x5x3xi8>, %w: tensor<3x2x3xi8>,
    %init: tensor<1x4x2x3xi32>) -> tensor<1x4x2x3xi32> {
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 5 : i32
  %y = linalg.depthwise_conv_2d_nhwc_hwc_q
      {strides = dense<[1, 2]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w, %x_zero, %w_zero : tensor<1x6x5x3xi8>, tensor<3x2x3xi8>, i32, i32)
      outs(%init : tensor<1x4x2x3xi32>) -> tensor<1x4x2x3xi32>
  return %y : tensor<1x4x2x3xi32>
}

// -----

// CHECK-LABEL: @conv2d_nchw_chw(
// CHECK: dwconv.conv input({{.*}} as nchw) filter({{.*}} as chw) extras({{.*}} as nchw)
// CHECK-SAME: strides [1, 3] dilations [2, 1]
func.func @conv2d_nchw_chw(%x: tensor<2x3x7x9xbf16>, %w: tensor<3x2x3xbf16>,
    %init: tensor<2x3x5x3xbf16>) -> tensor<2x3x5x3xbf16> {
  %y = linalg.depthwise_conv_2d_nchw_chw
      {strides = dense<[1, 3]> : tensor<2xi64>, dilations = dense<[2, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<2x3x7x9xbf16>, tensor<3x2x3xbf16>)
      outs(%init : tensor<2x3x5x3xbf16>) -> tensor<2x3x5x3xbf16>
  return %y : tensor<2x3x5x3xbf16>
}

// -----

// CHECK-LABEL: @conv2d_nhwc_hwcm(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as hwc) extras({{.*}} as nhwc)
// CHECK-SAME: multiplier = 2
func.func @conv2d_nhwc_hwcm(%x: tensor<1x6x5x3xf32>, %w: tensor<3x2x3x2xf32>,
    %init: tensor<1x4x4x3x2xf32>) -> tensor<1x4x4x3x2xf32> {
  %y = linalg.depthwise_conv_2d_nhwc_hwcm
      {strides = dense<[1, 1]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<1x6x5x3xf32>, tensor<3x2x3x2xf32>)
      outs(%init : tensor<1x4x4x3x2xf32>) -> tensor<1x4x4x3x2xf32>
  return %y : tensor<1x4x4x3x2xf32>
}

// -----

// CHECK-LABEL: @conv2d_nhwc_hwcm_q(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as hwc) extras({{.*}} as nhwc)
// CHECK-SAME: multiplier = 3
func.func @conv2d_nhwc_hwcm_q(%x: tensor<1x6x5x2xi8>, %w: tensor<3x2x2x3xi8>,
    %init: tensor<1x2x4x2x3xi32>) -> tensor<1x2x4x2x3xi32> {
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 5 : i32
  %y = linalg.depthwise_conv_2d_nhwc_hwcm_q
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w, %x_zero, %w_zero : tensor<1x6x5x2xi8>, tensor<3x2x2x3xi8>, i32, i32)
      outs(%init : tensor<1x2x4x2x3xi32>) -> tensor<1x2x4x2x3xi32>
  return %y : tensor<1x2x4x2x3xi32>
}

// -----

// CHECK-LABEL: @conv3d_ndhwc_dhwc(
// CHECK: dwconv.conv input({{.*}} as ndhwc) filter({{.*}} as dhwc) extras({{.*}} as ndhwc)
// CHECK-SAME: strides [2, 1, 1] dilations [1, 1, 2]
func.func @conv3d_ndhwc_dhwc(%x: tensor<1x5x6x7x3xf32>, %w: tensor<2x3x2x3xf32>,
    %init: tensor<1x2x4x5x3xf32>) -> tensor<1x2x4x5x3xf32> {
  %y = linalg.depthwise_conv_3d_ndhwc_dhwc
      {strides = dense<[2, 1, 1]> : tensor<3xi64>, dilations = dense<[1, 1, 2]> : tensor<3xi64>}
      ins(%x, %w : tensor<1x5x6x7x3xf32>, tensor<2x3x2x3xf32>)
      outs(%init : tensor<1x2x4x5x3xf32>) -> tensor<1x2x4x5x3xf32>
  return %y : tensor<1x2x4x5x3xf32>
}

// -----

// CHECK-LABEL: @conv3d_ncdhw_cdhw(
// CHECK: dwconv.conv input({{.*}} as ncdhw) filter({{.*}} as cdhw) extras({{.*}} as ncdhw)
// CHECK-SAME: strides [1, 2, 1]
func.func @conv3d_ncdhw_cdhw(%x: tensor<2x3x4x5x6xi8>, %w: tensor<3x2x3x2xi8>,
    %init: tensor<2x3x3x2x5xi32>) -> tensor<2x3x3x2x5xi32> {
  %y = linalg.depthwise_conv_3d_ncdhw_cdhw
      {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[1, 1, 1]> : tensor<3xi64>}
      ins(%x, %w : tensor<2x3x4x5x6xi8>, tensor<3x2x3x2xi8>)
      outs(%init : tensor<2x3x3x2x5xi32>) -> tensor<2x3x3x2x5xi32>
  return %y : tensor<2x3x3x2x5xi32>
}

// -----

// CHECK-LABEL: @conv3d_ndhwc_dhwcm(
// CHECK: dwconv.conv input({{.*}} as ndhwc) filter({{.*}} as dhwc) extras({{.*}} as ndhwc)
// CHECK-SAME: multiplier = 2
func.func @conv3d_ndhwc_dhwcm(%x: tensor<1x4x5x4x2xf32>, %w: tensor<2x3x2x2x2xf32>,
    %init: tensor<1x3x3x3x2x2xf32>) -> tensor<1x3x3x3x2x2xf32> {
  %y = linalg.depthwise_conv_3d_ndhwc_dhwcm
      {strides = dense<[1, 1, 1]> : tensor<3xi64>, dilations = dense<[1, 1, 1]> : tensor<3xi64>}
      ins(%x, %w : tensor<1x4x5x4x2xf32>, tensor<2x3x2x2x2xf32>)
      outs(%init : tensor<1x3x3x3x2x2xf32>) -> tensor<1x3x3x3x2x2xf32>
  return %y : tensor<1x3x3x3x2x2xf32>
}

// -----

// CHECK-LABEL: @conv2d_ngchw_fgchw(
// CHECK: dwconv.conv input({{.*}} as nchw) filter({{.*}} as cihw) extras({{.*}} as nchw)
// CHECK-SAME: multiplier = 4
func.func @conv2d_ngchw_fgchw(%x: tensor<2x3x2x6x5xf32>, %w: tensor<4x3x2x3x2xf32>,
    %init: tensor<2x3x4x4x2xf32>) -> tensor<2x3x4x4x2xf32> {
  %y = linalg.conv_2d_ngchw_fgchw
      {strides = dense<[1, 2]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<2x3x2x6x5xf32>, tensor<4x3x2x3x2xf32>)
      outs(%init : tensor<2x3x4x4x2xf32>) -> tensor<2x3x4x4x2xf32>
  return %y : tensor<2x3x4x4x2xf32>
}

// -----

// CHECK-LABEL: @conv2d_ngchw_gfchw(
// CHECK: dwconv.conv input({{.*}} as nchw) filter({{.*}} as cihw) extras({{.*}} as nchw)
// CHECK-SAME: multiplier = 4
func.func @conv2d_ngchw_gfchw(%x: tensor<1x2x3x7x5xf16>, %w: tensor<2x4x3x3x2xf16>,
    %init: tensor<1x2x4x3x4xf16>) -> tensor<1x2x4x3x4xf16> {
  %y = linalg.conv_2d_ngchw_gfchw
      {strides = dense<[1, 1]> : tensor<2xi64>, dilations = dense<[2, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<1x2x3x7x5xf16>, tensor<2x4x3x3x2xf16>)
      outs(%init : tensor<1x2x4x3x4xf16>) -> tensor<1x2x4x3x4xf16>
  return %y : tensor<1x2x4x3x4xf16>
}

// -----

// CHECK-LABEL: @conv2d_ngchw_gfchw_q(
// CHECK: dwconv.conv input({{.*}} as nchw) filter({{.*}} as cihw) extras({{.*}} as nchw)
// CHECK-SAME: multiplier = 2
func.func @conv2d_ngchw_gfchw_q(%x: tensor<1x2x3x6x5xi8>, %w: tensor<2x2x3x3x2xi8>,
    %init: tensor<1x2x2x4x4xi32>) -> tensor<1x2x2x4x4xi32> {
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 5 : i32
  %y = linalg.conv_2d_ngchw_gfchw_q
      {strides = dense<[1, 1]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w, %x_zero, %w_zero : tensor<1x2x3x6x5xi8>, tensor<2x2x3x3x2xi8>, i32, i32)
      outs(%init : tensor<1x2x2x4x4xi32>) -> tensor<1x2x2x4x4xi32>
  return %y : tensor<1x2x2x4x4xi32>
}

// -----

// CHECK-LABEL: @conv2d_nhwgc_gfhwc(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as chwi) extras({{.*}} as nhwc)
// CHECK-SAME: multiplier = 4
func.func @conv2d_nhwgc_gfhwc(%x: tensor<2x6x5x2x3xf32>, %w: tensor<2x4x3x2x3xf32>,
    %init: tensor<2x2x4x2x4xf32>) -> tensor<2x2x4x2x4xf32> {
  %y = linalg.conv_2d_nhwgc_gfhwc
      {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 1]> : tensor<2xi64>}
      ins(%x, %w : tensor<2x6x5x2x3xf32>, tensor<2x4x3x2x3xf32>)
      outs(%init : tensor<2x2x4x2x4xf32>) -> tensor<2x2x4x2x4xf32>
  return %y : tensor<2x2x4x2x4xf32>
}

// -----

// CHECK-LABEL: @conv2d_nhwgc_gfhwc_q(
// CHECK: dwconv.conv input({{.*}} as nhwc) filter({{.*}} as chwi) extras({{.*}} as nhwc)
// CHECK-SAME: multiplier = 2
func.func @conv2d_nhwgc_gfhwc_q(%x: tensor<1x6x5x3x2xi8>, %w: tensor<3x2x3x2x2xi8>,
    %init: tensor<1x4x3x3x2xi32>) -> tensor<1x4x3x3x2xi32> {
  %x_zero = arith.constant -7 : i32
  %w_zero = arith.constant 5 : i32
  %y = linalg.conv_2d_nhwgc_gfhwc_q
      {strides = dense<[1, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%x, %w, %x_zero, %w_zero : tensor<1x6x5x3x2xi8>, tensor<3x2x3x2x2xi8>, i32, i32)
      outs(%init : tensor<1x4x3x3x2xi32>) -> tensor<1x4x3x3x2xi32>
  return %y : tensor<1x4x3x3x2xi32>
}
