// Judges a kernel against a device's language, features and limits.

#include "Support.h"

#include <algorithm>

namespace mlir::dwconv::runtime {

using namespace artifact;

Status checkLimit(uint64_t value, uint64_t limit, const char *what) {
  if (value <= limit)
    return DWCONV_OK;
  return fail(DWCONV_UNSUPPORTED, "expected at most ", limit, " ", what,
              " on this device, got ", value);
}

static Status checkFeatures(const dwconv_device_info &info,
                            const KernelT &kernel) {
  for (Feature feature : EnumValuesFeature())
    if (static_cast<uint32_t>(kernel.features & feature) & ~info.features)
      return fail(DWCONV_UNSUPPORTED, "the device lacks the feature ",
                  EnumNameFeature(feature));
  if (kernel.subgroupSize != 0 && kernel.subgroupSize != info.subgroup_size)
    return fail(DWCONV_UNSUPPORTED, "expected a device with subgroups of ",
                kernel.subgroupSize, ", got ", info.subgroup_size);
  if ((kernel.features & Feature::CooperativeMatrix) == Feature::NONE)
    return DWCONV_OK;

  if (info.subgroup_size != 0 &&
      kernel.workgroupSize.x() % info.subgroup_size != 0)
    return fail(DWCONV_UNSUPPORTED,
                "expected a matrix kernel to fill subgroups of ",
                info.subgroup_size, " along x, got ", kernel.workgroupSize.x(),
                " invocations");
  const Dim3 &wanted = kernel.matrixShape;
  for (auto [m, n, k] : std::span(info.matrix_shapes, info.matrix_shape_count))
    if (toArray(wanted) == std::array{m, n, k})
      return DWCONV_OK;
  return fail(DWCONV_UNSUPPORTED, "the device lacks cooperative matrices of ",
              wanted.x(), "x", wanted.y(), "x", wanted.z());
}

static Status checkLimits(const dwconv_device_info &info,
                          const KernelT &kernel) {
  std::array size = toArray(kernel.workgroupSize);
  DWCONV_TRY(checkLimit(uint64_t{size[0]} * size[1] * size[2],
                        info.max_invocations, "invocations in a workgroup"));
  for (size_t axis = 0; axis < size.size(); ++axis)
    DWCONV_TRY(checkLimit(size[axis], info.max_workgroup_size[axis],
                          "invocations along an axis"));
  DWCONV_TRY(checkLimit(kernel.workgroupBytes, info.max_workgroup_bytes,
                        "bytes of workgroup memory"));
  if (kernel.parameterPassing == ParameterPassing::PushConstants)
    DWCONV_TRY(checkLimit(parameterBlockBytes(kernel),
                          info.max_push_constant_bytes,
                          "bytes of push constants"));
  auto isBuffer = [](const auto &binding) {
    return binding->kind == StorageKind::Buffer;
  };
  return checkLimit(std::ranges::count_if(kernel.bindings, isBuffer),
                    info.max_storage_buffers, "storage buffers");
}

Status checkSupport(const Device &device, const KernelT &kernel) {
  if (!device.accepts(kernel.language))
    return fail(
        DWCONV_UNSUPPORTED, "the ", dwconv_backend_name(device.info.backend),
        " back end cannot run ", EnumNameLanguage(kernel.language), " kernels");
  DWCONV_TRY(checkFeatures(device.info, kernel));
  return checkLimits(device.info, kernel);
}

} // namespace mlir::dwconv::runtime
