// Loads Vulkan, ranks its devices, opens one and collects validation messages.

#include "Instance.h"

#include "Device.h"
#include "SharedLibrary.h"

#include <algorithm>
#include <utility>

namespace mlir::dwconv::runtime::vulkan {

Instance::~Instance() {
  if (device)
    api.vkDestroyDevice(device, nullptr);
  if (messenger)
    api.vkDestroyDebugUtilsMessengerEXT(instance, messenger, nullptr);
  if (instance)
    api.vkDestroyInstance(instance, nullptr);
}

Status Instance::create(bool validate) {
  SharedLibrary loader;
  PFN_vkGetInstanceProcAddr lookUp = nullptr;
  PFN_vkCreateInstance createInstance = nullptr;
  PFN_vkEnumerateInstanceVersion getVersion = nullptr;
  PFN_vkEnumerateInstanceExtensionProperties listExtensions = nullptr;
  DWCONV_TRY(
      loader.open({"libvulkan.so.1", "libvulkan.so", "libvulkan.1.dylib"}));
  DWCONV_TRY(loader.find("vkGetInstanceProcAddr", lookUp));
  DWCONV_TRY(loader.find("vkCreateInstance", createInstance));
  DWCONV_TRY(loader.find("vkEnumerateInstanceVersion", getVersion));
  DWCONV_TRY(
      loader.find("vkEnumerateInstanceExtensionProperties", listExtensions));
  DWCONV_TRY(check(getVersion(&version), "read Vulkan's version"));
  version = std::min(version, VK_API_VERSION_1_3);

  std::vector offered =
      enumerate(VkExtensionProperties{}, listExtensions, nullptr);
  std::vector<const char *> extensions;
  // The environment can turn the layer on as well, so always listen.
  bool canListen =
      validate || contains(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (canListen)
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  bool isPortable =
      contains(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  if (isPortable)
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);

  const char *layer = "VK_LAYER_KHRONOS_validation";
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .pEngineName = "dwconv",
                                .apiVersion = version};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application,
                            .enabledLayerCount = validate ? 1U : 0U,
                            .ppEnabledLayerNames = &layer,
                            .enabledExtensionCount =
                                static_cast<uint32_t>(extensions.size()),
                            .ppEnabledExtensionNames = extensions.data()};
  if (isPortable)
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  VkDebugUtilsMessengerCreateInfoEXT listener = describeListener();
  if (canListen)
    info.pNext = &listener;
  VkInstance made{};
  DWCONV_TRY(check(createInstance(&info, nullptr, &made), "start Vulkan"));
  instance = made;
  api.loadInstance(lookUp, instance);
  if (!canListen)
    return DWCONV_OK;
  return check(api.vkCreateDebugUtilsMessengerEXT(instance, &listener, nullptr,
                                                  &messenger),
               "listen to the validation layer");
}

VkDebugUtilsMessengerCreateInfoEXT Instance::describeListener() {
  return {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
          .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
          .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
          .pfnUserCallback = onMessage,
          .pUserData = this};
}

VkBool32 Instance::onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                             VkDebugUtilsMessageTypeFlagsEXT types,
                             const VkDebugUtilsMessengerCallbackDataEXT *data,
                             void *self) {
  // GPU-assisted validation announces the settings that it changes for itself.
  std::string_view id = data->pMessageIdName ? data->pMessageIdName : "";
  if (id == "WARNING-Setting-Limit-Adjusted" || id == "VALIDATION-SETTINGS")
    return VK_FALSE;
  auto &instance = *static_cast<Instance *>(self);
  std::scoped_lock lock(instance.mutex);
  if (instance.messageCount++ == 0)
    instance.firstMessage = concat(id, ": ", data->pMessage);
  // The layer then fails the call, which could have crashed the driver.
  return severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
}

Status Instance::takeMessages() {
  std::scoped_lock lock(mutex);
  size_t count = std::exchange(messageCount, 0);
  if (count == 0)
    return DWCONV_OK;
  return fail(DWCONV_DRIVER_ERROR, "validation message 1 of ", count, ": ",
              firstMessage);
}

static std::optional<uint32_t>
findComputeFamily(std::span<const VkQueueFamilyProperties> families) {
  for (uint32_t i = 0; i < families.size(); ++i)
    if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
      return i;
  return std::nullopt;
}

std::vector<VkPhysicalDevice> Instance::usableDevices() const {
  std::vector all =
      enumerate(VkPhysicalDevice{}, api.vkEnumeratePhysicalDevices, instance);
  std::vector<VkPhysicalDevice> usable;
  for (VkPhysicalDeviceType type :
       {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
        VK_PHYSICAL_DEVICE_TYPE_CPU}) {
    for (VkPhysicalDevice physical : all) {
      VkPhysicalDeviceProperties properties;
      api.vkGetPhysicalDeviceProperties(physical, &properties);
      if (properties.deviceType == type &&
          properties.apiVersion >= VK_API_VERSION_1_1 &&
          findComputeFamily(enumerate(
              VkQueueFamilyProperties{},
              api.vkGetPhysicalDeviceQueueFamilyProperties, physical)))
        usable.push_back(physical);
    }
  }
  return usable;
}

Status Instance::createDevice(VkPhysicalDevice physical,
                              const Capabilities &capabilities) {
  queueFamily = findComputeFamily(capabilities.queueFamilies).value_or(0);
  float priority = 1;
  VkDeviceQueueCreateInfo queue{.sType =
                                    VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                .queueFamilyIndex = queueFamily,
                                .queueCount = 1,
                                .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &capabilities.enabled.head,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount =
          static_cast<uint32_t>(capabilities.extensions.size()),
      .ppEnabledExtensionNames = capabilities.extensions.data()};
  VkDevice made{};
  VkResult result = api.vkCreateDevice(physical, &info, nullptr, &made);
  if (result != VK_SUCCESS)
    DWCONV_TRY(takeMessages());
  DWCONV_TRY(check(result, "open the device"));
  device = made;
  api.loadDevice(device);
  return DWCONV_OK;
}

static Status listDevices(std::vector<dwconv_device_info> &infos) {
  Instance instance;
  DWCONV_TRY(instance.create(/*validate=*/false));
  for (VkPhysicalDevice physical : instance.usableDevices())
    infos.push_back(
        Capabilities(instance.api, physical, instance.version, ~0U).info);
  return DWCONV_OK;
}

static Status openDevice(const dwconv_device_options &options,
                         std::unique_ptr<Device> &out) {
  auto instance = std::make_unique<Instance>();
  DWCONV_TRY(instance->create(options.validate));
  std::vector usable = instance->usableDevices();
  DWCONV_TRY(
      checkDeviceIndex(DWCONV_BACKEND_VULKAN, options.index, usable.size()));
  VkPhysicalDevice physical = usable[options.index];
  auto capabilities = std::make_unique<Capabilities>(
      instance->api, physical, instance->version, ~options.disabled_features,
      options.kernel_statistics);
  DWCONV_TRY(instance->createDevice(physical, *capabilities));

  VkQueue queue{};
  uint32_t family = instance->queueFamily;
  instance->api.vkGetDeviceQueue(instance->device, family, 0, &queue);
  auto device = std::make_unique<VulkanDevice>(instance->api, instance->device,
                                               std::move(capabilities));
  device->keep(std::move(instance));
  DWCONV_TRY(device->initialize(queue, family, options.pipeline_cache,
                                options.pipeline_cache_size));
  out = std::move(device);
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::vulkan

namespace mlir::dwconv::runtime {
const Backend kVulkanBackend = {vulkan::listDevices, vulkan::openDevice};
} // namespace mlir::dwconv::runtime
