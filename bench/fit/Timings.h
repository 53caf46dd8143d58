// Reads the trials of `dwconv-bench --tune`, and counts the work of each.

#ifndef DWCONV_BENCH_FIT_TIMINGS_H
#define DWCONV_BENCH_FIT_TIMINGS_H

#include "Transforms/Scheduling/Workload.h"
#include "dwconv/Layers/Layer.h"

#include <vector>

namespace mlir::dwconv {

struct Timing {
  Schedule schedule;
  std::string spelling;
  Workload work;
  double microseconds;
};

/// One layer at one batch, type and layout, with the schedules timed on it.
struct TimedLayer {
  std::string name;
  /// The batch, type and layout.
  std::string variant;
  /// The fastest first; never empty.
  std::vector<Timing> timings;
};

/// Reads a file of trials, each of which names one of `layers`.
llvm::Expected<std::vector<TimedLayer>>
readTimings(StringRef path, ArrayRef<Layer> layers, TargetAttr target);

} // namespace mlir::dwconv

#endif // DWCONV_BENCH_FIT_TIMINGS_H
