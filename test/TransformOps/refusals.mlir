// Each case fills in the op to match, and the transform to apply to it.

// RUN: sed 's/MATCHED/func.return/; s/APPLIED/import %%op/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=IMPORT
// IMPORT: error: expected a convolution that dwconv takes, got 'func.return'

// RUN: sed 's/MATCHED/func.return/; s/APPLIED/set_layouts %%op input <cw4>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=LAYOUTS
// LAYOUTS: error: expected a 'dwconv.conv' without state

// RUN: sed 's/MATCHED/func.return/; s/APPLIED/set_schedule %%op <strategy = direct, threads = 64>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=SCHEDULE
// SCHEDULE: error: expected a convolution, a pack or an unpack, got 'func.return'

// RUN: sed 's/MATCHED/dwconv.conv/; s/APPLIED/set_layouts %%op input <nchw4>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=AXES
// AXES: error: expected a layout with the axes of wc, got nchw4

// RUN: sed 's/MATCHED/dwconv.conv/; s/APPLIED/set_layouts %%op bias <c4>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=BIAS
// BIAS: error: expected a convolution with a bias, got one without

// RUN: sed 's/MATCHED/dwconv.conv/; s/APPLIED/set_layouts %%op output <texture(w, c)>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=TEXTURE
// TEXTURE: error: expected f16 or f32 in a texture, got bf16

// RUN: sed 's/MATCHED/dwconv.conv/; s/APPLIED/set_schedule %%op <strategy = direct, threads = 512>/' %s \
// RUN:   | not dwconv-opt --transform-interpreter 2>&1 | FileCheck %s --check-prefix=THREADS
// THREADS: error: {{.*}}got 512

module attributes {transform.with_named_sequence} {
  func.func @layer(%x: tensor<8x6xbf16>, %w: tensor<1x6xbf16>) -> tensor<8x6xbf16> {
    %y = dwconv.conv input(%x : tensor<8x6xbf16> as wc) filter(%w : tensor<1x6xbf16> as wc)
        outs(%x : tensor<8x6xbf16>) -> tensor<8x6xbf16> as wc
    return %y : tensor<8x6xbf16>
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops {["MATCHED"]} in %root : (!transform.any_op) -> !transform.any_op
    %done = transform.dwconv.APPLIED : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
