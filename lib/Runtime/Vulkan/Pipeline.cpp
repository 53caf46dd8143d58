// Builds a kernel's Vulkan pipeline and layouts.

#include "Pipeline.h"

#include "Support.h"

#include <algorithm>
#include <cstring>

namespace mlir::dwconv::runtime::vulkan {

using namespace artifact;

constexpr size_t kHeaderWords = 5;

/// Drivers need not survive a module that is not SPIR-V of a version they know.
static Status checkHeader(std::span<const uint32_t> words,
                          uint32_t apiVersion) {
  constexpr uint32_t kMagic = 0x07230203;
  if (words.size() <= kHeaderWords || words[0] != kMagic)
    return fail(DWCONV_INVALID_ARTIFACT, "expected a SPIR-V module");
  uint32_t minor = words[1] >> 8 & 0xff;
  uint32_t newest = 3;
  if (apiVersion >= VK_API_VERSION_1_2)
    newest = apiVersion >= VK_API_VERSION_1_3 ? 6 : 5;
  if (minor > newest)
    return fail(DWCONV_UNSUPPORTED, "expected SPIR-V up to 1.", newest,
                " on this device, got 1.", minor);
  return DWCONV_OK;
}

/// Nor need they survive an entry point that the module lacks.
static Status checkEntry(std::span<const uint32_t> words,
                         const std::string &entry) {
  constexpr uint32_t kOpEntryPoint = 15;
  constexpr size_t kNameWord = 3;
  std::string_view terminated(entry.c_str(), entry.size() + 1);
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    size_t count = words[0] >> 16;
    if (count == 0 || count > words.size())
      break;
    if ((words[0] & 0xffff) == kOpEntryPoint && count > kNameWord &&
        std::string_view(reinterpret_cast<const char *>(&words[kNameWord]),
                         (count - kNameWord) * sizeof(uint32_t))
            .starts_with(terminated))
      return DWCONV_OK;
    words = words.subspan(count);
  }
  return fail(DWCONV_INVALID_ARTIFACT, "the module has no such entry point");
}

static Status getWords(const KernelT &kernel, std::vector<uint32_t> &words) {
  if constexpr (kHasGlslang)
    if (kernel.language == Language::GLSL)
      return compileGlsl(kernel, words);
  words.resize(kernel.code.size() / sizeof(uint32_t));
  std::memcpy(words.data(), kernel.code.data(), kernel.code.size());
  return DWCONV_OK;
}

Status VulkanPipeline::create(const VulkanDevice &device, const KernelT &kernel,
                              VkPipelineCache cache) {
  std::vector<uint32_t> words;
  DWCONV_TRY(getWords(kernel, words));
  DWCONV_TRY(checkHeader(words, device.capabilities->apiVersion));
  if (kernel.language == Language::SPIRV)
    DWCONV_TRY(checkEntry(words, kernel.entry));
  listDescriptors(kernel);
  DWCONV_TRY(createLayout(device));

  Owned<VkShaderModule> module;
  VkShaderModuleCreateInfo info{.sType =
                                    VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                .codeSize = words.size() * sizeof(uint32_t),
                                .pCode = words.data()};
  DWCONV_TRY(module.create(device.handle, device.api.vkCreateShaderModule,
                           device.api.vkDestroyShaderModule, info,
                           "create a shader module"));
  return compile(device, kernel, *module, cache);
}

void VulkanPipeline::listDescriptors(const KernelT &kernel) {
  for (const auto &binding : kernel.bindings) {
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    // A combined sampler serves kernels that declare one and those that do not.
    if (binding->kind != StorageKind::Buffer)
      type = binding->access == Access::Read
                 ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                 : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    descriptors.push_back({binding->set, binding->number, type});
  }
  if (kernel.parameterPassing == ParameterPassing::PushConstants)
    pushConstantBytes = parameterBlockBytes(kernel);
  else if (!kernel.parameters.empty())
    descriptors.push_back({kernel.parameterSet, kernel.parameterNumber,
                           VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER});
  for (const Descriptor &descriptor : descriptors)
    setCount = std::max(setCount, descriptor.set + 1);
}

Status VulkanPipeline::createLayout(const VulkanDevice &device) {
  const Api &api = device.api;
  const VkPhysicalDeviceLimits &limits = device.capabilities->limits;
  auto count = [&](VkDescriptorType type) {
    return std::ranges::count(descriptors, type, &Descriptor::type);
  };
  DWCONV_TRY(checkLimit(count(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE),
                        limits.maxPerStageDescriptorStorageImages,
                        "written textures"));
  DWCONV_TRY(checkLimit(count(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER),
                        std::min(limits.maxPerStageDescriptorSampledImages,
                                 limits.maxPerStageDescriptorSamplers),
                        "sampled textures"));

  std::array<VkDescriptorSetLayout, kMaxBindingSets> handles{};
  for (uint32_t set = 0; set < setCount; ++set) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const Descriptor &descriptor : descriptors)
      if (descriptor.set == set)
        bindings.push_back({descriptor.number, descriptor.type, 1,
                            VK_SHADER_STAGE_COMPUTE_BIT});
    VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<uint32_t>(bindings.size()),
        .pBindings = bindings.data()};
    DWCONV_TRY(setLayouts[set].create(device.handle,
                                      api.vkCreateDescriptorSetLayout,
                                      api.vkDestroyDescriptorSetLayout, info,
                                      "create a descriptor set layout"));
    handles[set] = *setLayouts[set];
  }
  VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, pushConstantBytes};
  VkPipelineLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = setCount,
      .pSetLayouts = handles.data(),
      .pushConstantRangeCount = pushConstantBytes != 0 ? 1U : 0U,
      .pPushConstantRanges = &range};
  return layout.create(device.handle, api.vkCreatePipelineLayout,
                       api.vkDestroyPipelineLayout, info,
                       "create a pipeline layout");
}

Status VulkanPipeline::compile(const VulkanDevice &device,
                               const KernelT &kernel, VkShaderModule module,
                               VkPipelineCache cache) {
  const Capabilities &capabilities = *device.capabilities;
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = kernel.language == Language::GLSL
                             ? "main"
                             : kernel.entry.c_str()},
      .layout = *layout};
  // From SPIR-V 1.6 a driver may vary the subgroup size unless told not to.
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{
      .sType =
          VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = device.info.subgroup_size};
  if ((kernel.features & Feature::CooperativeMatrix) != Feature::NONE) {
    info.stage.flags =
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    if (capabilities.canRequireSubgroupSize)
      link(info.stage, subgroup);
  }
  // NVIDIA's driver checks the bounds of every access unless it is told not to.
  constexpr auto kUnchecked =
      VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
  VkPipelineRobustnessCreateInfoEXT robustness{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
      .storageBuffers = kUnchecked,
      .uniformBuffers = kUnchecked};
  if (capabilities.enabled.robustness.pipelineRobustness)
    link(info, robustness);
  bool wantStatistics = capabilities.enabled.statistics.pipelineExecutableInfo;
  if (wantStatistics)
    info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;

  auto createOne = [&](VkDevice owner, auto... arguments) {
    return device.api.vkCreateComputePipelines(owner, cache, 1, arguments...);
  };
  DWCONV_TRY(pipeline.create(device.handle, createOne,
                             device.api.vkDestroyPipeline, info,
                             "compile a pipeline"));
  if (wantStatistics)
    readStatistics(device);
  return DWCONV_OK;
}

static std::string toText(const VkPipelineExecutableStatisticKHR &statistic) {
  switch (statistic.format) {
  case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
    return concat(statistic.value.b32);
  case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
    return concat(statistic.value.i64);
  case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
    return concat(statistic.value.u64);
  default:
    return std::to_string(statistic.value.f64);
  }
}

void VulkanPipeline::readStatistics(const VulkanDevice &device) {
  VkPipelineExecutableInfoKHR executable{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
      .pipeline = *pipeline};
  VkPipelineExecutableStatisticKHR blank{
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  for (const auto &statistic :
       enumerate(blank, device.api.vkGetPipelineExecutableStatisticsKHR,
                 device.handle, &executable))
    statistics += concat(statistic.name, ": ", toText(statistic), "\n");
}

} // namespace mlir::dwconv::runtime::vulkan
