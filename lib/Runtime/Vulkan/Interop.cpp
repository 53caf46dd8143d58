// The C API for adopting a host's Vulkan objects and recording into its
// commands.

#include "Call.h"
#include "Resources.h"
#include "dwconv-c/RuntimeVulkan.h"

using namespace mlir::dwconv::runtime;
using namespace mlir::dwconv::runtime::vulkan;

namespace {
struct Requirements : dwconv_vulkan_requirements {
  std::unique_ptr<Capabilities> capabilities;
};
} // namespace

static Status examine(const dwconv_vulkan_host *host, Api &api,
                      std::unique_ptr<Capabilities> &out) {
  DWCONV_TRY(checkStructSize(host));
  if (!host->get_instance_proc_addr || !host->instance ||
      !host->physical_device)
    return fail(
        DWCONV_INVALID_ARGUMENT,
        "expected get_instance_proc_addr, instance and physical_device");
  api.loadInstance(host->get_instance_proc_addr, host->instance);
  VkPhysicalDeviceProperties properties;
  api.vkGetPhysicalDeviceProperties(host->physical_device, &properties);
  uint32_t version = std::min(host->api_version, properties.apiVersion);
  if (version < VK_API_VERSION_1_1)
    return fail(DWCONV_UNSUPPORTED, "expected Vulkan 1.1 or later, got 1.0");
  out = std::make_unique<Capabilities>(api, host->physical_device, version,
                                       host->features);
  return DWCONV_OK;
}

dwconv_status
dwconv_vulkan_requirements_create(const dwconv_vulkan_host *host,
                                  dwconv_vulkan_requirements **out) {
  *out = nullptr;
  Api api;
  std::unique_ptr<Capabilities> capabilities;
  DWCONV_TRY(examine(host, api, capabilities));
  dwconv_vulkan_requirements fields{
      .features = capabilities->info.features,
      .extension_count = static_cast<uint32_t>(capabilities->extensions.size()),
      .extensions = capabilities->extensions.data(),
      .feature_chain = &capabilities->enabled.head};
  *out = new Requirements{fields, std::move(capabilities)};
  return DWCONV_OK;
}

void dwconv_vulkan_requirements_destroy(
    dwconv_vulkan_requirements *requirements) {
  delete static_cast<Requirements *>(requirements);
}

dwconv_status dwconv_vulkan_device_adopt(const dwconv_vulkan_host *host,
                                         dwconv_device **out) {
  *out = nullptr;
  Api api;
  std::unique_ptr<Capabilities> capabilities;
  DWCONV_TRY(examine(host, api, capabilities));
  const auto &families = capabilities->queueFamilies;
  if (!host->device || !host->queue || host->queue_family >= families.size() ||
      !(families[host->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected a device, and a queue of a compute family");
  api.loadDevice(host->device);
  auto device = std::make_unique<VulkanDevice>(api, host->device,
                                               std::move(capabilities));
  DWCONV_TRY(device->initialize(host->queue, host->queue_family,
                                host->pipeline_cache,
                                host->pipeline_cache_size));
  *out = device.release();
  return DWCONV_OK;
}

dwconv_status dwconv_vulkan_buffer_adopt(dwconv_device *device, VkBuffer buffer,
                                         uint64_t size, dwconv_buffer **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_VULKAN));
  auto wrapper = std::make_unique<VulkanBuffer>();
  wrapper->handle = buffer;
  return adoptBuffer(*static_cast<Device *>(device), size, std::move(wrapper),
                     out);
}

dwconv_status dwconv_vulkan_texture_adopt(dwconv_device *device, VkImage image,
                                          VkImageView view,
                                          VkImageLayout layout,
                                          const dwconv_texture_desc *desc,
                                          dwconv_texture **out) {
  *out = nullptr;
  DWCONV_TRY(checkBackend(device, DWCONV_BACKEND_VULKAN));
  auto wrapper = std::make_unique<VulkanTexture>();
  wrapper->image = image;
  wrapper->view = view;
  wrapper->layout = layout;
  return adoptTexture(*static_cast<Device *>(device), *desc, std::move(wrapper),
                      out);
}

dwconv_status dwconv_vulkan_call_record(dwconv_call *call,
                                        VkCommandBuffer commands) {
  auto &self = *static_cast<Call *>(call);
  return self.record(DWCONV_BACKEND_VULKAN, [&](auto launches) {
    static_cast<VulkanDevice &>(self.device).record(commands, launches);
    return DWCONV_OK;
  });
}
