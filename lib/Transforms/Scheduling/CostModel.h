// Estimates how long a schedule takes.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// What one thread does, and what all of them move. The counts know no device.
struct Workload {
  double workgroups = 0;
  double sharedBytes = 0;
  double registers = 0;

  /// Instructions that a thread runs, by kind.
  double arithmetic = 0;
  double conversions = 0;
  double indexing = 0;
  double loads = 0;
  double maskedWords = 0;
  double stores = 0;
  double sharedAccesses = 0;
  double matrixProducts = 0;
  /// Instructions in the kernel's text.
  double codeSize = 0;

  /// The 128-byte lines that the accesses of 32 threads touch, in all.
  double loadLines = 0;
  double storeLines = 0;
  double sharedLines = 0;
  /// Times that a thread waits for memory, one after another.
  double waits = 0;

  /// Bytes to and from device memory, and through the cache that all units
  /// share.
  double memoryBytes = 0;
  double cacheBytes = 0;
};

/// Returns `problem` with a typical value for each run-time size.
Problem assumeTypicalSizes(Problem problem);

/// `typical` has no run-time sizes, and `schedule` is legal for it.
Workload countWork(const Problem &typical, const Schedule &schedule,
                   TargetAttr target, bool hasRunTimeSizes);

struct Cost {
  double microseconds;
  /// The resource that takes longest.
  StringRef bound;
};

Cost estimateTime(const Workload &work, const Schedule &schedule,
                      TargetAttr target);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H
