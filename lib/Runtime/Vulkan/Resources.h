// The Vulkan back end's buffers and textures.

#ifndef DWCONV_RUNTIME_VULKAN_RESOURCES_H
#define DWCONV_RUNTIME_VULKAN_RESOURCES_H

#include "Device.h"

namespace mlir::dwconv::runtime::vulkan {

class VulkanBuffer final : public Buffer {
public:
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override;
  Status download(uint64_t offset, std::span<std::byte> bytes) override;

  /// The host's buffer, or that of `memory`.
  VkBuffer handle{};
  BufferMemory memory;
};

class VulkanTexture final : public Texture {
public:
  Status create(VulkanDevice &device, const dwconv_texture_desc &backing);
  Status upload(std::span<const std::byte> bytes) override;
  Status download(std::span<std::byte> bytes) override;

  /// The host's objects, or those owned below.
  VkImage image{};
  VkImageView view{};
  /// The image's layout, which the runtime never changes.
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;

private:
  Status makeGeneral(VulkanDevice &device) const;
  Status describeCopy(VkBufferImageCopy &region) const;

  Owned<VkDeviceMemory> memory;
  Owned<VkImage> ownImage;
  Owned<VkImageView> ownView;
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_RESOURCES_H
