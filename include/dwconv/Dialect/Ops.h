// The dwconv ops on tensors, and a convolution's operands as a plain struct.

#ifndef DWCONV_DIALECT_OPS_H
#define DWCONV_DIALECT_OPS_H

#include "dwconv/Dialect/Layout.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::dwconv {

/// A tensor with the layout that names its axes. A scalar has the layout `_`.
struct LaidValue {
  Value value;
  LayoutAttr layout;

  explicit operator bool() const { return static_cast<bool>(value); }
  bool isScalar() const { return value.getType().isIntOrFloat(); }
  Type getElementType() const;
  Box getExtents() const;
  /// Returns the extent of `axis`, reading it from the value if it is dynamic.
  OpFoldResult getSize(OpBuilder &builder, Location loc, Axis axis) const;
};

/// The window along one spatial axis. A null value stands for its default.
struct WindowSpec {
  OpFoldResult stride;
  OpFoldResult dilation;
  OpFoldResult low;
  OpFoldResult high;
  int64_t inputDilation = 1;
};

/// Everything about a `dwconv.conv` but its epilogue. `ConvOp::getSpec` fills
/// in every axis's window, with the defaults for axes that the op lacks.
struct ConvSpec {
  LaidValue input;
  LaidValue filter;
  LaidValue bias;
  Value state;
  SmallVector<LaidValue> extras;
  SmallVector<Value> outs;

  PerAxis<WindowSpec> window;
  int64_t multiplier = 1;
  PadMode padMode = PadMode::Constant;
  /// An f32 or i32; null pads with zero, or with the input's zero point.
  TypedAttr padValue;
  int32_t inputZeroPoint = 0;
  int32_t filterZeroPoint = 0;
  bool inputUnsigned = false;
  bool filterUnsigned = false;

  Type outputElementType;
  LayoutAttr outputLayout;
  ScheduleAttr schedule;
  AbiAttr abi;

  /// The spatial axes that the input has, in the order d, h, w.
  SmallVector<Axis> getSpatialAxes() const;
  /// Returns the result's extents, or fails if one overflows or is negative.
  FailureOr<Box> inferOutputExtents() const;
  /// Computes the result's extent along `axis` from the operands.
  OpFoldResult getOutputSize(OpBuilder &builder, Location loc, Axis axis) const;
};

/// Creates a plain or packed tensor of `type` with unspecified contents.
/// `getSize` is asked for the dynamic extents.
Value createEmpty(OpBuilder &builder, Location loc, Type type,
                  LayoutAttr layout, function_ref<OpFoldResult(Axis)> getSize);

/// Returns `source` in `layout`: itself, a pack or an unpack.
LaidValue createRelayout(OpBuilder &builder, Location loc, LaidValue source,
                         LayoutAttr layout);

} // namespace mlir::dwconv

#define GET_OP_CLASSES
#include "dwconv/Dialect/Ops.h.inc"

#endif // DWCONV_DIALECT_OPS_H
