// Takes a tile's sums through the epilogue and into the result.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H
#define DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H

#include "Kernel.h"

namespace mlir::dwconv::tiling {

/// Finishes a thread's outputs. It must not outlive its scope.
class ResultWriter {
public:
  /// Sums arrive as vectors of `lanes` channels.
  ResultWriter(const Kernel &kernel, int64_t lanes);

  /// `positions` has an entry for each lane of each of `sums`, the least first.
  void write(ArrayRef<Reader::Request> positions, ArrayRef<Value> sums);

private:
  /// Returns, for each extra, its value beside each sum.
  SmallVector<SmallVector<Value>>
  readExtras(ArrayRef<Reader::Request> elements);
  Value applyEpilogue(ArrayRef<Value> arguments);
  Value convert(Value value, Type elementType);

  const Kernel &kernel;
  int64_t lanes;
  SmallVector<std::optional<Reader>> extraReaders;
  /// Results by op and operands, so that work on per-channel values is done
  /// once.
  std::map<SmallVector<const void *, 4>, Operation *> computed;
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_EPILOGUE_H
