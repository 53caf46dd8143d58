// The WebGPU back end's device, buffers and textures.

#ifndef DWCONV_RUNTIME_WEBGPU_DEVICE_H
#define DWCONV_RUNTIME_WEBGPU_DEVICE_H

#include "Api.h"
#include "Backend.h"

#include <functional>
#include <mutex>

namespace mlir::dwconv::runtime::webgpu {

class WebGPUDevice final : public Device {
public:
  explicit WebGPUDevice(const Api &api) : api(api) {}

  /// Requests a device of `adapter` with the `wanted` dwconv_feature bits.
  Status open(WGPUAdapter adapter, uint32_t wanted);
  void adopt(WGPUAdapter adapter, WGPUDevice hostDevice);

  bool accepts(artifact::Language language) const override {
    return language == artifact::Language::WGSL;
  }
  bool canReadAndWriteOneBuffer() const override { return false; }
  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) override;
  Status createTexture(const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) override;
  Status createPipeline(const artifact::KernelT &kernel,
                        std::unique_ptr<Pipeline> &out) override;
  Status createLaunch(LaunchDesc desc, std::unique_ptr<Launch> &out) override;
  Status run(std::span<Launch *const> launches, uint64_t *nanoseconds) override;

  void encode(WGPUComputePassEncoder pass,
              std::span<Launch *const> launches) const;

  /// Calls `work`, and fails with the first error that WebGPU raises in it.
  Status checked(const char *what, const std::function<void()> &work);
  /// Submits what `fill` encodes, along with queued writes, and waits.
  Status submit(const std::function<void(WGPUCommandEncoder)> &fill);
  /// Submits what `fill` encodes to fill a buffer of `size` bytes, and gives
  /// that buffer's contents to `read`.
  Status
  readBack(uint64_t size,
           const std::function<void(WGPUCommandEncoder, WGPUBuffer)> &fill,
           const std::function<void(const std::byte *)> &read);
  Status allocate(uint64_t size, WGPUBufferUsage usage,
                  Handle<WGPUBuffer> &out);

  const Api api;
  /// These three are null when the device is a host's.
  Handle<WGPUInstance> instance;
  Handle<WGPUAdapter> ownAdapter;
  Handle<WGPUDevice> owned;
  WGPUDevice handle = nullptr;
  Handle<WGPUQueue> queue;
  /// Guards the device's stack of error scopes, its queue and its callbacks.
  std::recursive_mutex mutex;
};

class WebGPUBuffer final : public Buffer {
public:
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override;
  Status download(uint64_t offset, std::span<std::byte> bytes) override;

  /// The host's buffer, or `owned`.
  WGPUBuffer handle = nullptr;
  Handle<WGPUBuffer> owned;
};

class WebGPUTexture final : public Texture {
public:
  Status upload(std::span<const std::byte> bytes) override;
  Status download(std::span<std::byte> bytes) override;

  /// Sets `handle` to the host's texture or to `owned`, and makes `view`.
  Status use(WebGPUDevice &device, WGPUTexture texture);

  WGPUTexture handle = nullptr;
  Handle<WGPUTexture> owned;
  Handle<WGPUTextureView> view;
};

inline WGPUTextureFormat toWebGPU(artifact::TextureFormat format) {
  return format == artifact::TextureFormat::RGBA16F
             ? WGPUTextureFormat_RGBA16Float
             : WGPUTextureFormat_RGBA32Float;
}

} // namespace mlir::dwconv::runtime::webgpu

#endif // DWCONV_RUNTIME_WEBGPU_DEVICE_H
