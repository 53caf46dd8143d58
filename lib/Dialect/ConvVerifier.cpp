// The rules of `dwconv.conv`, numbered as in docs/spec.md.

#include "Verification.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::dwconv;

/// R1: every layout describes its value.
static LogicalResult verifyLayouts(ConvOp op) {
  if (failed(verifyLaid(op, "input", op.getInput(), op.getInputLayout())) ||
      failed(verifyLaid(op, "filter", op.getFilter(), op.getFilterLayout())) ||
      failed(verifyLaid(op, "result", op.getOutput(), op.getOutputLayout())) ||
      (op.getBias() &&
       failed(verifyLaid(op, "bias", op.getBias(), op.getBiasLayoutAttr()))) ||
      (op.getState() &&
       failed(verifyLaid(op, "state", op.getState(), op.getInputLayout()))))
    return failure();
  ArrayAttr layouts = op.getExtraLayoutsAttr();
  for (auto [index, extra] : llvm::enumerate(op.getExtras())) {
    LayoutAttr layout = layouts && index < layouts.size()
                            ? cast<LayoutAttr>(layouts[index])
                            : nullptr;
    if (failed(verifyLaid(op, "extra", extra, layout)))
      return failure();
  }
  return success();
}

/// R2: each operand has the axes that its role needs, and no others.
static LogicalResult verifyAxes(ConvOp op) {
  LayoutAttr input = op.getInputLayout();
  auto refuse = [&](StringRef name, StringRef axes, LayoutAttr layout) {
    return op.emitOpError() << "expected the " << name << " to have " << axes
                            << ", got " << layout.getName();
  };
  auto has = [](LayoutAttr layout) {
    return [layout](Axis axis) { return layout.has(axis); };
  };
  if (!input.has(Axis::Channel) || input.has(Axis::GroupInput) ||
      llvm::none_of(kSpatialAxes, has(input)))
    return refuse("input", "'c', a spatial axis and no 'i'", input);

  LayoutAttr output = op.getOutputLayout();
  if (llvm::any_of(kAxes, [&](Axis axis) {
        return input.has(axis) != output.has(axis);
      }))
    return refuse("result", "the input's axes", output);

  LayoutAttr filter = op.getFilterLayout();
  if (!filter.has(Axis::Channel) || filter.has(Axis::Batch) ||
      llvm::any_of(kSpatialAxes, [&](Axis axis) {
        return input.has(axis) != filter.has(axis);
      }))
    return refuse("filter", "'c', the input's spatial axes and no 'n'", filter);

  if (op.getBias() &&
      op.getBiasLayoutAttr().getOrder() != ArrayRef(Axis::Channel))
    return refuse("bias", "the axis 'c' alone", op.getBiasLayoutAttr());
  if (ArrayAttr layouts = op.getExtraLayoutsAttr())
    for (LayoutAttr extra : layouts.getAsRange<LayoutAttr>())
      if (!llvm::all_of(extra.getOrder(), has(output)))
        return refuse("extra", "only axes of the result", extra);
  return success();
}

/// R3: window lists cover the spatial axes, and their steps are positive.
static LogicalResult verifyWindowLists(ConvOp op) {
  size_t rank = llvm::count_if(
      kSpatialAxes, [&](Axis axis) { return op.getInputLayout().has(axis); });
  auto verifyList = [&](StringRef name, DenseI64ArrayAttr list,
                        size_t numValues, bool isStep) -> LogicalResult {
    ArrayRef<int64_t> entries = list ? list.asArrayRef() : ArrayRef<int64_t>();
    if (list && entries.size() != rank)
      return op.emitOpError() << "expected " << rank << " entries in '" << name
                              << "', got " << entries.size();
    size_t numDynamic = llvm::count_if(entries, ShapedType::isDynamic);
    if (numDynamic != numValues)
      return op.emitOpError() << "expected " << numDynamic << " values in '"
                              << name << "', got " << numValues;
    for (int64_t entry : entries)
      if (isStep && ShapedType::isStatic(entry) && entry < 1)
        return op.emitOpError()
               << "expected '" << name << "' to be at least 1, got " << entry;
    return success();
  };
  return success(succeeded(verifyList("strides", op.getStaticStridesAttr(),
                                      op.getStrides().size(), true)) &&
                 succeeded(verifyList("dilations", op.getStaticDilationsAttr(),
                                      op.getDilations().size(), true)) &&
                 succeeded(verifyList("low", op.getStaticLowAttr(),
                                      op.getLow().size(), false)) &&
                 succeeded(verifyList("high", op.getStaticHighAttr(),
                                      op.getHigh().size(), false)) &&
                 succeeded(verifyList("input_dilations",
                                      op.getInputDilationsAttr(), 0, true)));
}

/// R4: groups tile the input's channels and the filter's.
static LogicalResult verifyGroups(ConvOp op, const ConvSpec &spec) {
  Box filter = spec.filter.getExtents();
  int64_t groupInputs = filter[Axis::GroupInput];
  if (groupInputs < 1)
    return op.emitOpError() << "expected a static, positive 'i' extent, got "
                            << spec.filter.value.getType();
  if (spec.multiplier < 1)
    return op.emitOpError()
           << "expected 'multiplier' to be at least 1, got " << spec.multiplier;
  for (Axis axis : kSpatialAxes)
    if (filter[axis] == 0)
      return op.emitOpError() << "expected at least one tap along '"
                              << stringifyAxis(axis) << "', got 0";

  int64_t inputs = spec.input.getExtents()[Axis::Channel];
  int64_t outputs = filter[Axis::Channel];
  if (ShapedType::isStatic(inputs) && inputs % groupInputs != 0)
    return op.emitOpError() << "expected input channels in whole groups of "
                            << groupInputs << ", got " << inputs;
  if (ShapedType::isStatic(outputs) && outputs % spec.multiplier != 0)
    return op.emitOpError() << "expected filter channels in whole groups of "
                            << spec.multiplier << ", got " << outputs;
  if (ShapedType::isStatic(inputs) && ShapedType::isStatic(outputs) &&
      inputs / groupInputs != outputs / spec.multiplier)
    return op.emitOpError()
           << "expected the filter to have " << inputs / groupInputs
           << " groups, got " << outputs / spec.multiplier;
  return success();
}

/// R5: the result has the extents that the window gives, and so do the bias and
/// extras.
static LogicalResult verifyResultExtents(ConvOp op, const ConvSpec &spec) {
  FailureOr<Box> inferred = spec.inferOutputExtents();
  if (failed(inferred))
    return op.emitOpError()
           << "expected the window to fit the padded input, got the filter "
           << spec.filter.value.getType() << " on "
           << spec.input.value.getType();
  LaidValue output{op.getOutput(), spec.outputLayout};
  if (failed(verifyExtents(op, "result", output, *inferred)))
    return failure();
  Box extents = output.getExtents();
  for (Axis axis : kAxes)
    if (ShapedType::isDynamic(extents[axis]))
      extents[axis] = (*inferred)[axis];
  if (spec.bias && failed(verifyExtents(op, "bias", spec.bias, extents)))
    return failure();
  return success(llvm::all_of(spec.extras, [&](const LaidValue &extra) {
    return succeeded(verifyExtents(op, "extra", extra, extents));
  }));
}

/// R6: the operands are all floats or all integers.
static LogicalResult verifyElementTypes(ConvOp op, const ConvSpec &spec) {
  Type sum = op.getSumType();
  for (auto [name, operand] :
       {std::pair("filter", spec.filter), std::pair("bias", spec.bias)})
    if (operand && getWideType(operand.getElementType()) != sum)
      return op.emitOpError() << "expected the " << name << " to widen to "
                              << sum << ", got " << operand.getElementType();
  if (spec.padValue && spec.padValue.getType() != sum)
    return op.emitOpError() << "expected 'pad_value' to be " << sum << ", got "
                            << spec.padValue.getType();
  if (sum.isFloat() && (spec.inputZeroPoint || spec.filterZeroPoint ||
                        spec.inputUnsigned || spec.filterUnsigned))
    return op.emitOpError()
           << "expected zero points and signedness on integers alone, got "
           << spec.input.getElementType();
  return success();
}

/// R7: edge and reflect padding take their values from an input that has them.
static LogicalResult verifyPadding(ConvOp op, const ConvSpec &spec) {
  if (spec.padMode == PadMode::Constant)
    return success();
  StringRef mode = stringifyPadMode(spec.padMode);
  if (spec.padValue || op.getInputDilations())
    return op.emitOpError() << "expected constant padding with 'pad_value' or "
                               "'input_dilations', got "
                            << mode;
  for (Axis axis : spec.getSpatialAxes()) {
    int64_t extent = spec.input.getExtents()[axis];
    if (ShapedType::isDynamic(extent))
      continue;
    for (OpFoldResult side : {spec.window[axis].low, spec.window[axis].high}) {
      int64_t pad =
          isa<Attribute>(side) ? getConstantIntValue(side).value_or(0) : 0;
      int64_t needed = spec.padMode == PadMode::Reflect ? pad : 0;
      if (pad > 0 && extent <= needed)
        return op.emitOpError()
               << "expected more than " << needed << " positions along '"
               << stringifyAxis(axis) << "' for " << mode << " padding, got "
               << extent;
    }
  }
  return success();
}

/// R8: state continues a causal depthwise row.
static LogicalResult verifyState(ConvOp op, const ConvSpec &spec) {
  Type stateType = spec.state ? spec.state.getType() : Type();
  if (stateType != (op.getNewState() ? op.getNewState().getType() : Type()))
    return op.emitOpError() << "expected 'state' and a second result of its "
                               "type together, got only one";
  if (!spec.state)
    return success();
  const WindowSpec &window = spec.window[Axis::Width];
  Box filter = spec.filter.getExtents();
  if (spec.getSpatialAxes() != ArrayRef(Axis::Width) ||
      !spec.outputLayout.isPlain() || spec.multiplier != 1 ||
      filter[Axis::GroupInput] != 1 ||
      ShapedType::isDynamic(filter[Axis::Width]) || op.getStaticStrides() ||
      !op.getDilations().empty() || op.getStaticLow() || op.getStaticHigh() ||
      op.getInputDilations())
    return op.emitOpError()
           << "expected 'state' on a plain depthwise convolution along 'w' "
              "with a "
              "static window, no stride and no padding, got another form";
  LaidValue state{spec.state, spec.input.layout};
  Box expected = spec.input.getExtents();
  if (llvm::MulOverflow(filter[Axis::Width] - 1,
                        getConstantIntValue(window.dilation).value_or(1),
                        expected[Axis::Width]) ||
      state.getElementType() != spec.input.getElementType() ||
      ShapedType::isDynamic(state.getExtents()[Axis::Width]))
    return op.emitOpError()
           << "expected a state of " << spec.input.getElementType()
           << " with a static width, got " << stateType;
  return verifyExtents(op, "state", state, expected);
}

LogicalResult ConvOp::verify() {
  if (failed(verifyLayouts(*this)) || failed(verifyAxes(*this)) ||
      failed(verifyWindowLists(*this)))
    return failure();
  ConvSpec spec = getSpec();
  for (auto rule : {verifyGroups, verifyState, verifyResultExtents,
                    verifyElementTypes, verifyPadding})
    if (failed(rule(*this, spec)))
      return failure();
  return success();
}

/// R10: an epilogue is scalar `arith` and `math`, in types that kernels have.
static LogicalResult verifyEpilogueOp(Operation &op) {
  StringRef dialect = op.getName().getDialectNamespace();
  if (dialect != "arith" && dialect != "math")
    return op.emitError()
           << "expected an 'arith' or 'math' op in the epilogue, got "
           << op.getName();
  for (Type type : op.getResultTypes())
    if (!type.isF32() && !type.isSignlessInteger(1) &&
        !(type.isInteger() && isElementType(type)))
      return op.emitError()
             << "expected f32, i1, i8, i16 or i32 in the epilogue, got "
             << type;
  return success();
}

/// R9: the epilogue takes the sum and the extras, and yields the result's
/// element.
LogicalResult ConvOp::verifyRegions() {
  ConvSpec spec = getSpec();
  auto asArgument = [](Type type) {
    return type.isFloat() ? getWideType(type) : type;
  };
  Type yielded = asArgument(spec.outputElementType);
  if (getEpilogue().empty()) {
    if (!spec.extras.empty() || yielded != getSumType())
      return emitOpError()
             << "expected an epilogue to use the extras and yield " << yielded
             << ", got none";
    return success();
  }

  Block &block = getEpilogue().front();
  SmallVector<Type> arguments = {getSumType()};
  for (const LaidValue &extra : spec.extras)
    arguments.push_back(asArgument(extra.getElementType()));
  if (!llvm::equal(block.getArgumentTypes(), arguments))
    return emitOpError() << "expected the epilogue to take " << arguments
                         << ", got " << block.getArgumentTypes();
  auto yield = block.empty() ? YieldOp() : dyn_cast<YieldOp>(block.back());
  if (!yield || yield.getValue().getType() != yielded)
    return emitOpError()
           << "expected the epilogue to end in a 'dwconv.yield' of " << yielded
           << ", got another end";
  return success(llvm::all_of(block.without_terminator(), [](Operation &op) {
    return succeeded(verifyEpilogueOp(op));
  }));
}
