// A Vulkan dispatch with its descriptor sets written, ready to record.

#ifndef DWCONV_RUNTIME_VULKAN_LAUNCH_H
#define DWCONV_RUNTIME_VULKAN_LAUNCH_H

#include "Pipeline.h"
#include "Resources.h"

namespace mlir::dwconv::runtime::vulkan {

class VulkanLaunch final : public Launch {
public:
  using Launch::Launch;

  Status create(const VulkanDevice &device, VkSampler sampler);
  void record(const Api &api, VkCommandBuffer commands,
              bool bindPipeline) const;

private:
  const VulkanPipeline &pipeline() const {
    return *static_cast<const VulkanPipeline *>(desc.pipeline);
  }
  Status allocateSets(const VulkanDevice &device);
  Status writeDescriptor(const VulkanDevice &device, size_t index,
                         VkSampler sampler);

  BufferMemory uniforms;
  Owned<VkDescriptorPool> pool;
  std::array<VkDescriptorSet, artifact::kMaxBindingSets> sets{};
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_LAUNCH_H
