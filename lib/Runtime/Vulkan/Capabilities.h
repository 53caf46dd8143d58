// What a physical device offers, and what a VkDevice must enable to provide it.

#ifndef DWCONV_RUNTIME_VULKAN_CAPABILITIES_H
#define DWCONV_RUNTIME_VULKAN_CAPABILITIES_H

#include "Api.h"
#include "Backend.h"

namespace mlir::dwconv::runtime::vulkan {

/// The structures of the optional features, which `head` may chain.
struct FeatureChain {
  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDevice16BitStorageFeatures storage16{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDevice8BitStorageFeatures storage8{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  VkPhysicalDeviceShaderFloat16Int8Features arithmetic{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
  VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
  VkPhysicalDevicePipelineRobustnessFeaturesEXT robustness{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
};

class Capabilities : public Object {
public:
  /// Examines a device of Vulkan 1.1 or later, keeping of its features the
  /// `wanted` dwconv_feature bits.
  Capabilities(const Api &api, VkPhysicalDevice physical,
               uint32_t instanceVersion, uint32_t wanted,
               bool wantStatistics = false);

  dwconv_device_info info{};
  /// The lower of the instance's and the device's version.
  uint32_t apiVersion = 0;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> queueFamilies;
  bool canRequireSubgroupSize = false;

  /// What a VkDevice must enable to have `info.features`.
  FeatureChain enabled;
  std::vector<const char *> extensions;

private:
  /// Whether the device has an extension, or the version that made it core.
  bool offers(const char *extension, uint32_t coreVersion = UINT32_MAX) const;
  void require(const char *extension, uint32_t coreVersion = UINT32_MAX);
  void readProperties(const Api &api, VkPhysicalDevice physical);
  void readLimits();
  void readMatrixShapes(const Api &api, VkPhysicalDevice physical);
  void readFeatures(const Api &api, VkPhysicalDevice physical,
                    FeatureChain &offered);
  void enableFeatures(const FeatureChain &offered);

  std::vector<VkExtensionProperties> offeredExtensions;
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_CAPABILITIES_H
