// The ops that make, measure and convert packed tensors.

#include "Verification.h"

using namespace mlir;
using namespace mlir::dwconv;

LogicalResult mlir::dwconv::verifyLaid(Operation *op, const Twine &name,
                                       Value value, LayoutAttr layout) {
  Type type = value.getType();
  auto packed = dyn_cast<PackedType>(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  size_t rank = tensor ? tensor.getRank() : 0;
  if (!layout ||
      (packed ? packed.getLayout() != layout
              : !layout.isPlain() || layout.getOrder().size() != rank))
    return op->emitOpError()
           << "expected a layout that describes the " << name << ' ' << type
           << ", got " << (layout ? layout.getName() : "none");
  if (tensor && tensor.getEncoding())
    return op->emitOpError()
           << "expected the " << name << " to have no encoding, got " << type;
  return success();
}

LogicalResult mlir::dwconv::verifyExtents(Operation *op, const Twine &name,
                                          LaidValue value,
                                          const Box &expected) {
  Box extents = value.getExtents();
  for (Axis axis : value.layout.getOrder())
    if (ShapedType::isStatic(extents[axis]) &&
        ShapedType::isStatic(expected[axis]) && extents[axis] != expected[axis])
      return op->emitOpError()
             << "expected the " << name << " to have extent " << expected[axis]
             << " along '" << stringifyAxis(axis) << "', got " << extents[axis];
  return success();
}

template <typename Op>
static LogicalResult verifyRelayout(Op op) {
  LaidValue source{op.getSource(), op.getSourceLayout()};
  LaidValue result{op.getResult(), op.getResultLayout()};
  // pack R1: layouts describe their values.
  if (failed(verifyLaid(op, "source", source.value, source.layout)) ||
      failed(verifyLaid(op, "result", result.value, result.layout)))
    return failure();
  // pack R2: both sides hold the same logical tensor.
  Type expected =
      getLaidType(source.getExtents(), source.getElementType(), result.layout);
  for (Axis axis : source.layout.getOrder())
    if (!result.layout.has(axis) && source.getExtents()[axis] != 1)
      return op.emitOpError()
             << "expected the result to keep the axis '" << stringifyAxis(axis)
             << "', got " << result.layout.getName();
  if (expected != result.value.getType())
    return op.emitOpError() << "expected the result type " << expected
                            << ", got " << result.value.getType();
  return success();
}

/// Returns what a pack or an unpack copies, or null if `value` is neither.
static LaidValue getCopiedValue(LaidValue value) {
  if (auto pack = value.value.getDefiningOp<PackOp>())
    return {pack.getSource(), pack.getSourceLayout()};
  auto unpack = value.value.getDefiningOp<UnpackOp>();
  // The user of a plain tensor may name its axes differently from its producer.
  if (unpack && unpack.getResultLayout() == value.layout)
    return {unpack.getSource(), unpack.getSourceLayout()};
  return {};
}

/// Skips the middle of two copies, and drops a copy that changes nothing.
template <typename Op>
static OpFoldResult foldRelayout(Op op) {
  LaidValue source{op.getSource(), op.getSourceLayout()};
  if (source.layout == op.getResultLayout())
    return source.value;
  LaidValue original = getCopiedValue(source);
  if (!original || op.getSchedule())
    return {};
  if (original.layout == op.getResultLayout())
    return original.value;
  op.getSourceMutable().assign(original.value);
  op.setSourceLayoutAttr(original.layout);
  return op.getResult();
}

LogicalResult PackOp::verify() { return verifyRelayout(*this); }
LogicalResult UnpackOp::verify() { return verifyRelayout(*this); }
OpFoldResult PackOp::fold(FoldAdaptor) { return foldRelayout(*this); }
OpFoldResult UnpackOp::fold(FoldAdaptor) { return foldRelayout(*this); }

LogicalResult ConstantOp::verify() {
  if (!getType().getLogicalType().hasStaticShape())
    return emitOpError() << "expected a static shape, got " << getType();
  auto expected = RankedTensorType::get(getPhysicalShape(getType()),
                                        getType().getElementType());
  if (getValue().getShapedType() != expected)
    return emitOpError() << "expected a value of type " << expected << ", got "
                         << getValue().getShapedType();
  return success();
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

LogicalResult EmptyOp::verify() {
  size_t expected = getType().getLogicalType().getNumDynamicDims();
  if (getDynamicSizes().size() != expected)
    return emitOpError() << "expected " << expected << " dynamic sizes, got "
                         << getDynamicSizes().size();
  return success();
}

LogicalResult DimOp::verify() {
  size_t rank = getSource().getType().getShape().size();
  if (getIndex() >= rank)
    return emitOpError() << "expected a dimension below " << rank << ", got "
                         << getIndexAttr().getInt();
  return success();
}

OpFoldResult DimOp::fold(FoldAdaptor) {
  RankedTensorType type = getSource().getType().getLogicalType();
  if (!type.isDynamicDim(getIndex()))
    return Builder(getContext()).getIndexAttr(type.getDimSize(getIndex()));
  if (auto empty = getSource().getDefiningOp<EmptyOp>())
    return empty.getDynamicSizes()[type.getDynamicDimIndex(getIndex())];
  return {};
}
