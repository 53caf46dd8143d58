// Reads a physical device's limits and features, and chooses which to enable.

#include "Capabilities.h"

#include <algorithm>

namespace mlir::dwconv::runtime::vulkan {

Capabilities::Capabilities(const Api &api, VkPhysicalDevice physical,
                           uint32_t instanceVersion, uint32_t wanted,
                           bool wantStatistics)
    : queueFamilies(enumerate(VkQueueFamilyProperties{},
                              api.vkGetPhysicalDeviceQueueFamilyProperties,
                              physical)),
      offeredExtensions(enumerate(VkExtensionProperties{},
                                  api.vkEnumerateDeviceExtensionProperties,
                                  physical, nullptr)) {
  VkPhysicalDeviceProperties properties;
  api.vkGetPhysicalDeviceProperties(physical, &properties);
  api.vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  apiVersion = std::min(instanceVersion, properties.apiVersion);
  limits = properties.limits;
  readProperties(api, physical);
  readLimits();

  FeatureChain offered;
  readFeatures(api, physical, offered);
  info.features &= wanted;
  constexpr uint32_t kMatrixNeeds =
      DWCONV_FEATURE_COOPERATIVE_MATRIX | DWCONV_FEATURE_FLOAT16;
  if ((info.features & kMatrixNeeds) == kMatrixNeeds)
    readMatrixShapes(api, physical);
  if (info.matrix_shape_count == 0)
    info.features &= ~DWCONV_FEATURE_COOPERATIVE_MATRIX;
  enableFeatures(offered);

  if (wantStatistics && offered.statistics.pipelineExecutableInfo) {
    enabled.statistics.pipelineExecutableInfo = VK_TRUE;
    link(enabled.head, enabled.statistics);
    require(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  }
  // A layered driver, such as MoltenVK, insists on this one.
  if (const char *name = "VK_KHR_portability_subset"; offers(name))
    require(name);
}

bool Capabilities::offers(const char *extension, uint32_t coreVersion) const {
  return apiVersion >= coreVersion || contains(offeredExtensions, extension);
}

void Capabilities::require(const char *extension, uint32_t coreVersion) {
  if (apiVersion < coreVersion)
    extensions.push_back(extension);
}

void Capabilities::readProperties(const Api &api, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties2 head{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceSubgroupProperties subgroup{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceMaintenance3Properties allocation{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceFloatControlsProperties floats{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties core13{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  link(head, subgroup);
  link(head, allocation);
  if (offers(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, VK_API_VERSION_1_2))
    link(head, driver);
  if (offers(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, VK_API_VERSION_1_2))
    link(head, floats);
  if (apiVersion >= VK_API_VERSION_1_3)
    link(head, core13);
  api.vkGetPhysicalDeviceProperties2(physical, &head);

  info.backend = DWCONV_BACKEND_VULKAN;
  setText(info.name, head.properties.deviceName);
  setText(info.driver_version, driver.driverInfo[0] != '\0'
                                   ? concat(driver.driverInfo)
                                   : concat(head.properties.driverVersion));
  info.vendor_id = head.properties.vendorID;
  info.is_cpu = head.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info.subgroup_size = subgroup.subgroupSize;
  info.max_buffer_bytes = core13.maxBufferSize != 0
                              ? core13.maxBufferSize
                              : allocation.maxMemoryAllocationSize;
  if (floats.shaderSignedZeroInfNanPreserveFloat32)
    info.features |= DWCONV_FEATURE_PRESERVE_NAN;
  if (driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE)
    info.max_loop_iterations = kLavapipeLoopIterations;
  canRequireSubgroupSize =
      core13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
}

void Capabilities::readLimits() {
  info.max_invocations = limits.maxComputeWorkGroupInvocations;
  std::ranges::copy(limits.maxComputeWorkGroupSize, info.max_workgroup_size);
  info.max_workgroup_bytes = limits.maxComputeSharedMemorySize;
  std::ranges::copy(limits.maxComputeWorkGroupCount, info.max_grid);
  info.max_texture_2d = limits.maxImageDimension2D;
  info.max_texture_3d = limits.maxImageDimension3D;
  info.max_binding_bytes = limits.maxStorageBufferRange & ~3U;
  info.buffer_offset_alignment =
      std::max<uint32_t>(limits.minStorageBufferOffsetAlignment, 16);
  info.max_storage_buffers = limits.maxPerStageDescriptorStorageBuffers;
  info.max_push_constant_bytes = limits.maxPushConstantsSize;

  uint64_t largestHeap = 0;
  for (VkMemoryHeap heap :
       std::span(memory.memoryHeaps, memory.memoryHeapCount))
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      largestHeap = std::max<uint64_t>(largestHeap, heap.size);
  info.max_buffer_bytes = std::min(info.max_buffer_bytes, largestHeap) & ~3ULL;
}

void Capabilities::readFeatures(const Api &api, VkPhysicalDevice physical,
                                FeatureChain &offered) {
  link(offered.head, offered.storage16);
  if (offers(VK_KHR_8BIT_STORAGE_EXTENSION_NAME, VK_API_VERSION_1_2))
    link(offered.head, offered.storage8);
  if (offers(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, VK_API_VERSION_1_2))
    link(offered.head, offered.arithmetic);
  if (offers(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME))
    link(offered.head, offered.statistics);
  if (offers(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME))
    link(offered.head, offered.robustness);
  // Matrix kernels are SPIR-V 1.6, which takes Vulkan 1.3.
  if (apiVersion >= VK_API_VERSION_1_3 &&
      offers(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME)) {
    link(offered.head, offered.matrix);
    link(offered.head, offered.memoryModel);
    link(offered.head, offered.subgroups);
  }
  api.vkGetPhysicalDeviceFeatures2(physical, &offered.head);

  if (offered.storage16.storageBuffer16BitAccess)
    info.features |= DWCONV_FEATURE_STORAGE16;
  if (offered.storage8.storageBuffer8BitAccess)
    info.features |= DWCONV_FEATURE_STORAGE8;
  if (offered.arithmetic.shaderFloat16)
    info.features |= DWCONV_FEATURE_FLOAT16;
  if (offered.robustness.pipelineRobustness)
    info.features |= DWCONV_FEATURE_UNCHECKED_ACCESS;
  // Vulkan 1.3 guarantees the memory model and the control of subgroups.
  if (offered.matrix.cooperativeMatrix)
    info.features |= DWCONV_FEATURE_COOPERATIVE_MATRIX;
}

void Capabilities::readMatrixShapes(const Api &api, VkPhysicalDevice physical) {
  if (!api.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)
    return;
  VkCooperativeMatrixPropertiesKHR blank{
      VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
  for (const auto &shape :
       enumerate(blank, api.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR,
                 physical))
    if (shape.AType == VK_COMPONENT_TYPE_FLOAT16_KHR &&
        shape.BType == VK_COMPONENT_TYPE_FLOAT16_KHR &&
        shape.CType == VK_COMPONENT_TYPE_FLOAT32_KHR &&
        shape.ResultType == VK_COMPONENT_TYPE_FLOAT32_KHR &&
        shape.scope == VK_SCOPE_SUBGROUP_KHR && !shape.saturatingAccumulation &&
        info.matrix_shape_count < DWCONV_MAX_MATRIX_SHAPES)
      info.matrix_shapes[info.matrix_shape_count++] = {shape.MSize, shape.NSize,
                                                       shape.KSize};
}

void Capabilities::enableFeatures(const FeatureChain &offered) {
  if (info.features & DWCONV_FEATURE_STORAGE16) {
    enabled.storage16.storageBuffer16BitAccess = VK_TRUE;
    enabled.head.features.shaderInt16 = offered.head.features.shaderInt16;
    link(enabled.head, enabled.storage16);
  }
  if (info.features & DWCONV_FEATURE_STORAGE8) {
    enabled.storage8.storageBuffer8BitAccess = VK_TRUE;
    enabled.arithmetic.shaderInt8 = offered.arithmetic.shaderInt8;
    link(enabled.head, enabled.storage8);
    require(VK_KHR_8BIT_STORAGE_EXTENSION_NAME, VK_API_VERSION_1_2);
  }
  if (info.features & DWCONV_FEATURE_FLOAT16)
    enabled.arithmetic.shaderFloat16 = VK_TRUE;
  if (enabled.arithmetic.shaderFloat16 || enabled.arithmetic.shaderInt8) {
    link(enabled.head, enabled.arithmetic);
    require(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, VK_API_VERSION_1_2);
  }
  if (info.features & DWCONV_FEATURE_UNCHECKED_ACCESS) {
    enabled.robustness.pipelineRobustness = VK_TRUE;
    link(enabled.head, enabled.robustness);
    require(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME);
  }
  if (info.features & DWCONV_FEATURE_PRESERVE_NAN)
    require(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, VK_API_VERSION_1_2);
  if (info.features & DWCONV_FEATURE_COOPERATIVE_MATRIX) {
    enabled.matrix.cooperativeMatrix = VK_TRUE;
    enabled.memoryModel.vulkanMemoryModel = VK_TRUE;
    // With the memory model on, any kernel's device-scope atomics need this.
    enabled.memoryModel.vulkanMemoryModelDeviceScope = VK_TRUE;
    enabled.subgroups.subgroupSizeControl = VK_TRUE;
    enabled.subgroups.computeFullSubgroups = VK_TRUE;
    link(enabled.head, enabled.matrix);
    link(enabled.head, enabled.memoryModel);
    link(enabled.head, enabled.subgroups);
    require(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
  }
}

} // namespace mlir::dwconv::runtime::vulkan
