// A program that calls the function compiled from layer.mlir.

#include "dwconv-c/Host.h"

#include <stdio.h>

/// MLIR's descriptor of a memref with two dimensions.
typedef struct {
  float *allocated;
  float *aligned;
  int64_t offset;
  int64_t sizes[2];
  int64_t strides[2];
} Image;

void _mlir_ciface_smooth(Image *input, Image *output); // NOLINT

static void report(const char *message) { printf("handled: %s\n", message); }

static void smooth(int64_t length) {
  // The input is read backward from two planes, and the output has gaps.
  float planes[2][4] = {{1, 2, 3, 4}, {10, 20, 40, 80}};
  float pixels[4][3] = {0};
  Image input = {planes[0], planes[0], 3, {length, 2}, {-1, 4}};
  Image output = {pixels[0], pixels[0], 1, {length, 2}, {3, 1}};
  _mlir_ciface_smooth(&input, &output);
  for (int pixel = 0; pixel < 4; ++pixel)
    printf("(%g %g %g)", pixels[pixel][0], pixels[pixel][1], pixels[pixel][2]);
  printf("\n");
}

int main(void) {
  dwconv_device *device = NULL;
  if (dwconv_device_open(NULL, &device) != DWCONV_OK)
    return 2;
  dwconv_host_set_error_handler(report);
  dwconv_host_set_device(device);
  smooth(4);
  smooth(2);
  dwconv_host_set_device(NULL);
  dwconv_device_destroy(device);
  return 0;
}
