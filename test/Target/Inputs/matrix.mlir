// Every op on cooperative matrices.

!A = !gpu.mma_matrix<8x8xf16, "AOp">
!B = !gpu.mma_matrix<8x8xf16, "BOp">
!C = !gpu.mma_matrix<8x8xf32, "COp">
!tile = memref<128xf16, #gpu.address_space<workgroup>>
!sums = memref<64xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @k(
      %input: memref<?xf16> {dwconv.name = "input"},
      %filter: memref<?xf16> {dwconv.name = "filter"},
      %output: memref<?xf32> {dwconv.name = "output", dwconv.written})
      workgroup(%tile: !tile, %taps: !tile, %sums: !sums)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c2 = arith.constant 2 : i32
      %c8 = arith.constant 8 : i32
      %c64 = arith.constant 64 : i32
      %origin = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %tid = gpu.thread_id x
      %thread = arith.index_cast %tid : index to i32
      %sid = gpu.subgroup_id : index
      %subgroup = arith.index_cast %sid : index to i32
      %offset = arith.muli %thread, %c8 : i32
      %second = arith.addi %offset, %c64 : i32
      %x:2 = dwconv.load %input[%offset] : memref<?xf16> -> vector<4xf32>, vector<4xf32>
      dwconv.store %tile[%offset], %x#0, %x#1 : !tile, vector<4xf32>, vector<4xf32>
      %y:2 = dwconv.load %input[%second] : memref<?xf16> -> vector<4xf32>, vector<4xf32>
      dwconv.store %tile[%second], %y#0, %y#1 : !tile, vector<4xf32>, vector<4xf32>
      %w = dwconv.load %filter[%thread] : memref<?xf16> -> f32
      dwconv.store %taps[%thread], %w : !tile, f32
      gpu.barrier

      %after = arith.index_cast %c64 : i32 to index
      %indices = gpu.subgroup_mma_load_matrix %tile[%after] {leadDimension = 8 : index, transpose}
          : !tile -> !B
      %start = gpu.subgroup_mma_constant_matrix %zero : !C
      %sum = scf.for %row = %c0 to %c2 step %c1 iter_args(%partial = %start) -> !C : i32 {
        %first = arith.muli %subgroup, %c64 : i32
        %index = arith.index_cast %first : i32 to index
        %a = gpu.subgroup_mma_load_matrix %tile[%index] {leadDimension = 8 : index} : !tile -> !A
        %b = dwconv.gather_matrix %taps[%row + %indices] : !tile, !B
        %next = gpu.subgroup_mma_compute %a, %b, %partial : !A, !B -> !C
        scf.yield %next : !C
      }
      gpu.subgroup_mma_store_matrix %sum, %sums[%origin] {leadDimension = 8 : index} : !C, !sums
      gpu.barrier
      %result = dwconv.load %sums[%offset] : !sums -> vector<4xf32>
      dwconv.store %output[%offset], %result : memref<?xf32>, vector<4xf32>
      gpu.return
    }
  }
}
