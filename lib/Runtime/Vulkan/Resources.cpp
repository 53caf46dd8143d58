// Allocates Vulkan buffers and textures, and moves bytes through staging
// memory.

#include "Resources.h"

#include <bit>
#include <cstring>

namespace mlir::dwconv::runtime::vulkan {

Status VulkanDevice::createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) {
  auto buffer = std::make_unique<VulkanBuffer>();
  DWCONV_TRY(buffer->memory.create(*this, size, Placement::Device));
  buffer->handle = buffer->memory.get();
  out = std::move(buffer);
  return DWCONV_OK;
}

static Status copy(VulkanDevice &device, VkBuffer from, VkBuffer to,
                   VkBufferCopy region) {
  return device.submit([&](VkCommandBuffer commands) {
    device.api.vkCmdCopyBuffer(commands, from, to, 1, &region);
  });
}

Status VulkanDevice::withStaging(
    size_t size, const std::function<Status(const BufferMemory &)> &use) {
  if (size > kStagingBytes) {
    BufferMemory temporary;
    DWCONV_TRY(temporary.create(*this, size, Placement::Staging));
    return use(temporary);
  }
  std::scoped_lock lock(stagingMutex);
  if (size > stagingSize) {
    auto larger = std::make_unique<BufferMemory>();
    DWCONV_TRY(larger->create(*this, std::bit_ceil(size), Placement::Staging));
    staging = std::move(larger);
    stagingSize = std::bit_ceil(size);
  }
  return use(*staging);
}

Status VulkanBuffer::upload(uint64_t offset, std::span<const std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  return device.withStaging(bytes.size(), [&](const BufferMemory &staging) {
    std::memcpy(staging.mapped(), bytes.data(), bytes.size());
    return copy(device, staging.get(), handle, {0, offset, bytes.size()});
  });
}

Status VulkanBuffer::download(uint64_t offset, std::span<std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  return device.withStaging(bytes.size(), [&](const BufferMemory &staging) {
    DWCONV_TRY(copy(device, handle, staging.get(), {offset, 0, bytes.size()}));
    std::memcpy(bytes.data(), staging.mapped(), bytes.size());
    return DWCONV_OK;
  });
}

constexpr VkImageSubresourceRange kWholeImage = {
    .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1};

Status VulkanTexture::create(VulkanDevice &device,
                             const dwconv_texture_desc &backing) {
  const Api &api = device.api;
  bool is3D = backing.storage == DWCONV_STORAGE_TEXTURE_3D;
  // Vulkan requires every device to support both formats for these uses.
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = is3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = backing.format == DWCONV_FORMAT_RGBA16F
                    ? VK_FORMAT_R16G16B16A16_SFLOAT
                    : VK_FORMAT_R32G32B32A32_SFLOAT,
      .extent = std::bit_cast<VkExtent3D>(backing.extent),
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
               VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  DWCONV_TRY(ownImage.create(device.handle, api.vkCreateImage,
                             api.vkDestroyImage, info, "create an image"));
  image = *ownImage;
  VkMemoryRequirements needs;
  api.vkGetImageMemoryRequirements(device.handle, image, &needs);
  DWCONV_TRY(allocateMemory(device, needs, Placement::Device, memory));
  DWCONV_TRY(check(api.vkBindImageMemory(device.handle, image, *memory, 0),
                   "bind an image's memory"));

  VkImageViewCreateInfo viewInfo{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = image,
      .viewType = is3D ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
      .format = info.format,
      .subresourceRange = kWholeImage};
  DWCONV_TRY(ownView.create(device.handle, api.vkCreateImageView,
                            api.vkDestroyImageView, viewInfo,
                            "create an image view"));
  view = *ownView;
  return makeGeneral(device);
}

Status VulkanTexture::makeGeneral(VulkanDevice &device) const {
  VkImageMemoryBarrier transition{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = kWholeImage};
  return device.submit([&](VkCommandBuffer commands) {
    device.api.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                                    nullptr, 0, nullptr, 1, &transition);
  });
}

Status VulkanDevice::createTexture(const dwconv_texture_desc &desc,
                                   std::unique_ptr<Texture> &out) {
  auto texture = std::make_unique<VulkanTexture>();
  DWCONV_TRY(texture->create(*this, desc));
  out = std::move(texture);
  return DWCONV_OK;
}

Status VulkanTexture::describeCopy(VkBufferImageCopy &region) const {
  if (layout != VK_IMAGE_LAYOUT_GENERAL)
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected an image in the general layout for a transfer");
  region = {.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                 .layerCount = 1},
            .imageExtent = std::bit_cast<VkExtent3D>(desc.extent)};
  return DWCONV_OK;
}

Status VulkanTexture::upload(std::span<const std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  VkBufferImageCopy region;
  DWCONV_TRY(describeCopy(region));
  return device.withStaging(bytes.size(), [&](const BufferMemory &staging) {
    std::memcpy(staging.mapped(), bytes.data(), bytes.size());
    return device.submit([&](VkCommandBuffer commands) {
      device.api.vkCmdCopyBufferToImage(commands, staging.get(), image, layout,
                                        1, &region);
    });
  });
}

Status VulkanTexture::download(std::span<std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  VkBufferImageCopy region;
  DWCONV_TRY(describeCopy(region));
  return device.withStaging(bytes.size(), [&](const BufferMemory &staging) {
    DWCONV_TRY(device.submit([&](VkCommandBuffer commands) {
      device.api.vkCmdCopyImageToBuffer(commands, image, layout, staging.get(),
                                        1, &region);
    }));
    std::memcpy(bytes.data(), staging.mapped(), bytes.size());
    return DWCONV_OK;
  });
}

} // namespace mlir::dwconv::runtime::vulkan
