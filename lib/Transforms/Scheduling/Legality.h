// The legality check, on schedules that are not yet attributes.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_LEGALITY_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_LEGALITY_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// The most multiply-adds that one pass of a kernel may unroll. It bounds the
/// time to compile, whatever the filter's size.
inline constexpr int64_t kMaxUnrolled = 16384;

/// Returns why `schedule` cannot run a problem that needs no slicing.
std::optional<std::string> findSliceFault(const Problem &slice,
                                          const Schedule &schedule,
                                          TargetAttr target);

/// The least demanding schedule: if it is not legal, none is.
Schedule getFallbackSchedule(const Problem &problem, TargetAttr target);

/// The taps in one pass, which are no more than the filter has.
Box getUnrolledTaps(const Problem &problem, const Schedule &schedule);

/// The workgroups that cover a result of static `extents`.
int64_t countWorkgroups(const Box &extents, const Schedule &schedule,
                        TargetAttr target);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_LEGALITY_H
