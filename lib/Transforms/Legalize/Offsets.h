// Turns offsets that count elements into indices that count larger units.

#ifndef DWCONV_LIB_TRANSFORMS_LEGALIZE_OFFSETS_H
#define DWCONV_LIB_TRANSFORMS_LEGALIZE_OFFSETS_H

#include "KernelBuilder.h"

namespace mlir::dwconv {

/// Divides offsets by powers of two. It looks through sums and products, so
/// `base + 8` over 8 is `(base >> 3) + 1`, and every such offset shares the one
/// shift. Drivers cannot do that themselves, since the sum might wrap.
class OffsetDivider {
public:
  explicit OffsetDivider(KernelBuilder &builder) : builder(builder) {}

  /// Returns `offset / divisor`, rounded down.
  Term divide(Value offset, int64_t divisor);
  /// Returns `offset % divisor`, which is not negative.
  Term remainder(Value offset, int64_t divisor);

private:
  /// Returns a power of two that `value` is certainly a multiple of.
  int64_t getKnownFactor(Value value);
  Term buildQuotient(Value offset, int64_t divisor);

  KernelBuilder &builder;
  DenseMap<Value, int64_t> factors;
  DenseMap<std::pair<Value, int64_t>, Value> quotients;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_LEGALIZE_OFFSETS_H
