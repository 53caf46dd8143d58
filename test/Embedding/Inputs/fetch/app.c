/* An application with the runtime alone: runs the artifact on standard input.
 */

#include "../run-layer.h"

int main(void) {
  static char bytes[1 << 20];
  size_t size = fread(bytes, 1, sizeof bytes, stdin);
  dwconv_device *device;
  check(dwconv_device_open(NULL, &device));
  runLayer(device, bytes, size);
  dwconv_device_destroy(device);
  return 0;
}
