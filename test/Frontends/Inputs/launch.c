// Runs the launches that launch.py writes with OpenCL, on copies of the
// memrefs. A memref arrives as its allocation, data, offset, size and stride.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
  cl_mem buffer;
  float *data;
  size_t bytes;
} Binding;

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_uint numArguments;
static cl_uint numBindings;
static Binding bindings[16];

static void check(cl_int status) {
  if (status != CL_SUCCESS)
    _Exit(1);
}

void load(void *allocation, const char *source, int64_t offset, size_t size,
          int64_t stride) {
  if (!context) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
  }
  cl_program program =
      clCreateProgramWithSource(context, 1, &source, &size, NULL);
  check(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
  check(clCreateKernelsInProgram(program, 1, &kernel, NULL));
  numArguments = numBindings = 0;
}

void bind_buffer(void *allocation, float *data, int64_t offset, size_t size,
                 int64_t stride) {
  size_t bytes = size * sizeof(float);
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data + offset, NULL);
  bindings[numBindings++] = (Binding){buffer, data + offset, bytes};
  check(clSetKernelArg(kernel, numArguments++, sizeof(cl_mem),
                       (const void *)&buffer));
}

void bind_integer(int32_t value) {
  check(clSetKernelArg(kernel, numArguments++, sizeof(value), &value));
}

void bind_real(float value) {
  check(clSetKernelArg(kernel, numArguments++, sizeof(value), &value));
}

void launch(size_t gridX, size_t gridY, size_t gridZ, size_t x, size_t y,
            size_t z) {
  size_t local[] = {x, y, z};
  size_t global[] = {gridX * x, gridY * y, gridZ * z};
  check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL,
                               NULL));
  for (cl_uint index = 0; index < numBindings; ++index) {
    cl_kernel_arg_type_qualifier qualifier = 0;
    check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER,
                             sizeof(qualifier), &qualifier, NULL));
    Binding binding = bindings[index];
    if (!(qualifier & CL_KERNEL_ARG_TYPE_CONST))
      check(clEnqueueReadBuffer(queue, binding.buffer, CL_TRUE, 0,
                                binding.bytes, binding.data, 0, NULL, NULL));
  }
}
