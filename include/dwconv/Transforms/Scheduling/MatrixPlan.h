// How the matrix strategy turns a box of a convolution into matrix products.
//
// The staged input is read as a matrix. Its columns run along one axis, and its
// rows through all the others, one image after another. A tap along a row axis
// shifts the rows; the taps along the column axis form the right-hand matrix:
//
//   - depthwise: columns are `w`, and a filter row is a banded matrix;
//   - grouped: columns are `c`, and one tap's weights are block diagonal.
//
// Right-hand matrices are never stored. They are gathered from a small table of
// weights and zeros, through one matrix of indices.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H
#define DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H

#include "dwconv/Transforms/Scheduling/Geometry.h"

namespace mlir::dwconv {

struct MatrixPlan {
  /// One product in a subgroup's tile, for each row of matrices and each tap.
  struct Product {
    int64_t inputBlock;
    int64_t outputBlock;
    int64_t tableOffset;
  };

  Axis columnAxis;
  /// The outputs of one workgroup.
  Box box;
  StagingPlan input;
  /// Zeros that must follow the staged box: its last image has no neighbor
  /// whose leading padding could serve as its trailing padding.
  int64_t trailingZeros = 0;
  /// Staged elements between the rows of adjacent outputs.
  int64_t inputRowStep = 0;

  /// The subgroups' tiles: along columns, along rows, and over channels.
  int64_t columnTiles = 0;
  int64_t rowTiles = 0;
  int64_t planes = 1;
  /// Staged elements, and table entries, between adjacent column tiles.
  int64_t inputTileStep = 0;
  int64_t tableTileStep = 0;
  SmallVector<Product> products;

  /// The table has a line of entries for each plane and each tap that shifts
  /// rows.
  Box rowTaps{1};
  int64_t tableLine = 0;
  /// In a band, the place in the dilated filter row of a line's first entry.
  int64_t tableStart = 0;

  /// The sums in workgroup memory.
  Box sumExtents;
  Box sumStrides{0};
  int64_t sumRowStep = 0;
  int64_t sumSize = 0;
  /// The outputs that a thread finishes at a time.
  Box finishTile{1};

  int64_t getTableSize() const {
    return planes * getVolume(rowTaps) * tableLine;
  }
  int64_t getSharedBytes(MatrixShapeAttr shape) const;
  /// How many finishing tiles cover the box.
  Box getFinishCounts() const;
};

/// Returns why the matrix strategy cannot take `problem`, if it cannot.
std::optional<std::string> findMatrixFault(const Problem &problem,
                                           TargetAttr target);

/// `problem` must have no matrix fault.
MatrixPlan planMatrix(const Problem &problem, const Schedule &schedule,
                      MatrixShapeAttr shape);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_MATRIXPLAN_H
