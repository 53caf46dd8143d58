// Compiles OpenCL kernels, sets their arguments and runs them.

#include "Device.h"
#include "Support.h"

#include <algorithm>

namespace mlir::dwconv::runtime::opencl {

using namespace artifact;

namespace {

struct OpenCLPipeline final : Pipeline {
  Owned<cl_program> program;
};

/// Has a cl_kernel to itself, so that its arguments are set only once.
class OpenCLLaunch final : public Launch {
public:
  using Launch::Launch;

  Status bind(const OpenCLDevice &device);

  Owned<cl_kernel> kernel;

private:
  Status setMemory(const Api &api, uint32_t index, cl_mem memory);
  Status bindResource(const Api &api, uint32_t index,
                      const BoundResource &bound);
  Status bindParameters(const OpenCLDevice &device);

  /// Sub-buffers, and the parameter block.
  std::vector<Owned<cl_mem>> memories;
};

} // namespace

Status OpenCLDevice::createPipeline(const KernelT &kernel,
                                    std::unique_ptr<Pipeline> &out) {
  for (const auto &binding : kernel.bindings)
    if (binding->kind == StorageKind::Texture3D &&
        binding->access != Access::Read &&
        queryText(api.clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS)
                .find("cl_khr_3d_image_writes") == std::string::npos)
      return fail(DWCONV_UNSUPPORTED,
                  "the device lacks the feature cl_khr_3d_image_writes");

  auto pipeline = std::make_unique<OpenCLPipeline>();
  const char *source = reinterpret_cast<const char *>(kernel.code.data());
  size_t length = kernel.code.size();
  DWCONV_TRY(create(pipeline->program, api.clReleaseProgram, "create a program",
                    api.clCreateProgramWithSource, context, 1, &source,
                    &length));
  cl_program program = pipeline->program.get();
  std::string options =
      concat("-w -cl-std=CL1.2",
             kernel.mathMode == MathMode::Fast ? " -cl-fast-relaxed-math" : "");
  cl_int built =
      api.clBuildProgram(program, 1, &id, options.c_str(), nullptr, nullptr);
  if (built == CL_BUILD_PROGRAM_FAILURE)
    return fail(DWCONV_DRIVER_ERROR, "cannot compile OpenCL C: ",
                queryText(api.clGetProgramBuildInfo, program, id,
                          CL_PROGRAM_BUILD_LOG));
  DWCONV_TRY(check(built, "compile OpenCL C"));
  out = std::move(pipeline);
  return DWCONV_OK;
}

Status OpenCLLaunch::setMemory(const Api &api, uint32_t index, cl_mem memory) {
  return check(api.clSetKernelArg(kernel.get(), index, sizeof(cl_mem),
                                  static_cast<const void *>(&memory)),
               "set a kernel's memory");
}

Status OpenCLLaunch::bindResource(const Api &api, uint32_t index,
                                  const BoundResource &bound) {
  if (bound.texture)
    return setMemory(api, index,
                     static_cast<OpenCLTexture *>(bound.texture)->handle);
  cl_mem whole = static_cast<OpenCLBuffer *>(bound.buffer)->handle;
  // Using a buffer and one of its sub-buffers together is undefined.
  if (bound.offset == 0 && std::ranges::count(desc.resources, bound.buffer,
                                              &BoundResource::buffer) == 1)
    return setMemory(api, index, whole);
  cl_buffer_region region{bound.offset, bound.size};
  DWCONV_TRY(create(memories.emplace_back(), api.clReleaseMemObject,
                    "create a sub-buffer", api.clCreateSubBuffer, whole, 0,
                    CL_BUFFER_CREATE_TYPE_REGION, &region));
  return setMemory(api, index, memories.back().get());
}

Status OpenCLLaunch::bindParameters(const OpenCLDevice &device) {
  const Api &api = device.api;
  if (std::vector block = desc.parameterBlock; !block.empty()) {
    DWCONV_TRY(create(memories.emplace_back(), api.clReleaseMemObject,
                      "create a parameter block", api.clCreateBuffer,
                      device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      std::span(block).size_bytes(), block.data()));
    return setMemory(api, desc.kernel->parameterNumber, memories.back().get());
  }
  for (size_t i = 0; i < desc.parameters.size(); ++i)
    DWCONV_TRY(check(api.clSetKernelArg(kernel.get(),
                                        desc.kernel->parameters[i]->location,
                                        sizeof(uint32_t), &desc.parameters[i]),
                     "set a kernel's parameter"));
  return DWCONV_OK;
}

Status OpenCLLaunch::bind(const OpenCLDevice &device) {
  const Api &api = device.api;
  DWCONV_TRY(create(kernel, api.clReleaseKernel, "create a kernel",
                    api.clCreateKernel,
                    static_cast<OpenCLPipeline *>(desc.pipeline)->program.get(),
                    desc.kernel->entry.c_str()));
  for (size_t i = 0; i < desc.resources.size(); ++i)
    DWCONV_TRY(
        bindResource(api, desc.kernel->bindings[i]->number, desc.resources[i]));
  return bindParameters(device);
}

Status OpenCLDevice::createLaunch(LaunchDesc desc,
                                  std::unique_ptr<Launch> &out) {
  auto launch = std::make_unique<OpenCLLaunch>(std::move(desc));
  DWCONV_TRY(launch->bind(*this));
  out = std::move(launch);
  return DWCONV_OK;
}

Status OpenCLDevice::enqueue(const Launch &launch,
                             Owned<cl_event> *event) const {
  std::array<size_t, 3> local{};
  std::array<size_t, 3> global{};
  for (size_t axis = 0; axis < local.size(); ++axis) {
    local[axis] = toArray(launch.desc.kernel->workgroupSize)[axis];
    global[axis] = local[axis] * launch.desc.grid[axis];
  }
  cl_event made = nullptr;
  DWCONV_TRY(
      check(api.clEnqueueNDRangeKernel(
                queue, static_cast<const OpenCLLaunch &>(launch).kernel.get(),
                global.size(), nullptr, global.data(), local.data(), 0, nullptr,
                event ? &made : nullptr),
            "launch a kernel"));
  if (event)
    *event = own(made, api.clReleaseEvent);
  return DWCONV_OK;
}

Status OpenCLDevice::run(std::span<Launch *const> launches,
                         uint64_t *nanoseconds) {
  std::scoped_lock lock(mutex);
  Status status = runAndWait(launches, nanoseconds);
  // After a failure, launches that were enqueued must end before their memory.
  if (status != DWCONV_OK)
    api.clFinish(queue);
  return status;
}

Status OpenCLDevice::runAndWait(std::span<Launch *const> launches,
                                uint64_t *nanoseconds) {
  Owned<cl_event> first;
  Owned<cl_event> last;
  DWCONV_TRY(enqueue(*launches.front(), &first));
  for (size_t i = 1; i < launches.size(); ++i)
    DWCONV_TRY(
        enqueue(*launches[i], i + 1 == launches.size() ? &last : nullptr));
  cl_event end = last ? last.get() : first.get();
  DWCONV_TRY(check(api.clWaitForEvents(1, &end), "wait for the device"));
  if (!nanoseconds)
    return DWCONV_OK;

  auto started = query<cl_ulong>(api.clGetEventProfilingInfo, first.get(),
                                 CL_PROFILING_COMMAND_START);
  auto ended = query<cl_ulong>(api.clGetEventProfilingInfo, end,
                               CL_PROFILING_COMMAND_END);
  if (ended == 0)
    return fail(DWCONV_UNSUPPORTED,
                "the queue does not have profiling enabled");
  *nanoseconds = ended - started;
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::opencl
