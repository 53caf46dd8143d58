// The functions of webgpu.h that the back end uses, loaded from wgpu-native at
// run time. Three are wgpu-native's own: listing adapters, polling and the
// timestamp period.

#ifndef DWCONV_RUNTIME_WEBGPU_API_H
#define DWCONV_RUNTIME_WEBGPU_API_H

#include "Handle.h"
#include "Status.h"

#include <wgpu.h>

// clang-format off
#define DWCONV_WEBGPU_FUNCTIONS(X)                                             \
  X(wgpuCreateInstance) X(wgpuInstanceEnumerateAdapters) X(wgpuInstanceRelease)\
  X(wgpuAdapterGetInfo) X(wgpuAdapterInfoFreeMembers) X(wgpuAdapterGetLimits)  \
  X(wgpuAdapterHasFeature) X(wgpuAdapterRequestDevice) X(wgpuAdapterRelease)   \
  X(wgpuDeviceGetLimits) X(wgpuDeviceHasFeature) X(wgpuDeviceGetQueue)         \
  X(wgpuDevicePushErrorScope) X(wgpuDevicePopErrorScope) X(wgpuDevicePoll)     \
  X(wgpuDeviceRelease) X(wgpuQueueSubmit) X(wgpuQueueGetTimestampPeriod)       \
  X(wgpuQueueWriteBuffer) X(wgpuQueueWriteTexture) X(wgpuQueueRelease)         \
  X(wgpuDeviceCreateBuffer) X(wgpuBufferGetSize) X(wgpuBufferMapAsync)         \
  X(wgpuBufferGetConstMappedRange) X(wgpuBufferUnmap) X(wgpuBufferRelease)     \
  X(wgpuDeviceCreateTexture) X(wgpuTextureRelease)                             \
  X(wgpuTextureCreateView) X(wgpuTextureViewRelease)                           \
  X(wgpuDeviceCreateShaderModule) X(wgpuShaderModuleRelease)                   \
  X(wgpuDeviceCreateBindGroupLayout) X(wgpuBindGroupLayoutRelease)             \
  X(wgpuDeviceCreatePipelineLayout) X(wgpuPipelineLayoutRelease)               \
  X(wgpuDeviceCreateComputePipeline) X(wgpuComputePipelineRelease)             \
  X(wgpuDeviceCreateBindGroup) X(wgpuBindGroupRelease)                         \
  X(wgpuDeviceCreateQuerySet) X(wgpuQuerySetRelease)                           \
  X(wgpuDeviceCreateCommandEncoder) X(wgpuCommandEncoderFinish)                \
  X(wgpuCommandEncoderCopyBufferToBuffer)                                      \
  X(wgpuCommandEncoderCopyTextureToBuffer)                                     \
  X(wgpuCommandEncoderResolveQuerySet) X(wgpuCommandEncoderBeginComputePass)   \
  X(wgpuCommandEncoderRelease) X(wgpuCommandBufferRelease)                     \
  X(wgpuComputePassEncoderSetPipeline) X(wgpuComputePassEncoderSetBindGroup)   \
  X(wgpuComputePassEncoderDispatchWorkgroups) X(wgpuComputePassEncoderEnd)     \
  X(wgpuComputePassEncoderRelease)
// clang-format on

namespace mlir::dwconv::runtime::webgpu {

struct Api {
  Status load();

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DWCONV_DECLARE(name)                                                   \
  std::add_pointer_t<decltype(::name)> name = nullptr;
  DWCONV_WEBGPU_FUNCTIONS(DWCONV_DECLARE)
#undef DWCONV_DECLARE
  // NOLINTEND(bugprone-macro-parentheses)
};

inline std::string_view toText(WGPUStringView text) {
  if (!text.data)
    return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data)
                                    : std::string_view(text.data, text.length);
}

} // namespace mlir::dwconv::runtime::webgpu

#endif // DWCONV_RUNTIME_WEBGPU_API_H
