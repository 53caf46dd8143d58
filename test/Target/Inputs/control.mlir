// Nested loops and branches that carry values, textures, and parameters.

module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @k(
      %input: !dwconv.texture<3, f16> {dwconv.name = "input"},
      %filter: !dwconv.texture<2, f32> {dwconv.name = "filter"},
      %output: !dwconv.texture<3, f16> {dwconv.name = "output", dwconv.written},
      %filter_height: i32 {dwconv.name = "filter_height"},
      %filter_width: i32 {dwconv.name = "filter_width"},
      %unused: i32 {dwconv.name = "unused"},
      %scalar0: f32 {dwconv.name = "scalar0"})
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %zero = arith.constant dense<0.0> : vector<4xf32>
      %top = arith.constant dense<0x7F800000> : vector<4xf32>
      %tid = gpu.thread_id x
      %x = arith.index_cast %tid : index to i32 loc("x")
      %bid = gpu.block_id y
      %y = arith.index_cast %bid : index to i32 loc("y")
      %sum, %other = scf.for %row = %c0 to %filter_height step %c1
          iter_args(%a = %zero, %b = %top) -> (vector<4xf32>, vector<4xf32>) : i32 {
        %inner = scf.for %column = %c0 to %filter_width step %c1
            iter_args(%partial = %a) -> vector<4xf32> : i32 {
          %inside = arith.cmpi ult, %column, %x : i32
          %texel = scf.if %inside -> vector<4xf32> {
            %fetched = dwconv.load_texel %input[%column, %row, %y]
                : !dwconv.texture<3, f16> -> vector<4xf32>
            scf.yield %fetched : vector<4xf32>
          } else {
            %first = arith.cmpi eq, %row, %c0 : i32
            %either = scf.if %first -> vector<4xf32> {
              scf.yield %zero : vector<4xf32>
            } else {
              scf.yield %partial : vector<4xf32>
            }
            scf.yield %either : vector<4xf32>
          } loc("texel")
          %weight = dwconv.load_texel %filter[%column, %row]
              : !dwconv.texture<2, f32> -> vector<4xf32> loc("weight")
          %next = math.fma %texel, %weight, %partial : vector<4xf32>
          scf.yield %next : vector<4xf32>
        } loc("sum")
        // The two values trade places.
        scf.yield %b, %inner : vector<4xf32>, vector<4xf32>
      } loc("sum")
      %bound = vector.broadcast %scalar0 : f32 to vector<4xf32>
      %low = arith.maximumf %sum, %bound : vector<4xf32>
      %result = arith.minimumf %low, %other : vector<4xf32> loc("result")
      %wanted = arith.cmpi sgt, %x, %c1 : i32
      scf.if %wanted {
        dwconv.store_texel %output[%x, %y, %c0], %result : !dwconv.texture<3, f16>, vector<4xf32>
      }
      gpu.return
    }
  }
}
