// What scheduling and tiling know about an op, as plain numbers.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_PROBLEM_H
#define DWCONV_TRANSFORMS_SCHEDULING_PROBLEM_H

#include "dwconv/Dialect/Layout.h"

#include <optional>
#include <string>

namespace mlir::dwconv {

/// A tensor that a kernel binds.
struct Operand {
  LayoutAttr layout;
  Type elementType;
  Box extents;
  /// Bound with a run-time offset and strides.
  bool isView = false;
  /// Set in a slice of a larger tensor: the whole tensor's extents, which give
  /// the strides, and the slice's element offset in its binding.
  std::optional<Box> wholeExtents;
  int64_t offset = 0;

  int64_t getElementBytes() const {
    return elementType.getIntOrFloatBitWidth() / 8;
  }
};

/// The window along one axis. `ShapedType::kDynamic` marks a run-time value.
/// The high pad is implied by the result's extent, and state counts as `low`.
struct Window {
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t low = 0;
  int64_t inputDilation = 1;
};

/// A convolution, or a pack or unpack, which is one with no filter.
struct Problem {
  Operand input;
  std::optional<Operand> filter;
  std::optional<Operand> bias;
  std::optional<Operand> state;
  /// The epilogue's tensor operands.
  SmallVector<Operand> extras;
  Operand output;
  std::optional<Operand> newState;

  PerAxis<Window> window;
  int64_t multiplier = 1;
  PadMode padMode = PadMode::Constant;
  /// Whether padding adds nothing to a sum.
  bool padsWithZero = true;
  int32_t inputZeroPoint = 0;
  int32_t filterZeroPoint = 0;
  bool inputUnsigned = false;
  bool filterUnsigned = false;
  /// The names of the epilogue's ops, other than constants.
  SmallVector<OperationName> epilogue;

  /// Returns nullopt unless `op` is a conv, a pack or an unpack.
  static std::optional<Problem> describe(Operation *op);

  /// The filter's extents along i, d, h and w, and 1 along n and c.
  Box getTaps() const;
  /// Every operand, in the order of a dispatch's bindings.
  SmallVector<const Operand *> getOperands() const;
  SmallVector<Operand *> getOperands();
  /// Whether no extent or window value is left to run time.
  bool isStatic() const;
  /// Text that is equal for two problems when one schedule suits both alike.
  /// Tuning databases store it, so its form is frozen.
  std::string getKey() const;
};

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_PROBLEM_H
