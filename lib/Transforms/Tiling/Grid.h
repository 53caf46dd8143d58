// Numbers workgroups and threads, and turns their numbers into positions.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_GRID_H
#define DWCONV_LIB_TRANSFORMS_TILING_GRID_H

#include "Kernel.h"

namespace mlir::dwconv::tiling {

/// A grid's extents. It takes a second axis only if one would be too short.
struct Grid {
  Index columns;
  Index rows;
};
Grid getGrid(Index workgroups, TargetAttr target);

/// Returns this workgroup's number, which can reach past `workgroups`.
Index getWorkgroupId(const Kernel &kernel, Index workgroups);
Index getThreadId(const Kernel &kernel);

Index multiplyAll(const Position &counts);

/// Splits `id` into a digit for each axis of `order`, the fastest first, and
/// leaves in it what is carried out of the last.
Position takeDigits(Index &id, const Position &counts, ArrayRef<Axis> order);

/// Splits `id`, which is below the product of `counts`, into its digits.
Position splitId(KernelBuilder &builder, Index id, const Position &counts,
                 ArrayRef<Axis> order, StringRef name);

/// Returns how many boxes of `size` cover the result.
Position countBoxes(const Kernel &kernel, const Box &size);

/// Gives each workgroup `teams` boxes of the result, and runs `body` on the
/// origin of the one that `getTeam` numbers. Returns the count of workgroups.
Index forEachBox(const Kernel &kernel, const Box &size, int64_t teams,
                 function_ref<Index()> getTeam,
                 function_ref<void(const Position &)> body);

/// Returns the first output of the tile with the given number along each axis.
Position getTileOrigin(const Position &number, const Box &size,
                       const Box &spacing);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_GRID_H
