// The C API for adopting a host's Metal objects and encoding into its encoders.

#include "Call.h"
#include "Device.h"
#include "dwconv-c/RuntimeMetal.h"

using namespace mlir::dwconv::runtime;
using namespace mlir::dwconv::runtime::metal;

dwconv_status dwconv_metal_device_adopt(void *queue, dwconv_device **out) {
  *out = nullptr;
  if (!queue)
    return fail(DWCONV_INVALID_ARGUMENT, "expected a command queue");
  *out =
      new MetalDevice(NS::RetainPtr(static_cast<MTL::CommandQueue *>(queue)));
  return DWCONV_OK;
}

dwconv_status dwconv_metal_buffer_adopt(dwconv_device *device, void *buffer,
                                        dwconv_buffer **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_METAL));
  auto wrapper = std::make_unique<MetalBuffer>();
  wrapper->handle = NS::RetainPtr(static_cast<MTL::Buffer *>(buffer));
  uint64_t size = wrapper->handle->length();
  return adoptBuffer(*static_cast<Device *>(device), size, std::move(wrapper),
                     out);
}

dwconv_status dwconv_metal_texture_adopt(dwconv_device *device, void *texture,
                                         const dwconv_texture_desc *desc,
                                         dwconv_texture **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_METAL));
  auto wrapper = std::make_unique<MetalTexture>();
  wrapper->handle = NS::RetainPtr(static_cast<MTL::Texture *>(texture));
  return adoptTexture(*static_cast<Device *>(device), *desc, std::move(wrapper),
                      out);
}

dwconv_status dwconv_metal_call_encode(dwconv_call *call, void *encoder) {
  auto &compute = *static_cast<MTL::ComputeCommandEncoder *>(encoder);
  if (compute.dispatchType() != MTL::DispatchTypeSerial)
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected an encoder of the serial dispatch type");
  return static_cast<Call *>(call)->record(DWCONV_BACKEND_METAL,
                                           [&](auto launches) {
                                             encode(compute, launches);
                                             return DWCONV_OK;
                                           });
}
