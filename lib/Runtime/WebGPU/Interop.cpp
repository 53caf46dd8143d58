// The C API for adopting a host's WebGPU objects and encoding into its passes.

#include "Call.h"
#include "Device.h"
#include "dwconv-c/RuntimeWebGPU.h"

using namespace mlir::dwconv::runtime;
using namespace mlir::dwconv::runtime::webgpu;

dwconv_status dwconv_webgpu_device_adopt(WGPUAdapter adapter, WGPUDevice device,
                                         dwconv_device **out) {
  *out = nullptr;
  if (!adapter || !device)
    return fail(DWCONV_INVALID_ARGUMENT, "expected an adapter and a device");
  Api api;
  DWCONV_TRY(api.load());
  auto wrapper = std::make_unique<WebGPUDevice>(api);
  wrapper->adopt(adapter, device);
  *out = wrapper.release();
  return DWCONV_OK;
}

dwconv_status dwconv_webgpu_buffer_adopt(dwconv_device *device,
                                         WGPUBuffer buffer,
                                         dwconv_buffer **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_WEBGPU));
  auto &self = *static_cast<WebGPUDevice *>(device);
  auto wrapper = std::make_unique<WebGPUBuffer>();
  wrapper->handle = buffer;
  return adoptBuffer(self, self.api.wgpuBufferGetSize(buffer),
                     std::move(wrapper), out);
}

dwconv_status dwconv_webgpu_texture_adopt(dwconv_device *device,
                                          WGPUTexture texture,
                                          const dwconv_texture_desc *desc,
                                          dwconv_texture **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_WEBGPU));
  auto &self = *static_cast<WebGPUDevice *>(device);
  auto wrapper = std::make_unique<WebGPUTexture>();
  DWCONV_TRY(wrapper->use(self, texture));
  return adoptTexture(self, *desc, std::move(wrapper), out);
}

dwconv_status dwconv_webgpu_call_encode(dwconv_call *call,
                                        WGPUComputePassEncoder pass) {
  auto &self = *static_cast<Call *>(call);
  return self.record(DWCONV_BACKEND_WEBGPU, [&](auto launches) {
    static_cast<WebGPUDevice &>(self.device).encode(pass, launches);
    return DWCONV_OK;
  });
}
