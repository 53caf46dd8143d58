// RUN: not dwconv-emit --kernels %s --skip-passes 2>&1 | FileCheck %s --check-prefix=SPIRV
// RUN: not dwconv-emit --kernels %s --skip-passes --target='language = wgsl' 2>&1 | FileCheck %s

// SPIRV: error: expected a kernel that has been converted to SPIR-V
// CHECK: error: expected an op of legal kernel IR, got 'math.erf'
gpu.module @k {
  gpu.func @k(%x: f32 {dwconv.name = "x"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %y = math.erf %x : f32
    gpu.return
  }
}
