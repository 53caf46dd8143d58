// stack(x, y, z) = plane(x, y) + z.
@group(0) @binding(0) var plane: texture_2d<f32>;
@group(0) @binding(1) var stack: texture_storage_3d<rgba32float, write>;

@compute @workgroup_size(1)
fn run(@builtin(global_invocation_id) at: vec3<u32>) {
  textureStore(stack, at, textureLoad(plane, at.xy, 0) + f32(at.z));
}
