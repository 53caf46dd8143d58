// RUN: dwconv-opt %s --dwconv-legalize-memory --split-input-file --verify-diagnostics | FileCheck %s

// A load is one read, masked before it is unpacked. The offsets share one shift.
// CHECK-LABEL: gpu.func @wide
// CHECK: %[[BASE:.*]] = arith.shrsi %{{.*}}, %c3_i32
// CHECK-NOT: arith.shrsi
// CHECK: %[[NEXT:.*]] = arith.addi %[[BASE]], %c3_i32
// CHECK: %[[WORDS:.*]] = dwconv.read %{{.*}}[%[[NEXT]]] as vector<4xi32>
// CHECK-NEXT: arith.select %{{.*}}, %[[WORDS]]
// CHECK-COUNT-2: dwconv.unpack_halves
// CHECK-COUNT-4: dwconv.pack_halves
// CHECK: dwconv.write %{{.*}}[%[[BASE]]] as vector<4xi32>
gpu.module @wide {
  gpu.func @wide(%input: memref<?xf16> {dwconv.name = "input"},
                 %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                 %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c24 = arith.constant 24 : i32
    %next = arith.addi %at, %c24 : i32
    %inside = arith.cmpi ult, %at, %c24 : i32
    %a, %b = dwconv.load %input[%next] if %inside : memref<?xf16> -> vector<4xf32>, vector<4xf32>
    %sum = arith.addf %a, %b : vector<4xf32>
    dwconv.store %output[%at], %sum, %a : memref<?xf16>, vector<4xf32>, vector<4xf32>
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @guarded
// CHECK: scf.if
// CHECK-NEXT: %[[READ:.*]] = dwconv.read
// CHECK-NEXT: scf.yield %[[READ]]
// CHECK-NEXT: else
// CHECK-NOT: arith.select
// CHECK: dwconv.write
gpu.module @guarded {
  gpu.func @guarded(%input: memref<?xf32> {dwconv.name = "input"},
                    %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                    %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c24 = arith.constant 24 : i32
    %inside = arith.cmpi ult, %at, %c24 : i32
    %x = dwconv.load %input[%at] if %inside {guarded} : memref<?xf32> -> f32
    dwconv.store %output[%at], %x : memref<?xf32>, f32
    gpu.return
  }
}

// -----

// Halves travel in pairs, and sums as they are.
// CHECK-LABEL: gpu.func @fragments
// CHECK: dwconv.make_matrix %{{.*}} : (i32) -> !gpu.mma_matrix<8x8xf16, "AOp">
// CHECK: dwconv.make_matrix %{{.*}} : (i32) -> !gpu.mma_matrix<8x8xf16, "BOp">
// CHECK: dwconv.make_matrix %{{.*}} : (f32, f32) -> !gpu.mma_matrix<8x8xf32, "COp">
!A = !gpu.mma_matrix<8x8xf16, "AOp">
!B = !gpu.mma_matrix<8x8xf16, "BOp">
!C = !gpu.mma_matrix<8x8xf32, "COp">
module attributes {dwconv.target = #dwconv.target<features = float16|matrix, matrix = <m = 8, n = 8, k = 8>>} {
gpu.module @fragments {
  gpu.func @fragments(%output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                      %x: f32 {dwconv.name = "x"}, %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %first = arith.constant 0 : index
    %a = dwconv.make_matrix %x, %x : (f32, f32) -> !A
    %b = dwconv.make_matrix %x, %x : (f32, f32) -> !B
    %c = dwconv.make_matrix %x, %x : (f32, f32) -> !C
    %sums = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
    %sum = gpu.subgroup_mma_extract_thread_local %sums[%first] : !C -> f32
    dwconv.store %output[%at], %sum : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

// CHECK-LABEL: gpu.func @copy
// CHECK: %[[WORDS:.*]] = dwconv.read
// CHECK-NEXT: dwconv.write %{{.*}} as vector<4xi32>, %[[WORDS]] :
gpu.module @copy {
  gpu.func @copy(%input: memref<?xf16> {dwconv.name = "input"},
                 %at: i32 {dwconv.name = "at"})
      workgroup(%tile: memref<64xf16, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %a, %b = dwconv.load %input[%at] : memref<?xf16> -> vector<4xf32>, vector<4xf32>
    dwconv.store %tile[%at], %a, %b : memref<64xf16, #gpu.address_space<workgroup>>, vector<4xf32>, vector<4xf32>
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @portable
// CHECK: dwconv.read %{{.*}} as i32
// CHECK: dwconv.write_bits
gpu.module @portable {
  gpu.func @portable(%input: memref<?xf16> {dwconv.name = "input"},
                     %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                     %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf16> -> f32
    %y = arith.negf %x : f32
    dwconv.store %output[%at], %y : memref<?xf16>, f32
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @storage16
// CHECK: dwconv.read %{{.*}} as i16
// CHECK: dwconv.write %{{.*}} as i16
module attributes {dwconv.target = #dwconv.target<features = storage16>} {
gpu.module @storage16 {
  gpu.func @storage16(%input: memref<?xf16> {dwconv.name = "input"},
                      %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                      %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf16> -> f32
    %y = arith.negf %x : f32
    dwconv.store %output[%at], %y : memref<?xf16>, f32
    gpu.return
  }
}
}

// -----

// CHECK-LABEL: gpu.func @metal
// CHECK: dwconv.read %{{.*}} as f16
// CHECK: dwconv.write %{{.*}} as f16
module attributes {dwconv.target = #dwconv.target<language = msl>} {
gpu.module @metal {
  gpu.func @metal(%input: memref<?xf16> {dwconv.name = "input"},
                  %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf16> -> f32
    %y = arith.negf %x : f32
    dwconv.store %output[%at], %y : memref<?xf16>, f32
    gpu.return
  }
}
}

// -----

// CHECK-LABEL: gpu.func @shader_f16
// CHECK: dwconv.read %{{.*}} as i32
// CHECK: dwconv.write %{{.*}} as f16
module attributes {dwconv.target = #dwconv.target<language = wgsl, features = storage16 | float16>} {
gpu.module @shader_f16 {
  gpu.func @shader_f16(%input: memref<?xf16> {dwconv.name = "input"},
                       %output: memref<?xf16> {dwconv.name = "output", dwconv.written},
                       %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf16> -> f32
    %y = arith.negf %x : f32
    dwconv.store %output[%at], %y : memref<?xf16>, f32
    gpu.return
  }
}
}

// -----

// CHECK-LABEL: gpu.func @views
// CHECK: dwconv.read %{{.*}} as vector<4xf32>
// CHECK: dwconv.read %{{.*}} as vector<2xf32>
gpu.module @views {
  gpu.func @views(%input: memref<?xf32> {dwconv.name = "input"},
                  %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                  %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf32> -> vector<4xf32>
    %y = dwconv.load %input[%at] : memref<?xf32> -> vector<2xf32>
    dwconv.store %output[%at], %x : memref<?xf32>, vector<4xf32>
    dwconv.store %output[%at], %y : memref<?xf32>, vector<2xf32>
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.func @no_views
// CHECK-COUNT-3: dwconv.read %{{.*}} as vector<2xf32>
module attributes {dwconv.target = #dwconv.target<language = wgsl>} {
gpu.module @no_views {
  gpu.func @no_views(%input: memref<?xf32> {dwconv.name = "input"},
                     %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
                     %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %x = dwconv.load %input[%at] : memref<?xf32> -> vector<4xf32>
    %y = dwconv.load %input[%at] : memref<?xf32> -> vector<2xf32>
    dwconv.store %output[%at], %x : memref<?xf32>, vector<4xf32>
    dwconv.store %output[%at], %y : memref<?xf32>, vector<2xf32>
    gpu.return
  }
}
}

// -----

gpu.module @matrix {
  // expected-error @below {{expected a target with the features float16|matrix, got none}}
  gpu.func @matrix(%x: f32 {dwconv.name = "x"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %sums = dwconv.make_matrix %x : (f32) -> !gpu.mma_matrix<8x8xf32, "COp">
    gpu.return
  }
}

// -----

module attributes {dwconv.target = #dwconv.target<language = msl>} {
gpu.module @matrix {
  // expected-error @below {{expected a language with the feature matrix, got msl}}
  gpu.func @matrix(%x: f32 {dwconv.name = "x"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %sums = dwconv.make_matrix %x : (f32) -> !gpu.mma_matrix<8x8xf32, "COp">
    gpu.return
  }
}
}
