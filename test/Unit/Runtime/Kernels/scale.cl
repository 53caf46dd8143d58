// y[i] = x[offset + i * stride] * factor, with parameters as arguments in `run`
// and as a block in `runBlock`.
__kernel void run(__global const float *x, __global float *y, int count,
                  int offset, int stride, float factor) {
  int i = get_global_id(0);
  if (i < count)
    y[i] = x[offset + i * stride] * factor;
}

__kernel void runBlock(__global const float *x, __global float *y,
                       __constant int *p) {
  run(x, y, p[0], p[1], p[2], as_float(p[3]));
}
