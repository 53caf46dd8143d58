// Builds a convolution from a spec, reads it back, and simplifies it.

#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// One field of the window, over all spatial axes, as the op stores it.
struct WindowList {
  SmallVector<Value> values;
  /// Null when every entry is the default.
  DenseI64ArrayAttr integers;
};

} // namespace

static WindowList splitWindowList(Builder &builder, const ConvSpec &spec,
                                  OpFoldResult WindowSpec::*field,
                                  int64_t fallback) {
  WindowList list;
  SmallVector<int64_t> integers;
  for (Axis axis : spec.getSpatialAxes()) {
    OpFoldResult entry = spec.window[axis].*field;
    dispatchIndexOpFoldResult(entry ? entry : builder.getIndexAttr(fallback),
                              list.values, integers);
  }
  if (llvm::any_of(integers, [&](int64_t entry) { return entry != fallback; }))
    list.integers = builder.getDenseI64ArrayAttr(integers);
  return list;
}

static DenseI64ArrayAttr getInputDilationsAttr(Builder &builder,
                                               const ConvSpec &spec) {
  SmallVector<int64_t> dilations;
  for (Axis axis : spec.getSpatialAxes())
    dilations.push_back(spec.window[axis].inputDilation);
  bool spread =
      llvm::any_of(dilations, [](int64_t entry) { return entry != 1; });
  return spread ? builder.getDenseI64ArrayAttr(dilations) : nullptr;
}

/// Creates a destination for each plain result.
static SmallVector<Value> createOuts(OpBuilder &builder, Location loc,
                                     const ConvSpec &spec, Type outputType) {
  SmallVector<Value> outs;
  if (spec.outputLayout.isPlain())
    outs.push_back(createEmpty(
        builder, loc, outputType, spec.outputLayout,
        [&](Axis axis) { return spec.getOutputSize(builder, loc, axis); }));
  if (LaidValue state = {spec.state, spec.input.layout})
    outs.push_back(createEmpty(
        builder, loc, state.value.getType(), state.layout,
        [&](Axis axis) { return state.getSize(builder, loc, axis); }));
  return outs;
}

void ConvOp::build(OpBuilder &builder, OperationState &result,
                   const ConvSpec &spec) {
  // If the extents are in error, the verifier will say why.
  Box extents = spec.inferOutputExtents().value_or(Box(0));
  Type outputType =
      spec.outs.empty()
          ? getLaidType(extents, spec.outputElementType, spec.outputLayout)
          : spec.outs.front().getType();
  SmallVector<Value> outs =
      spec.outs.empty() ? createOuts(builder, result.location, spec, outputType)
                        : spec.outs;

  SmallVector<Value> extras;
  SmallVector<Attribute> extraLayouts;
  for (const LaidValue &extra : spec.extras) {
    extras.push_back(extra.value);
    extraLayouts.push_back(
        extra.layout ? extra.layout
                     : LayoutAttr::getPlain(builder.getContext(), {}));
  }
  WindowList strides = splitWindowList(builder, spec, &WindowSpec::stride, 1);
  WindowList dilations =
      splitWindowList(builder, spec, &WindowSpec::dilation, 1);
  WindowList low = splitWindowList(builder, spec, &WindowSpec::low, 0);
  WindowList high = splitWindowList(builder, spec, &WindowSpec::high, 0);
  auto zeroPoint = [&](int32_t value) {
    return value ? builder.getI32IntegerAttr(value) : nullptr;
  };
  auto flag = [&](bool set) { return set ? builder.getUnitAttr() : nullptr; };

  build(builder, result, outputType, spec.state ? spec.state.getType() : Type(),
        spec.input.value, spec.filter.value, spec.bias.value, spec.state,
        extras, outs, strides.values, dilations.values, low.values, high.values,
        spec.input.layout, spec.filter.layout,
        spec.bias ? spec.bias.layout : nullptr,
        extras.empty() ? nullptr : builder.getArrayAttr(extraLayouts),
        spec.outputLayout, strides.integers, dilations.integers, low.integers,
        high.integers, ::getInputDilationsAttr(builder, spec),
        spec.multiplier == 1 ? nullptr
                             : builder.getI64IntegerAttr(spec.multiplier),
        spec.padMode == PadMode::Constant
            ? nullptr
            : builder.getAttr<PadModeAttr>(spec.padMode),
        spec.padValue, zeroPoint(spec.inputZeroPoint),
        zeroPoint(spec.filterZeroPoint), flag(spec.inputUnsigned),
        flag(spec.filterUnsigned), spec.schedule, spec.abi);
}

static void readWindowList(ConvSpec &spec, OpFoldResult WindowSpec::*field,
                           DenseI64ArrayAttr integers, ValueRange values,
                           int64_t fallback) {
  Builder builder(spec.input.layout.getContext());
  for (Axis axis : kAxes)
    spec.window[axis].*field = builder.getIndexAttr(fallback);
  if (!integers)
    return;
  for (auto [axis, entry] : llvm::zip_equal(
           spec.getSpatialAxes(), getMixedValues(integers, values, builder)))
    spec.window[axis].*field = entry;
}

ConvSpec ConvOp::getSpec() {
  ConvSpec spec;
  spec.input = {getInput(), getInputLayout()};
  spec.filter = {getFilter(), getFilterLayout()};
  spec.bias = {getBias(), getBiasLayoutAttr()};
  spec.state = getState();
  for (auto [index, extra] : llvm::enumerate(getExtras()))
    spec.extras.push_back(
        {extra, cast<LayoutAttr>(getExtraLayoutsAttr()[index])});
  spec.outs = getOuts();

  readWindowList(spec, &WindowSpec::stride, getStaticStridesAttr(),
                 getStrides(), 1);
  readWindowList(spec, &WindowSpec::dilation, getStaticDilationsAttr(),
                 getDilations(), 1);
  readWindowList(spec, &WindowSpec::low, getStaticLowAttr(), getLow(), 0);
  readWindowList(spec, &WindowSpec::high, getStaticHighAttr(), getHigh(), 0);
  if (std::optional<ArrayRef<int64_t>> dilations = getInputDilations())
    for (auto [axis, dilation] :
         llvm::zip_equal(spec.getSpatialAxes(), *dilations))
      spec.window[axis].inputDilation = dilation;

  spec.multiplier = static_cast<int64_t>(getMultiplier());
  spec.padMode = getPadMode().value_or(PadMode::Constant);
  spec.padValue = dyn_cast_if_present<TypedAttr>(getPadValueAttr());
  spec.inputZeroPoint = static_cast<int32_t>(getInputZeroPoint());
  spec.filterZeroPoint = static_cast<int32_t>(getFilterZeroPoint());
  spec.inputUnsigned = getInputUnsigned();
  spec.filterUnsigned = getFilterUnsigned();
  spec.outputElementType =
      getLogicalType(getOutput().getType()).getElementType();
  spec.outputLayout = getOutputLayout();
  spec.schedule = getScheduleAttr();
  spec.abi = getAbiAttr();
  return spec;
}

Type ConvOp::getSumType() {
  return getWideType(getLogicalType(getInput().getType()).getElementType());
}

Block *ConvOp::addEpilogueBlock() {
  Block &block = getEpilogue().emplaceBlock();
  block.addArgument(getSumType(), getLoc());
  for (const LaidValue &extra : getSpec().extras) {
    Type type = extra.getElementType();
    block.addArgument(type.isFloat() ? getWideType(type) : type, getLoc());
  }
  return &block;
}

/// Returns the value of every element of an extra, if they are one constant.
static TypedAttr getUniformValue(Value extra) {
  TypedAttr value;
  if (!matchPattern(extra, m_Constant(&value)) ||
      isa<PackedType>(extra.getType()))
    return {};
  if (isa<ElementsAttr>(value)) {
    auto splat = dyn_cast<SplatElementsAttr>(value);
    if (!splat)
      return {};
    value = splat.getSplatValue<TypedAttr>();
  }
  if (auto number = dyn_cast<FloatAttr>(value))
    return FloatAttr::get(getWideType(number.getType()),
                          number.getValueAsDouble());
  return value;
}

/// Drops an extra that the epilogue ignores or that is one constant. Each extra
/// costs a binding, and the portable target has only four.
static LogicalResult dropOneExtra(ConvOp op, PatternRewriter &rewriter) {
  for (auto [index, extra] : llvm::enumerate(op.getExtras())) {
    Block &block = op.getEpilogue().front();
    BlockArgument element = block.getArgument(index + 1);
    TypedAttr uniform = getUniformValue(extra);
    if (!uniform && !element.use_empty())
      continue;
    if (!element.use_empty()) {
      rewriter.setInsertionPointToStart(&block);
      rewriter.replaceAllUsesWith(
          element, arith::ConstantOp::create(rewriter, op.getLoc(), uniform));
    }
    SmallVector<Attribute> layouts(op.getExtraLayoutsAttr().getValue());
    layouts.erase(layouts.begin() + index);
    rewriter.modifyOpInPlace(op, [&, index = index] {
      block.eraseArgument(index + 1);
      op.getExtrasMutable().erase(index);
      op.setExtraLayoutsAttr(layouts.empty() ? nullptr
                                             : rewriter.getArrayAttr(layouts));
    });
    return success();
  }
  return failure();
}

LogicalResult ConvOp::canonicalize(ConvOp op, PatternRewriter &rewriter) {
  if (op.getEpilogue().empty())
    return rewriter.notifyMatchFailure(op, "there is no epilogue");
  if (succeeded(dropOneExtra(op, rewriter)))
    return success();
  Block &block = op.getEpilogue().front();
  if (block.getTerminator()->getOperand(0) != block.getArgument(0))
    return rewriter.notifyMatchFailure(op, "the epilogue changes the sum");
  if (!op.getExtras().empty())
    return rewriter.notifyMatchFailure(
        op, "the epilogue's dead ops still use extras");
  rewriter.modifyOpInPlace(op, [&] { rewriter.eraseBlock(&block); });
  return success();
}
