// The named targets. Only `nvidia` has been measured; the limits of the others
// are what their vendors' drivers have long reported.

#include "dwconv/Transforms/Scheduling/Profiles.h"

using namespace mlir;
using namespace mlir::dwconv;

SmallVector<TargetSpec> mlir::dwconv::getProfiles() {
  const Feature half = Feature::Storage16 | Feature::Float16;
  const Feature narrow = half | Feature::Storage8;
  const int64_t noLoopLimit = std::numeric_limits<int32_t>::max();
  return {{.name = "nvidia",
           .family = Family::NVIDIA,
           .features = narrow | Feature::PreserveNaN | Feature::Matrix,
           .maxThreads = 1024,
           .maxSharedBytes = 48 << 10,
           .maxTexture2D = 32768,
           .maxTexture3D = 16384,
           .maxBindingBytes = std::numeric_limits<uint32_t>::max(),
           .maxBuffers = 16,
           .maxPushBytes = 256,
           .maxLoopIterations = noLoopLimit,
           .matrix = MatrixShape{16, 16, 16}},
          {.name = "amd",
           .family = Family::AMD,
           .features = narrow | Feature::PreserveNaN,
           .maxThreads = 1024,
           .maxSharedBytes = 32 << 10,
           .maxTexture2D = 16384,
           .maxBindingBytes = 1 << 30,
           .maxBuffers = 16,
           .maxLoopIterations = noLoopLimit,
           .subgroupSize = 64},
          {.name = "apple",
           .family = Family::Apple,
           .features = narrow,
           .maxThreads = 512,
           .maxSharedBytes = 32 << 10,
           .maxTexture2D = 16384,
           .maxBindingBytes = 256 << 20,
           .maxBuffers = 16,
           .maxLoopIterations = noLoopLimit},
          {.name = "adreno",
           .family = Family::Adreno,
           .features = half,
           .maxThreads = 256,
           .maxSharedBytes = 32 << 10,
           .maxTexture2D = 16384,
           .maxBuffers = 8,
           .maxLoopIterations = noLoopLimit,
           .subgroupSize = 64},
          {.name = "mali",
           .family = Family::Mali,
           .features = half,
           .maxThreads = 256,
           .maxSharedBytes = 32 << 10,
           .maxTexture2D = 8192,
           .maxBuffers = 8,
           .maxLoopIterations = noLoopLimit,
           .subgroupSize = 16},
          TargetSpec()};
}

std::optional<TargetSpec> mlir::dwconv::getProfile(StringRef name) {
  for (TargetSpec &profile : getProfiles())
    if (name == profile.name)
      return profile;
  return std::nullopt;
}
