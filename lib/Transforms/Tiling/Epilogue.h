// Takes a tile's sums through the epilogue and into the result.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H
#define DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H

#include "Kernel.h"
#include "Tile.h"

namespace mlir::dwconv::tiling {

/// Finishes the rows of one tile. It must not outlive its scope.
class ResultWriter {
public:
  ResultWriter(const Kernel &kernel, const Tile &tile);

  void writeRow(const Position &row, ArrayRef<Value> sums);

private:
  /// Returns, for each extra, its value beside each of the row's sums.
  SmallVector<SmallVector<Value>>
  readExtras(ArrayRef<Reader::Request> elements);
  Value applyEpilogue(ArrayRef<Value> arguments);
  Value convert(Value value, Type elementType);

  const Kernel &kernel;
  const Tile &tile;
  SmallVector<std::optional<Reader>> extraReaders;
  /// Results by op and operands, so that work on per-channel values is done
  /// once.
  std::map<SmallVector<const void *, 4>, Operation *> computed;
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H
