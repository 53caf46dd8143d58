// Catches WebGPU's errors, submits commands, reads results back and times runs.

#include "Device.h"

#include <cstring>

namespace mlir::dwconv::runtime::webgpu {

Status WebGPUDevice::checked(const char *what,
                             const std::function<void()> &work) {
  std::scoped_lock lock(mutex);
  api.wgpuDevicePushErrorScope(handle, WGPUErrorFilter_OutOfMemory);
  api.wgpuDevicePushErrorScope(handle, WGPUErrorFilter_Validation);
  work();

  // wgpu-native answers before it returns. Running out of memory causes
  // validation errors, so it is popped last and has the final word.
  Status status = DWCONV_OK;
  auto onPop = [](WGPUPopErrorScopeStatus, WGPUErrorType type,
                  WGPUStringView message, void *out, void *) {
    if (type != WGPUErrorType_NoError)
      *static_cast<Status *>(out) =
          fail(type == WGPUErrorType_OutOfMemory ? DWCONV_OUT_OF_MEMORY
                                                 : DWCONV_DRIVER_ERROR,
               toText(message));
  };
  for (int scope = 0; scope < 2; ++scope)
    api.wgpuDevicePopErrorScope(handle,
                                {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = onPop,
                                 .userdata1 = &status});
  return within(status, "cannot ", what);
}

Status
WebGPUDevice::submit(const std::function<void(WGPUCommandEncoder)> &fill) {
  std::scoped_lock lock(mutex);
  Handle<WGPUCommandBuffer> commands;
  // wgpu-native aborts on submitting invalid commands, so they are checked
  // first.
  DWCONV_TRY(checked("encode commands", [&] {
    Handle<WGPUCommandEncoder> encoder =
        own(api.wgpuDeviceCreateCommandEncoder(handle, nullptr),
            api.wgpuCommandEncoderRelease);
    fill(encoder.get());
    commands = own(api.wgpuCommandEncoderFinish(encoder.get(), nullptr),
                   api.wgpuCommandBufferRelease);
  }));
  return checked("submit commands", [&] {
    WGPUCommandBuffer only = commands.get();
    api.wgpuQueueSubmit(queue.get(), 1, &only);
    api.wgpuDevicePoll(handle, /*wait=*/true, nullptr);
  });
}

Status WebGPUDevice::allocate(uint64_t size, WGPUBufferUsage usage,
                              Handle<WGPUBuffer> &out) {
  WGPUBufferDescriptor descriptor{.usage = usage, .size = size};
  return checked("create a buffer", [&] {
    out = own(api.wgpuDeviceCreateBuffer(handle, &descriptor),
              api.wgpuBufferRelease);
  });
}

Status WebGPUDevice::readBack(
    uint64_t size,
    const std::function<void(WGPUCommandEncoder, WGPUBuffer)> &fill,
    const std::function<void(const std::byte *)> &read) {
  std::scoped_lock lock(mutex);
  Handle<WGPUBuffer> staging;
  DWCONV_TRY(allocate(size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                      staging));
  DWCONV_TRY(submit(
      [&](WGPUCommandEncoder encoder) { fill(encoder, staging.get()); }));

  bool isMapped = false;
  auto onMap = [](WGPUMapAsyncStatus status, WGPUStringView, void *out,
                  void *) {
    *static_cast<bool *>(out) = status == WGPUMapAsyncStatus_Success;
  };
  DWCONV_TRY(checked("map a buffer", [&] {
    api.wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback = onMap,
                            .userdata1 = &isMapped});
    api.wgpuDevicePoll(handle, /*wait=*/true, nullptr);
  }));
  if (!isMapped)
    return fail(DWCONV_DEVICE_LOST, "cannot map a buffer: the device was lost");
  read(static_cast<const std::byte *>(
      api.wgpuBufferGetConstMappedRange(staging.get(), 0, size)));
  api.wgpuBufferUnmap(staging.get());
  return DWCONV_OK;
}

Status WebGPUDevice::run(std::span<Launch *const> launches,
                         uint64_t *nanoseconds) {
  WGPUComputePassDescriptor descriptor{};
  auto encodePass = [&](WGPUCommandEncoder encoder) {
    auto pass =
        own(api.wgpuCommandEncoderBeginComputePass(encoder, &descriptor),
            api.wgpuComputePassEncoderRelease);
    encode(pass.get(), launches);
    api.wgpuComputePassEncoderEnd(pass.get());
  };
  if (!nanoseconds)
    return submit(encodePass);
  if (!api.wgpuDeviceHasFeature(handle, WGPUFeatureName_TimestampQuery))
    return fail(DWCONV_UNSUPPORTED,
                "the device lacks the feature timestamp-query");

  std::array<uint64_t, 2> ticks{};
  Handle<WGPUQuerySet> queries;
  Handle<WGPUBuffer> resolved;
  DWCONV_TRY(checked("create a query set", [&] {
    WGPUQuerySetDescriptor two{.type = WGPUQueryType_Timestamp, .count = 2};
    queries = own(api.wgpuDeviceCreateQuerySet(handle, &two),
                  api.wgpuQuerySetRelease);
  }));
  DWCONV_TRY(allocate(sizeof(ticks),
                      WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
                      resolved));
  WGPUComputePassTimestampWrites writes{queries.get(), 0, 1};
  descriptor.timestampWrites = &writes;
  DWCONV_TRY(readBack(
      sizeof(ticks),
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        encodePass(encoder);
        api.wgpuCommandEncoderResolveQuerySet(encoder, queries.get(), 0, 2,
                                              resolved.get(), 0);
        api.wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved.get(), 0,
                                                 staging, 0, sizeof(ticks));
      },
      [&](const std::byte *bytes) {
        std::memcpy(ticks.data(), bytes, sizeof(ticks));
      }));
  *nanoseconds =
      static_cast<uint64_t>(static_cast<double>(ticks[1] - ticks[0]) *
                            api.wgpuQueueGetTimestampPeriod(queue.get()));
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::webgpu
