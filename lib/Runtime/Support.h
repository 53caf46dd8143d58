// Judges a kernel against a device's language, features and limits.

#ifndef DWCONV_RUNTIME_SUPPORT_H
#define DWCONV_RUNTIME_SUPPORT_H

#include "Backend.h"

namespace mlir::dwconv::runtime {

/// Fails with DWCONV_UNSUPPORTED, naming what `device` lacks to run `kernel`.
Status checkSupport(const Device &device, const artifact::KernelT &kernel);

/// Fails with DWCONV_UNSUPPORTED if `value` is past the device's `limit`.
Status checkLimit(uint64_t value, uint64_t limit, const char *what);

/// The three fields of `dim`, for indexing.
inline std::array<uint32_t, 3> toArray(const artifact::Dim3 &dim) {
  return {dim.x(), dim.y(), dim.z()};
}

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_SUPPORT_H
