// RUN: dwconv-emit --kernels %s --split-input-file --verify-diagnostics -o /dev/null

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected an entry name that spirv allows, got "a-b"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<entry = "a-b">} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = msl>} {
gpu.module @k {
  // expected-error @below {{expected an entry name that msl allows, got "kernel"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<entry = "kernel">} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = glsl>} {
gpu.module @k {
  // expected-error @below {{expected an entry name that glsl allows, got "other"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<entry = "other">} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected read_write to name a buffer, got "batch"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<read_write = ["batch"]>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected order to hold distinct names, got "at"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<order = ["at", "at"]>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected order to list "at", which the kernel uses}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<order = ["batch"]>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = wgsl>} {
gpu.module @k {
  // expected-error @below {{expected parameters to arrive in a way that wgsl has, got push_constants}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<parameters = push_constants>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<max_push_bytes = 4>} {
gpu.module @k {
  // expected-error @below {{expected at most 4 bytes of push constants, got 8}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<parameters = push_constants>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected the name of one of the kernel's bindings, got "bias"}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<bindings = {bias = 2}>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected a number of its own below 1000 for "output", got 1}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<bindings = {input = 1, output = 1}>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = spirv>} {
gpu.module @k {
  // expected-error @below {{expected a number of its own below 1000 for "input", got -1}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<bindings = {input = -1}>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = msl>} {
gpu.module @k {
  // expected-error @below {{expected a number of its own below 31 for "input", got 31}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<bindings = {input = 31}>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

module attributes {dwconv.target = #dwconv.target<language = opencl>} {
gpu.module @k {
  // expected-error @below {{expected argument numbers below 4, got 7}}
  gpu.func @k(%input: memref<?xf32> {dwconv.name = "input"},
              %output: memref<?xf32> {dwconv.name = "output", dwconv.written},
              %at: i32 {dwconv.name = "at"},
              %batch: i32 {dwconv.name = "batch"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>,
        dwconv.abi = #dwconv.abi<bindings = {input = 7}>} {
    %x = dwconv.read %input[%at] as f32 : memref<?xf32> -> f32
    dwconv.write %output[%at] as f32, %x : memref<?xf32>, f32
    gpu.return
  }
}
}

// -----

gpu.module @k {
  // expected-error @below {{expected argument 0 to be a buffer, a texture, i32 or f32, got 'index'}}
  gpu.func @k(%size: index {dwconv.name = "size"})
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @k {
  // expected-error @below {{expected argument 0 to have dwconv.name}}
  gpu.func @k(%size: i32)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @k {
  // expected-error @below {{expected a kernel with known_block_size}}
  gpu.func @k(%size: i32 {dwconv.name = "size"})
      kernel {
    gpu.return
  }
}
