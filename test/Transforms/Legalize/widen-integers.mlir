// RUN: dwconv-opt %s --dwconv-widen-integers --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: gpu.func @wraps
// CHECK: %[[X:.*]] = dwconv.load
// CHECK: %[[UP:.*]] = arith.shli %[[X]], %c24_i32
// CHECK: %[[BYTE:.*]] = arith.shrsi %[[UP]], %c24_i32
// CHECK: %[[SUM:.*]] = arith.addi %[[BYTE]], %c-3_i32 : i32
// CHECK: %[[UP:.*]] = arith.shli %[[SUM]], %c24_i32
// CHECK: %[[WRAPPED:.*]] = arith.shrsi %[[UP]], %c24_i32
// CHECK: %[[UNSIGNED:.*]] = arith.andi %[[WRAPPED]], %c255_i32
// CHECK: dwconv.store %{{.*}}, %[[UNSIGNED]] :
gpu.module @wraps {
  gpu.func @wraps(%input: memref<?xi32> {dwconv.name = "input"},
                  %output: memref<?xi32> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xi32> -> i32
    %step = arith.constant -3 : i8
    %byte = arith.trunci %x : i32 to i8
    %sum = arith.addi %byte, %step : i8
    %y = arith.extui %sum : i8 to i32
    dwconv.store %output[%at], %y : memref<?xi32>, i32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @conditions
// CHECK: %[[LESS:.*]] = arith.cmpi slt
// CHECK: %[[BOTH:.*]] = arith.andi %[[LESS]], %{{.*}} : i1
// CHECK: arith.select %[[BOTH]], %c-1_i32, %c0_i32
gpu.module @conditions {
  gpu.func @conditions(%input: memref<?xi32> {dwconv.name = "input"},
                       %output: memref<?xi32> {dwconv.name = "output", dwconv.written},
                       %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xi32> -> i32
    %less = arith.cmpi slt, %x, %at : i32
    %above = arith.cmpi ugt, %x, %at : i32
    %both = arith.andi %less, %above : i1
    %y = arith.extsi %both : i1 to i32
    dwconv.store %output[%at], %y : memref<?xi32>, i32
    gpu.return
  }
}

// -----

gpu.module @wide {
  gpu.func @wide(%at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    // expected-error @below {{expected f32 or an integer of at most 32 bits, alone or in a vector of 2 or 4, got 'i64'}}
    %wide = arith.extsi %at : i32 to i64
    gpu.return
  }
}

// -----

gpu.module @long {
  gpu.func @long(%at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    // expected-error @below {{got 'vector<8xi32>'}}
    %long = vector.broadcast %at : i32 to vector<8xi32>
    gpu.return
  }
}
