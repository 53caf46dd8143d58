// Where a tensor's logical elements lie in memory. This is a second account of
// the layouts, written apart from the compiler's so that each checks the other.

#ifndef DWCONV_REFERENCE_PLACEMENT_H
#define DWCONV_REFERENCE_PLACEMENT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace mlir::dwconv {

/// How a layout stores the dimensions of a value's type. `cnhw4` stores the
/// dimensions {1, 0, 2, 3}, and then 4 lanes of dimension 1.
struct StorageOrder {
  /// The logical dimension behind each stored one, slowest first.
  SmallVector<unsigned> dims;
  /// The dimension that is cut into blocks, whose lanes are stored last.
  std::optional<unsigned> blockedDim;
  int64_t block = 1;
  /// For a texture, how many stored dimensions each coordinate folds, x first.
  SmallVector<unsigned> coordinateRanks;

  /// Reads a layout's name. Any name but a packed layout's is row-major.
  static llvm::Expected<StorageOrder> parse(StringRef name, unsigned rank);

  SmallVector<int64_t> getPhysicalShape(ArrayRef<int64_t> shape) const;
};

/// The element offset of every position of a tensor.
class Placement {
public:
  /// `strides` has one entry for each dimension of the physical shape.
  Placement(const StorageOrder &order, ArrayRef<int64_t> shape,
            ArrayRef<int64_t> strides, int64_t start = 0);

  /// Calls `visit` with the offset of each element, in row-major order.
  template <typename Visit>
  void forEachOffset(Visit &&visit) const {
    walk(0, start, visit);
  }

private:
  template <typename Visit>
  void walk(size_t dim, int64_t base, Visit &visit) const {
    if (dim == steps.size())
      return visit(base);
    for (int64_t step : steps[dim]) {
      if (dim + 1 == steps.size())
        visit(base + step);
      else
        walk(dim + 1, base + step, visit);
    }
  }

  int64_t start;
  /// What each position along each logical dimension adds to the offset.
  SmallVector<std::vector<int64_t>> steps;
};

SmallVector<int64_t> getRowMajorStrides(ArrayRef<int64_t> shape);

/// Returns the position of the element at a row-major index.
SmallVector<int64_t> getRowMajorPosition(ArrayRef<int64_t> shape,
                                         int64_t index);

} // namespace mlir::dwconv

#endif // DWCONV_REFERENCE_PLACEMENT_H
