// y[i] = x[offset + i * stride] * factor.
struct Parameters { count: i32, offset: i32, stride: i32, factor: f32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(2) @binding(2) var<uniform> p: Parameters;

@compute @workgroup_size(64)
fn run(@builtin(global_invocation_id) id: vec3<u32>) {
  let i = i32(id.x);
  if (i < p.count) {
    y[i] = x[p.offset + i * p.stride] * p.factor;
  }
}
