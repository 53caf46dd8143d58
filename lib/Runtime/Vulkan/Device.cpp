// Records launches, submits them and times them.

#include "Device.h"

#include "Launch.h"

namespace mlir::dwconv::runtime::vulkan {

VulkanDevice::VulkanDevice(const Api &api, VkDevice handle,
                           std::unique_ptr<Capabilities> capabilities)
    : api(api), handle(handle), capabilities(std::move(capabilities)) {
  info = this->capabilities->info;
}

Status VulkanDevice::initialize(VkQueue submitQueue, uint32_t family,
                                const void *cacheBytes, size_t cacheSize) {
  queue = submitQueue;
  timestampBits = capabilities->queueFamilies[family].timestampValidBits;
  DWCONV_TRY(pipelineCache.create(
      handle, api.vkCreatePipelineCache, api.vkDestroyPipelineCache,
      VkPipelineCacheCreateInfo{
          .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
          .initialDataSize = cacheSize,
          .pInitialData = cacheBytes},
      "create a pipeline cache"));
  DWCONV_TRY(
      sampler.create(handle, api.vkCreateSampler, api.vkDestroySampler,
                     VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                     "create a sampler"));
  DWCONV_TRY(
      fence.create(handle, api.vkCreateFence, api.vkDestroyFence,
                   VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                   "create a fence"));
  DWCONV_TRY(timestamps.create(
      handle, api.vkCreateQueryPool, api.vkDestroyQueryPool,
      VkQueryPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                            .queryCount = 2},
      "create a query pool"));
  DWCONV_TRY(commandPool.create(
      handle, api.vkCreateCommandPool, api.vkDestroyCommandPool,
      VkCommandPoolCreateInfo{.sType =
                                  VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                              .queueFamilyIndex = family},
      "create a command pool"));
  VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = *commandPool,
      .commandBufferCount = 1};
  return check(
      api.vkAllocateCommandBuffers(handle, &allocation, &commandBuffer),
      "allocate a command buffer");
}

Status VulkanDevice::validated(Status status) const {
  if (instance && status != DWCONV_DEVICE_LOST)
    DWCONV_TRY(instance->takeMessages());
  return status;
}

namespace {
/// One side of a memory barrier.
struct Scope {
  VkPipelineStageFlags stages;
  VkAccessFlags access;
};
} // namespace

static void barrier(const Api &api, VkCommandBuffer commands, Scope before,
                    Scope after) {
  VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                         .srcAccessMask = before.access,
                         .dstAccessMask = after.access};
  api.vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &memory,
                           0, nullptr, 0, nullptr);
}

void VulkanDevice::record(VkCommandBuffer commands,
                          std::span<Launch *const> launches) const {
  const Pipeline *bound = nullptr;
  for (const Launch *launch : launches) {
    const auto &self = *static_cast<const VulkanLaunch *>(launch);
    self.record(api, commands, /*bindPipeline=*/self.desc.pipeline != bound);
    bound = self.desc.pipeline;
    barrier(api, commands,
            {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
            {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
             VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT});
  }
}

Status VulkanDevice::submit(const std::function<void(VkCommandBuffer)> &fill) {
  std::scoped_lock lock(mutex);
  return validated(submitLocked(fill));
}

Status
VulkanDevice::submitLocked(const std::function<void(VkCommandBuffer)> &fill) {
  constexpr Scope kAnyWrite = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_ACCESS_MEMORY_WRITE_BIT};
  constexpr Scope kAnyUse = {
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
          VK_ACCESS_HOST_READ_BIT};
  VkCommandBufferBeginInfo begin{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  DWCONV_TRY(check(api.vkResetCommandPool(handle, *commandPool, 0),
                   "reset a command pool"));
  DWCONV_TRY(check(api.vkBeginCommandBuffer(commandBuffer, &begin),
                   "record commands"));
  barrier(api, commandBuffer, kAnyWrite, kAnyUse);
  fill(commandBuffer);
  barrier(api, commandBuffer, kAnyWrite, kAnyUse);
  DWCONV_TRY(check(api.vkEndCommandBuffer(commandBuffer), "record commands"));

  VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commandBuffer};
  DWCONV_TRY(check(api.vkResetFences(handle, 1, &*fence), "reset a fence"));
  DWCONV_TRY(check(api.vkQueueSubmit(queue, 1, &submission, *fence),
                   "submit commands"));
  VkResult waited =
      api.vkWaitForFences(handle, 1, &*fence, VK_TRUE, UINT64_MAX);
  // The caller is about to free memory that the commands may still be using.
  if (waited != VK_SUCCESS)
    api.vkQueueWaitIdle(queue);
  return check(waited, "wait for the device");
}

Status VulkanDevice::run(std::span<Launch *const> launches,
                         uint64_t *nanoseconds) {
  if (!nanoseconds)
    return submit(
        [&](VkCommandBuffer commands) { record(commands, launches); });
  if (timestampBits == 0)
    return fail(DWCONV_UNSUPPORTED, "the device's queue has no timestamps");

  auto recordTimed = [&](VkCommandBuffer commands) {
    constexpr auto kAfterAll = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    api.vkCmdResetQueryPool(commands, *timestamps, 0, 2);
    api.vkCmdWriteTimestamp(commands, kAfterAll, *timestamps, 0);
    record(commands, launches);
    api.vkCmdWriteTimestamp(commands, kAfterAll, *timestamps, 1);
  };
  std::scoped_lock lock(mutex);
  DWCONV_TRY(validated(submitLocked(recordTimed)));
  return readTime(*nanoseconds);
}

Status VulkanDevice::readTime(uint64_t &nanoseconds) {
  std::array<uint64_t, 2> ticks{};
  DWCONV_TRY(check(api.vkGetQueryPoolResults(
                       handle, *timestamps, 0, ticks.size(), sizeof(ticks),
                       ticks.data(), sizeof(ticks[0]),
                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                   "read timestamps"));
  uint64_t elapsed =
      (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - timestampBits));
  nanoseconds = static_cast<uint64_t>(static_cast<double>(elapsed) *
                                      capabilities->limits.timestampPeriod);
  return DWCONV_OK;
}

Status VulkanDevice::createPipeline(const artifact::KernelT &kernel,
                                    std::unique_ptr<Pipeline> &out) {
  auto pipeline = std::make_unique<VulkanPipeline>();
  DWCONV_TRY(validated(pipeline->create(*this, kernel, *pipelineCache)));
  out = std::move(pipeline);
  return DWCONV_OK;
}

Status VulkanDevice::createLaunch(LaunchDesc desc,
                                  std::unique_ptr<Launch> &out) {
  auto launch = std::make_unique<VulkanLaunch>(std::move(desc));
  DWCONV_TRY(validated(launch->create(*this, *sampler)));
  out = std::move(launch);
  return DWCONV_OK;
}

Status VulkanDevice::savePipelineCache(std::vector<std::byte> &bytes) {
  size_t size = 0;
  const char *what = "read the pipeline cache";
  DWCONV_TRY(
      check(api.vkGetPipelineCacheData(handle, *pipelineCache, &size, nullptr),
            what));
  bytes.resize(size);
  // If another thread has grown the cache, what fits is still a valid cache.
  DWCONV_TRY(check(
      api.vkGetPipelineCacheData(handle, *pipelineCache, &size, bytes.data()),
      what));
  bytes.resize(size);
  return DWCONV_OK;
}

bool VulkanDevice::accepts(artifact::Language language) const {
  return language == artifact::Language::SPIRV ||
         (language == artifact::Language::GLSL && kHasGlslang);
}

} // namespace mlir::dwconv::runtime::vulkan
