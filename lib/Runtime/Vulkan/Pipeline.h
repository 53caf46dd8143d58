// A kernel compiled for Vulkan, with the layouts of its descriptor sets.

#ifndef DWCONV_RUNTIME_VULKAN_PIPELINE_H
#define DWCONV_RUNTIME_VULKAN_PIPELINE_H

#include "Device.h"

namespace mlir::dwconv::runtime::vulkan {

#ifdef DWCONV_HAS_GLSL
inline constexpr bool kHasGlslang = true;
#else
inline constexpr bool kHasGlslang = false;
#endif

/// Compiles a GLSL kernel to SPIR-V. Defined only if `kHasGlslang`.
Status compileGlsl(const artifact::KernelT &kernel,
                   std::vector<uint32_t> &words);

struct Descriptor {
  uint32_t set;
  uint32_t number;
  VkDescriptorType type;
};

class VulkanPipeline final : public Pipeline {
public:
  Status create(const VulkanDevice &device, const artifact::KernelT &kernel,
                VkPipelineCache cache);

  /// One for each of the kernel's bindings, then its uniform block, if any.
  std::vector<Descriptor> descriptors;
  uint32_t setCount = 0;
  uint32_t pushConstantBytes = 0;
  std::array<Owned<VkDescriptorSetLayout>, artifact::kMaxBindingSets>
      setLayouts;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> pipeline;

private:
  void listDescriptors(const artifact::KernelT &kernel);
  Status createLayout(const VulkanDevice &device);
  Status compile(const VulkanDevice &device, const artifact::KernelT &kernel,
                 VkShaderModule module, VkPipelineCache cache);
  void readStatistics(const VulkanDevice &device);
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_PIPELINE_H
