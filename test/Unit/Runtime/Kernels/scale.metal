// y[i] = x[offset + i * stride] * factor.
#include <metal_stdlib>
using namespace metal;

struct Parameters { int count; int offset; int stride; float factor; };

kernel void runBlock(device const float *x [[buffer(0)]],
                     device float *y [[buffer(1)]],
                     constant Parameters &p [[buffer(2)]],
                     uint3 group [[threadgroup_position_in_grid]],
                     uint3 lane [[thread_position_in_threadgroup]]) {
  int i = int(group.x * 64 + lane.x);
  if (i < p.count)
    y[i] = x[p.offset + i * p.stride] * p.factor;
}
