// Draws one convolution: its window, its operands and its epilogue.

#include "RandomFunction.h"
#include "dwconv/Execution/TensorSources.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;
using enum Axis;

struct RandomFunction::Conv {
  Drawn input;
  ConvSpec spec;
  bool hasState = false;
  bool isTransposed = false;
  RunTimeValues runTime;

  Box filter{1};
  Box state{1};
  Box output{1};
  /// The result's extents that are left to run time.
  PerAxis<bool> isOpen{false};
};

static int64_t drawTaps(Dice &dice, Leaning leaning, size_t rank,
                        bool isGrouped) {
  if (rank == 3 || (isGrouped && rank == 2))
    return dice.pick({1, 2, 3, 3, 3});
  if (leaning == Leaning::Vectors)
    return dice.pick({1, 3, 3, 3, 4, 5, 5, 7});
  if (leaning == Leaning::Matrices)
    return dice.pick({1, 3, 5, 7, 7, 9, 11, 13, 16, 17, rank == 1 ? 31 : 4,
                      rank == 1 ? 34 : 18});
  return dice.percent(90) ? dice.between(1, 5)
                          : dice.between(6, rank == 1 ? 40 : 12);
}

/// Changes a window as little as will make it legal on its input.
static void fitWindow(LayerAxis &along, int64_t spread, PadMode mode,
                      bool isEmpty) {
  if (mode == PadMode::Reflect || (mode == PadMode::Edge && along.size == 0)) {
    along.low = std::min(along.low, std::max<int64_t>(along.size - 1, 0));
    along.high = std::min(along.high, std::max<int64_t>(along.size - 1, 0));
  }
  int64_t slack =
      ((along.size - 1) * spread) + along.low + along.high - along.getReach();
  if (mode == PadMode::Constant && (slack < 0 || isEmpty))
    along.high -= slack + (isEmpty ? 1 : 0);
  else if (slack < 0)
    along = {.size = along.size, .stride = along.stride};
}

void RandomFunction::drawWindow(Conv &conv, Axis axis) {
  const RunTimeValues &runTime = conv.runTime;
  WindowSpec &window = conv.spec.window[axis];
  size_t rank = conv.spec.getSpatialAxes().size();
  bool isWild = leaning == Leaning::Anything;
  auto drawStep = [&](Dice &dice) {
    return dice.percent(isWild ? 55 : 80)
               ? 1
               : dice.pick({2, 2, 2, 3, isWild ? 5 : 2});
  };
  LayerAxis along{.size = conv.input.extents[axis]};
  along.taps = drawSize(runTime.taps, [&](Dice &dice) {
    return drawTaps(dice, leaning, rank, groupInputs > 1);
  });
  along.dilation = drawSize(runTime.dilations, drawStep);
  if (conv.isTransposed)
    window.inputDilation = form.pick({1, 2, 2, 2, 3, 4});
  if (conv.hasState) {
    conv.state[Width] = along.getReach();
    along.size += along.getReach();
  } else {
    if (!conv.isTransposed || form.percent(15))
      along.stride = drawSize(runTime.strides, drawStep);
    // Run-time taps must not change a pad that is static.
    int64_t same = (runTime.taps || runTime.dilations) && !runTime.pads
                       ? 1
                       : along.getReach() / 2;
    auto drawPad = [&](Dice &dice) {
      return dice.percent(isWild ? 30 : 80)
                 ? same
                 : dice.pick<int64_t>({0, 0, 1, 2, 3, 2 * same, 7, -1, -2});
    };
    along.low = drawSize(runTime.pads, drawPad);
    along.high = drawSize(runTime.pads, drawPad);
    fitWindow(along, window.inputDilation, conv.spec.padMode,
              isWild && form.percent(1));
  }

  auto pass = [&](int64_t value, bool isOpen) -> OpFoldResult {
    if (!isOpen)
      return builder.getIndexAttr(value);
    return addArgument(
        builder.getIndexType(),
        HostTensor::getScalar(static_cast<double>(value), DWCONV_INDEX));
  };
  window.stride = pass(along.stride, runTime.strides);
  window.dilation = pass(along.dilation, runTime.dilations);
  window.low = pass(along.low, runTime.pads);
  window.high = pass(along.high, runTime.pads);
  int64_t slack = ((along.size - 1) * window.inputDilation) + along.low +
                  along.high - along.getReach();
  conv.filter[axis] = along.taps;
  conv.output[axis] = slack < 0 ? 0 : (slack / along.stride) + 1;
}

void RandomFunction::drawQuantization(ConvSpec &spec) {
  auto drawZeroPoint = [&](bool isUnsigned) {
    return form.percent(40) ? 0
                            : static_cast<int32_t>(form.between(0, 255) -
                                                   (isUnsigned ? 0 : 128));
  };
  spec.inputUnsigned = form.percent(30);
  spec.filterUnsigned = form.percent(20);
  spec.inputZeroPoint = drawZeroPoint(spec.inputUnsigned);
  spec.filterZeroPoint = drawZeroPoint(spec.filterUnsigned);
}

void RandomFunction::drawOperands(Conv &conv) {
  ConvSpec &spec = conv.spec;
  Type inputType = conv.input.getElementType();
  bool isFloat = inputType.isFloat();
  PerAxis<bool> isOpen(conv.runTime.taps);
  isOpen[Channel] = conv.runTime.extents[Channel];
  isOpen[GroupInput] = false;
  SmallVector<Axis> axes = spec.getSpatialAxes();
  axes.push_back(Channel);
  if (groupInputs > 1 || form.percent(5))
    axes.push_back(GroupInput);
  spec.filter = addWeights(conv.filter, isOpen, drawElementType(isFloat), axes);
  if (form.percent(65))
    spec.bias =
        addWeights(conv.filter, isOpen,
                   isFloat || form.percent(15) ? drawElementType(isFloat)
                                               : builder.getI32Type(),
                   {Channel});
  if (conv.hasState) {
    isOpen = conv.runTime.extents;
    isOpen[Width] = false;
    spec.state =
        addTensor(conv.state, isOpen, inputType, conv.input.layout).value;
  }
  if (!isFloat)
    drawQuantization(spec);
  if (spec.padMode == PadMode::Constant &&
      form.percent(leaning == Leaning::Anything ? 15 : 4))
    spec.padValue = isFloat ? TypedAttr(builder.getF32FloatAttr(
                                  form.pick({0.0F, 0.5F, -1.25F, 0.1F})))
                            : builder.getI32IntegerAttr(
                                  static_cast<int32_t>(form.between(0, 100)));
}

/// Returns functions that each take the result of the one before, and extras.
SmallVector<func::FuncOp> RandomFunction::drawEpilogueSteps(Type sumType) {
  SmallVector<func::FuncOp> steps;
  Type type = sumType;
  auto addStep = [&](bool keepsType) {
    SmallVector<func::FuncOp> choices;
    for (auto step : epilogues.getOps<func::FuncOp>())
      if (step.getArgumentTypes().front() == type &&
          (step.getResultTypes().front() == type) == keepsType)
        choices.push_back(step);
    type = steps.emplace_back(form.pick<func::FuncOp>(choices))
               .getResultTypes()
               .front();
  };
  for (int64_t count = form.pick({0, 0, 1, 1, 1, 2}); count > 0; --count)
    addStep(true);
  if (form.percent(sumType.isFloat() ? 5 : 75))
    addStep(false);
  return steps;
}

LaidValue RandomFunction::drawExtra(const Conv &conv, Type argumentType) {
  if ((argumentType.isF32() || argumentType.isInteger(32)) &&
      form.percent(30)) {
    HostTensor scalar({}, *toElementType(argumentType));
    fillRandom(scalar, sizes.drawSeed());
    return {addArgument(argumentType, std::move(scalar))};
  }
  SmallVector<Axis> axes(conv.input.layout.getOrder());
  if (form.percent(45))
    axes = {Channel};
  else if (form.percent(25))
    llvm::erase_if(axes, [&](Axis) { return form.percent(50); });
  return addWeights(conv.output, conv.isOpen,
                    argumentType.isF32() ? drawElementType(true) : argumentType,
                    axes);
}

/// Gives `op` an epilogue that runs the bodies of `steps` in turn.
static void composeEpilogue(ConvOp op, ArrayRef<func::FuncOp> steps) {
  Block *block = op.addEpilogueBlock();
  auto builder = OpBuilder::atBlockEnd(block);
  Value value = block->getArgument(0);
  ArrayRef<BlockArgument> extras = block->getArguments().drop_front();
  for (func::FuncOp step : steps) {
    IRMapping mapping;
    mapping.map(step.getArgument(0), value);
    mapping.map(step.getArguments().drop_front(), extras);
    extras = extras.drop_front(step.getNumArguments() - 1);
    for (Operation &inner : step.front().without_terminator())
      builder.clone(inner, mapping);
    value = mapping.lookup(step.front().getTerminator()->getOperand(0));
  }
  YieldOp::create(builder, op.getLoc(), value);
}

Drawn RandomFunction::drawConv(const Drawn &input) {
  Conv conv{.input = input,
            .spec = {.input = input},
            .state = input.extents,
            .output = input.extents};
  ConvSpec &spec = conv.spec;
  bool isWild = leaning == Leaning::Anything;
  conv.hasState = spec.getSpatialAxes().size() == 1 && input.layout.isPlain() &&
                  groupInputs == 1 && leaning != Leaning::Matrices &&
                  form.percent(35);
  if (!conv.hasState) {
    conv.isTransposed = form.percent(isWild ? 16 : 7);
    if (!conv.isTransposed && form.percent(isWild ? 22 : 8))
      spec.padMode = form.pick({PadMode::Edge, PadMode::Reflect});
    if (groupInputs > 1)
      spec.multiplier = form.percent(60) ? groupInputs : form.between(1, 5);
    else if (form.percent(18))
      spec.multiplier = form.pick({2, 2, 2, 3, 4, 5, 8});
    if (isDynamic && form.percent(45))
      conv.runTime = {{},
                      form.percent(60),
                      form.percent(60),
                      form.percent(60),
                      form.percent(60)};
  }
  for (Axis axis : kAxes)
    conv.runTime.extents[axis] =
        ShapedType::isDynamic(input.getExtents()[axis]);
  conv.filter[GroupInput] = groupInputs;
  conv.filter[Channel] = conv.output[Channel] =
      input.extents[Channel] / groupInputs * spec.multiplier;
  for (Axis axis : spec.getSpatialAxes())
    drawWindow(conv, axis);
  drawOperands(conv);
  Box declared = spec.inferOutputExtents().value_or(conv.output);
  for (Axis axis : kAxes)
    conv.isOpen[axis] = ShapedType::isDynamic(declared[axis]);

  Type type = getWideType(input.getElementType());
  SmallVector<func::FuncOp> steps = drawEpilogueSteps(type);
  for (func::FuncOp step : steps) {
    for (Type argumentType : step.getArgumentTypes().drop_front())
      spec.extras.push_back(drawExtra(conv, argumentType));
    type = step.getResultTypes().front();
  }
  spec.outputElementType = type.isF32() ? drawElementType(true) : type;
  do
    spec.outputLayout =
        drawLayout(input.layout.getOrder(), spec.outputElementType);
  while (conv.hasState && !spec.outputLayout.isPlain());

  auto op = ConvOp::create(builder, loc, spec);
  if (!steps.empty())
    composeEpilogue(op, steps);
  if (conv.hasState)
    results.push_back(op.getNewState());
  return {{op.getOutput(), spec.outputLayout}, conv.output};
}
