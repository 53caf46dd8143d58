// Reads what scheduling and tiling need from an op.

#include "dwconv/Transforms/Scheduling/Problem.h"
#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Dialect/Ops.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

static Operand describeOperand(LaidValue tensor) {
  return {tensor.layout, tensor.getElementType(), tensor.getExtents(),
          isView(tensor.value)};
}

static int64_t getStaticOrDynamic(OpFoldResult value) {
  if (auto constant = dyn_cast<Attribute>(value))
    return cast<IntegerAttr>(constant).getInt();
  return ShapedType::kDynamic;
}

static bool padsWithZero(const ConvSpec &spec) {
  if (spec.padMode != PadMode::Constant)
    return false;
  if (auto number = dyn_cast_if_present<FloatAttr>(spec.padValue))
    return number.getValue().isZero();
  return !spec.padValue ||
         cast<IntegerAttr>(spec.padValue).getInt() == spec.inputZeroPoint;
}

/// Gives every operand the batch, channel and output extents of the result.
static void shareExtents(Problem &problem) {
  const Box &output = problem.output.extents;
  for (Operand *operand : problem.getOperands()) {
    bool isResultSized =
        llvm::is_contained(llvm::make_pointer_range(problem.extras), operand);
    for (Axis axis : operand->layout.getOrder())
      if (isResultSized || axis == Axis::Batch || axis == Axis::Channel)
        operand->extents[axis] = output[axis];
  }
  int64_t &channels = problem.input.extents[Axis::Channel];
  if (ShapedType::isStatic(channels))
    channels =
        channels / problem.multiplier * problem.getTaps()[Axis::GroupInput];
}

static Problem describeConv(ConvOp op) {
  ConvSpec spec = op.getSpec();
  Problem problem{.input = describeOperand(spec.input),
                  .filter = describeOperand(spec.filter),
                  .output =
                      describeOperand({op.getOutput(), spec.outputLayout}),
                  .multiplier = spec.multiplier,
                  .padMode = spec.padMode,
                  .padsWithZero = padsWithZero(spec),
                  .inputZeroPoint = spec.inputZeroPoint,
                  .filterZeroPoint = spec.filterZeroPoint,
                  .inputUnsigned = spec.inputUnsigned,
                  .filterUnsigned = spec.filterUnsigned};
  if (spec.bias)
    problem.bias = describeOperand(spec.bias);
  if (spec.state) {
    problem.state = describeOperand({spec.state, spec.input.layout});
    problem.newState = describeOperand({op.getNewState(), spec.input.layout});
  }
  for (const LaidValue &extra : spec.extras)
    if (!extra.isScalar())
      problem.extras.push_back(describeOperand(extra));
  for (Axis axis : kSpatialAxes) {
    const WindowSpec &window = spec.window[axis];
    problem.window[axis] = {
        getStaticOrDynamic(window.stride), getStaticOrDynamic(window.dilation),
        getStaticOrDynamic(window.low), window.inputDilation};
  }
  if (problem.state)
    problem.window[Axis::Width].low = problem.state->extents[Axis::Width];
  for (Operation &step : op.getEpilogue().getOps())
    if (!step.hasTrait<OpTrait::ConstantLike>() && !isa<YieldOp>(step))
      problem.epilogue.push_back(step.getName());

  // An extent that one operand leaves to run time may be fixed by another.
  Box inferred = spec.inferOutputExtents().value_or(problem.output.extents);
  for (Axis axis : kAxes)
    if (ShapedType::isDynamic(problem.output.extents[axis]))
      problem.output.extents[axis] = inferred[axis];
  shareExtents(problem);
  return problem;
}

std::optional<Problem> Problem::describe(Operation *op) {
  return llvm::TypeSwitch<Operation *, std::optional<Problem>>(op)
      .Case(describeConv)
      .Case<PackOp, UnpackOp>([](auto copy) {
        return Problem{.input = describeOperand(
                           {copy.getSource(), copy.getSourceLayout()}),
                       .output = describeOperand(
                           {copy.getResult(), copy.getResultLayout()})};
      })
      .Default(std::nullopt);
}

Box Problem::getTaps() const {
  Box taps = filter ? filter->extents : Box(1);
  taps[Axis::Channel] = 1;
  return taps;
}

template <typename Self>
static auto collectOperands(Self &problem) {
  SmallVector<decltype(&problem.input)> operands = {&problem.input};
  for (auto *operand : {&problem.filter, &problem.bias, &problem.state})
    if (*operand)
      operands.push_back(&**operand);
  llvm::append_range(operands, llvm::make_pointer_range(problem.extras));
  operands.push_back(&problem.output);
  if (problem.newState)
    operands.push_back(&*problem.newState);
  return operands;
}

SmallVector<const Operand *> Problem::getOperands() const {
  return collectOperands(*this);
}
SmallVector<Operand *> Problem::getOperands() { return collectOperands(*this); }

bool Problem::isStatic() const {
  auto hasStaticExtents = [](const Operand *operand) {
    return llvm::all_of(operand->extents, ShapedType::isStatic);
  };
  auto isStaticWindow = [](const Window &axis) {
    return ShapedType::isStaticShape({axis.stride, axis.dilation, axis.low});
  };
  return llvm::all_of(getOperands(), hasStaticExtents) &&
         llvm::all_of(window, isStaticWindow);
}

static void printSize(raw_ostream &os, int64_t size) {
  if (ShapedType::isDynamic(size))
    os << '?';
  else
    os << size;
}

static void printOperand(raw_ostream &os, StringRef role,
                         const Operand &operand) {
  os << role << '=';
  for (Axis axis : operand.layout.getTypeAxes()) {
    printSize(os, operand.extents[axis]);
    os << 'x';
  }
  os << operand.elementType << ':' << operand.layout.getName()
     << (operand.isView ? ":view " : " ");
}

std::string Problem::getKey() const {
  std::string key;
  llvm::raw_string_ostream os(key);
  printOperand(os, "input", input);
  for (auto [role, operand] :
       {std::pair("filter", &filter), std::pair("bias", &bias),
        std::pair("state", &state)})
    if (*operand)
      printOperand(os, role, **operand);
  for (const Operand &extra : extras)
    printOperand(os, "extra", extra);
  printOperand(os, "output", output);
  for (Axis axis : kSpatialAxes) {
    if (!input.layout.has(axis))
      continue;
    const Window &along = window[axis];
    os << stringifyAxis(axis) << '=';
    llvm::interleave(
        std::array{along.stride, along.dilation, along.low,
                   along.inputDilation},
        os, [&](int64_t size) { printSize(os, size); }, ",");
    os << ' ';
  }
  os << "multiplier=" << multiplier
     << " pad=" << (padsWithZero ? "zero" : stringifyPadMode(padMode))
     << " epilogue=";
  llvm::interleave(
      epilogue, os, [&](OperationName name) { os << name.stripDialect(); },
      ",");
  return key;
}
