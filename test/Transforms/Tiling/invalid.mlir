// RUN: dwconv-opt %s --verify-diagnostics --dwconv-tile

func.func @unscheduled(%x: tensor<1x16x16x8xf16>, %w: tensor<3x3x8xf16>, %out: tensor<1x16x16x8xf16>)
    -> tensor<1x16x16x8xf16> {
  // expected-error @below {{expected a schedule, got none}}
  // expected-note @below {{run dwconv-choose-schedules first}}
  %y = dwconv.conv input(%x : tensor<1x16x16x8xf16> as nhwc) filter(%w : tensor<3x3x8xf16> as hwc)
      outs(%out : tensor<1x16x16x8xf16>) low [1, 1] high [1, 1]
      -> tensor<1x16x16x8xf16> as nhwc
  return %y : tensor<1x16x16x8xf16>
}
