// The OpenCL back end's device, buffers and textures.

#ifndef DWCONV_RUNTIME_OPENCL_DEVICE_H
#define DWCONV_RUNTIME_OPENCL_DEVICE_H

#include "Api.h"
#include "Backend.h"

#include <mutex>

namespace mlir::dwconv::runtime::opencl {

class OpenCLBuffer final : public Buffer {
public:
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override;
  Status download(uint64_t offset, std::span<std::byte> bytes) override;

  /// The host's buffer, or `owned`.
  cl_mem handle = nullptr;
  Owned<cl_mem> owned;
};

class OpenCLTexture final : public Texture {
public:
  Status upload(std::span<const std::byte> bytes) override;
  Status download(std::span<std::byte> bytes) override;

  /// The host's image, or `owned`.
  cl_mem handle = nullptr;
  Owned<cl_mem> owned;
};

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(const Api &api) : api(api) {}

  /// Makes a context and a queue on `chosen`.
  Status open(cl_device_id chosen);
  /// Works in the context, and on the device, of `hostQueue`.
  Status adopt(cl_command_queue hostQueue);

  bool accepts(artifact::Language language) const override {
    return language == artifact::Language::OpenCL;
  }
  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) override;
  Status createTexture(const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) override;
  Status createPipeline(const artifact::KernelT &kernel,
                        std::unique_ptr<Pipeline> &out) override;
  Status createLaunch(LaunchDesc desc, std::unique_ptr<Launch> &out) override;
  Status run(std::span<Launch *const> launches, uint64_t *nanoseconds) override;

  /// Enqueues `launch`, and sets `event` unless that is null.
  Status enqueue(const Launch &launch, Owned<cl_event> *event = nullptr) const;

  const Api api;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;

private:
  Status runAndWait(std::span<Launch *const> launches, uint64_t *nanoseconds);

  cl_device_id id = nullptr;
  Owned<cl_context> ownContext;
  Owned<cl_command_queue> ownQueue;
  /// Keeps one run's kernels out of another's time.
  std::mutex mutex;
};

} // namespace mlir::dwconv::runtime::opencl

#endif // DWCONV_RUNTIME_OPENCL_DEVICE_H
