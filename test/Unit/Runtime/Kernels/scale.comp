#version 450
// y[i] = x[offset + i * stride] * factor. Parameters are push constants if
// PUSH is defined, and otherwise a uniform block in a set of its own.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
#ifdef PUSH
layout(push_constant)
#else
layout(set = 2, binding = 2)
#endif
uniform Parameters { int count; int offset; int stride; float factor; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < count)
    y[i] = x[offset + i * stride] * factor;
}
