// Every op on cooperative matrices, as eight threads share them.

!A = !gpu.mma_matrix<8x8xf16, "AOp">
!B = !gpu.mma_matrix<8x8xf16, "BOp">
!C = !gpu.mma_matrix<8x8xf32, "COp">

module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @k(
      %input: memref<?xf16> {dwconv.name = "input"},
      %output: memref<?xf32> {dwconv.name = "output", dwconv.written})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c2 = arith.constant 2 : i32
      %c8 = arith.constant 8 : i32
      %element = arith.constant 3 : index
      %z = arith.constant 0.0 : f32
      %lane_id = gpu.lane_id
      %lane = arith.index_cast %lane_id : index to i32
      %subgroup_id = gpu.subgroup_id : index
      %subgroup = arith.index_cast %subgroup_id : index to i32
      %offset = arith.muli %lane, %c8 : i32
      %x:8 = dwconv.load %input[%offset] : memref<?xf16> -> f32, f32, f32, f32, f32, f32, f32, f32

      %a = dwconv.make_matrix %x#0, %x#1, %x#2, %x#3, %x#4, %x#5, %x#6, %x#7
          : (f32, f32, f32, f32, f32, f32, f32, f32) -> !A
      %b = dwconv.make_matrix %x#0, %z, %z, %z, %z, %z, %z, %x#7
          : (f32, f32, f32, f32, f32, f32, f32, f32) -> !B
      %start = dwconv.make_matrix %z, %z, %z, %z, %z, %z, %z, %z
          : (f32, f32, f32, f32, f32, f32, f32, f32) -> !C
      %sums = scf.for %row = %c0 to %c2 step %c1 iter_args(%partial = %start) -> !C : i32 {
        %next = gpu.subgroup_mma_compute %a, %b, %partial : !A, !B -> !C
        scf.yield %next : !C
      }
      %sum = gpu.subgroup_mma_extract_thread_local %sums[%element] : !C -> f32
      %at = arith.addi %offset, %subgroup : i32
      dwconv.store %output[%at], %sum : memref<?xf32>, f32
      gpu.return
    }
  }
}
