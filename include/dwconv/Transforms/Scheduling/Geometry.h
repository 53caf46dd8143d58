// What a schedule means for a problem's shape. The tiler builds kernels from
// these answers, and the legality check and cost model judge the same ones.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_GEOMETRY_H
#define DWCONV_TRANSFORMS_SCHEDULING_GEOMETRY_H

#include "dwconv/Transforms/Scheduling/Problem.h"

namespace mlir::dwconv {

/// The fields of `#dwconv.schedule`, cheap to make by the thousand.
struct Schedule {
  Strategy strategy = Strategy::Direct;
  int64_t threads = 1;
  Box tile{1};
  Box spacing{1};
  Box block{1};
  Box unroll{1};
  Borders borders = Borders::Select;
  bool prefetch = false;

  static Schedule fromAttr(ScheduleAttr attr);
  ScheduleAttr toAttr(MLIRContext *context) const;
  auto operator<=>(const Schedule &) const = default;
};

/// The axes that a window's loops run over, outermost first.
inline constexpr std::array kTapAxes = {Axis::GroupInput, Axis::Depth,
                                        Axis::Height, Axis::Width};

/// Kernels count in 32 bits. An offset may reach the first limit; a coordinate
/// must stay below the second, which leaves room for a tile to overhang.
inline constexpr int64_t kMaxElements = (int64_t(1) << 31) - 1;
inline constexpr int64_t kMaxCoordinate = int64_t(1) << 30;

/// The product of a static box's counts, saturating.
int64_t getVolume(const Box &box);
Box multiplyBoxes(const Box &a, const Box &b);
/// Every position in a box, with `w` running fastest.
SmallVector<Box> enumerateBox(const Box &box);

/// All axes, in the order in which threads step through a result in `layout`.
SmallVector<Axis> getThreadOrder(LayoutAttr layout);

/// The axis along which an operand's elements are adjacent, passing over axes
/// of extent 1, and how many of them fit in the widest access.
Axis getAdjacentAxis(const Operand &operand);
int64_t getMaxLanes(const Operand &operand);
/// The elements of `operand` in one access, when threads take runs of `run`.
/// A run-time extent is taken to be aligned.
int64_t getLanes(const Operand &operand, int64_t run);

/// The spatial axis that a tile's rows lie along.
Axis getColumnAxis(const Problem &problem);

/// Input positions that `outputs` adjacent results span along `axis`: 4 results
/// of a 3-tap, stride-2 window span 9. The window must be static.
int64_t getInputSpan(const Problem &problem, Axis axis, int64_t outputs);

/// Whether the loop over taps along `axis` has bounds that skip the padding.
bool skipsPaddedPasses(const Problem &problem, Axis axis);

/// Positions of new state that a thread writes in one pass.
int64_t getStateStep(const Problem &problem);

/// The box of input that a workgroup copies to workgroup memory.
struct StagingPlan {
  /// The box's corner, from the first input element of the workgroup's first
  /// output when there is no padding.
  Box start{0};
  Box extents{1};
  /// Elements between neighbors in workgroup memory, and elements in all.
  Box strides{0};
  int64_t size = 0;
  /// What one thread copies at a time.
  Box unit{1};
  Type elementType;

  int64_t getBytes() const {
    return size * elementType.getIntOrFloatBitWidth() / 8;
  }
};

/// The outputs of one workgroup of a staged schedule.
Box getStagedBox(const Schedule &schedule);

/// Returns why the input of `problem` cannot be staged, if it cannot.
std::optional<std::string> findStagingFault(const Problem &problem);

/// Plans the input of a box of outputs, with the input's adjacent axis kept so.
StagingPlan planStaging(const Problem &problem, const Box &outputs);

/// Passes in which `threads` copy or finish `count` units, and how many of
/// those passes are unrolled so that their loads overlap.
struct Sharing {
  int64_t passes;
  int64_t unrolled;
};
Sharing shareAmongThreads(int64_t count, int64_t threads);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_GEOMETRY_H
