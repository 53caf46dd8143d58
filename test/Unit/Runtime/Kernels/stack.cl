// stack(x, y, z) = plane(x, y) + z.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

__kernel void run(__read_only image2d_t plane, __write_only image3d_t stack) {
  int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagef(stack, at, read_imagef(plane, at.xy) + (float)at.z);
}
