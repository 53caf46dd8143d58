// dwconv-bench times and tunes each function of a module, and the compiler finds
// every winner in the database.
// REQUIRES: vulkan
// RUN: rm -f %t.json
// RUN: dwconv-bench %s --profile=portable --tune --candidates=2 --tuning=%t.json | FileCheck %s
// RUN: dwconv-compile %s --tuning=%t.json --remarks -o %t.dwk 2>&1 \
// RUN:   | FileCheck %s --check-prefix=USED --implicit-check-not='no entry'

// USED-COUNT-3: remark: chose {{.*}}: the tuning database holds it

// CHECK: [1/2] pack batch 2 f16 nhwc
func.func @pack(%x: tensor<2x5x7x6xf16>) -> !dwconv.packed<2x6x5x7xf16, nchw4> {
  %p = dwconv.pack %x : tensor<2x5x7x6xf16> as nhwc -> !dwconv.packed<2x6x5x7xf16, nchw4>
  return %p : !dwconv.packed<2x6x5x7xf16, nchw4>
}

// CHECK: [2/2] chain batch 1 f32 nwc {{.*}} strategy = {{.*}}; strategy =
func.func @chain(%x: tensor<1x9x4xf32>, %w: tensor<3x4xf32>) -> tensor<1x5x4xf32> {
  %a = tensor.empty() : tensor<1x7x4xf32>
  %y = dwconv.conv input(%x : tensor<1x9x4xf32> as nwc) filter(%w : tensor<3x4xf32> as wc)
      outs(%a : tensor<1x7x4xf32>) -> tensor<1x7x4xf32> as nwc
  %b = tensor.empty() : tensor<1x5x4xf32>
  %z = dwconv.conv input(%y : tensor<1x7x4xf32> as nwc) filter(%w : tensor<3x4xf32> as wc)
      outs(%b : tensor<1x5x4xf32>) -> tensor<1x5x4xf32> as nwc
  return %z : tensor<1x5x4xf32>
}
