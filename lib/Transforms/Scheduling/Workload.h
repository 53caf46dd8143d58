// Counts the work that the tiler will generate for a schedule, without tiling.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_WORKLOAD_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_WORKLOAD_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// The threads whose accesses are taken to go to memory together.
inline constexpr double kWarp = 32;

/// What one thread does, and what all of them move. The counts know no device.
struct Workload {
  double workgroups = 0;
  double sharedBytes = 0;
  /// The 32-bit values that a thread holds at once.
  double liveValues = 0;

  /// Instructions that a thread runs, by kind.
  double arithmetic = 0;
  double conversions = 0;
  double indexing = 0;
  double loads = 0;
  double weightLoads = 0;
  double maskedWords = 0;
  double stores = 0;
  double sharedAccesses = 0;
  double matrixProducts = 0;
  /// Instructions in the kernel's text.
  double codeSize = 0;

  /// The 128-byte lines that the accesses of a warp touch, in all.
  double loadLines = 0;
  double storeLines = 0;
  double sharedLines = 0;

  /// What a thread waits for, one after another: passes of its loops, rows of
  /// its input, and batches of copies to workgroup memory.
  double passes = 0;
  double rows = 0;
  double copies = 0;
  /// The 32-bit words of input that it loads straight into registers.
  double loadedWords = 0;

  /// Bytes to and from device memory, and the length of the runs in which a
  /// workgroup reads them.
  double memoryBytes = 0;
  double runBytes = 1;
  /// Bytes through the cache that all units share, if each workgroup fetches
  /// its input once, and if each warp does.
  double workgroupBytes = 0;
  double warpBytes = 0;
};

/// Returns `problem` with a typical value for each run-time size.
Problem assumeTypicalSizes(Problem problem);

/// `typical` has no run-time sizes, and `schedule` is legal for it.
Workload countWork(const Problem &typical, const Schedule &schedule,
                   TargetAttr target, bool hasRunTimeSizes);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_WORKLOAD_H
