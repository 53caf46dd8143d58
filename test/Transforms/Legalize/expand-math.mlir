// RUN: dwconv-opt %s --dwconv-expand-math --split-input-file | FileCheck %s

// A bound costs one comparison, which is false for NaN and so keeps it.
// CHECK-LABEL: gpu.func @bound
// CHECK: %[[X:.*]] = dwconv.load
// CHECK-NEXT: %[[BELOW:.*]] = arith.cmpf ole, %[[X]], %[[ONE:.*]] : f32
// CHECK-NEXT: arith.select %[[BELOW]], %[[ONE]], %[[X]]
// CHECK-NEXT: dwconv.store
module attributes {dwconv.target = #dwconv.target<features = preserve_nan>} {
gpu.module @bound {
  gpu.func @bound(%input: memref<?xf32> {dwconv.name = "input"},
                  %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %x = dwconv.load %input[%at] : memref<?xf32> -> f32
    %y = arith.maximumf %one, %x : f32
    dwconv.store %output[%at], %y : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

// A driver that was not asked to keep NaNs would drop one here.
// CHECK-LABEL: gpu.func @bound_by_bits
// CHECK: %[[X:.*]] = dwconv.load
// CHECK: arith.bitcast %[[X]]
// CHECK: arith.cmpi ugt
// CHECK: %[[TAKE:.*]] = arith.andi {{.*}} : i1
// CHECK: arith.select %[[TAKE]], %{{.*}}, %[[X]]
gpu.module @bound {
  gpu.func @bound_by_bits(%input: memref<?xf32> {dwconv.name = "input"},
                  %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %x = dwconv.load %input[%at] : memref<?xf32> -> f32
    %y = arith.maximumf %one, %x : f32
    dwconv.store %output[%at], %y : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @gelu_tanh
// CHECK: dwconv.load
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: math.exp2
// CHECK-NEXT: arith.addf
// CHECK-NEXT: arith.divf
// CHECK-NEXT: dwconv.store
gpu.module @gelu_tanh {
  gpu.func @gelu_tanh(%input: memref<?xf32> {dwconv.name = "input"},
                      %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                      %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %x = dwconv.load %input[%at] : memref<?xf32> -> f32
    %tanh = math.tanh %x : f32
    %y = arith.addf %one, %tanh : f32
    dwconv.store %output[%at], %y : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @gelu_erf
// CHECK: dwconv.load
// CHECK-NEXT: math.absf
// CHECK-COUNT-7: math.fma
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: math.exp2
// CHECK-NOT: math.
// CHECK: dwconv.store
gpu.module @gelu_erf {
  gpu.func @gelu_erf(%input: memref<?xf32> {dwconv.name = "input"},
                     %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                     %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %x = dwconv.load %input[%at] : memref<?xf32> -> f32
    %erf = math.erf %x : f32
    %y = arith.addf %erf, %one : f32
    dwconv.store %output[%at], %y : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @cube
// CHECK: %[[X:.*]] = dwconv.load
// CHECK-NEXT: %[[SQUARE:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: arith.mulf %[[X]], %[[SQUARE]]
// CHECK-NEXT: dwconv.store
gpu.module @cube {
  gpu.func @cube(%input: memref<?xf32> {dwconv.name = "input"},
                 %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                 %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %one = arith.constant 1.0 : f32
    %x = dwconv.load %input[%at] : memref<?xf32> -> f32
    %three = arith.constant 3.0 : f32
    %y = math.powf %x, %three : f32
    dwconv.store %output[%at], %y : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @native_product
// CHECK: arith.mulsi_extended
gpu.module @native_product {
  gpu.func @native_product(%input: memref<?xi32> {dwconv.name = "input"},
                           %output: memref<?xi32> {dwconv.name = "output", dwconv.written},
                           %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xi32> -> i32
    %low, %high = arith.mulsi_extended %x, %at : i32
    dwconv.store %output[%at], %high : memref<?xi32>, i32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @wgsl_product
// CHECK-NOT: arith.mulsi_extended
// CHECK: dwconv.store
module attributes {dwconv.target = #dwconv.target<language = wgsl>} {
gpu.module @wgsl_product {
  gpu.func @wgsl_product(%input: memref<?xi32> {dwconv.name = "input"},
                         %output: memref<?xi32> {dwconv.name = "output", dwconv.written},
                         %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xi32> -> i32
    %low, %high = arith.mulsi_extended %x, %at : i32
    dwconv.store %output[%at], %high : memref<?xi32>, i32
    gpu.return
  }
}
}
