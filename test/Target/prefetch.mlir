// RUN: dwconv-opt %s --dwconv-legalize-memory --dwconv-convert-to-spirv | FileCheck %s
// RUN: dwconv-opt %s --dwconv-set-target=language=msl --dwconv-legalize-memory \
// RUN:   | FileCheck %s --check-prefix=SOURCE --implicit-check-not=dwconv.prefetch

// The loaded word decides a branch, so that no driver can drop the load.
// CHECK: %[[WORD:.*]] = spirv.Load "StorageBuffer" %{{.*}} : i32
// CHECK: %[[WORDS:.*]] = spirv.BitwiseOr %{{.*}}, %[[WORD]]
// CHECK: %[[MASKED:.*]] = spirv.BitwiseAnd %[[WORDS]]
// CHECK: %[[NEVER:.*]] = spirv.INotEqual %[[MASKED]]
// CHECK: spirv.BranchConditional %[[NEVER]]
// SOURCE: gpu.func @hint
gpu.module @hint {
  gpu.func @hint(%input: memref<?xf16> {dwconv.name = "input"}, %at: i32 {dwconv.name = "at"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    dwconv.prefetch %input[%at] : memref<?xf16>
    gpu.return
  }
}
