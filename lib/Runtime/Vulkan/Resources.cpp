// Allocates Vulkan buffers and textures, and moves bytes through staging
// memory.

#include "Resources.h"

#include "Memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace mlir::dwconv::runtime::vulkan {

/// Bounds the host memory that a buffer's transfer pins. A guess.
constexpr size_t kStagingBytes = size_t{32} << 20;

/// The memory properties that suit `placement`, best first.
static std::array<VkMemoryPropertyFlags, 2> choices(Placement placement) {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  if (placement == Placement::Staging)
    return {kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMapped};
  if (placement == Placement::Uniform)
    return {kMapped | kLocal, kMapped};
  // A tensor that spilled to host memory would be silently slow.
  return {kLocal, kLocal};
}

static Status allocate(const VulkanDevice &device,
                       const VkMemoryRequirements &needs, Placement placement,
                       Owned<VkDeviceMemory> &out) {
  const VkPhysicalDeviceMemoryProperties &memory = device.capabilities->memory;
  // Vulkan orders types so that the first match has no properties to spare.
  for (VkMemoryPropertyFlags flags : choices(placement)) {
    for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      const VkMemoryType &type = memory.memoryTypes[i];
      if (!(needs.memoryTypeBits >> i & 1) ||
          (type.propertyFlags & flags) != flags ||
          needs.size > memory.memoryHeaps[type.heapIndex].size)
        continue;
      VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .allocationSize = needs.size,
                                .memoryTypeIndex = i};
      Status status = out.create(device.handle, device.api.vkAllocateMemory,
                                 device.api.vkFreeMemory, info, "allocate");
      if (status != DWCONV_OUT_OF_MEMORY)
        return status;
      break;
    }
  }
  return fail(DWCONV_OUT_OF_MEMORY, "cannot allocate ", needs.size,
              " bytes: out of device memory");
}

Status BufferMemory::create(const VulkanDevice &device, uint64_t size,
                            Placement placement) {
  const Api &api = device.api;
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = size,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (placement == Placement::Device)
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  if (placement == Placement::Uniform)
    info.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  DWCONV_TRY(buffer.create(device.handle, api.vkCreateBuffer,
                           api.vkDestroyBuffer, info, "create a buffer"));
  VkMemoryRequirements needs;
  api.vkGetBufferMemoryRequirements(device.handle, *buffer, &needs);
  DWCONV_TRY(allocate(device, needs, placement, memory));
  DWCONV_TRY(check(api.vkBindBufferMemory(device.handle, *buffer, *memory, 0),
                   "bind a buffer's memory"));
  if (placement == Placement::Device)
    return DWCONV_OK;
  return check(
      api.vkMapMemory(device.handle, *memory, 0, VK_WHOLE_SIZE, 0, &address),
      "map memory");
}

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

Status VulkanBuffer::upload(uint64_t offset, std::span<const std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  BufferMemory staging;
  DWCONV_TRY(staging.create(device, std::min(bytes.size(), kStagingBytes),
                            Placement::Staging));
  for (size_t done = 0; done < bytes.size(); done += kStagingBytes) {
    size_t count = std::min(bytes.size() - done, kStagingBytes);
    std::memcpy(staging.mapped(), &bytes[done], count);
    DWCONV_TRY(copy(device, staging.get(), handle, {0, offset + done, count}));
  }
  return DWCONV_OK;
}

Status VulkanBuffer::download(uint64_t offset, std::span<std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  BufferMemory staging;
  DWCONV_TRY(staging.create(device, std::min(bytes.size(), kStagingBytes),
                            Placement::Staging));
  for (size_t done = 0; done < bytes.size(); done += kStagingBytes) {
    size_t count = std::min(bytes.size() - done, kStagingBytes);
    DWCONV_TRY(copy(device, handle, staging.get(), {offset + done, 0, count}));
    std::memcpy(&bytes[done], staging.mapped(), count);
  }
  return DWCONV_OK;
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
  DWCONV_TRY(allocate(device, needs, Placement::Device, memory));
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

Status VulkanTexture::prepareCopy(BufferMemory &staging,
                                  VkBufferImageCopy &region) const {
  if (layout != VK_IMAGE_LAYOUT_GENERAL)
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected an image in the general layout for a transfer");
  region = {.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                 .layerCount = 1},
            .imageExtent = std::bit_cast<VkExtent3D>(desc.extent)};
  return staging.create(*static_cast<VulkanDevice *>(owner), textureBytes(desc),
                        Placement::Staging);
}

Status VulkanTexture::upload(std::span<const std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  BufferMemory staging;
  VkBufferImageCopy region;
  DWCONV_TRY(prepareCopy(staging, region));
  std::memcpy(staging.mapped(), bytes.data(), bytes.size());
  return device.submit([&](VkCommandBuffer commands) {
    device.api.vkCmdCopyBufferToImage(commands, staging.get(), image, layout, 1,
                                      &region);
  });
}

Status VulkanTexture::download(std::span<std::byte> bytes) {
  auto &device = *static_cast<VulkanDevice *>(owner);
  BufferMemory staging;
  VkBufferImageCopy region;
  DWCONV_TRY(prepareCopy(staging, region));
  DWCONV_TRY(device.submit([&](VkCommandBuffer commands) {
    device.api.vkCmdCopyImageToBuffer(commands, image, layout, staging.get(), 1,
                                      &region);
  }));
  std::memcpy(bytes.data(), staging.mapped(), bytes.size());
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::vulkan
