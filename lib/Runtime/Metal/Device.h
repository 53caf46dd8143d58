// The Metal back end's device, buffers and textures, on Apple's metal-cpp.

#ifndef DWCONV_RUNTIME_METAL_DEVICE_H
#define DWCONV_RUNTIME_METAL_DEVICE_H

#include "Backend.h"

#include <Metal/Metal.hpp>

#include <functional>

namespace mlir::dwconv::runtime::metal {

/// Until it is destroyed, collects the objects that Metal autoreleases. Each
/// entry point needs one, since its thread may have none.
[[nodiscard]] inline NS::SharedPtr<NS::AutoreleasePool> makePool() {
  return NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
}

/// The text of an error, which may be null.
std::string describe(const NS::Error *error);

class MetalDevice final : public Device {
public:
  explicit MetalDevice(NS::SharedPtr<MTL::CommandQueue> commandQueue);

  bool accepts(artifact::Language language) const override {
    return language == artifact::Language::MSL;
  }
  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) override;
  Status createTexture(const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) override;
  Status createPipeline(const artifact::KernelT &kernel,
                        std::unique_ptr<Pipeline> &out) override;
  Status run(std::span<Launch *const> launches, uint64_t *nanoseconds) override;

  /// Commits what `fill` encodes, and waits. Metal's hazard tracking orders it.
  Status submit(const std::function<void(MTL::CommandBuffer &)> &fill,
                uint64_t *nanoseconds = nullptr) const;

  const NS::SharedPtr<MTL::CommandQueue> queue;
};

/// Encodes `launches` into a serial encoder, which orders them.
void encode(MTL::ComputeCommandEncoder &encoder,
            std::span<Launch *const> launches);

class MetalBuffer final : public Buffer {
public:
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override;
  Status download(uint64_t offset, std::span<std::byte> bytes) override;

  NS::SharedPtr<MTL::Buffer> handle;
};

class MetalTexture final : public Texture {
public:
  Status upload(std::span<const std::byte> bytes) override;
  Status download(std::span<std::byte> bytes) override;

  NS::SharedPtr<MTL::Texture> handle;
};

} // namespace mlir::dwconv::runtime::metal

#endif // DWCONV_RUNTIME_METAL_DEVICE_H
