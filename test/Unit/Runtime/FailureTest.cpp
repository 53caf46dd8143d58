// Fails each of the Vulkan calls of a whole session in turn. Every failure must
// give a status and a message, and the validation layer must find no leak.

#include "VulkanHost.h"

#include <map>

namespace mlir::dwconv::test {
namespace {

/// The calls left until the one that fails, and how it does.
int countdown = 0;
VkResult injected = VK_SUCCESS;

template <auto Real>
struct Failing;

template <typename... Arguments, VkResult (*Real)(Arguments...)>
struct Failing<Real> {
  static VkResult call(Arguments... arguments) {
    return --countdown == 0 ? injected : Real(arguments...);
  }
};

PFN_vkVoidFunction lookUpOnDevice(VkDevice device, const char *name) {
#define FAILING(name)                                                          \
  {                                                                            \
    #name, reinterpret_cast<PFN_vkVoidFunction>(Failing<name>::call)           \
  }
  static const std::map<std::string_view, PFN_vkVoidFunction> kFailing = {
      FAILING(vkAllocateCommandBuffers),
      FAILING(vkAllocateDescriptorSets),
      FAILING(vkAllocateMemory),
      FAILING(vkBeginCommandBuffer),
      FAILING(vkBindBufferMemory),
      FAILING(vkBindImageMemory),
      FAILING(vkCreateBuffer),
      FAILING(vkCreateCommandPool),
      FAILING(vkCreateComputePipelines),
      FAILING(vkCreateDescriptorPool),
      FAILING(vkCreateDescriptorSetLayout),
      FAILING(vkCreateFence),
      FAILING(vkCreateImage),
      FAILING(vkCreateImageView),
      FAILING(vkCreatePipelineCache),
      FAILING(vkCreatePipelineLayout),
      FAILING(vkCreateQueryPool),
      FAILING(vkCreateSampler),
      FAILING(vkCreateShaderModule),
      FAILING(vkEndCommandBuffer),
      FAILING(vkGetQueryPoolResults),
      FAILING(vkMapMemory),
      FAILING(vkQueueSubmit),
      FAILING(vkResetCommandPool),
      FAILING(vkResetFences),
      FAILING(vkWaitForFences)};
#undef FAILING
  auto found = kFailing.find(name);
  return found != kFailing.end() ? found->second
                                 : vkGetDeviceProcAddr(device, name);
}

PFN_vkVoidFunction lookUp(VkInstance instance, const char *name) {
  if (std::string_view(name) == "vkGetDeviceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(lookUpOnDevice);
  return vkGetInstanceProcAddr(instance, name);
}

class FailureTest : public VulkanHost {
protected:
  /// Uses each kind of object, and stops at the first failure.
  dwconv_status session() {
    dwconv_buffer *memory = nullptr;
    dwconv_texture *image = nullptr;
    dwconv_texture_desc desc{DWCONV_STORAGE_TEXTURE_2D, {}, {1, 1, 1}};
    uint64_t time = 0;
    Floats data = {1, 2, 3, 4};
    auto at = [&](uint64_t offset) {
      dwconv_value value = vector(memory, 3);
      value.byte_offset = offset;
      return value;
    };
    std::initializer_list<std::function<dwconv_status()>> steps = {
        [&] { return adopt(); },
        [&] { return dwconv_texture_create(device, &desc, &image); },
        [&] {
          return dwconv_texture_upload(keep(image, dwconv_texture_destroy),
                                       data.data(), 16);
        },
        [&] { return dwconv_buffer_create(device, 1024, &memory); },
        [&] {
          return dwconv_buffer_upload(keep(memory, dwconv_buffer_destroy), 0,
                                      data.data(), 12);
        },
        [&] {
          return prepare(load(*Sample::chain({})), {at(0), {.real = 2}},
                         {at(256), at(512)});
        },
        [&] { return dwconv_device_run(device, &call, 1, &time); },
        [&] { return dwconv_buffer_download(memory, 256, data.data(), 12); }};
    for (const auto &step : steps)
      if (dwconv_status status = step(); status != DWCONV_OK)
        return status;
    EXPECT_EQ(data, (Floats{8, 16, 24, 4}));
    return DWCONV_OK;
  }

  void failEachCall(VkResult result, dwconv_status expected, const char *text) {
    host.get_instance_proc_addr = lookUp;
    injected = result;
    int failures = 0;
    for (int nth = 1; nth == 1 || countdown <= 0; ++nth) {
      countdown = nth;
      // A failed allocation may be retried in another kind of memory.
      if (dwconv_status status = session(); status != DWCONV_OK) {
        ASSERT_THAT(status, FailsWith(expected, text)) << nth;
        ++failures;
      }
      release();
    }
    EXPECT_GT(failures, 60);
  }
};

TEST_F(FailureTest, OutOfDeviceMemory) {
  failEachCall(VK_ERROR_OUT_OF_DEVICE_MEMORY, DWCONV_OUT_OF_MEMORY,
               "out of device memory");
}

TEST_F(FailureTest, LostDevice) {
  failEachCall(VK_ERROR_DEVICE_LOST, DWCONV_DEVICE_LOST, "the device was lost");
}

} // namespace
} // namespace mlir::dwconv::test
