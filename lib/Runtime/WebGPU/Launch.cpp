// Compiles WGSL kernels, makes their bind groups and encodes their dispatches.

#include "Device.h"

#include <algorithm>

namespace mlir::dwconv::runtime::webgpu {

using namespace artifact;

namespace {

struct WebGPUPipeline final : Pipeline {
  std::vector<Handle<WGPUBindGroupLayout>> groupLayouts;
  Handle<WGPUComputePipeline> pipeline;
};

struct WebGPULaunch final : Launch {
  using Launch::Launch;

  const WebGPUPipeline &code() const {
    return *static_cast<WebGPUPipeline *>(desc.pipeline);
  }

  Handle<WGPUBuffer> uniforms;
  std::vector<Handle<WGPUBindGroup>> groups;
};

/// Entries, sorted into their bind groups.
template <typename Entry>
struct Groups : std::vector<std::vector<Entry>> {
  void add(size_t group, const Entry &entry) {
    this->resize(std::max(this->size(), group + 1));
    (*this)[group].push_back(entry);
  }
};

} // namespace

static WGPUBindGroupLayoutEntry describe(const BindingT &binding) {
  WGPUBindGroupLayoutEntry entry{.binding = binding.number,
                                 .visibility = WGPUShaderStage_Compute};
  bool isRead = binding.access == Access::Read;
  WGPUTextureViewDimension dimension = binding.kind == StorageKind::Texture3D
                                           ? WGPUTextureViewDimension_3D
                                           : WGPUTextureViewDimension_2D;
  if (binding.kind == StorageKind::Buffer)
    entry.buffer.type = isRead ? WGPUBufferBindingType_ReadOnlyStorage
                               : WGPUBufferBindingType_Storage;
  else if (isRead)
    entry.texture = {.sampleType = WGPUTextureSampleType_UnfilterableFloat,
                     .viewDimension = dimension};
  else
    entry.storageTexture = {.access = WGPUStorageTextureAccess_WriteOnly,
                            .format = toWebGPU(binding.format),
                            .viewDimension = dimension};
  return entry;
}

/// The layout is explicit, since a derived one drops bindings that go unused.
static Handle<WGPUPipelineLayout> makeLayout(const WebGPUDevice &device,
                                             const KernelT &kernel,
                                             WebGPUPipeline &pipeline) {
  const Api &api = device.api;
  Groups<WGPUBindGroupLayoutEntry> groups;
  for (const auto &binding : kernel.bindings)
    groups.add(binding->set, describe(*binding));
  if (!kernel.parameters.empty())
    groups.add(kernel.parameterSet,
               {.binding = kernel.parameterNumber,
                .visibility = WGPUShaderStage_Compute,
                .buffer = {.type = WGPUBufferBindingType_Uniform}});
  std::vector<WGPUBindGroupLayout> layouts;
  for (const auto &entries : groups) {
    WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                             .entries = entries.data()};
    layouts.push_back(
        api.wgpuDeviceCreateBindGroupLayout(device.handle, &descriptor));
    pipeline.groupLayouts.push_back(
        own(layouts.back(), api.wgpuBindGroupLayoutRelease));
  }
  WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount =
                                              layouts.size(),
                                          .bindGroupLayouts = layouts.data()};
  return own(api.wgpuDeviceCreatePipelineLayout(device.handle, &descriptor),
             api.wgpuPipelineLayoutRelease);
}

Status WebGPUDevice::createPipeline(const KernelT &kernel,
                                    std::unique_ptr<Pipeline> &out) {
  auto pipeline = std::make_unique<WebGPUPipeline>();
  DWCONV_TRY(checked("compile WGSL", [&] {
    WGPUShaderSourceWGSL source{
        .chain = {.sType = WGPUSType_ShaderSourceWGSL},
        .code = {reinterpret_cast<const char *>(kernel.code.data()),
                 kernel.code.size()}};
    WGPUShaderModuleDescriptor moduleDescriptor{.nextInChain = &source.chain};
    auto module =
        own(api.wgpuDeviceCreateShaderModule(handle, &moduleDescriptor),
            api.wgpuShaderModuleRelease);
    auto layout = makeLayout(*this, kernel, *pipeline);
    WGPUComputePipelineDescriptor descriptor{
        .layout = layout.get(),
        .compute = {.module = module.get(),
                    .entryPoint = {kernel.entry.data(), kernel.entry.size()}}};
    pipeline->pipeline =
        own(api.wgpuDeviceCreateComputePipeline(handle, &descriptor),
            api.wgpuComputePipelineRelease);
  }));
  out = std::move(pipeline);
  return DWCONV_OK;
}

/// WebGPU tracks usage by whole buffers, whatever ranges are bound.
static Status checkUsage(const LaunchDesc &desc) {
  const auto &bindings = desc.kernel->bindings;
  for (size_t i = 0; i < bindings.size(); ++i)
    for (size_t j = 0; j < bindings.size(); ++j)
      if (desc.resources[i].buffer &&
          desc.resources[i].buffer == desc.resources[j].buffer &&
          bindings[i]->access == Access::Read &&
          bindings[j]->access != Access::Read)
        return fail(DWCONV_UNSUPPORTED,
                    "WebGPU cannot bind one buffer as read-only '",
                    bindings[i]->name, "' and writable '", bindings[j]->name,
                    "'; compile the kernel with read-write bindings");
  return DWCONV_OK;
}

static Groups<WGPUBindGroupEntry> listEntries(const WebGPULaunch &launch) {
  const KernelT &kernel = *launch.desc.kernel;
  Groups<WGPUBindGroupEntry> groups;
  for (size_t i = 0; i < kernel.bindings.size(); ++i) {
    const BoundResource &bound = launch.desc.resources[i];
    WGPUBindGroupEntry entry{.binding = kernel.bindings[i]->number,
                             .offset = bound.offset,
                             .size = bound.size};
    if (bound.buffer)
      entry.buffer = static_cast<WebGPUBuffer *>(bound.buffer)->handle;
    else
      entry.textureView =
          static_cast<WebGPUTexture *>(bound.texture)->view.get();
    groups.add(kernel.bindings[i]->set, entry);
  }
  if (launch.uniforms)
    groups.add(kernel.parameterSet, {.binding = kernel.parameterNumber,
                                     .buffer = launch.uniforms.get(),
                                     .size = WGPU_WHOLE_SIZE});
  return groups;
}

Status WebGPUDevice::createLaunch(LaunchDesc desc,
                                  std::unique_ptr<Launch> &out) {
  DWCONV_TRY(checkUsage(desc));
  auto launch = std::make_unique<WebGPULaunch>(std::move(desc));
  std::span block(launch->desc.parameterBlock);
  if (!block.empty())
    DWCONV_TRY(allocate(block.size_bytes(),
                        WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                        launch->uniforms));
  DWCONV_TRY(checked("bind a kernel", [&] {
    if (!block.empty())
      api.wgpuQueueWriteBuffer(queue.get(), launch->uniforms.get(), 0,
                               block.data(), block.size_bytes());
    for (const auto &entries : listEntries(*launch)) {
      WGPUBindGroupDescriptor descriptor{
          .layout = launch->code().groupLayouts[launch->groups.size()].get(),
          .entryCount = entries.size(),
          .entries = entries.data()};
      launch->groups.push_back(
          own(api.wgpuDeviceCreateBindGroup(handle, &descriptor),
              api.wgpuBindGroupRelease));
    }
  }));
  out = std::move(launch);
  return DWCONV_OK;
}

void WebGPUDevice::encode(WGPUComputePassEncoder pass,
                          std::span<Launch *const> launches) const {
  for (const Launch *launch : launches) {
    const auto &self = *static_cast<const WebGPULaunch *>(launch);
    api.wgpuComputePassEncoderSetPipeline(pass, self.code().pipeline.get());
    for (uint32_t i = 0; i < self.groups.size(); ++i)
      api.wgpuComputePassEncoderSetBindGroup(pass, i, self.groups[i].get(), 0,
                                             nullptr);
    auto [x, y, z] = self.desc.grid;
    api.wgpuComputePassEncoderDispatchWorkgroups(pass, x, y, z);
  }
}

} // namespace mlir::dwconv::runtime::webgpu
