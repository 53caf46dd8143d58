// Allocates Vulkan memory, and buffers that own theirs.

#ifndef DWCONV_RUNTIME_VULKAN_DEVICEMEMORY_H
#define DWCONV_RUNTIME_VULKAN_DEVICEMEMORY_H

#include "Api.h"

namespace mlir::dwconv::runtime::vulkan {

class VulkanDevice;

enum class Placement : uint8_t {
  /// For kernels alone.
  Device,
  /// Mapped, and quick for the host to read and write.
  Staging,
  /// Mapped, and quick for kernels to read.
  Uniform,
};

Status allocateMemory(const VulkanDevice &device,
                      const VkMemoryRequirements &needs, Placement placement,
                      Owned<VkDeviceMemory> &out);

/// A VkBuffer with memory of its own.
class BufferMemory {
public:
  Status create(const VulkanDevice &device, uint64_t size, Placement placement);

  VkBuffer get() const { return *buffer; }
  /// Coherent; null for `Placement::Device`.
  void *mapped() const { return address; }

private:
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  void *address = nullptr;
};

} // namespace mlir::dwconv::runtime::vulkan

#endif // DWCONV_RUNTIME_VULKAN_DEVICEMEMORY_H
