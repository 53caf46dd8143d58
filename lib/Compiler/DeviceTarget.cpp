// Describes a live device as a target.

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Compiler/Vendors.h"

using namespace mlir;
using namespace mlir::dwconv;

static Family getFamily(const dwconv_device_info &device) {
  if (device.is_cpu)
    return Family::CPU;
  const auto *vendor =
      std::ranges::find(kVendors, device.vendor_id, &Vendor::id);
  return vendor == kVendors.end() ? Family::Generic : vendor->family;
}

static Language getLanguage(dwconv_backend backend) {
  switch (backend) {
  case DWCONV_BACKEND_METAL:
  case DWCONV_BACKEND_MSL_HOST:
    return Language::MSL;
  case DWCONV_BACKEND_OPENCL:
    return Language::OpenCL;
  case DWCONV_BACKEND_WEBGPU:
    return Language::WGSL;
  default:
    return Language::SPIRV;
  }
}

/// Returns the device's largest square matrix shape, if it has any.
static std::optional<MatrixShape> getMatrix(const dwconv_device_info &device) {
  std::optional<MatrixShape> largest;
  for (auto [m, n, k] :
       ArrayRef(device.matrix_shapes).take_front(device.matrix_shape_count))
    if (m == n && m == k && (!largest || m > largest->m))
      largest = {m, n, k};
  return largest;
}

TargetSpec dwconv::getDeviceTarget(const dwconv_device_info &device) {
  // Kernels count in 32 bits, so a greater limit is as good as none.
  constexpr uint32_t kNoLimit = std::numeric_limits<int32_t>::max();
  TargetSpec target{
      .language = getLanguage(device.backend),
      .name = {device.name, strnlen(device.name, sizeof device.name)},
      .family = getFamily(device),
      // The mask drops what only the runtime uses, such as unchecked access.
      .features = static_cast<Feature>(device.features) & ~Feature::None,
      .maxSharedBytes = device.max_workgroup_bytes,
      .maxTexture2D = device.max_texture_2d,
      .maxTexture3D = device.max_texture_3d,
      .maxPushBytes = device.max_push_constant_bytes,
      .maxLoopIterations = kNoLimit};
  // No kernel could do with zero of these, so zero means that it is unknown.
  auto setIfKnown = [](int64_t &limit, uint64_t known) {
    if (known != 0)
      limit = std::min<uint64_t>(known, std::numeric_limits<uint32_t>::max());
  };
  setIfKnown(target.maxThreads,
             std::min(device.max_invocations, device.max_workgroup_size[0]));
  setIfKnown(target.maxGrid,
             std::min(std::ranges::min(device.max_grid), kNoLimit));
  setIfKnown(target.maxBindingBytes, device.max_binding_bytes);
  setIfKnown(target.maxBuffers, device.max_storage_buffers);
  setIfKnown(target.maxLoopIterations, device.max_loop_iterations);
  setIfKnown(target.subgroupSize, device.subgroup_size);
  if (bitEnumContainsAll(target.features, Feature::Matrix))
    target.matrix = getMatrix(device);
  if (!target.matrix)
    target.features = bitEnumClear(target.features, Feature::Matrix);
  return target;
}
