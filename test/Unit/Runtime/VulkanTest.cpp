// What is particular to Vulkan: validation, the pipeline cache, and running
// inside a host's command buffers.

#include "VulkanHost.h"

#include <algorithm>
#include <array>

namespace mlir::dwconv::test {
namespace {

using VulkanTest = Fixture;

TEST_F(VulkanTest, TurnsAValidationMessageIntoAnError) {
  open({.backend = DWCONV_BACKEND_VULKAN, .validate = true});
  if (!device)
    return;
  auto sample = Sample::scale({});
  sample->kernel().bindings[1]->number = 7;
  EXPECT_THAT(dwconv_program_build(load(*sample)),
              FailsWith(DWCONV_DRIVER_ERROR, "VUID-"));
}

TEST_F(VulkanTest, KeepsModulesThatCrashDriversFromThem) {
  open({.backend = DWCONV_BACKEND_VULKAN});
  if (!device)
    return;
  auto sample = Sample::scale({});
  sample->kernel().entry = "mai";
  EXPECT_THAT(dwconv_program_build(load(*sample)),
              FailsWith(DWCONV_INVALID_ARTIFACT, "no such entry point"));
  sample->kernel().code[5] = 9;
  EXPECT_THAT(dwconv_program_build(load(*sample)),
              FailsWith(DWCONV_UNSUPPORTED, "got 1.9"));
}

// Enabled by the test that runs under GPU-assisted validation.
TEST_F(VulkanTest, DISABLED_ReportsAWritePastABinding) {
  open({.backend = DWCONV_BACKEND_VULKAN});
  ASSERT_TRUE(device);
  auto sample = Sample::scale({});
  sample->variant().resources[1] = {artifact::ResourceKind::Result, 0,
                                    sample->exprs.constant(0),
                                    sample->exprs.constant(28)};
  ASSERT_OK(
      prepare(load(*sample), {vector(Floats(8)), {}}, {vector(Floats(8))}));
  EXPECT_THAT(run(), FailsWith(DWCONV_DRIVER_ERROR, "out of bounds"));
}

TEST_F(VulkanTest, OpensWithASavedPipelineCache) {
  open({.backend = DWCONV_BACKEND_VULKAN, .kernel_statistics = true});
  if (!device)
    return;
  const char *statistics = nullptr;
  ASSERT_OK(dwconv_program_kernel_statistics(load(*Sample::scale({})), 0,
                                             &statistics));
  EXPECT_THAT(statistics, testing::MatchesRegex("([^\n]+: [^\n]+\n)*"));
  size_t size = 0;
  ASSERT_OK(dwconv_device_pipeline_cache(device, nullptr, 0, &size));
  std::vector<char> cache(size);
  ASSERT_OK(dwconv_device_pipeline_cache(device, cache.data(), size, &size));
  ASSERT_GE(size, sizeof(VkPipelineCacheHeaderVersionOne));

  open({.backend = DWCONV_BACKEND_VULKAN,
        .pipeline_cache = cache.data(),
        .pipeline_cache_size = size});
  EXPECT_OK(dwconv_program_build(load(*Sample::scale({}))));
}

void barrierAfterKernel(VkCommandBuffer commands, VkPipelineStageFlags stage,
                        VkAccessFlags access) {
  VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                          VK_ACCESS_SHADER_WRITE_BIT, access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, stage, 0,
                       1, &barrier, 0, nullptr, 0, nullptr);
}

class HostTest : public VulkanHost {
protected:
  /// Records host kernel, dwconv call and host kernel: output = input * 3 * 8
  /// * 5.
  VkCommandBuffer recordFrame(const Tensor &input, const Tensor &output,
                              dwconv_buffer *scratch, bool withBarrier) {
    Tensor before = makeTensor(kCount);
    Tensor after = makeTensor(kCount);
    EXPECT_OK(prepare(load(*Sample::chain({})), {before.adopted, {.real = 2}},
                      {after.adopted, makeTensor(3).adopted},
                      {.scratch = scratch}));
    VkCommandBuffer commands = beginCommands();
    recordScale(commands, input, before, 3);
    if (withBarrier)
      barrierAfterKernel(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_ACCESS_SHADER_READ_BIT);
    EXPECT_OK(dwconv_vulkan_call_record(call, commands));
    recordScale(commands, after, output, 5);
    barrierAfterKernel(commands, VK_PIPELINE_STAGE_HOST_BIT,
                       VK_ACCESS_HOST_READ_BIT);
    vkEndCommandBuffer(commands);
    return commands;
  }

  static constexpr size_t kCount = 10000;
};

TEST_F(HostTest, RunsBetweenAHostsKernelsWithTwoFramesInFlight) {
  ASSERT_OK(adopt());
  EXPECT_EQ(info().features, host.features);
  dwconv_buffer *scratch = makeTensor(kCount).adopted.buffer;
  std::array outputs = {makeTensor(kCount), makeTensor(kCount)};
  std::array<VkCommandBuffer, 2> frames{};
  for (size_t i = 0; i < frames.size(); ++i) {
    Tensor input = makeTensor(kCount);
    std::ranges::fill(input.elements, i + 1);
    frames[i] = recordFrame(input, outputs[i], scratch, /*withBarrier=*/true);
  }
  for (VkCommandBuffer &frame : frames) {
    VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                        .commandBufferCount = 1,
                        .pCommandBuffers = &frame};
    ASSERT_EQ(vkQueueSubmit(host.queue, 1, &submit, {}), VK_SUCCESS);
  }
  ASSERT_EQ(vkQueueWaitIdle(host.queue), VK_SUCCESS);
  EXPECT_EQ(std::ranges::count(outputs[0].elements, 120), kCount);
  EXPECT_EQ(std::ranges::count(outputs[1].elements, 240), kCount);
}

// Shows that the test above would notice. It needs the layer, so CTest enables
// it.
TEST_F(HostTest, DISABLED_IsToldOfAMissingBarrier) {
  ASSERT_OK(adopt());
  recordFrame(makeTensor(kCount), makeTensor(kCount), nullptr,
              /*withBarrier=*/false);
  EXPECT_THAT(messages, testing::Contains(testing::HasSubstr(
                            "SYNC-HAZARD-READ-AFTER-WRITE")));
  messages.clear();
}

TEST_F(HostTest, RefusesAnIncompleteHost) {
  host.queue_family = 1000;
  EXPECT_THAT(adopt(), FailsWith(DWCONV_INVALID_ARGUMENT, "compute family"));
  host.api_version = VK_API_VERSION_1_0;
  EXPECT_THAT(adopt(), FailsWith(DWCONV_UNSUPPORTED, "Vulkan 1.1"));
}

} // namespace
} // namespace mlir::dwconv::test
