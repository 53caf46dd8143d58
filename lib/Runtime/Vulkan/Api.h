// Vulkan's functions, in one table for each device. Global pointers, as loader
// libraries keep, would clash with a host that links or loads Vulkan itself.

#ifndef DWCONV_RUNTIME_VULKAN_API_H
#define DWCONV_RUNTIME_VULKAN_API_H

#include "CooperativeMatrix.h"
#include "Status.h"

#include <span>
#include <vector>

// clang-format off
#define DWCONV_VULKAN_INSTANCE_FUNCTIONS(X)                                    \
  X(vkCreateDevice) X(vkDestroyDevice) X(vkDestroyInstance)                    \
  X(vkCreateDebugUtilsMessengerEXT) X(vkDestroyDebugUtilsMessengerEXT)         \
  X(vkEnumerateDeviceExtensionProperties) X(vkEnumeratePhysicalDevices)        \
  X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)  \
  X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceMemoryProperties)       \
  X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2)           \
  X(vkGetPhysicalDeviceQueueFamilyProperties)

#define DWCONV_VULKAN_DEVICE_FUNCTIONS(X)                                      \
  X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory)                           \
  X(vkCreateBuffer) X(vkDestroyBuffer)                                         \
  X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory)                       \
  X(vkCreateImage) X(vkDestroyImage)                                           \
  X(vkGetImageMemoryRequirements) X(vkBindImageMemory)                         \
  X(vkCreateImageView) X(vkDestroyImageView)                                   \
  X(vkCreateSampler) X(vkDestroySampler)                                       \
  X(vkCreateShaderModule) X(vkDestroyShaderModule)                             \
  X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout)               \
  X(vkCreateDescriptorPool) X(vkDestroyDescriptorPool)                         \
  X(vkAllocateDescriptorSets) X(vkUpdateDescriptorSets)                        \
  X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout)                         \
  X(vkCreatePipelineCache) X(vkDestroyPipelineCache) X(vkGetPipelineCacheData) \
  X(vkCreateComputePipelines) X(vkDestroyPipeline)                             \
  X(vkGetPipelineExecutableStatisticsKHR)                                      \
  X(vkCreateQueryPool) X(vkDestroyQueryPool) X(vkGetQueryPoolResults)          \
  X(vkCreateFence) X(vkDestroyFence) X(vkResetFences) X(vkWaitForFences)       \
  X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkResetCommandPool)         \
  X(vkAllocateCommandBuffers) X(vkBeginCommandBuffer) X(vkEndCommandBuffer)    \
  X(vkGetDeviceQueue) X(vkQueueSubmit) X(vkQueueWaitIdle)                      \
  X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdPushConstants)        \
  X(vkCmdDispatch) X(vkCmdPipelineBarrier) X(vkCmdCopyBuffer)                  \
  X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer)                          \
  X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp)
// clang-format on

namespace mlir::dwconv::runtime::vulkan {

/// A function of an extension that is not enabled may be null.
struct Api {
  void loadInstance(PFN_vkGetInstanceProcAddr lookUp, VkInstance instance);
  void loadDevice(VkDevice device);

#define DWCONV_DECLARE(name) PFN_##name name = nullptr;
  DWCONV_VULKAN_INSTANCE_FUNCTIONS(DWCONV_DECLARE)
  DWCONV_VULKAN_DEVICE_FUNCTIONS(DWCONV_DECLARE)
#undef DWCONV_DECLARE
};

/// Turns the result of an attempt to do `what` into a status.
[[nodiscard]] Status check(VkResult result, const char *what);

/// Lists with one of Vulkan's count-then-fill functions, each item starting as
/// `blank`. The list is empty if the function fails.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(const Item &blank, Function function,
                            Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count, blank);
  if constexpr (std::is_void_v<decltype(function(arguments..., &count, {}))>)
    function(arguments..., &count, items.data());
  else if (function(arguments..., &count, items.data()) < VK_SUCCESS)
    count = 0;
  items.resize(count);
  return items;
}

bool contains(std::span<const VkExtensionProperties> extensions,
              std::string_view name);

/// Puts `next` second in the structure chain of `head`.
template <typename Head, typename Next>
void link(Head &head, Next &next) {
  next.pNext = const_cast<void *>(head.pNext);
  head.pNext = &next;
}

/// Owns an object of a device.
template <typename Handle>
class Owned {
public:
  using Destroy = void(VKAPI_PTR *)(VkDevice, Handle,
                                    const VkAllocationCallbacks *);

  Owned() = default;
  Owned(const Owned &) = delete;
  Owned &operator=(const Owned &) = delete;
  ~Owned() {
    if (handle)
      destroy(device, handle, nullptr);
  }

  /// Makes the object with `make`, which has the form of vkCreateBuffer.
  template <typename Make, typename Info>
  Status create(VkDevice owner, Make make, Destroy destroyer, const Info &info,
                const char *what) {
    Handle made{};
    DWCONV_TRY(check(make(owner, &info, nullptr, &made), what));
    device = owner;
    destroy = destroyer;
    handle = made;
    return DWCONV_OK;
  }

  const Handle &operator*() const { return handle; }

private:
  VkDevice device{};
  Destroy destroy = nullptr;
  Handle handle{};
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_API_H
