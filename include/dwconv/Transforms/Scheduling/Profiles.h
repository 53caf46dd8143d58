// The named targets for compiling ahead of time.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_PROFILES_H
#define DWCONV_TRANSFORMS_SCHEDULING_PROFILES_H

#include "dwconv/Dialect/TargetSpec.h"

namespace mlir::dwconv {

/// Every profile, the most specific first and `portable` last.
SmallVector<TargetSpec> getProfiles();

/// Returns the profile called `name`, or nullopt if there is none.
std::optional<TargetSpec> getProfile(StringRef name);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_PROFILES_H
