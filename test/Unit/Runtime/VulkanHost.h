// A fixture that plays an engine with its own Vulkan instance, device and
// kernel, linked to the loader as engines are.

#ifndef DWCONV_TEST_UNIT_RUNTIME_VULKANHOST_H
#define DWCONV_TEST_UNIT_RUNTIME_VULKANHOST_H

#include "Fixture.h"
#include "dwconv-c/RuntimeVulkan.h"

#include <functional>

namespace mlir::dwconv::test {

class VulkanHost : public Fixture {
protected:
  /// Creates the host's device, with synchronization validation if the layer is
  /// on.
  void SetUp() override;
  /// Destroys it, and expects no validation message, such as one of a leak.
  void TearDown() override;

  /// Sets `device`.
  dwconv_status adopt();

  /// A vector in the host's own mapped memory.
  struct Tensor {
    VkBuffer buffer;
    std::span<float> elements;
    dwconv_value adopted;
  };
  Tensor makeTensor(size_t count);

  VkCommandBuffer beginCommands();
  /// Records the host's own kernel: to = from * factor.
  void recordScale(VkCommandBuffer commands, const Tensor &from,
                   const Tensor &to, float factor);

  dwconv_vulkan_host host{sizeof(host), vkGetInstanceProcAddr};
  std::vector<std::string> messages;

private:
  void createInstance();
  void createDevice();
  void createKernel();

  /// Creates an object of the device, which TearDown destroys.
  template <typename Info, typename Handle, typename Destroy>
  Handle make(VkResult (*create)(VkDevice, const Info *,
                                 const VkAllocationCallbacks *, Handle *),
              Destroy destroy, const std::type_identity_t<Info> &info) {
    Handle handle{};
    EXPECT_EQ(create(host.device, &info, nullptr, &handle), VK_SUCCESS);
    cleanups.emplace_back([=, this] { destroy(host.device, handle, nullptr); });
    return handle;
  }

  std::vector<std::function<void()>> cleanups;
  VkDescriptorSetLayout setLayout{};
  VkPipelineLayout layout{};
  VkPipeline pipeline{};
};

} // namespace mlir::dwconv::test

#endif // DWCONV_TEST_UNIT_RUNTIME_VULKANHOST_H
