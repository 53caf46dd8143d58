// A target as a plain struct, for code that edits one or has no context.

#ifndef DWCONV_DIALECT_TARGETSPEC_H
#define DWCONV_DIALECT_TARGETSPEC_H

#include "dwconv/Dialect/Attributes.h"

#include <optional>
#include <string>

namespace mlir::dwconv {

struct MatrixShape {
  int64_t m;
  int64_t n;
  int64_t k;
};

/// The fields of `#dwconv.target`. The defaults are the portable profile.
struct TargetSpec {
  Language language = Language::SPIRV;
  std::string name = "portable";
  Family family = Family::Generic;
  Feature features = Feature::None;
  int64_t maxThreads = 128;
  int64_t maxSharedBytes = 16 << 10;
  /// Workgroups along each of the grid's three axes.
  int64_t maxGrid = 65535;
  int64_t maxTexture2D = 4096;
  int64_t maxTexture3D = 2048;
  int64_t maxBindingBytes = 128 << 20;
  /// Storage buffers that one kernel may bind.
  int64_t maxBuffers = 4;
  int64_t maxPushBytes = 128;
  /// Loop iterations that one thread may run in all. Lavapipe silently ends
  /// loops past this count.
  int64_t maxLoopIterations = 65535;
  int64_t subgroupSize = 32;
  /// Present exactly when `features` has `Feature::Matrix`.
  std::optional<MatrixShape> matrix;

  static TargetSpec fromAttr(TargetAttr attr);
  TargetAttr toAttr(MLIRContext *context) const;
};

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_TARGETSPEC_H
