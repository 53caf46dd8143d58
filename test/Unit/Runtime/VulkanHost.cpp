// The engine that the Vulkan back end's tests are embedded in.

#include "VulkanHost.h"

#include <array>

namespace mlir::dwconv::test {

namespace {
struct ScaleParameters {
  int32_t count, offset, stride;
  float factor;
};
} // namespace

void VulkanHost::SetUp() {
  size_t count = 0;
  if (dwconv_device_list(DWCONV_BACKEND_VULKAN, nullptr, 0, &count) !=
          DWCONV_OK ||
      count == 0)
    GTEST_SKIP() << "no Vulkan device";
  ASSERT_NO_FATAL_FAILURE(createInstance());
  ASSERT_NO_FATAL_FAILURE(createDevice());
  createKernel();
}

void VulkanHost::TearDown() {
  release();
  for (; !cleanups.empty(); cleanups.pop_back())
    cleanups.back()();
  EXPECT_THAT(messages, testing::IsEmpty());
}

static VkBool32 collect(VkDebugUtilsMessageSeverityFlagBitsEXT,
                        VkDebugUtilsMessageTypeFlagsEXT,
                        const VkDebugUtilsMessengerCallbackDataEXT *data,
                        void *messages) {
  static_cast<std::vector<std::string> *>(messages)->push_back(
      testing::PrintToString(data->pMessageIdName) + data->pMessage);
  return VK_FALSE;
}

void VulkanHost::createInstance() {
  host.api_version = VK_API_VERSION_1_1;
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = host.api_version};
  auto synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT features{
      .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
      .enabledValidationFeatureCount = 1,
      .pEnabledValidationFeatures = &synchronization};
  const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pNext = &features,
                            .pApplicationInfo = &application,
                            .enabledExtensionCount = 1,
                            .ppEnabledExtensionNames = &extension};
  ASSERT_EQ(vkCreateInstance(&info, nullptr, &host.instance), VK_SUCCESS);
  cleanups.emplace_back([this] { vkDestroyInstance(host.instance, nullptr); });

#define LOOK_UP(name)                                                          \
  reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(host.instance, #name))
  VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = collect,
      .pUserData = &messages};
  VkDebugUtilsMessengerEXT messenger{};
  LOOK_UP(vkCreateDebugUtilsMessengerEXT)(host.instance, &listener, nullptr,
                                          &messenger);
  cleanups.emplace_back([=, this] {
    LOOK_UP(vkDestroyDebugUtilsMessengerEXT)(host.instance, messenger, nullptr);
  });
#undef LOOK_UP
}

void VulkanHost::createDevice() {
  uint32_t one = 1;
  vkEnumeratePhysicalDevices(host.instance, &one, &host.physical_device);
  host.features = UINT32_MAX;
  dwconv_vulkan_requirements *needs = nullptr;
  ASSERT_OK(dwconv_vulkan_requirements_create(&host, &needs));
  keep(needs, dwconv_vulkan_requirements_destroy);
  host.features = needs->features;

  float priority = 1;
  VkDeviceQueueCreateInfo queue{.sType =
                                    VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                .queueCount = 1,
                                .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = needs->feature_chain,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue,
                          .enabledExtensionCount = needs->extension_count,
                          .ppEnabledExtensionNames = needs->extensions};
  ASSERT_EQ(vkCreateDevice(host.physical_device, &info, nullptr, &host.device),
            VK_SUCCESS);
  cleanups.emplace_back([this] { vkDestroyDevice(host.device, nullptr); });
  vkGetDeviceQueue(host.device, 0, 0, &host.queue);
}

void VulkanHost::createKernel() {
  std::vector<uint8_t> code = Sample::scale({})->kernel().code;
  VkShaderModule module =
      make(vkCreateShaderModule, vkDestroyShaderModule,
           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
            .codeSize = code.size(),
            .pCode = reinterpret_cast<uint32_t *>(code.data())});
  std::array<VkDescriptorSetLayoutBinding, 2> bindings{};
  for (uint32_t i = 0; i < bindings.size(); ++i)
    bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                   VK_SHADER_STAGE_COMPUTE_BIT};
  setLayout =
      make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = bindings.size(),
            .pBindings = bindings.data()});
  VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                            sizeof(ScaleParameters)};
  layout = make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .setLayoutCount = 1,
                 .pSetLayouts = &setLayout,
                 .pushConstantRangeCount = 1,
                 .pPushConstantRanges = &range});
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main"},
      .layout = layout};
  ASSERT_EQ(
      vkCreateComputePipelines(host.device, {}, 1, &info, nullptr, &pipeline),
      VK_SUCCESS);
  cleanups.emplace_back(
      [this] { vkDestroyPipeline(host.device, pipeline, nullptr); });
}

dwconv_status VulkanHost::adopt() {
  dwconv_status status = dwconv_vulkan_device_adopt(&host, &device);
  keep(device, dwconv_device_destroy);
  return status;
}

VulkanHost::Tensor VulkanHost::makeTensor(size_t count) {
  VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = count * sizeof(float),
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(host.device, handle, &needs);
  VkPhysicalDeviceMemoryProperties properties;
  vkGetPhysicalDeviceMemoryProperties(host.physical_device, &properties);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(properties.memoryTypes[type].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++type;
  VkDeviceMemory memory =
      make(vkAllocateMemory, vkFreeMemory,
           {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  vkBindBufferMemory(host.device, handle, memory, 0);
  void *mapped = nullptr;
  vkMapMemory(host.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);

  dwconv_buffer *adopted = nullptr;
  EXPECT_OK(dwconv_vulkan_buffer_adopt(device, handle, count * sizeof(float),
                                       &adopted));
  return {handle,
          {static_cast<float *>(mapped), count},
          vector(keep(adopted, dwconv_buffer_destroy),
                 static_cast<int64_t>(count))};
}

VkCommandBuffer VulkanHost::beginCommands() {
  VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                          {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  VkCommandBuffer commands{};
  vkAllocateCommandBuffers(host.device, &allocation, &commands);
  VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  vkBeginCommandBuffer(commands, &begin);
  return commands;
}

void VulkanHost::recordScale(VkCommandBuffer commands, const Tensor &from,
                             const Tensor &to, float factor) {
  VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
  VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool =
          make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
               {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                .maxSets = 1,
                .poolSizeCount = 1,
                .pPoolSizes = &size}),
      .descriptorSetCount = 1,
      .pSetLayouts = &setLayout};
  VkDescriptorSet set{};
  vkAllocateDescriptorSets(host.device, &allocation, &set);
  std::array<VkDescriptorBufferInfo, 2> buffers = {
      {{from.buffer, 0, VK_WHOLE_SIZE}, {to.buffer, 0, VK_WHOLE_SIZE}}};
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = set,
                             .descriptorCount = buffers.size(),
                             .descriptorType =
                                 VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                             .pBufferInfo = buffers.data()};
  vkUpdateDescriptorSets(host.device, 1, &write, 0, nullptr);

  ScaleParameters parameters{static_cast<int32_t>(to.elements.size()), 0, 1,
                             factor};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          1, &set, 0, nullptr);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     sizeof(parameters), &parameters);
  vkCmdDispatch(commands, (parameters.count + 63) / 64, 1, 1);
}

} // namespace mlir::dwconv::test
