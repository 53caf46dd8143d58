// Fills the table of Vulkan's functions, and translates their results.

#include "Api.h"

#include <algorithm>

namespace mlir::dwconv::runtime::vulkan {

void Api::loadInstance(PFN_vkGetInstanceProcAddr lookUp, VkInstance instance) {
#define DWCONV_LOAD(name)                                                      \
  (name) = reinterpret_cast<PFN_##name>(lookUp(instance, #name));
  DWCONV_VULKAN_INSTANCE_FUNCTIONS(DWCONV_LOAD)
#undef DWCONV_LOAD
}

void Api::loadDevice(VkDevice device) {
#define DWCONV_LOAD(name)                                                      \
  (name) = reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name));
  DWCONV_VULKAN_DEVICE_FUNCTIONS(DWCONV_LOAD)
#undef DWCONV_LOAD
}

bool contains(std::span<const VkExtensionProperties> extensions,
              std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto &extension) {
    return extension.extensionName == name;
  });
}

Status check(VkResult result, const char *what) {
  if (result >= VK_SUCCESS)
    return DWCONV_OK;
  auto because = [&](Status status, std::string_view reason) {
    return fail(status, "cannot ", what, ": ", reason);
  };
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
  case VK_ERROR_MEMORY_MAP_FAILED:
    return because(DWCONV_OUT_OF_MEMORY, "out of host memory");
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
  case VK_ERROR_OUT_OF_POOL_MEMORY:
  case VK_ERROR_TOO_MANY_OBJECTS:
    return because(DWCONV_OUT_OF_MEMORY, "out of device memory");
  case VK_ERROR_DEVICE_LOST:
    return because(DWCONV_DEVICE_LOST, "the device was lost");
  case VK_ERROR_INCOMPATIBLE_DRIVER:
    return because(DWCONV_UNAVAILABLE, "no Vulkan driver is installed");
  case VK_ERROR_LAYER_NOT_PRESENT:
    return because(DWCONV_UNAVAILABLE, "the validation layer is not installed");
  default:
    return because(DWCONV_DRIVER_ERROR,
                   concat("Vulkan error ", static_cast<int>(result)));
  }
}

} // namespace mlir::dwconv::runtime::vulkan
