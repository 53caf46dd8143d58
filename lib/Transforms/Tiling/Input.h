// Reads a convolution's input as its window sees it: spread out, padded,
// continued from its state, and less its zero point.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_INPUT_H
#define DWCONV_LIB_TRANSFORMS_TILING_INPUT_H

#include "Kernel.h"

namespace mlir::dwconv::tiling {

/// A place in the spread and padded input.
struct Site {
  /// The element at or just before the place, which may lie outside the input.
  Position position;
  /// False between the elements of an input that is spread out.
  Condition onElement;
  /// False in the padding.
  Condition interior;

  /// Returns the place `coordinate` along `axis`, which counts from the first
  /// element in steps of the spread input.
  static Site along(const Kernel &kernel, Axis axis, Index coordinate);
  /// Takes on the place that `other` has along `axis`.
  void merge(const Site &other, Axis axis);
};

/// A box of the input, copied to workgroup memory with its borders applied.
struct StagedInput {
  Tensor tensor;
  Position origin;
};

class InputReader {
public:
  /// Reads vectors of `lanes` channels, from `staged` if it is given.
  InputReader(const Kernel &kernel, int64_t lanes,
              const StagedInput *staged = nullptr);

  /// Returns a value for each run of `lanes` sites, which differ only in
  /// channel.
  SmallVector<Value> read(ArrayRef<Site> sites);
  /// Reads an input that has state, without subtracting its zero point.
  SmallVector<Value> readContinued(ArrayRef<Site> sites);

private:
  Position locate(const Site &site) const;
  Value applyPadding(Value value, const Site &site);

  const Kernel &kernel;
  int64_t lanes;
  const StagedInput *staged;
  Reader reader;
  std::optional<Reader> stateReader;
};

/// Subtracts a zero point from a scalar or a vector of integers.
Value subtractZeroPoint(KernelBuilder &builder, Value value, int32_t zeroPoint);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_INPUT_H
