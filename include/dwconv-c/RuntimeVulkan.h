// Runs dwconv's kernels on a host's own Vulkan device, memory and command
// buffers. The runtime never destroys a host's object, and each must outlive
// the handle that adopts it. Runtime.h states the other conventions.

#ifndef DWCONV_C_RUNTIMEVULKAN_H
#define DWCONV_C_RUNTIMEVULKAN_H

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

#include "dwconv-c/Runtime.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Start from `{sizeof(dwconv_vulkan_host)}`.
typedef struct dwconv_vulkan_host {
  size_t struct_size;
  /// Every Vulkan function that the runtime calls comes from this one.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance;
  /// The instance's VkApplicationInfo::apiVersion: 1.1 or later.
  uint32_t api_version;
  VkPhysicalDevice physical_device;
  /// dwconv_feature bits: those to ask about, or those that `device` has
  /// enabled. Bits that the physical device lacks are dropped.
  uint32_t features;

  // The rest is read by dwconv_vulkan_device_adopt alone.
  VkDevice device;
  /// The runtime submits here when it runs calls, transfers, creates a texture,
  /// or prepares a call with constants or texture slots. The host must not use
  /// the queue from another thread meanwhile. Recording submits nothing.
  VkQueue queue;
  uint32_t queue_family;
  /// Bytes from dwconv_device_pipeline_cache, or NULL.
  const void *pipeline_cache;
  size_t pipeline_cache_size;
} dwconv_vulkan_host;

/// What a host enables in its VkDeviceCreateInfo.
typedef struct dwconv_vulkan_requirements {
  /// Those of the host's `features` that the rest of this struct provides.
  uint32_t features;
  uint32_t extension_count;
  const char *const *extensions;
  /// For `pNext`. A host with a chain of its own sets the same members there.
  const VkPhysicalDeviceFeatures2 *feature_chain;
} dwconv_vulkan_requirements;

DWCONV_RUNTIME_API dwconv_status dwconv_vulkan_requirements_create(
    const dwconv_vulkan_host *host, dwconv_vulkan_requirements **out);
DWCONV_RUNTIME_API void
dwconv_vulkan_requirements_destroy(dwconv_vulkan_requirements *requirements);

DWCONV_RUNTIME_API dwconv_status
dwconv_vulkan_device_adopt(const dwconv_vulkan_host *host, dwconv_device **out);

/// `buffer` has STORAGE_BUFFER usage, and TRANSFER usage if it is to be
/// uploaded or downloaded. Bindings round up to 4 bytes, which `size` must
/// allow for.
DWCONV_RUNTIME_API dwconv_status dwconv_vulkan_buffer_adopt(
    dwconv_device *device, VkBuffer buffer, uint64_t size, dwconv_buffer **out);

/// `view` shows mip level 0 and layer 0 of `image`, which has SAMPLED usage to
/// be read and STORAGE usage to be written. The image is in `layout` whenever a
/// call runs, and the runtime leaves it so: VK_IMAGE_LAYOUT_GENERAL, or for an
/// image that kernels only read, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL.
DWCONV_RUNTIME_API dwconv_status dwconv_vulkan_texture_adopt(
    dwconv_device *device, VkImage image, VkImageView view,
    VkImageLayout layout, const dwconv_texture_desc *desc,
    dwconv_texture **out);

/// Records a call into `commands`, outside any render pass, for the device's
/// queue family. It copies, submits and allocates nothing.
///
/// Barriers: the host orders earlier work on the call's memory, scratch
/// included, before the compute stage's shader reads and writes. The runtime
/// follows each dispatch with a memory barrier from compute writes to compute
/// reads and writes, so later kernels on that queue need none; other stages
/// need their own.
///
/// Aliasing: arguments may overlap each other, but no result may overlap
/// another tensor or the scratch memory. Calls on one queue may share scratch
/// memory.
///
/// Clobbered: the compute pipeline, its descriptor sets and the push constants.
///
/// A call may be recorded into many command buffers that are in flight on one
/// queue, and must outlive them. Its first recording holds the dispatches that
/// run once, so submit that one first, or use dwconv_call_refresh.
DWCONV_RUNTIME_API dwconv_status
dwconv_vulkan_call_record(dwconv_call *call, VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#endif // DWCONV_C_RUNTIMEVULKAN_H
