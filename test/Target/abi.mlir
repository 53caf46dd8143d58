// RUN: dwconv-emit --kernels %s --target='language = msl' | FileCheck %s --check-prefix=MSL
// RUN: dwconv-emit --kernels %s --target='language = wgsl' | FileCheck %s --check-prefix=WGSL
// RUN: dwconv-emit --kernels %s --target='language = opencl' | FileCheck %s --check-prefix=OPENCL
// RUN: sed 's/"depthwise"/"main"/' %s | dwconv-emit --kernels --target='language = glsl' \
// RUN:   | FileCheck %s --check-prefix=GLSL
// RUN: sed 's/ parameters = uniform,/ parameters = arguments,/' %s \
// RUN:   | dwconv-emit --kernels --target='language = msl' | FileCheck %s --check-prefix=ARGUMENTS

// `spare` is not the kernel's, and becomes padding. `batch` is unused, and goes.

// MSL: struct Parameters {
// MSL-NEXT: int spare;
// MSL-NEXT: int at;
// MSL-NEXT: };
// MSL: kernel void depthwise(
// MSL-NEXT: {{^ *}}device float *input_data {{\[\[}}buffer(2)]],
// MSL-NEXT: {{^ *}}device float *output_data {{\[\[}}buffer(0)]],
// MSL-NEXT: constant Parameters &params {{\[\[}}buffer(1)]],

// ARGUMENTS: constant int &spare {{\[\[}}buffer(1)]],
// ARGUMENTS-NEXT: constant int &at {{\[\[}}buffer(3)]],

// WGSL: @binding(1) var<uniform> params
// WGSL: @binding(2) var<storage, read_write> input_data
// WGSL: @binding(0) var<storage, read_write> output_data
// WGSL: fn depthwise(

// OPENCL: __kernel void depthwise(
// OPENCL-NEXT: __global float *restrict output_data,
// OPENCL-NEXT: __constant Parameters *parameter_block,
// OPENCL-NEXT: __global float *restrict input_data)

// GLSL: binding = 2, std430) restrict buffer
// GLSL: binding = 0, std430) writeonly restrict buffer
// GLSL: binding = 1) uniform Parameters
gpu.module @k {
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<entry = "depthwise", bindings = {output = 0, input = 2},
            read_write = ["input"], parameters = uniform, order = ["spare", "at"]>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
