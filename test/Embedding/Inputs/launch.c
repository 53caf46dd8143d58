/* Launches dynamic.mlir on OpenCL at several sizes, knowing only launch.h. */

#include "launch.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAPS = 3, MAX_ELEMENTS = 1 << 14 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL failed with %d\n", status);
    exit(1);
  }
}

static cl_kernel build(const dwk_kernel *kernel) {
  static char text[1 << 20];
  FILE *file = fopen(kernel->file, "rb");
  size_t size = fread(text, 1, sizeof text, file);
  fclose(file);
  const char *source = text;
  cl_program program =
      clCreateProgramWithSource(context, 1, &source, &size, NULL);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  return clCreateKernel(program, kernel->entry, NULL);
}

static cl_mem allocate(const dwk_memory *memory, void *contents) {
  return clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0,
                        (size_t)memory->bytes, contents, NULL);
}

/* `buffers` has an array for each dwk_place. */
static void launch(const dwk_dispatch *dispatch, cl_mem *const *buffers) {
  cl_kernel kernel = build(&dispatch->kernel);
  for (uint32_t i = 0; i < dispatch->binding_count; ++i) {
    const dwk_binding *binding = &dispatch->bindings[i];
    check(clSetKernelArg(kernel, binding->number, sizeof(cl_mem),
                         &buffers[binding->place][binding->index]));
  }
  for (uint32_t i = 0; i < dispatch->parameter_count; ++i)
    check(clSetKernelArg(kernel, dispatch->parameter_numbers[i], 4,
                         &dispatch->parameters[i]));
  size_t local[3], global[3];
  for (int axis = 0; axis < 3; ++axis) {
    local[axis] = dispatch->kernel.workgroup_size[axis];
    global[axis] = local[axis] * dispatch->grid[axis];
  }
  check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL,
                               NULL));
}

static float x[MAX_ELEMENTS], w[MAX_ELEMENTS], y[MAX_ELEMENTS];

static int countWrong(const dwk_layer_sizes *sizes, int64_t outputs) {
  const int64_t width = sizes->arg0_dim1, channels = sizes->arg0_dim2;
  int wrong = 0;
  for (int64_t i = 0; i < sizes->arg0_dim0 * outputs * channels; ++i) {
    const int64_t c = i % channels, n = i / channels / outputs;
    float sum = 0;
    for (int64_t tap = 0; tap < TAPS; ++tap) {
      const int64_t at = i / channels % outputs * sizes->arg2 + tap - 1;
      if (at >= 0 && at < width)
        sum += x[(n * width + at) * channels + c] * w[c * TAPS + tap];
    }
    wrong += y[i] != sum * sizes->arg3;
  }
  return wrong;
}

static void run(dwk_layer_sizes sizes) {
  dwk_layer_plan plan;
  const char *refusal = dwk_layer_make_plan(&sizes, NULL, &plan);
  if (refusal) {
    printf("refused: %s\n", refusal);
    return;
  }
  static float packed[MAX_ELEMENTS];
  dwk_pack(&plan.arguments[1], w, NULL, packed);

  cl_mem arguments[] = {allocate(&plan.arguments[0].memory, x),
                        allocate(&plan.arguments[1].memory, packed)};
  cl_mem result = allocate(&plan.results[0].memory, NULL);
  cl_mem slot = allocate(&plan.slots[0], NULL);
  cl_mem *buffers[] = {arguments, &result, NULL, &slot};
  for (int i = 0; i < dwk_layer_num_dispatches; ++i)
    launch(&plan.dispatches[i], buffers);
  check(clEnqueueReadBuffer(queue, result, CL_TRUE, 0,
                            (size_t)plan.results[0].memory.bytes, y, 0, NULL,
                            NULL));
  const int64_t *shape = plan.results[0].shape;
  printf("%dx%dx%d: %d wrong\n", (int)shape[0], (int)shape[1], (int)shape[2],
         countWrong(&sizes, shape[1]));
}

int main(void) {
  cl_platform_id platform;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  /* Small integers make every sum exact. */
  for (int i = 0; i < MAX_ELEMENTS; ++i) {
    x[i] = (float)(i % 13 - 6);
    w[i] = (float)(i % 7 - 3);
  }
  /* The input's batch, width and channels; the filter's; stride; scale. */
  run((dwk_layer_sizes){1, 16, 8, 8, 1, 1.0F});
  run((dwk_layer_sizes){3, 37, 5, 5, 2, 0.5F});
  run((dwk_layer_sizes){2, 1, 13, 13, 3, -2.0F});
  run((dwk_layer_sizes){1, 16, 8, 7, 1, 1.0F});
  run((dwk_layer_sizes){1, 16, 8, 8, 0, 1.0F});
  run((dwk_layer_sizes){-1, 16, 8, 8, 1, 1.0F});
  run((dwk_layer_sizes){INT64_MAX, INT64_MAX, 8, 8, 1, 1.0F});
  return 0;
}
