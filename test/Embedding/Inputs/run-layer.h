/* Runs an artifact of layer.mlir's shape, and prints its last output. */

#include <dwconv-c/Runtime.h>

#include <stdio.h>
#include <stdlib.h>

static void check(dwconv_status status) {
  if (status != DWCONV_OK) {
    fprintf(stderr, "%s\n", dwconv_last_error());
    exit(1);
  }
}

/* Returns a buffer whose `count` floats are 0, 1, 2 and so on. */
static dwconv_buffer *upload(dwconv_device *device, size_t count) {
  float values[128];
  for (size_t i = 0; i < count; ++i)
    values[i] = (float)i;
  dwconv_buffer *buffer;
  check(dwconv_buffer_create(device, count * sizeof(float), &buffer));
  check(dwconv_buffer_upload(buffer, 0, values, count * sizeof(float)));
  return buffer;
}

static void runLayer(dwconv_device *device, const void *bytes, size_t size) {
  dwconv_value arguments[] = {{.buffer = upload(device, 4 * 4 * 8)},
                              {.buffer = upload(device, 3 * 3 * 8)}};
  dwconv_value result = {.buffer = upload(device, 2 * 2 * 8)};

  dwconv_program *program;
  check(dwconv_program_load(device, bytes, size, &program));
  dwconv_call_desc desc = {sizeof desc, .arguments = arguments,
                           .argument_count = 2, .results = &result,
                           .result_count = 1};
  dwconv_call *call;
  check(dwconv_call_prepare(program, &desc, &call));
  check(dwconv_device_run(device, &call, 1, NULL));

  float last;
  check(dwconv_buffer_download(result.buffer, 31 * sizeof last, &last,
                               sizeof last));
  printf("last output: %g\n", last);
  dwconv_call_destroy(call);
  dwconv_program_destroy(program);
  dwconv_buffer_destroy(arguments[0].buffer);
  dwconv_buffer_destroy(arguments[1].buffer);
  dwconv_buffer_destroy(result.buffer);
}
