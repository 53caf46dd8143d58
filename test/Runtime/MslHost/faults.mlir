// REQUIRES: msl-host
// DEFINE: %{refused} = not dwconv-run %s --input=7xf32=1
// RUN: %{refused} --device=msl-host:1 --function=run_overrun 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: %{refused} --device=msl-host --function=run_diverge 2>&1 | FileCheck %s --check-prefix=DIVERGE

// Eight threads copy seven elements.
// BOUNDS: AddressSanitizer: heap-buffer-overflow
gpu.module @overrun {
  gpu.func @overrun(%input: memref<?xf32> {dwconv.name = "input"},
                    %output: memref<?xf32> {dwconv.name = "output", dwconv.written})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %tid = gpu.thread_id x
    %thread = arith.index_cast %tid : index to i32
    %x = dwconv.load %input[%thread] : memref<?xf32> -> f32
    dwconv.store %output[%thread], %x : memref<?xf32>, f32
    gpu.return
  }
}

func.func @run_overrun(%x: tensor<7xf32>) -> tensor<7xf32> {
  %empty = tensor.empty() : tensor<7xf32>
  %y = dwconv.dispatch [#dwconv.variant<kernel = @overrun::@overrun, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<7xf32>) outs(%empty : tensor<7xf32>)
  return %y : tensor<7xf32>
}

// DIVERGE: some threads of a workgroup ended while others wait at a barrier
gpu.module @diverge {
  gpu.func @diverge(%input: memref<?xf32> {dwconv.name = "input"},
                    %output: memref<?xf32> {dwconv.name = "output", dwconv.written})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %tid = gpu.thread_id x
    %thread = arith.index_cast %tid : index to i32
    %zero = arith.constant 0 : i32
    %first = arith.cmpi eq, %thread, %zero : i32
    scf.if %first {
      gpu.barrier
    }
    gpu.return
  }
}

func.func @run_diverge(%x: tensor<7xf32>) -> tensor<7xf32> {
  %empty = tensor.empty() : tensor<7xf32>
  %y = dwconv.dispatch [#dwconv.variant<kernel = @diverge::@diverge, grid = affine_map<() -> (1, 1, 1)>>]
      ins(%x : tensor<7xf32>) outs(%empty : tensor<7xf32>)
  return %y : tensor<7xf32>
}
