// stack(x, y, z) = plane(x, y) + z.
#include <metal_stdlib>
using namespace metal;

kernel void run(texture2d<float, access::read> plane [[texture(0)]],
                texture3d<float, access::write> stack [[texture(1)]],
                uint3 at [[threadgroup_position_in_grid]]) {
  stack.write(plane.read(uint2(at.x, at.y)) + float4(float(at.z)), at);
}
