// The table of back ends, and the C API for listing and opening devices.

#include "Backend.h"

#include <algorithm>

using namespace mlir::dwconv::runtime;

static dwconv_backend resolve(dwconv_backend backend) {
  if (backend != DWCONV_BACKEND_DEFAULT)
    return backend;
#ifdef __APPLE__
  return DWCONV_BACKEND_METAL;
#else
  return DWCONV_BACKEND_VULKAN;
#endif
}

static Status findBackend(dwconv_backend backend, const Backend *&out) {
  static constexpr std::array kBuilt = [] {
    std::array<const Backend *, DWCONV_BACKEND_COUNT> built{};
#ifdef DWCONV_HAS_VULKAN
    built[DWCONV_BACKEND_VULKAN] = &kVulkanBackend;
#endif
#ifdef DWCONV_HAS_METAL
    built[DWCONV_BACKEND_METAL] = &kMetalBackend;
#endif
#ifdef DWCONV_HAS_MSLHOST
    built[DWCONV_BACKEND_MSL_HOST] = &kMslHostBackend;
#endif
#ifdef DWCONV_HAS_OPENCL
    built[DWCONV_BACKEND_OPENCL] = &kOpenCLBackend;
#endif
#ifdef DWCONV_HAS_WEBGPU
    built[DWCONV_BACKEND_WEBGPU] = &kWebGPUBackend;
#endif
    return built;
  }();
  size_t index = resolve(backend);
  out = index < kBuilt.size() ? kBuilt[index] : nullptr;
  return out ? DWCONV_OK
             : fail(DWCONV_UNAVAILABLE, "this build has no ",
                    dwconv_backend_name(resolve(backend)), " back end");
}

Status mlir::dwconv::runtime::checkDeviceIndex(dwconv_backend backend,
                                               size_t index, size_t count) {
  if (index < count)
    return DWCONV_OK;
  if (count == 0)
    return fail(DWCONV_UNAVAILABLE, "no usable ", dwconv_backend_name(backend),
                " device was found");
  return fail(DWCONV_UNAVAILABLE, "expected a ", dwconv_backend_name(backend),
              " device index below ", count, ", got ", index);
}

const char *dwconv_backend_name(dwconv_backend backend) {
  static constexpr std::array<const char *, DWCONV_BACKEND_COUNT> kNames = {
      "default", "vulkan", "metal", "msl-host", "opencl", "webgpu"};
  size_t index = backend;
  return index < kNames.size() ? kNames[index] : "unknown";
}

dwconv_status dwconv_device_list(dwconv_backend backend,
                                 dwconv_device_info *infos, size_t capacity,
                                 size_t *count) {
  *count = 0;
  const Backend *entry = nullptr;
  DWCONV_TRY(findBackend(backend, entry));
  std::vector<dwconv_device_info> found;
  DWCONV_TRY(entry->list(found));
  std::copy_n(found.begin(), std::min(capacity, found.size()), infos);
  *count = found.size();
  return DWCONV_OK;
}

dwconv_status dwconv_device_open(const dwconv_device_options *options,
                                 dwconv_device **out) {
  *out = nullptr;
  const dwconv_device_options defaults{sizeof(defaults)};
  if (!options)
    options = &defaults;
  DWCONV_TRY(checkStructSize(options));
  const Backend *entry = nullptr;
  DWCONV_TRY(findBackend(options->backend, entry));
  std::unique_ptr<Device> device;
  DWCONV_TRY(entry->open(*options, device));
  device->info.features &= ~options->disabled_features;
  *out = device.release();
  return DWCONV_OK;
}

void dwconv_device_destroy(dwconv_device *device) {
  delete static_cast<Device *>(device);
}

const dwconv_device_info *dwconv_device_get_info(const dwconv_device *device) {
  return &static_cast<const Device *>(device)->info;
}

dwconv_status dwconv_device_pipeline_cache(dwconv_device *device, void *bytes,
                                           size_t capacity, size_t *size) {
  *size = 0;
  std::vector<std::byte> cache;
  DWCONV_TRY(static_cast<Device *>(device)->savePipelineCache(cache));
  if (cache.size() <= capacity)
    std::ranges::copy(cache, static_cast<std::byte *>(bytes));
  *size = cache.size();
  return DWCONV_OK;
}
