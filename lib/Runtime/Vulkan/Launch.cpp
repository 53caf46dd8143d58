// Writes a launch's descriptor sets, and records its dispatch.

#include "Launch.h"

#include <cstring>

namespace mlir::dwconv::runtime::vulkan {

Status VulkanLaunch::create(const VulkanDevice &device, VkSampler sampler) {
  if (pipeline().descriptors.empty())
    return DWCONV_OK;
  DWCONV_TRY(allocateSets(device));
  for (size_t i = 0; i < pipeline().descriptors.size(); ++i)
    DWCONV_TRY(writeDescriptor(device, i, sampler));
  return DWCONV_OK;
}

Status VulkanLaunch::allocateSets(const VulkanDevice &device) {
  const Api &api = device.api;
  // A pool adds up the sizes that name one type.
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(pipeline().descriptors.size());
  for (const Descriptor &descriptor : pipeline().descriptors)
    sizes.push_back({descriptor.type, 1});
  VkDescriptorPoolCreateInfo poolInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = pipeline().setCount,
      .poolSizeCount = static_cast<uint32_t>(sizes.size()),
      .pPoolSizes = sizes.data()};
  DWCONV_TRY(pool.create(device.handle, api.vkCreateDescriptorPool,
                         api.vkDestroyDescriptorPool, poolInfo,
                         "create a descriptor pool"));
  for (uint32_t set = 0; set < pipeline().setCount; ++set) {
    VkDescriptorSetAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = *pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &*pipeline().setLayouts[set]};
    DWCONV_TRY(
        check(api.vkAllocateDescriptorSets(device.handle, &info, &sets[set]),
              "allocate a descriptor set"));
  }
  return DWCONV_OK;
}

Status VulkanLaunch::writeDescriptor(const VulkanDevice &device, size_t index,
                                     VkSampler sampler) {
  const Descriptor &descriptor = pipeline().descriptors[index];
  VkDescriptorBufferInfo buffer{};
  VkDescriptorImageInfo image{};
  if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
    size_t size = std::span(desc.parameterBlock).size_bytes();
    DWCONV_TRY(uniforms.create(device, size, Placement::Uniform));
    std::memcpy(uniforms.mapped(), desc.parameterBlock.data(), size);
    buffer = {uniforms.get(), 0, size};
  } else if (const BoundResource &bound = desc.resources[index]; bound.buffer) {
    buffer = {static_cast<VulkanBuffer *>(bound.buffer)->handle, bound.offset,
              bound.size};
  } else {
    const auto &texture = *static_cast<VulkanTexture *>(bound.texture);
    if (descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE &&
        texture.layout != VK_IMAGE_LAYOUT_GENERAL)
      return fail(DWCONV_INVALID_ARGUMENT,
                  "expected a written image to be in the general layout");
    image = {sampler, texture.view, texture.layout};
  }
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = sets[descriptor.set],
                             .dstBinding = descriptor.number,
                             .descriptorCount = 1,
                             .descriptorType = descriptor.type,
                             .pImageInfo = &image,
                             .pBufferInfo = &buffer};
  device.api.vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
  return DWCONV_OK;
}

void VulkanLaunch::record(const Api &api, VkCommandBuffer commands,
                          bool bindPipeline) const {
  const VulkanPipeline &code = pipeline();
  if (bindPipeline)
    api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          *code.pipeline);
  if (code.setCount != 0)
    api.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                *code.layout, 0, code.setCount, sets.data(), 0,
                                nullptr);
  if (code.pushConstantBytes != 0)
    api.vkCmdPushConstants(commands, *code.layout, VK_SHADER_STAGE_COMPUTE_BIT,
                           0, code.pushConstantBytes,
                           desc.parameterBlock.data());
  api.vkCmdDispatch(commands, desc.grid[0], desc.grid[1], desc.grid[2]);
}

} // namespace mlir::dwconv::runtime::vulkan
