// Chooses memory types, and binds and maps buffers' memory.

#include "DeviceMemory.h"

#include "Device.h"

namespace mlir::dwconv::runtime::vulkan {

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

Status allocateMemory(const VulkanDevice &device,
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
  DWCONV_TRY(allocateMemory(device, needs, placement, memory));
  DWCONV_TRY(check(api.vkBindBufferMemory(device.handle, *buffer, *memory, 0),
                   "bind a buffer's memory"));
  if (placement == Placement::Device)
    return DWCONV_OK;
  return check(
      api.vkMapMemory(device.handle, *memory, 0, VK_WHOLE_SIZE, 0, &address),
      "map memory");
}

} // namespace mlir::dwconv::runtime::vulkan
