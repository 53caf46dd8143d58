// Estimates how long a schedule's work takes on a machine.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H

#include "Machine.h"
#include "Workload.h"

namespace mlir::dwconv {

struct Cost {
  double microseconds;
  /// The resource that takes longest.
  StringRef bound;
  /// What a thread needs, which may be more than it can have.
  double registers;
};

Cost estimateTime(const Workload &work, const Schedule &schedule,
                  const Machine &machine);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_COSTMODEL_H
