// Cuts a problem whose tensors pass the target's limits into ones that do not.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_SLICES_H
#define DWCONV_TRANSFORMS_SCHEDULING_SLICES_H

#include "dwconv/Transforms/Scheduling/Problem.h"

namespace mlir::dwconv {

/// A box of the result, as a problem of its own.
struct Slice {
  Problem problem;
  /// The byte offset and byte count of each binding; empty if nothing is cut.
  SmallVector<int64_t> ranges;
};

/// The most dispatches that one op is cut into.
inline constexpr int64_t kMaxSlices = 4096;

/// Returns the slices, a full-sized one first: the whole problem if it fits or
/// has run-time sizes, and none if it can be cut no further or into too many.
SmallVector<Slice, 1> planSlices(const Problem &problem, TargetAttr target);

/// The bytes of a static operand, saturating.
int64_t getBytes(const Operand &operand);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_SLICES_H
