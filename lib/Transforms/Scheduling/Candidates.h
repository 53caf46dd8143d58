// The schedules worth estimating, in two steps that keep the list short.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_CANDIDATES_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_CANDIDATES_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// Direct schedules that differ in what one thread does. `typical` is `problem`
/// with values for its run-time sizes. Not all are legal.
SmallVector<Schedule, 0> listTiles(const Problem &problem,
                                   const Problem &typical, TargetAttr target);

/// The same for the matrix strategy.
SmallVector<Schedule, 0> listMatrixTiles(const Problem &problem,
                                         const Problem &typical,
                                         TargetAttr target);

/// Schedules that arrange the threads of `tile` in other ways. Those of a
/// direct tile include staged ones.
SmallVector<Schedule, 0> listArrangements(const Problem &problem,
                                          const Problem &typical,
                                          const Schedule &tile,
                                          TargetAttr target);

/// Whether a spatial extent of the result is left to run time.
bool hasRunTimePixels(const Problem &problem);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_CANDIDATES_H
