// How the matrix strategy turns a convolution into matrix products.
//
// A subgroup takes M tiles that share their weights, and makes each a row of
// its matrices. The columns run along one axis, whose taps form the right-hand
// matrix; taps along the other axes are separate products.
//
//   - Depthwise: columns are `w`, and a filter row is a banded matrix.
//   - Grouped: columns are `c`, and one tap's weights are block diagonal.
//
// Threads load their shares of the matrices straight into registers.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H
#define DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

/// One of the products of an input row and a filter row. Each operand is named
/// by its offset along `w` and `c`.
struct MatrixProduct {
  /// From the tile's first output, times the stride.
  Box input{0};
  /// The first tap; in a band, the place in the dilated filter row that joins
  /// the first input to the first output.
  Box weights{0};
  Box output{0};
};

/// How the threads of a subgroup share a matrix. Vulkan leaves it to the
/// driver, so kernels test the one they were built for, and take a slow path if
/// it is wrong.
enum class FragmentLayout {
  /// Four threads share a row, as in NVIDIA's `mma.m16n8k16`.
  Quads,
  /// Each thread holds a column, as in lavapipe.
  Columns
};

/// The adjacent columns that a thread of a quad holds.
inline constexpr int64_t kQuadRun = 4;

/// Returns the layout that the target's drivers use, if one is known.
std::optional<FragmentLayout> getFragmentLayout(TargetAttr target);

/// Returns why the matrix strategy cannot take `problem`, if it cannot.
std::optional<std::string> findMatrixFault(const Problem &problem,
                                           TargetAttr target);

/// The axis along a matrix's columns.
Axis getMatrixAxis(const Problem &problem);

/// Whether pairs of matrices take alternate runs of channels, so that a
/// thread's share of both is one 16-byte access. No group may straddle two
/// runs.
bool interleavesMatrices(const Problem &problem, const Schedule &schedule,
                         TargetAttr target);

/// Lists the products that are not zero, in order of their input.
SmallVector<MatrixProduct> listMatrixProducts(const Problem &problem,
                                              const Schedule &schedule,
                                              MatrixShapeAttr shape);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H
