// The host's side of a kernel: its operands, its sizes, and the rules on them.

#include "Launch.h"
#include "Signature.h"
#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

class LaunchBuilder {
public:
  LaunchBuilder(OpBuilder &builder, Operation *op, const Problem &problem);
  Launch run(AffineExpr workgroups);

private:
  /// Returns a constant, or the symbol that stands for a value in a rule.
  AffineExpr get(OpFoldResult size);
  OpFoldResult getSize(LaidValue tensor, Axis axis);
  OpFoldResult getOutputSize(Axis axis);
  OpFoldResult getSize(SizeSymbol symbol);
  void require(AffineExpr expr, bool isZero, const Twine &message);
  void requireAtMost(AffineExpr value, AffineExpr limit, const Twine &message) {
    require(limit - value, false, message);
  }
  void requireAtMost(AffineExpr value, int64_t limit, const Twine &message) {
    requireAtMost(value, builder.getAffineConstantExpr(limit), message);
  }
  void requireExtent(LaidValue tensor, StringRef name, Axis axis,
                     AffineExpr expected);
  void requireSharedExtents();
  void requireWindow(Axis axis);
  void requireLimits(AffineExpr workgroups);

  OpBuilder &builder;
  Operation *op;
  const Problem &problem;
  /// A copy is described by its input and its result's layout alone.
  ConvSpec spec;
  SmallVector<LaidValue> bindings;
  SmallVector<Value> symbols;
  DenseMap<std::pair<Value, unsigned>, OpFoldResult> knownSizes;
  PerAxis<OpFoldResult> outputSizes;
};

} // namespace

LaunchBuilder::LaunchBuilder(OpBuilder &builder, Operation *op,
                             const Problem &problem)
    : builder(builder), op(op), problem(problem) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](ConvOp conv) { spec = conv.getSpec(); })
      .Case<PackOp, UnpackOp>([&](auto copy) {
        spec.input = {copy.getSource(), copy.getSourceLayout()};
        spec.outputLayout = copy.getResultLayout();
      });
}

AffineExpr LaunchBuilder::get(OpFoldResult size) {
  if (auto constant = dyn_cast<Attribute>(size))
    return builder.getAffineConstantExpr(cast<IntegerAttr>(constant).getInt());
  if (!llvm::is_contained(symbols, cast<Value>(size)))
    symbols.push_back(cast<Value>(size));
  return builder.getAffineSymbolExpr(llvm::find(symbols, cast<Value>(size)) -
                                     symbols.begin());
}

OpFoldResult LaunchBuilder::getSize(LaidValue tensor, Axis axis) {
  // One value can be bound twice under different layouts, so only dims are
  // kept.
  std::optional<unsigned> dim = tensor.layout.getTypeDim(axis);
  if (!dim)
    return builder.getIndexAttr(1);
  OpFoldResult &size = knownSizes[{tensor.value, *dim}];
  if (!size)
    size = tensor.getSize(builder, op->getLoc(), axis);
  return size;
}

OpFoldResult LaunchBuilder::getOutputSize(Axis axis) {
  OpFoldResult &size = outputSizes[axis];
  if (size)
    return size;
  if (!spec.filter || axis == Axis::Batch)
    return size = getSize(spec.input, axis);
  return size = axis == Axis::Channel
                    ? getSize(spec.filter, axis)
                    : spec.getOutputSize(builder, op->getLoc(), axis);
}

OpFoldResult LaunchBuilder::getSize(SizeSymbol symbol) {
  switch (symbol.kind) {
  case SizeSymbol::Kind::Output:
    return getOutputSize(symbol.axis);
  case SizeSymbol::Kind::Input:
    return getSize(spec.input, symbol.axis);
  case SizeSymbol::Kind::Taps:
    return getSize(spec.filter, symbol.axis);
  case SizeSymbol::Kind::Stride:
    return spec.window[symbol.axis].stride;
  case SizeSymbol::Kind::Dilation:
    return spec.window[symbol.axis].dilation;
  case SizeSymbol::Kind::Low:
    return spec.window[symbol.axis].low;
  }
  llvm_unreachable("unknown kind of size");
}

void LaunchBuilder::require(AffineExpr expr, bool isZero,
                            const Twine &message) {
  // Static rules were the verifier's and the scheduler's to check.
  if (isa<AffineConstantExpr>(expr))
    return;
  SmallVector<Value> operands;
  SmallVector<AffineExpr> renumbered;
  for (auto [index, value] : llvm::enumerate(symbols)) {
    renumbered.push_back(builder.getAffineSymbolExpr(operands.size()));
    if (expr.isFunctionOfSymbol(index))
      operands.push_back(value);
  }
  IntegerSet condition = IntegerSet::get(
      0, operands.size(), expr.replaceSymbols(renumbered), isZero);
  RequireOp::create(builder, op->getLoc(), IntegerSetAttr::get(condition),
                    operands, builder.getStringAttr(message));
}

void LaunchBuilder::requireExtent(LaidValue tensor, StringRef name, Axis axis,
                                  AffineExpr expected) {
  require(get(getSize(tensor, axis)) - expected, true,
          "expected the extent of '" + name + "' along '" +
              stringifyAxis(axis) + "' to agree with the other operands'");
}

/// Rules R4, R5 and R8 of `dwconv.conv`.
void LaunchBuilder::requireSharedExtents() {
  AffineExpr channels = get(getOutputSize(Axis::Channel));
  require(channels % spec.multiplier, true,
          "expected the filter's channels to form whole groups");
  requireExtent(spec.input, "input", Axis::Channel,
                channels.floorDiv(spec.multiplier) *
                    problem.getTaps()[Axis::GroupInput]);
  SmallVector<std::string> names = getBindingNames(problem);
  // The input and the filter, which give the extents, come first.
  for (auto [tensor, name] :
       llvm::drop_begin(llvm::zip_equal(bindings, names), 2)) {
    bool isState = StringRef(name).ends_with("state");
    for (Axis axis : tensor.layout.getOrder())
      if (!isState || axis != Axis::Width)
        requireExtent(tensor, name, axis, get(getOutputSize(axis)));
  }
}

/// Rules R3 and R7 of `dwconv.conv`, and the reach of 32-bit coordinates.
void LaunchBuilder::requireWindow(Axis axis) {
  const WindowSpec &window = spec.window[axis];
  std::string along = (" along '" + stringifyAxis(axis) + "'").str();
  AffineExpr inputs = get(getSize(spec.input, axis));
  AffineExpr taps = get(getSize(spec.filter, axis));
  AffineExpr outputs = get(getOutputSize(axis));
  // A masked load still reads some element, so there must be one.
  requireAtMost(spec.state ? builder.getAffineConstantExpr(1) : outputs,
                inputs * kMaxCoordinate,
                "expected an input that is not empty" + along);
  if (spec.padMode == PadMode::Reflect)
    for (OpFoldResult pad : {window.low, window.high})
      requireAtMost(get(pad), inputs - 1,
                    "expected reflect padding shorter than the input" + along);

  // A tile that overhangs the result computes coordinates past its end.
  Schedule schedule = Schedule::fromAttr(getSchedule(op));
  int64_t overhang =
      multiplyBoxes(getStagedBox(schedule), schedule.spacing)[axis];
  AffineExpr reach =
      (outputs + overhang) * get(window.stride) + taps * get(window.dilation);
  std::string message = "expected coordinates" + along + " to stay within " +
                        std::to_string(kMaxCoordinate);
  requireAtMost(reach - get(window.low), kMaxCoordinate, message);
  requireAtMost(inputs * window.inputDilation + get(window.low), kMaxCoordinate,
                message);
}

void LaunchBuilder::requireLimits(AffineExpr workgroups) {
  TargetAttr target = getTarget(op);
  for (auto [tensor, name] :
       llvm::zip_equal(bindings, getBindingNames(problem))) {
    PerAxis<AffineExpr> extents;
    for (Axis axis : kAxes)
      extents[axis] = get(getSize(tensor, axis));
    AffineExpr elements = builder.getAffineConstantExpr(1);
    for (AffineExpr extent : getPhysicalShape(tensor.layout, extents, elements))
      elements = elements * extent;
    requireAtMost(elements, kMaxElements,
                  "expected '" + name + "' to have at most " +
                      Twine(kMaxElements) + " elements");
  }
  int64_t most = getMaxWorkgroups(getSchedule(op).getThreads(), target);
  requireAtMost(workgroups, most,
                "expected at most " + Twine(most) + " workgroups");
  if (!spec.filter)
    return;
  // Loops nest, and each outer pass counts too.
  AffineExpr iterations = builder.getAffineConstantExpr(0);
  for (Axis axis : llvm::reverse(kTapAxes))
    if (problem.getTaps()[axis] != 1)
      iterations = (iterations + 1) * get(getSize(spec.filter, axis)) + 1;
  requireAtMost(iterations, target.getMaxLoopIterations(),
                "expected a filter that takes at most " +
                    Twine(target.getMaxLoopIterations()) + " loop iterations");
}

Launch LaunchBuilder::run(AffineExpr workgroups) {
  Location loc = op->getLoc();
  Launch launch;
  // These come first, because the result's extents divide by the strides.
  for (Axis axis : spec.filter ? spec.getSpatialAxes() : SmallVector<Axis>())
    for (auto [name, step] :
         {std::pair("stride", spec.window[axis].stride),
          std::pair("dilation", spec.window[axis].dilation),
          std::pair("filter extent", getSize(spec.filter, axis))})
      require(get(step) - 1, false,
              "expected a " + Twine(name) + " of at least 1 along '" +
                  stringifyAxis(axis) + "'");

  for (LaidValue operand : {spec.input, spec.filter, spec.bias,
                            LaidValue{spec.state, spec.input.layout}})
    if (operand)
      bindings.push_back(operand);
  for (const LaidValue &extra : spec.extras) {
    if (extra.isScalar())
      launch.scalars.push_back(extra.value);
    else
      bindings.push_back(extra);
  }
  launch.ins = llvm::map_to_vector(
      bindings, [](const LaidValue &tensor) { return tensor.value; });
  launch.outs = spec.outs;
  if (launch.outs.empty())
    launch.outs.push_back(
        createEmpty(builder, loc, op->getResult(0).getType(), spec.outputLayout,
                    [&](Axis axis) { return getOutputSize(axis); }));
  for (auto [index, out] : llvm::enumerate(launch.outs))
    bindings.push_back(
        {out, index == 0 ? spec.outputLayout : spec.input.layout});

  SmallVector<AffineExpr> sizes;
  for (SizeSymbol symbol : getSizeSymbols(problem)) {
    launch.sizes.push_back(
        getValueOrCreateConstantIndexOp(builder, loc, getSize(symbol)));
    sizes.push_back(get(launch.sizes.back()));
  }
  if (spec.filter) {
    requireSharedExtents();
    for (Axis axis : spec.getSpatialAxes())
      requireWindow(axis);
  }
  requireLimits(workgroups.replaceSymbols(sizes));
  return launch;
}

Launch tiling::prepareLaunch(OpBuilder &builder, Operation *op,
                             const Problem &problem, AffineExpr workgroups) {
  return LaunchBuilder(builder, op, problem).run(workgroups);
}
