// Runs an artifact from C. Its function takes (x: tensor<?xf32>, factor: f32),
// and returns x * factor^3 and a vector of three elements.

#include "dwconv-c/Runtime.h"

#include <stdio.h>
#include <stdlib.h>

static void check(dwconv_status status) {
  if (status == DWCONV_OK)
    return;
  fprintf(stderr, "%s\n", dwconv_last_error());
  exit(EXIT_FAILURE);
}

static dwconv_program *load(dwconv_device *device, const char *path) {
  static char bytes[1 << 16];
  size_t size = 0;
  FILE *file = path ? fopen(path, "rb") : NULL;
  if (file) {
    size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
  }
  dwconv_program *program;
  check(dwconv_program_load(device, bytes, size, &program));
  return program;
}

int main(int argc, char **argv) {
  dwconv_device *device;
  check(dwconv_device_open(NULL, &device));
  dwconv_program *program = load(device, argv[1]);

  // Give the arguments' shapes, and ask what the results need.
  float data[2] = {1, 2};
  int64_t shape[1] = {2};
  dwconv_value arguments[2] = {{.shape = shape, .rank = 1}, {.real = 2}};
  dwconv_value results[2] = {0};
  dwconv_value_size sizes[2];
  check(dwconv_program_measure(program, 0, arguments, 2, NULL, sizes));
  check(dwconv_buffer_create(device, sizeof(data), &arguments[0].buffer));
  for (int i = 0; i < 2; ++i)
    check(dwconv_buffer_create(device, sizes[i].bytes, &results[i].buffer));

  // Prepare once, and run as often as needed.
  dwconv_call_desc desc = {sizeof(desc), .arguments = arguments,
                           .argument_count = 2, .results = results,
                           .result_count = 2};
  dwconv_call *call;
  check(dwconv_call_prepare(program, &desc, &call));
  check(dwconv_buffer_upload(arguments[0].buffer, 0, data, sizeof(data)));
  check(dwconv_device_run(device, &call, 1, NULL));
  check(dwconv_buffer_download(results[0].buffer, 0, data, sizeof(data)));
  printf("%g %g\n", data[0], data[1]);

  dwconv_call_destroy(call);
  dwconv_buffer_destroy(results[1].buffer);
  dwconv_buffer_destroy(results[0].buffer);
  dwconv_buffer_destroy(arguments[0].buffer);
  dwconv_program_destroy(program);
  dwconv_device_destroy(device);
  return EXIT_SUCCESS;
}
