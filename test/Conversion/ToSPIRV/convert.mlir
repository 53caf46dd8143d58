// RUN: dwconv-opt %s --dwconv-convert-to-spirv --split-input-file --verify-diagnostics \
// RUN:   | dwconv-opt --split-input-file | FileCheck %s

// CHECK-LABEL: gpu.func @copy
// CHECK-NEXT: gpu.return
// CHECK: spirv.module @copy.spirv Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []>
// CHECK: spirv.GlobalVariable @parameters : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, PushConstant>
// CHECK: spirv.GlobalVariable @input bind(0, 0) {non_writable, restrict} {{.*}} NonWritable
// CHECK: spirv.GlobalVariable @output bind(0, 1) {restrict} {{.*}} NonReadable
// CHECK: spirv.EntryPoint "GLCompute" @dwconv_copy
// CHECK: spirv.ExecutionMode @dwconv_copy "LocalSize", 8, 1, 1
gpu.module @copy {
  gpu.func @copy(%input: memref<?xf32> {dwconv.name = "input"},
                 %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                 %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// Parameters that do not fit in push constants move to a uniform block.
// CHECK-LABEL: gpu.func @spill
// CHECK: spirv.GlobalVariable @parameters bind(0, 2) {{.*}}(i32 [0], f32 [4]), Block>, Uniform>
// CHECK: spirv.ExecutionMode @dwconv_spill "SignedZeroInfNanPreserve", 32
module attributes {dwconv.target = #dwconv.target<features = preserve_nan, max_push_bytes = 4>} {
gpu.module @spill {
  gpu.func @spill(%input: memref<?xf32> {dwconv.name = "input"},
                  %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"},
                  %scalar0: f32 {dwconv.name = "scalar0"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

// CHECK-LABEL: gpu.func @other_language
// CHECK-NEXT: dwconv.read
// CHECK-NOT: spirv.module
module attributes {dwconv.target = #dwconv.target<language = glsl>} {
gpu.module @other_language {
  gpu.func @other_language(%input: memref<?xf32> {dwconv.name = "input"},
                           %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                           %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

gpu.module @illegal {
  gpu.func @illegal(%x: f32 {dwconv.name = "x"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    // expected-error @below {{expected an op of legal kernel IR, got 'math.erf'}}
    %y = math.erf %x : f32
    gpu.return
  }
}
