// The outputs that one thread computes, and the order in which it holds them.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_TILE_H
#define DWCONV_LIB_TRANSFORMS_TILING_TILE_H

#include "Access.h"
#include "dwconv/Transforms/Scheduling/Geometry.h"

#include <numeric>

namespace mlir::dwconv::tiling {

/// A tile is handled a row at a time. A row's values are ordered by column,
/// and within a column are vectors of adjacent channels.
struct Tile {
  Position origin;
  Box size{1};
  Box spacing{1};
  /// The axis along a row.
  Axis columnAxis = Axis::Width;

  int64_t getLanes() const { return std::gcd(size[Axis::Channel], int64_t(4)); }
  int64_t getNumVectors() const { return size[Axis::Channel] / getLanes(); }
  int64_t getRowSize() const { return size[columnAxis] * getNumVectors(); }

  Index getCoordinate(Axis axis, int64_t step) const {
    return origin[axis] + step * spacing[axis];
  }

  /// Returns the position of each row's first element.
  SmallVector<Position> getRows() const {
    Box across = size;
    across[Axis::Channel] = across[columnAxis] = 1;
    return llvm::map_to_vector(enumerateBox(across), [&](const Box &step) {
      return origin + multiplyBoxes(step, spacing);
    });
  }

  /// Returns the position of each lane of each value of the row at `row`.
  SmallVector<Reader::Request> getElements(Position row) const {
    SmallVector<Reader::Request> elements;
    for (int64_t column : llvm::seq(size[columnAxis])) {
      row[columnAxis] = getCoordinate(columnAxis, column);
      for (int64_t channel : llvm::seq(size[Axis::Channel])) {
        row[Axis::Channel] = getCoordinate(Axis::Channel, channel);
        elements.push_back({row});
      }
    }
    return elements;
  }
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_TILE_H
