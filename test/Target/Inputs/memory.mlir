// Every element type at its narrowest and widest access, in bindings and in
// workgroup memory.

module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @k(
      %in_f32: memref<?xf32> {dwconv.name = "in_f32"},
      %out_f32: memref<?xf32> {dwconv.name = "out_f32", dwconv.written},
      %in_f16: memref<?xf16> {dwconv.name = "in_f16"},
      %out_f16: memref<?xf16> {dwconv.name = "out_f16", dwconv.written},
      %in_bf16: memref<?xbf16> {dwconv.name = "in_bf16"},
      %out_bf16: memref<?xbf16> {dwconv.name = "out_bf16", dwconv.written},
      %in_i32: memref<?xi32> {dwconv.name = "in_i32"},
      %out_i32: memref<?xi32> {dwconv.name = "out_i32", dwconv.written},
      %in_i16: memref<?xi16> {dwconv.name = "in_i16"},
      %out_i16: memref<?xi16> {dwconv.name = "out_i16", dwconv.written},
      %in_i8: memref<?xi8> {dwconv.name = "in_i8"},
      %out_i8: memref<?xi8> {dwconv.name = "out_i8", dwconv.written},
      %input_offset: i32 {dwconv.name = "input_offset"})
      workgroup(%shared_f32: memref<1024xf32, #gpu.address_space<workgroup>>,
                %shared_f16: memref<1024xf16, #gpu.address_space<workgroup>>,
                %shared_bf16: memref<1024xbf16, #gpu.address_space<workgroup>>,
                %shared_i32: memref<1024xi32, #gpu.address_space<workgroup>>,
                %shared_i16: memref<1024xi16, #gpu.address_space<workgroup>>,
                %shared_i8: memref<1024xi8, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %tid = gpu.thread_id x
      %thread = arith.index_cast %tid : index to i32 loc("thread")
      %c16 = arith.constant 16 : i32
      %base = arith.muli %thread, %c16 : i32
      %offset = arith.addi %base, %input_offset : i32 loc("offset")
      %inside = arith.cmpi slt, %thread, %input_offset : i32 loc("inside")

      %x1_f32_0 = dwconv.load %in_f32[%offset] if %inside : memref<?xf32> -> f32
      dwconv.store %shared_f32[%base], %x1_f32_0 : memref<1024xf32, #gpu.address_space<workgroup>>, f32
      gpu.barrier
      %y1_f32_0 = dwconv.load %shared_f32[%base] : memref<1024xf32, #gpu.address_space<workgroup>> -> f32
      %z1_f32_0 = arith.addf %y1_f32_0, %x1_f32_0 : f32
      dwconv.store %out_f32[%offset], %z1_f32_0 : memref<?xf32>, f32
      %x2_f32_0 = dwconv.load %in_f32[%offset] if %inside : memref<?xf32> -> vector<2xf32>
      dwconv.store %shared_f32[%base], %x2_f32_0 : memref<1024xf32, #gpu.address_space<workgroup>>, vector<2xf32>
      gpu.barrier
      %y2_f32_0 = dwconv.load %shared_f32[%base] : memref<1024xf32, #gpu.address_space<workgroup>> -> vector<2xf32>
      %z2_f32_0 = arith.addf %y2_f32_0, %x2_f32_0 : vector<2xf32>
      dwconv.store %out_f32[%offset], %z2_f32_0 : memref<?xf32>, vector<2xf32>
      %x4_f32_0 = dwconv.load %in_f32[%offset] if %inside : memref<?xf32> -> vector<4xf32>
      dwconv.store %shared_f32[%base], %x4_f32_0 : memref<1024xf32, #gpu.address_space<workgroup>>, vector<4xf32>
      gpu.barrier
      %y4_f32_0 = dwconv.load %shared_f32[%base] : memref<1024xf32, #gpu.address_space<workgroup>> -> vector<4xf32>
      %z4_f32_0 = arith.addf %y4_f32_0, %x4_f32_0 : vector<4xf32>
      dwconv.store %out_f32[%offset], %z4_f32_0 : memref<?xf32>, vector<4xf32>

      %x1_f16_0 = dwconv.load %in_f16[%offset] if %inside : memref<?xf16> -> f32
      dwconv.store %shared_f16[%base], %x1_f16_0 : memref<1024xf16, #gpu.address_space<workgroup>>, f32
      gpu.barrier
      %y1_f16_0 = dwconv.load %shared_f16[%base] : memref<1024xf16, #gpu.address_space<workgroup>> -> f32
      %z1_f16_0 = arith.addf %y1_f16_0, %x1_f16_0 : f32
      dwconv.store %out_f16[%offset], %z1_f16_0 : memref<?xf16>, f32
      %x2_f16_0 = dwconv.load %in_f16[%offset] if %inside : memref<?xf16> -> vector<2xf32>
      dwconv.store %shared_f16[%base], %x2_f16_0 : memref<1024xf16, #gpu.address_space<workgroup>>, vector<2xf32>
      gpu.barrier
      %y2_f16_0 = dwconv.load %shared_f16[%base] : memref<1024xf16, #gpu.address_space<workgroup>> -> vector<2xf32>
      %z2_f16_0 = arith.addf %y2_f16_0, %x2_f16_0 : vector<2xf32>
      dwconv.store %out_f16[%offset], %z2_f16_0 : memref<?xf16>, vector<2xf32>
      %x8_f16_0, %x8_f16_1 = dwconv.load %in_f16[%offset] if %inside : memref<?xf16> -> vector<4xf32>, vector<4xf32>
      dwconv.store %shared_f16[%base], %x8_f16_0, %x8_f16_1 : memref<1024xf16, #gpu.address_space<workgroup>>, vector<4xf32>, vector<4xf32>
      gpu.barrier
      %y8_f16_0, %y8_f16_1 = dwconv.load %shared_f16[%base] : memref<1024xf16, #gpu.address_space<workgroup>> -> vector<4xf32>, vector<4xf32>
      %z8_f16_0 = arith.addf %y8_f16_0, %x8_f16_0 : vector<4xf32>
      %z8_f16_1 = arith.addf %y8_f16_1, %x8_f16_1 : vector<4xf32>
      dwconv.store %out_f16[%offset], %z8_f16_0, %z8_f16_1 : memref<?xf16>, vector<4xf32>, vector<4xf32>

      %x1_bf16_0 = dwconv.load %in_bf16[%offset] if %inside : memref<?xbf16> -> f32
      dwconv.store %shared_bf16[%base], %x1_bf16_0 : memref<1024xbf16, #gpu.address_space<workgroup>>, f32
      gpu.barrier
      %y1_bf16_0 = dwconv.load %shared_bf16[%base] : memref<1024xbf16, #gpu.address_space<workgroup>> -> f32
      %z1_bf16_0 = arith.addf %y1_bf16_0, %x1_bf16_0 : f32
      dwconv.store %out_bf16[%offset], %z1_bf16_0 : memref<?xbf16>, f32
      %x2_bf16_0 = dwconv.load %in_bf16[%offset] if %inside : memref<?xbf16> -> vector<2xf32>
      dwconv.store %shared_bf16[%base], %x2_bf16_0 : memref<1024xbf16, #gpu.address_space<workgroup>>, vector<2xf32>
      gpu.barrier
      %y2_bf16_0 = dwconv.load %shared_bf16[%base] : memref<1024xbf16, #gpu.address_space<workgroup>> -> vector<2xf32>
      %z2_bf16_0 = arith.addf %y2_bf16_0, %x2_bf16_0 : vector<2xf32>
      dwconv.store %out_bf16[%offset], %z2_bf16_0 : memref<?xbf16>, vector<2xf32>
      %x8_bf16_0, %x8_bf16_1 = dwconv.load %in_bf16[%offset] if %inside : memref<?xbf16> -> vector<4xf32>, vector<4xf32>
      dwconv.store %shared_bf16[%base], %x8_bf16_0, %x8_bf16_1 : memref<1024xbf16, #gpu.address_space<workgroup>>, vector<4xf32>, vector<4xf32>
      gpu.barrier
      %y8_bf16_0, %y8_bf16_1 = dwconv.load %shared_bf16[%base] : memref<1024xbf16, #gpu.address_space<workgroup>> -> vector<4xf32>, vector<4xf32>
      %z8_bf16_0 = arith.addf %y8_bf16_0, %x8_bf16_0 : vector<4xf32>
      %z8_bf16_1 = arith.addf %y8_bf16_1, %x8_bf16_1 : vector<4xf32>
      dwconv.store %out_bf16[%offset], %z8_bf16_0, %z8_bf16_1 : memref<?xbf16>, vector<4xf32>, vector<4xf32>

      %x1_i32_0 = dwconv.load %in_i32[%offset] if %inside : memref<?xi32> -> i32
      dwconv.store %shared_i32[%base], %x1_i32_0 : memref<1024xi32, #gpu.address_space<workgroup>>, i32
      gpu.barrier
      %y1_i32_0 = dwconv.load %shared_i32[%base] : memref<1024xi32, #gpu.address_space<workgroup>> -> i32
      %z1_i32_0 = arith.addi %y1_i32_0, %x1_i32_0 : i32
      dwconv.store %out_i32[%offset], %z1_i32_0 : memref<?xi32>, i32
      %x2_i32_0 = dwconv.load %in_i32[%offset] if %inside : memref<?xi32> -> vector<2xi32>
      dwconv.store %shared_i32[%base], %x2_i32_0 : memref<1024xi32, #gpu.address_space<workgroup>>, vector<2xi32>
      gpu.barrier
      %y2_i32_0 = dwconv.load %shared_i32[%base] : memref<1024xi32, #gpu.address_space<workgroup>> -> vector<2xi32>
      %z2_i32_0 = arith.addi %y2_i32_0, %x2_i32_0 : vector<2xi32>
      dwconv.store %out_i32[%offset], %z2_i32_0 : memref<?xi32>, vector<2xi32>
      %x4_i32_0 = dwconv.load %in_i32[%offset] if %inside : memref<?xi32> -> vector<4xi32>
      dwconv.store %shared_i32[%base], %x4_i32_0 : memref<1024xi32, #gpu.address_space<workgroup>>, vector<4xi32>
      gpu.barrier
      %y4_i32_0 = dwconv.load %shared_i32[%base] : memref<1024xi32, #gpu.address_space<workgroup>> -> vector<4xi32>
      %z4_i32_0 = arith.addi %y4_i32_0, %x4_i32_0 : vector<4xi32>
      dwconv.store %out_i32[%offset], %z4_i32_0 : memref<?xi32>, vector<4xi32>

      %x1_i16_0 = dwconv.load %in_i16[%offset] if %inside : memref<?xi16> -> i32
      dwconv.store %shared_i16[%base], %x1_i16_0 : memref<1024xi16, #gpu.address_space<workgroup>>, i32
      gpu.barrier
      %y1_i16_0 = dwconv.load %shared_i16[%base] : memref<1024xi16, #gpu.address_space<workgroup>> -> i32
      %z1_i16_0 = arith.addi %y1_i16_0, %x1_i16_0 : i32
      dwconv.store %out_i16[%offset], %z1_i16_0 : memref<?xi16>, i32
      %x2_i16_0 = dwconv.load %in_i16[%offset] if %inside : memref<?xi16> -> vector<2xi32>
      dwconv.store %shared_i16[%base], %x2_i16_0 : memref<1024xi16, #gpu.address_space<workgroup>>, vector<2xi32>
      gpu.barrier
      %y2_i16_0 = dwconv.load %shared_i16[%base] : memref<1024xi16, #gpu.address_space<workgroup>> -> vector<2xi32>
      %z2_i16_0 = arith.addi %y2_i16_0, %x2_i16_0 : vector<2xi32>
      dwconv.store %out_i16[%offset], %z2_i16_0 : memref<?xi16>, vector<2xi32>
      %x8_i16_0, %x8_i16_1 = dwconv.load %in_i16[%offset] if %inside : memref<?xi16> -> vector<4xi32>, vector<4xi32>
      dwconv.store %shared_i16[%base], %x8_i16_0, %x8_i16_1 : memref<1024xi16, #gpu.address_space<workgroup>>, vector<4xi32>, vector<4xi32>
      gpu.barrier
      %y8_i16_0, %y8_i16_1 = dwconv.load %shared_i16[%base] : memref<1024xi16, #gpu.address_space<workgroup>> -> vector<4xi32>, vector<4xi32>
      %z8_i16_0 = arith.addi %y8_i16_0, %x8_i16_0 : vector<4xi32>
      %z8_i16_1 = arith.addi %y8_i16_1, %x8_i16_1 : vector<4xi32>
      dwconv.store %out_i16[%offset], %z8_i16_0, %z8_i16_1 : memref<?xi16>, vector<4xi32>, vector<4xi32>

      %x1_i8_0 = dwconv.load %in_i8[%offset] if %inside : memref<?xi8> -> i32
      dwconv.store %shared_i8[%base], %x1_i8_0 : memref<1024xi8, #gpu.address_space<workgroup>>, i32
      gpu.barrier
      %y1_i8_0 = dwconv.load %shared_i8[%base] : memref<1024xi8, #gpu.address_space<workgroup>> -> i32
      %z1_i8_0 = arith.addi %y1_i8_0, %x1_i8_0 : i32
      dwconv.store %out_i8[%offset], %z1_i8_0 : memref<?xi8>, i32
      %x2_i8_0 = dwconv.load %in_i8[%offset] if %inside : memref<?xi8> -> vector<2xi32>
      dwconv.store %shared_i8[%base], %x2_i8_0 : memref<1024xi8, #gpu.address_space<workgroup>>, vector<2xi32>
      gpu.barrier
      %y2_i8_0 = dwconv.load %shared_i8[%base] : memref<1024xi8, #gpu.address_space<workgroup>> -> vector<2xi32>
      %z2_i8_0 = arith.addi %y2_i8_0, %x2_i8_0 : vector<2xi32>
      dwconv.store %out_i8[%offset], %z2_i8_0 : memref<?xi8>, vector<2xi32>
      %x16_i8_0, %x16_i8_1, %x16_i8_2, %x16_i8_3 = dwconv.load %in_i8[%offset] if %inside : memref<?xi8> -> vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
      dwconv.store %shared_i8[%base], %x16_i8_0, %x16_i8_1, %x16_i8_2, %x16_i8_3 : memref<1024xi8, #gpu.address_space<workgroup>>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
      gpu.barrier
      %y16_i8_0, %y16_i8_1, %y16_i8_2, %y16_i8_3 = dwconv.load %shared_i8[%base] : memref<1024xi8, #gpu.address_space<workgroup>> -> vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
      %z16_i8_0 = arith.addi %y16_i8_0, %x16_i8_0 : vector<4xi32>
      %z16_i8_1 = arith.addi %y16_i8_1, %x16_i8_1 : vector<4xi32>
      %z16_i8_2 = arith.addi %y16_i8_2, %x16_i8_2 : vector<4xi32>
      %z16_i8_3 = arith.addi %y16_i8_3, %x16_i8_3 : vector<4xi32>
      dwconv.store %out_i8[%offset], %z16_i8_0, %z16_i8_1, %z16_i8_2, %z16_i8_3 : memref<?xi8>, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
      gpu.return
    }
  }
}
