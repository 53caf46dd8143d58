// What a schedule means for a problem's shape.

#include "dwconv/Transforms/Scheduling/Geometry.h"
#include "dwconv/Dialect/KernelOps.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

Schedule Schedule::fromAttr(ScheduleAttr attr) {
  return {attr.getStrategy(),     attr.getThreads(),
          toBox(attr.getTile()),  toBox(attr.getSpacing()),
          toBox(attr.getBlock()), toBox(attr.getUnroll()),
          attr.getBorders(),      attr.getPrefetch()};
}

ScheduleAttr Schedule::toAttr(MLIRContext *context) const {
  return ScheduleAttr::get(context, strategy, threads, toBoxAttr(context, tile),
                           toBoxAttr(context, spacing),
                           toBoxAttr(context, block),
                           toBoxAttr(context, unroll), borders, prefetch);
}

int64_t mlir::dwconv::getVolume(const Box &box) {
  uint64_t volume = 1;
  for (int64_t count : box)
    volume = llvm::SaturatingMultiply<uint64_t>(volume, count);
  return static_cast<int64_t>(
      std::min<uint64_t>(volume, std::numeric_limits<int64_t>::max()));
}

Box mlir::dwconv::multiplyBoxes(const Box &a, const Box &b) {
  Box product;
  for (Axis axis : kAxes)
    product[axis] = a[axis] * b[axis];
  return product;
}

SmallVector<Box> mlir::dwconv::enumerateBox(const Box &box) {
  SmallVector<Box> positions(getVolume(box));
  for (auto [number, position] : llvm::enumerate(positions)) {
    auto rest = static_cast<int64_t>(number);
    for (Axis axis : llvm::reverse(kAxes)) {
      position[axis] = rest % box[axis];
      rest /= box[axis];
    }
  }
  return positions;
}

SmallVector<Axis> mlir::dwconv::getThreadOrder(LayoutAttr layout) {
  SmallVector<Axis> order(llvm::reverse(layout.getOrder()));
  llvm::copy_if(kAxes, std::back_inserter(order),
                [&](Axis axis) { return !layout.has(axis); });
  return order;
}

Axis mlir::dwconv::getAdjacentAxis(const Operand &operand) {
  if (operand.layout.isPlain())
    for (Axis axis : llvm::reverse(operand.layout.getOrder()))
      if (operand.extents[axis] != 1)
        return axis;
  return Axis::Channel;
}

int64_t mlir::dwconv::getMaxLanes(const Operand &operand) {
  int64_t lanes = kMaxAccessBytes / operand.getElementBytes();
  return operand.layout.isPlain() ? lanes
                                  : std::min(lanes, operand.layout.getBlock());
}

int64_t mlir::dwconv::getLanes(const Operand &operand, int64_t run) {
  int64_t lanes = std::gcd(getMaxLanes(operand), run);
  int64_t extent = operand.extents[getAdjacentAxis(operand)];
  return operand.layout.isPlain() && ShapedType::isStatic(extent)
             ? std::gcd(lanes, extent)
             : lanes;
}

Axis mlir::dwconv::getColumnAxis(const Problem &problem) {
  for (Axis axis : llvm::reverse(kSpatialAxes))
    if (problem.output.extents[axis] != 1)
      return axis;
  return Axis::Width;
}

int64_t mlir::dwconv::getInputSpan(const Problem &problem, Axis axis,
                                   int64_t outputs) {
  const Window &window = problem.window[axis];
  return (outputs - 1) * window.stride +
         (problem.getTaps()[axis] - 1) * window.dilation + 1;
}

bool mlir::dwconv::skipsPaddedPasses(const Problem &problem, Axis axis) {
  const Window &window = problem.window[axis];
  int64_t taps = problem.getTaps()[axis];
  int64_t extent = problem.input.extents[axis];
  if (axis == Axis::GroupInput || !problem.padsWithZero || problem.state ||
      window.inputDilation != 1 ||
      !ShapedType::isStaticShape({taps, extent, window.dilation}))
    return false;
  // Bounds that differ between threads cost more than a few idle taps do.
  return (taps - 1) * window.dilation >= extent / 2;
}

int64_t mlir::dwconv::getStateStep(const Problem &problem) {
  constexpr int64_t kMostUnrolled = 8;
  int64_t length = problem.window[Axis::Width].low;
  return length <= kMostUnrolled ? std::max<int64_t>(length, 1)
                                 : std::gcd(length, kMostUnrolled);
}

Box mlir::dwconv::getStagedBox(const Schedule &schedule) {
  return multiplyBoxes(schedule.tile, schedule.block);
}

/// Input channels that `outputs` adjacent output channels can draw on.
static int64_t getChannelSpan(const Problem &problem, int64_t outputs) {
  int64_t multiplier = problem.multiplier;
  bool aligned = outputs % multiplier == 0 || multiplier % outputs == 0;
  return (ceilDiv(outputs, multiplier) + (aligned ? 0 : 1)) *
         problem.getTaps()[Axis::GroupInput];
}

std::optional<std::string>
mlir::dwconv::findStagingFault(const Problem &problem) {
  for (Axis axis : kSpatialAxes) {
    const Window &window = problem.window[axis];
    if (!ShapedType::isStaticShape({problem.getTaps()[axis], window.stride,
                                    window.dilation, window.low}) ||
        window.inputDilation != 1 || problem.state)
      return "expected a static window with no input dilation or state for "
             "staging, got another form";
  }
  return std::nullopt;
}

StagingPlan mlir::dwconv::planStaging(const Problem &problem,
                                      const Box &outputs) {
  const Operand &input = problem.input;
  StagingPlan plan{.extents = outputs, .elementType = input.elementType};
  plan.extents[Axis::Channel] = getChannelSpan(problem, outputs[Axis::Channel]);
  for (Axis axis : kSpatialAxes) {
    plan.start[axis] = -problem.window[axis].low;
    plan.extents[axis] = getInputSpan(problem, axis, outputs[axis]);
  }

  Axis adjacent = getAdjacentAxis(input);
  int64_t &extent = plan.extents[adjacent];
  if (llvm::is_contained(kSpatialAxes, adjacent)) {
    // Widen the box to whole accesses.
    int64_t lanes =
        getLanes(input, outputs[adjacent] * problem.window[adjacent].stride);
    int64_t slack = floorMod(plan.start[adjacent], lanes);
    plan.start[adjacent] -= slack;
    plan.unit[adjacent] = getMaxLanes(input);
    extent = ceilDiv(extent + slack, plan.unit[adjacent]) * plan.unit[adjacent];
  } else {
    plan.unit[adjacent] = std::gcd(extent, getMaxLanes(input));
  }
  // A pad value or a zero point can take a value out of its type's range, and
  // threads must not share a word.
  if (!problem.padsWithZero || problem.inputZeroPoint != 0 ||
      problem.inputUnsigned ||
      plan.unit[adjacent] * input.getElementBytes() < 4)
    plan.elementType = getWideType(input.elementType);

  plan.size = extent;
  plan.strides[adjacent] = 1;
  for (Axis axis : getThreadOrder(input.layout)) {
    if (axis == adjacent)
      continue;
    plan.strides[axis] = plan.size;
    plan.size = std::min(plan.size * std::min(plan.extents[axis], kMaxElements),
                         kMaxElements);
  }
  return plan;
}

Sharing mlir::dwconv::shareAmongThreads(int64_t count, int64_t threads) {
  constexpr int64_t kMostUnrolled = 8;
  int64_t passes = ceilDiv(count, threads);
  int64_t rounds = std::max<int64_t>(ceilDiv(passes, kMostUnrolled), 1);
  return {passes, std::max<int64_t>(ceilDiv(passes, rounds), 1)};
}
