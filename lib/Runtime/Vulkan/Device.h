// The Vulkan back end's device: its queue, and the objects that launches share.

#ifndef DWCONV_RUNTIME_VULKAN_DEVICE_H
#define DWCONV_RUNTIME_VULKAN_DEVICE_H

#include "DeviceMemory.h"
#include "Instance.h"

#include <functional>

namespace mlir::dwconv::runtime::vulkan {

class VulkanDevice final : public Device {
public:
  VulkanDevice(const Api &api, VkDevice handle,
               std::unique_ptr<Capabilities> capabilities);

  /// Takes charge of the instance and VkDevice, when they are not a host's.
  void keep(std::unique_ptr<Instance> owner) { instance = std::move(owner); }
  Status initialize(VkQueue submitQueue, uint32_t family,
                    const void *cacheBytes, size_t cacheSize);

  bool accepts(artifact::Language language) const override;
  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) override;
  Status createTexture(const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) override;
  Status createPipeline(const artifact::KernelT &kernel,
                        std::unique_ptr<Pipeline> &out) override;
  Status createLaunch(LaunchDesc desc, std::unique_ptr<Launch> &out) override;
  Status run(std::span<Launch *const> launches, uint64_t *nanoseconds) override;
  Status savePipelineCache(std::vector<std::byte> &bytes) override;

  /// Records each launch and a barrier after it. Allocates nothing.
  void record(VkCommandBuffer commands,
              std::span<Launch *const> launches) const;

  /// Submits what `fill` records, ordered against all other work on the queue
  /// and against the host, and waits.
  Status submit(const std::function<void(VkCommandBuffer)> &fill);

  /// Lends `use` a staging buffer of `size` bytes or more. One of up to
  /// kStagingBytes is kept, since allocating costs more than a small transfer.
  Status withStaging(size_t size,
                     const std::function<Status(const BufferMemory &)> &use);

  const Api api;
  VkDevice const handle;
  const std::unique_ptr<const Capabilities> capabilities;

private:
  /// Returns `status`, or a failure if the validation layer has spoken.
  Status validated(Status status) const;
  Status submitLocked(const std::function<void(VkCommandBuffer)> &fill);
  Status readTime(uint64_t &nanoseconds);

  // Declared first, so that it is destroyed after the objects below.
  std::unique_ptr<Instance> instance;
  Owned<VkPipelineCache> pipelineCache;
  Owned<VkSampler> sampler;

  std::mutex stagingMutex;
  std::unique_ptr<BufferMemory> staging;
  size_t stagingSize = 0;

  /// Guards the queue and everything below.
  std::mutex mutex;
  VkQueue queue{};
  uint32_t timestampBits = 0;
  Owned<VkCommandPool> commandPool;
  VkCommandBuffer commandBuffer{};
  Owned<VkFence> fence;
  Owned<VkQueryPool> timestamps;
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_DEVICE_H
