// Counts what one thread does, in each strategy.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_THREADWORK_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_THREADWORK_H

#include "Legality.h"
#include "Workload.h"

namespace mlir::dwconv {

/// How a tile's window falls on one axis, over all passes.
struct AxisWork {
  /// Distinct input positions loaded, and those that may be padding.
  double lines = 1;
  double maskedLines = 0;
  /// Pairs of an output and a tap, taps, and passes.
  double products = 1;
  double taps = 1;
  double passes = 1;
};

/// The kernel whose work is counted.
struct Plan {
  const Problem &problem;
  const Schedule &schedule;
  TargetAttr target;
  bool hasRunTimeSizes;
  Box taps = problem.getTaps();
  Box unrolled = getUnrolledTaps(problem, schedule);

  AxisWork countAxis(Axis axis) const;
  /// The instructions that finish one result.
  double countEpilogue() const;
  /// How many times the text holds a pass: taps left over from a loop repeat
  /// it.
  double countPassCopies() const;
};

/// These fill in the counts that belong to a thread.
Workload countTileWork(const Plan &plan);
Workload countMatrixWork(const Plan &plan);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_THREADWORK_H
