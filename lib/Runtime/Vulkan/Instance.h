// The instance and VkDevice that the runtime makes when no host supplies them.

#ifndef DWCONV_RUNTIME_VULKAN_INSTANCE_H
#define DWCONV_RUNTIME_VULKAN_INSTANCE_H

#include "Capabilities.h"

#include <mutex>

namespace mlir::dwconv::runtime::vulkan {

class Instance : public Object {
public:
  ~Instance() override;

  Status create(bool validate);
  /// The devices that have Vulkan 1.1 and a compute queue, best first.
  std::vector<VkPhysicalDevice> usableDevices() const;
  /// Creates `device`, with one queue of `queueFamily`.
  Status createDevice(VkPhysicalDevice physical,
                      const Capabilities &capabilities);

  /// Fails with what the validation layer has reported since the last call.
  Status takeMessages();

  Api api;
  uint32_t version = VK_API_VERSION_1_0;
  VkDevice device{};
  uint32_t queueFamily = 0;

private:
  VkDebugUtilsMessengerCreateInfoEXT describeListener();
  static VKAPI_ATTR VkBool32 VKAPI_CALL
  onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
            VkDebugUtilsMessageTypeFlagsEXT types,
            const VkDebugUtilsMessengerCallbackDataEXT *data, void *self);

  VkInstance instance{};
  VkDebugUtilsMessengerEXT messenger{};
  std::mutex mutex;
  std::string firstMessage;
  size_t messageCount = 0;
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_INSTANCE_H
