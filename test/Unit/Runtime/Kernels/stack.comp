#version 450
// stack(x, y, z) = plane(x, y) + z.
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1, rgba32f) writeonly uniform image3D stack;

void main() {
  ivec3 at = ivec3(gl_GlobalInvocationID);
  imageStore(stack, at, texelFetch(plane, at.xy, 0) + float(at.z));
}
