// Finds the constants with which the cost model best explains timings.

#ifndef DWCONV_BENCH_FIT_FIT_H
#define DWCONV_BENCH_FIT_FIT_H

#include "Timings.h"
#include "Transforms/Scheduling/CostModel.h"

namespace mlir::dwconv {

/// Improves on `start` in `sweeps` passes over its constants.
Machine fitMachine(const Machine &start, ArrayRef<TimedLayer> layers,
                   unsigned sweeps);

/// Prints the fitted constants as C++ initializers.
void printConstants(raw_ostream &os, const Machine &machine);

} // namespace mlir::dwconv

#endif // DWCONV_BENCH_FIT_FIT_H
