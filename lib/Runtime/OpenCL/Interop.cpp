// The C API for adopting a host's OpenCL queue and memory.

#include "Call.h"
#include "Device.h"
#include "dwconv-c/RuntimeOpenCL.h"

using namespace mlir::dwconv::runtime;
using namespace mlir::dwconv::runtime::opencl;

dwconv_status dwconv_opencl_device_adopt(cl_command_queue queue,
                                         dwconv_device **out) {
  *out = nullptr;
  Api api;
  DWCONV_TRY(api.load());
  auto device = std::make_unique<OpenCLDevice>(api);
  DWCONV_TRY(device->adopt(queue));
  *out = device.release();
  return DWCONV_OK;
}

dwconv_status dwconv_opencl_buffer_adopt(dwconv_device *device, cl_mem buffer,
                                         dwconv_buffer **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_OPENCL));
  auto &self = *static_cast<OpenCLDevice *>(device);
  auto wrapper = std::make_unique<OpenCLBuffer>();
  wrapper->handle = buffer;
  auto size = query<size_t>(self.api.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  return adoptBuffer(self, size, std::move(wrapper), out);
}

dwconv_status dwconv_opencl_texture_adopt(dwconv_device *device, cl_mem image,
                                          const dwconv_texture_desc *desc,
                                          dwconv_texture **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_OPENCL));
  auto wrapper = std::make_unique<OpenCLTexture>();
  wrapper->handle = image;
  return adoptTexture(*static_cast<OpenCLDevice *>(device), *desc,
                      std::move(wrapper), out);
}

dwconv_status dwconv_opencl_call_enqueue(dwconv_call *call) {
  auto &self = *static_cast<Call *>(call);
  return self.record(DWCONV_BACKEND_OPENCL, [&](auto launches) {
    for (const Launch *launch : launches)
      DWCONV_TRY(static_cast<OpenCLDevice &>(self.device).enqueue(*launch));
    return DWCONV_OK;
  });
}
