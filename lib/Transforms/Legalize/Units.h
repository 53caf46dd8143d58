// Chooses the type as which each access views its buffer.

#ifndef DWCONV_LIB_TRANSFORMS_LEGALIZE_UNITS_H
#define DWCONV_LIB_TRANSFORMS_LEGALIZE_UNITS_H

#include "dwconv/Dialect/LegalOps.h"

namespace mlir::dwconv {

/// Where a language can view one buffer as several types, each access gets a
/// unit of its own size. Elsewhere all take that of the narrowest, and wider
/// ones are split. A unit is wider than its access only when the target has
/// nothing smaller than a word.
class UnitChooser {
public:
  /// Takes note of all the accesses in `kernel`.
  explicit UnitChooser(gpu::GPUFuncOp kernel);

  /// Returns the unit for `bytes` adjacent bytes of `buffer`.
  Type getUnit(Value buffer, int64_t bytes) const;

private:
  struct Usage {
    int64_t narrowestBytes = kMaxAccessBytes;
    /// Whether words would be slow: single elements are stored or gathered.
    bool prefersElements = false;
  };

  bool allowsViews(Value buffer) const;
  bool allowsHalfArray(Value buffer) const;
  bool allowsNarrowView(int64_t bytes) const;

  TargetAttr target;
  DenseMap<Value, Usage> usages;
};

/// Returns the bytes that a load or store moves, or for a matrix those that its
/// rows are aligned to.
int64_t getAccessBytes(LoadOp load);
int64_t getAccessBytes(StoreOp store);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_LEGALIZE_UNITS_H
