// What a tensor's memory holds: another tensor's elements, or a constant's.

#ifndef DWCONV_TRANSFORMS_PACKING_VALUES_H
#define DWCONV_TRANSFORMS_PACKING_VALUES_H

#include "dwconv/Dialect/Ops.h"

#include <vector>

namespace mlir::dwconv {

/// Whether `op` is a cast or a reshape, whose result is the row-major memory of
/// its first operand.
bool isAlias(Operation *op);

/// Returns the value whose memory `value` shares through casts and reshapes.
Value stripAliases(Value value);

/// Multiplies the static extents. These two saturate instead of overflowing.
uint64_t countElements(ArrayRef<int64_t> extents);
uint64_t countBytes(ShapedType type);

/// The most bytes of constants in one artifact, which must stay under 2 GiB.
inline constexpr int64_t kMaxConstantBytes = int64_t{1} << 30;

/// Returns the row-major bytes of a `dense` or `dense_resource` constant. Emits
/// an error if it is of another kind, lacks its data or is too large.
FailureOr<std::vector<uint8_t>> getConstantBytes(ElementsAttr value,
                                                 Location loc);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_PACKING_VALUES_H
