/* An engine with no MLIR in it: compiles a layer for its device, and runs it.
 */

#include "../run-layer.h"

#include <dwconv-c/Compiler.h>

int main(void) {
  dwconv_device *device;
  check(dwconv_device_open(NULL, &device));

  dwconv_conv_desc conv = {sizeof conv, .channels = 8, .rank = 2};
  conv.axes[0] = conv.axes[1] = (dwconv_conv_axis){.size = 4, .taps = 3};
  dwconv_compile_options options = {sizeof options};
  options.device = dwconv_device_get_info(device);
  dwconv_compilation *compilation;
  if (dwconv_compile_conv(&conv, &options, &compilation) != DWCONV_OK) {
    fputs(dwconv_compilation_messages(compilation), stderr);
    return 1;
  }
  const dwconv_file *artifact = dwconv_compilation_artifact(compilation);
  runLayer(device, artifact->data, artifact->size);
  dwconv_compilation_destroy(compilation);
  dwconv_device_destroy(device);
  return 0;
}
