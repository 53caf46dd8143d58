// The elements of cooperative matrices that one thread holds.
//
// Rows and columns are numbered to suit memory, not as the hardware numbers
// them: a product is the same under any order of its rows, of its columns or of
// its inner axis. So a thread's columns are adjacent, and one access moves
// them.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_FRAGMENTS_H
#define DWCONV_LIB_TRANSFORMS_TILING_FRAGMENTS_H

#include "KernelBuilder.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"

namespace mlir::dwconv::tiling {

/// A thread's share of a matrix: the same run of columns in a few rows. Drivers
/// number its elements row by row.
struct Share {
  Index firstRow;
  int64_t rowStep;
  int64_t rows;
  Index firstColumn;
  int64_t columns;

  struct Place {
    Index row;
    Index column;
  };
  Place getPlace(Index number) const {
    return {firstRow + floorDiv(number, columns) * rowStep,
            firstColumn + floorMod(number, columns)};
  }
  int64_t size() const { return rows * columns; }
};

/// Builds, multiplies and takes apart matrices.
class Fragments {
public:
  Fragments(KernelBuilder &builder, TargetAttr target);

  /// The share of an input or of sums, whose rows are tiles.
  const Share &getDataShare() const { return data; }
  /// The share of weights, whose rows are outputs and columns inputs.
  const Share &getWeightShare() const { return weights; }

  Value makeInput(ArrayRef<Value> elements);
  Value makeWeights(ArrayRef<Value> elements);
  Value makeSums(ArrayRef<Value> elements);
  Value multiplyAdd(Value input, Value weights, Value sums);
  SmallVector<Value> getSums(Value sums);

  /// Returns an i1 that is true if the driver shares matrices out in another
  /// way than these functions assume.
  Value testLayout();

private:
  Value make(ArrayRef<Value> elements, Type elementType, StringRef role);

  KernelBuilder &builder;
  int64_t side;
  Share data;
  Share weights;
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_FRAGMENTS_H
