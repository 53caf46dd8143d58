// Loads wgpu-native, and finds, describes and opens its adapters.

#include "Device.h"
#include "SharedLibrary.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace mlir::dwconv::runtime::webgpu {

Status Api::load() {
  SharedLibrary library;
  DWCONV_TRY(library.open({DWCONV_WEBGPU_LIBRARY, DWCONV_WEBGPU_LIBRARY_DIR
                           "/" DWCONV_WEBGPU_LIBRARY}));
#define DWCONV_LOAD(name) DWCONV_TRY(library.find(#name, name));
  DWCONV_WEBGPU_FUNCTIONS(DWCONV_LOAD)
#undef DWCONV_LOAD
  return DWCONV_OK;
}

/// WebGPU's default limits, which hold in any browser, but for the size of a
/// buffer, which changes no kernel.
static WGPULimits chooseLimits(const Api &api, WGPUAdapter adapter) {
  WGPULimits offered{};
  api.wgpuAdapterGetLimits(adapter, &offered);
  WGPULimits limits;
  static_assert(WGPU_LIMIT_U32_UNDEFINED == UINT32_MAX);
  std::memset(&limits, 0xff, sizeof(limits));
  limits.nextInChain = nullptr;
  limits.maxBufferSize = offered.maxBufferSize;
  // wgpu-native would raise these two past their defaults.
  limits.maxTextureDimension2D = std::min(offered.maxTextureDimension2D, 8192U);
  limits.maxTextureDimension3D = std::min(offered.maxTextureDimension3D, 2048U);
  return limits;
}

constexpr uint32_t kShaderF16 =
    DWCONV_FEATURE_STORAGE16 | DWCONV_FEATURE_FLOAT16;

Status WebGPUDevice::open(WGPUAdapter adapter, uint32_t wanted) {
  std::vector<WGPUFeatureName> features = {WGPUFeatureName_TimestampQuery};
  if (wanted & kShaderF16)
    features.push_back(WGPUFeatureName_ShaderF16);
  std::erase_if(features, [&](WGPUFeatureName feature) {
    return !api.wgpuAdapterHasFeature(adapter, feature);
  });
  WGPULimits limits = chooseLimits(api, adapter);
  // Errors are caught in scopes. Without these callbacks a stray one aborts.
  auto ignore = [](const WGPUDevice *, auto, WGPUStringView, void *, void *) {};
  WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
      .requiredLimits = &limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = ignore},
      .uncapturedErrorCallbackInfo = {.callback = ignore}};

  // wgpu-native answers before it returns.
  std::string refusal;
  auto onAnswer = [](WGPURequestDeviceStatus, WGPUDevice device,
                     WGPUStringView message, void *deviceOut,
                     void *messageOut) {
    *static_cast<WGPUDevice *>(deviceOut) = device;
    *static_cast<std::string *>(messageOut) = toText(message);
  };
  api.wgpuAdapterRequestDevice(adapter, &descriptor,
                               {.mode = WGPUCallbackMode_AllowSpontaneous,
                                .callback = onAnswer,
                                .userdata1 = static_cast<void *>(&handle),
                                .userdata2 = &refusal});
  if (!handle)
    return fail(DWCONV_UNAVAILABLE, "cannot open the device: ", refusal);
  owned = own(handle, api.wgpuDeviceRelease);
  adopt(adapter, handle);
  return DWCONV_OK;
}

void WebGPUDevice::adopt(WGPUAdapter adapter, WGPUDevice hostDevice) {
  handle = hostDevice;
  queue = own(api.wgpuDeviceGetQueue(handle), api.wgpuQueueRelease);
  WGPULimits limits{};
  api.wgpuDeviceGetLimits(handle, &limits);
  uint32_t grid = limits.maxComputeWorkgroupsPerDimension;
  info = {.backend = DWCONV_BACKEND_WEBGPU,
          .max_invocations = limits.maxComputeInvocationsPerWorkgroup,
          .max_workgroup_size = {limits.maxComputeWorkgroupSizeX,
                                 limits.maxComputeWorkgroupSizeY,
                                 limits.maxComputeWorkgroupSizeZ},
          .max_workgroup_bytes = limits.maxComputeWorkgroupStorageSize,
          .max_grid = {grid, grid, grid},
          .max_texture_2d = limits.maxTextureDimension2D,
          .max_texture_3d = limits.maxTextureDimension3D,
          .max_buffer_bytes = limits.maxBufferSize & ~3ULL,
          .max_binding_bytes = limits.maxStorageBufferBindingSize & ~3ULL,
          .buffer_offset_alignment = limits.minStorageBufferOffsetAlignment,
          .max_storage_buffers = limits.maxStorageBuffersPerShaderStage};
  if (api.wgpuDeviceHasFeature(handle, WGPUFeatureName_ShaderF16))
    info.features = kShaderF16;

  WGPUAdapterInfo identity{};
  api.wgpuAdapterGetInfo(adapter, &identity);
  setText(info.name, toText(identity.device));
  setText(info.driver_version, toText(identity.description));
  info.vendor_id = identity.vendorID;
  info.is_cpu = identity.adapterType == WGPUAdapterType_CPU;
  if (toText(identity.device).starts_with("llvmpipe"))
    info.max_loop_iterations = kLavapipeLoopIterations;
  api.wgpuAdapterInfoFreeMembers(identity);
}

namespace {
struct Adapters {
  Status find();

  Api api;
  Handle<WGPUInstance> instance;
  /// Best first.
  std::vector<Handle<WGPUAdapter>> all;
};
} // namespace

Status Adapters::find() {
  DWCONV_TRY(api.load());
  // This leaves out OpenGL, which lacks WebGPU's default limits.
  WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary};
  WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  instance = own(api.wgpuCreateInstance(&descriptor), api.wgpuInstanceRelease);
  if (!instance)
    return fail(DWCONV_UNAVAILABLE, "cannot start WebGPU");
  std::vector<WGPUAdapter> found(
      api.wgpuInstanceEnumerateAdapters(instance.get(), nullptr, nullptr));
  api.wgpuInstanceEnumerateAdapters(instance.get(), nullptr, found.data());

  std::multimap<std::pair<bool, bool>, WGPUAdapter> ranked;
  for (WGPUAdapter adapter : found) {
    WGPUAdapterInfo identity{};
    api.wgpuAdapterGetInfo(adapter, &identity);
    ranked.emplace(
        std::pair(identity.adapterType == WGPUAdapterType_CPU,
                  identity.adapterType != WGPUAdapterType_DiscreteGPU),
        adapter);
    api.wgpuAdapterInfoFreeMembers(identity);
  }
  for (auto [rank, adapter] : ranked)
    all.push_back(own(adapter, api.wgpuAdapterRelease));
  return DWCONV_OK;
}

static Status listDevices(std::vector<dwconv_device_info> &infos) {
  Adapters adapters;
  DWCONV_TRY(adapters.find());
  // Only a device knows the limits that it was given.
  for (const auto &adapter : adapters.all) {
    WebGPUDevice device(adapters.api);
    DWCONV_TRY(device.open(adapter.get(), ~0U));
    infos.push_back(device.info);
  }
  return DWCONV_OK;
}

static Status openDevice(const dwconv_device_options &options,
                         std::unique_ptr<Device> &out) {
  Adapters adapters;
  DWCONV_TRY(adapters.find());
  DWCONV_TRY(checkDeviceIndex(DWCONV_BACKEND_WEBGPU, options.index,
                              adapters.all.size()));
  auto device = std::make_unique<WebGPUDevice>(adapters.api);
  DWCONV_TRY(device->open(adapters.all[options.index].get(),
                          ~options.disabled_features));
  device->ownAdapter = std::move(adapters.all[options.index]);
  device->instance = std::move(adapters.instance);
  out = std::move(device);
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::webgpu

namespace mlir::dwconv::runtime {
const Backend kWebGPUBackend = {webgpu::listDevices, webgpu::openDevice};
} // namespace mlir::dwconv::runtime
