// Finds, describes and opens OpenCL devices.

#include "Device.h"

#include <algorithm>
#include <map>

namespace mlir::dwconv::runtime::opencl {

/// OpenCL has no limit on a grid, but GPUs have this one along y and z.
constexpr uint32_t kMaxGridExtent = 65535;

namespace {
struct Properties {
  template <typename T>
  T get(cl_device_info name) const {
    return query<T>(api.clGetDeviceInfo, id, name);
  }
  uint32_t size(cl_device_info name) const {
    return std::min<size_t>(get<size_t>(name), INT32_MAX);
  }
  std::string text(cl_device_info name) const {
    return queryText(api.clGetDeviceInfo, id, name);
  }

  const Api &api;
  cl_device_id id;
};
} // namespace

static void readLimits(const Properties &device, dwconv_device_info &info) {
  info.max_invocations =
      std::max(device.size(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1U);
  // A device may have more than three dimensions.
  auto items =
      device.get<std::array<size_t, 16>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  std::copy_n(items.begin(), 3, info.max_workgroup_size);
  info.max_workgroup_bytes = device.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  // Kernels hold a global index in 32 signed bits.
  info.max_grid[0] = std::max(INT32_MAX / info.max_invocations, kMaxGridExtent);
  info.max_grid[1] = info.max_grid[2] = kMaxGridExtent;
  if (device.get<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)) {
    info.max_texture_2d = std::min(device.size(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                                   device.size(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    info.max_texture_3d = std::min({device.size(CL_DEVICE_IMAGE3D_MAX_WIDTH),
                                    device.size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                                    device.size(CL_DEVICE_IMAGE3D_MAX_DEPTH)});
  }
  info.max_buffer_bytes = info.max_binding_bytes =
      device.get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) & ~3ULL;
  info.buffer_offset_alignment =
      std::max(device.get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 16U);
  // Half of the arguments' bytes are left for parameters.
  info.max_storage_buffers =
      device.size(CL_DEVICE_MAX_PARAMETER_SIZE) / 2 / sizeof(uint64_t);
}

static dwconv_device_info describe(const Properties &device) {
  dwconv_device_info info{.backend = DWCONV_BACKEND_OPENCL};
  setText(info.name, device.text(CL_DEVICE_NAME));
  setText(info.driver_version, device.text(CL_DRIVER_VERSION));
  info.vendor_id = device.get<cl_uint>(CL_DEVICE_VENDOR_ID);
  info.is_cpu = device.get<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
  info.features = DWCONV_FEATURE_STORAGE16 | DWCONV_FEATURE_STORAGE8;
  if (device.text(CL_DEVICE_EXTENSIONS).find("cl_khr_fp16") !=
      std::string::npos)
    info.features |= DWCONV_FEATURE_FLOAT16;
  if (device.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_INF_NAN)
    info.features |= DWCONV_FEATURE_PRESERVE_NAN;
  readLimits(device, info);
  return info;
}

/// Lists with clGetPlatformIDs or clGetDeviceIDs, which fail if there are none.
template <typename Id, typename List, typename... Arguments>
static std::vector<Id> enumerate(List list, Arguments... arguments) {
  cl_uint count = 0;
  if (list(arguments..., 0, nullptr, &count) != CL_SUCCESS)
    return {};
  std::vector<Id> ids(count);
  if (list(arguments..., count, ids.data(), nullptr) != CL_SUCCESS)
    return {};
  return ids;
}

/// The devices that can compile OpenCL C 1.2, best first.
static std::vector<cl_device_id> usableDevices(const Api &api) {
  std::multimap<std::pair<bool, bool>, cl_device_id> ranked;
  for (cl_platform_id platform :
       enumerate<cl_platform_id>(api.clGetPlatformIDs)) {
    for (cl_device_id id : enumerate<cl_device_id>(api.clGetDeviceIDs, platform,
                                                   CL_DEVICE_TYPE_ALL)) {
      Properties device{api, id};
      if (device.get<cl_bool>(CL_DEVICE_AVAILABLE) &&
          device.get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) &&
          device.text(CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 1.2")
        ranked.emplace(std::pair(!(device.get<cl_device_type>(CL_DEVICE_TYPE) &
                                   CL_DEVICE_TYPE_GPU),
                                 device.get<cl_bool>(
                                     CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE),
                       id);
    }
  }
  std::vector<cl_device_id> usable;
  usable.reserve(ranked.size());
  for (auto [rank, id] : ranked)
    usable.push_back(id);
  return usable;
}

Status OpenCLDevice::open(cl_device_id chosen) {
  auto *platform =
      Properties{api, chosen}.get<cl_platform_id>(CL_DEVICE_PLATFORM);
  std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform),
      0};
  DWCONV_TRY(create(ownContext, api.clReleaseContext, "create a context",
                    api.clCreateContext, properties.data(), 1, &chosen, nullptr,
                    nullptr));
  DWCONV_TRY(create(ownQueue, api.clReleaseCommandQueue, "create a queue",
                    api.clCreateCommandQueue, ownContext.get(), chosen,
                    CL_QUEUE_PROFILING_ENABLE));
  return adopt(ownQueue.get());
}

Status OpenCLDevice::adopt(cl_command_queue hostQueue) {
  queue = hostQueue;
  context =
      query<cl_context>(api.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  id = query<cl_device_id>(api.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  auto properties = query<cl_command_queue_properties>(
      api.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if (!context || properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return fail(DWCONV_INVALID_ARGUMENT, "expected an in-order command queue");
  info = describe({api, id});
  return DWCONV_OK;
}

static Status listDevices(std::vector<dwconv_device_info> &infos) {
  Api api;
  DWCONV_TRY(api.load());
  for (cl_device_id id : usableDevices(api))
    infos.push_back(describe({api, id}));
  return DWCONV_OK;
}

static Status openDevice(const dwconv_device_options &options,
                         std::unique_ptr<Device> &out) {
  Api api;
  DWCONV_TRY(api.load());
  std::vector usable = usableDevices(api);
  DWCONV_TRY(
      checkDeviceIndex(DWCONV_BACKEND_OPENCL, options.index, usable.size()));
  auto device = std::make_unique<OpenCLDevice>(api);
  DWCONV_TRY(device->open(usable[options.index]));
  out = std::move(device);
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::opencl

namespace mlir::dwconv::runtime {
const Backend kOpenCLBackend = {opencl::listDevices, opencl::openDevice};
} // namespace mlir::dwconv::runtime
