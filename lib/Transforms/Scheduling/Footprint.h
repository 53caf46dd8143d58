// Where in memory the accesses of neighboring threads fall.

#ifndef DWCONV_LIB_TRANSFORMS_SCHEDULING_FOOTPRINT_H
#define DWCONV_LIB_TRANSFORMS_SCHEDULING_FOOTPRINT_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

inline constexpr double kLineBytes = 128;

/// The tiles along each axis that a run of consecutive threads covers.
Box getNeighbors(const Problem &problem, const Schedule &schedule,
                 int64_t threads);

/// The cache lines that one access of a warp touches, when it covers a box of
/// `tiles` that lie `step` apart.
double countLines(const Operand &operand, const Box &tiles, const Box &step,
                  double accessBytes);

/// Runs of adjacent bytes, each of whole sectors.
struct Footprint {
  double runs;
  double runBytes;

  double getBytes() const { return runs * runBytes; }
};

/// The input that a box of outputs needs.
Footprint getInputFootprint(const Problem &problem, const Box &outputs);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_SCHEDULING_FOOTPRINT_H
