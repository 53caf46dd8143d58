// RUN: dwconv-emit --kernels %s --target='language = opencl' > %t.cl
// RUN: FileCheck %s < %t.cl
// RUN: clang -cl-std=CL1.2 --target=spir64 -fsyntax-only -Werror %t.cl

// No text of a user's becomes code, ends a comment or continues one.

// CHECK: {{^}}// two_#error lines_{{$}}
// CHECK-NEXT: {{^}}// trigraph??/.{{$}}
// CHECK: __kernel void dwconv_a_b_kernel(
// CHECK: float kernel_1 = input_data[at];
// CHECK-NEXT: float float4_1 = -kernel_1;
// CHECK-NEXT: float v_gl_position = -float4_1;
// CHECK-NEXT: float v2_x = -v_gl_position;
// CHECK-NEXT: float at_1 = -v2_x;
gpu.module @k {
  gpu.func @"a-b kernel"(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.summary = ["two\n#error lines\\", "trigraph??/"]} {
    %a = dwconv.load %input[%at] : memref<?xf32> -> f32 loc("kernel")
    %b = arith.negf %a : f32 loc("FLOAT4")
    %c = arith.negf %b : f32 loc("gl_Position")
    %d = arith.negf %c : f32 loc("2 */ x;")
    %e = arith.negf %d : f32 loc("at")
    dwconv.store %output[%at], %e : memref<?xf32>, f32
    gpu.return
  }
}
