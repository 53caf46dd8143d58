// The constants by which the cost model tells one family of GPUs from another.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_MACHINE_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_MACHINE_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// A GPU as `units` alike, each with its own registers, cache and schedulers.
/// A warp is 32 threads on any of them. The defaults are a guess at a small
/// integrated GPU.
struct Machine {
  // What is known of the hardware.

  double units = 8;
  /// Warps that a unit can issue an instruction for in one cycle.
  double schedulers = 2;
  double cyclesPerMicrosecond = 1000;
  /// What a unit can hold at once.
  double unitWarps = 32;
  double unitWorkgroups = 16;
  double unitRegisters = 32768;
  double threadRegisters = 96;
  /// Bytes in a microsecond from the cache that all units share.
  double cacheRate = 150e3;

  // Which schedules are worth estimating.

  /// A tile past either size spills registers, or is slow to compile.
  int64_t mostOutputs = 32;
  int64_t mostProducts = 1024;
  /// Whether the driver turns a branch around a load into a predicate.
  bool predicatesLoads = false;
  /// Whether workgroup memory is a memory of its own, and not just more cache.
  bool hasWorkgroupMemory = true;
  bool hasMatrixUnits = false;

  // What bench/fit finds from timings.

  /// Registers that the driver gives a thread: so many, and so many more for
  /// each live value.
  double baseRegisters = 16;
  double registersPerValue = 1;
  double registersPerMatrixValue = 1;
  /// The slowdown for each register that a thread lacks.
  double spillCost = 0.03;
  double unitSharedBytes = 32768;

  /// Issue slots that an instruction takes, with those that serve it.
  double arithmeticSlots = 1;
  double conversionSlots = 1;
  double indexSlots = 1;
  double loadSlots = 3;
  double weightSlots = 2;
  double storeSlots = 3;
  double selectSlots = 1;
  double skipSlots = 1;
  double sharedSlots = 2;
  double matrixSlots = 4;
  /// Slots that a unit spends to start a warp.
  double startSlots = 10;

  /// Cycles for which an access holds a unit's cache, and a line of it.
  double accessCycles = 4;
  double loadLineCycles = 2;
  double storeLineCycles = 2;
  double sharedLineCycles = 2;
  /// Cycles between the starts of a unit's workgroups.
  double workgroupCycles = 50;

  /// Bytes in a microsecond from device memory.
  double memoryRate = 50e3;
  /// What each run of adjacent bytes costs beyond its length, in bytes.
  double runCost = 16;
  /// The bandwidth lost to each row that a thread strides over.
  double rowCost = 0.005;
  /// Of the input that a workgroup's warps have in common, the share that they
  /// fetch again.
  double refetchShare = 0.3;

  /// Cycles of a thread's life: to start and end, for a slot, for a line, and
  /// waiting on a pass of its loops, a row of its input and a staged copy.
  double lifeCycles = 500;
  double slotCycles = 2;
  double lineCycles = 1;
  double passCycles = 200;
  double rowCycles = 100;
  double matrixRowCycles = 100;
  double copyCycles = 1000;
  /// And for a load of input or weights, a word that is loaded, and a word that
  /// may be padding.
  double loadCycles = 5;
  double weightCycles = 5;
  double wordCycles = 10;
  double maskCycles = 5;
  /// Cycles of the wait for a row that a slot of the row before hides.
  double hiddenCycles = 0.5;
  /// The share of the waits for loads that prefetching leaves, and its slots.
  double prefetchedShare = 0.7;
  double prefetchSlots = 60;
  /// The share of those waits that is left when the tensors stay in the cache,
  /// and the bytes at which half of them do.
  double cachedWait = 0.5;
  double cachedBytes = 1e6;
  /// How much of a whole round of workgroups a partly filled one costs.
  double roundingShare = 0.5;
  /// The share of a thread's life for which the last threads run alone.
  double tailShare = 0.2;

  /// Instructions in a kernel at which half of them miss the cache, and the
  /// cycles for which a miss stalls a workgroup.
  double cachedInstructions = 2000;
  double fetchCycles = 1;
  /// Of the first round's workgroups, the share that keep step and miss as one.
  double inStepShare = 0.5;
  /// Microseconds for a dispatch, and to fetch an instruction the first time.
  double dispatchTime = 10;
  double coldFetchTime = 0.001;

  /// The exponent of the norm that joins the resources' times: 1 if they take
  /// turns, and large if they overlap fully.
  double overlap = 2.5;
  /// What the counts miss in each strategy, as a factor.
  double stagedFactor = 1.2;
  double matrixFactor = 1.2;
};

const Machine &getMachine(Family family);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_MACHINE_H
