// Judges problems and schedules against a target's limits.

#include "Legality.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "dwconv/Transforms/Scheduling/Slices.h"

using namespace mlir;
using namespace mlir::dwconv;

using Fault = std::optional<std::string>;

static constexpr int64_t kMaxTileOutputs = 512;
static constexpr int64_t kMaxTileMatrices = 128;
static constexpr int64_t kMaxUnrolledProducts = 2048;
static constexpr int64_t kTexelLanes = 4;

static Fault atMost(int64_t value, int64_t limit, const Twine &what) {
  if (value <= limit)
    return std::nullopt;
  return ("expected at most " + Twine(limit) + " " + what + ", got " +
          Twine(value))
      .str();
}

static Fault getFirst(std::initializer_list<Fault> faults) {
  const Fault *found = llvm::find_if(
      faults, [](const Fault &fault) { return fault.has_value(); });
  return found == faults.end() ? std::nullopt : *found;
}

/// Run-time sizes are checked at launch; here they count as 1.
static int64_t orOne(int64_t size) {
  return ShapedType::isDynamic(size) ? 1 : size;
}

static Box orOnes(Box box) {
  for (Axis axis : kAxes)
    box[axis] = orOne(box[axis]);
  return box;
}

int64_t mlir::dwconv::getMaxWorkgroups(int64_t threads, TargetAttr target) {
  // The grid is a rectangle that can overshoot the count by a row.
  int64_t side = std::min(target.getMaxGrid(), kMaxElements);
  return std::min(side * side - (side > 1), kMaxElements / threads / 2);
}

Box mlir::dwconv::getUnrolledTaps(const Problem &problem,
                                  const Schedule &schedule) {
  Box taps = orOnes(problem.getTaps());
  for (Axis axis : kAxes)
    taps[axis] = std::min(taps[axis], schedule.unroll[axis]);
  return taps;
}

int64_t mlir::dwconv::countWorkgroups(const Box &extents,
                                      const Schedule &schedule,
                                      TargetAttr target) {
  Box counts;
  for (Axis axis : kAxes) {
    if (schedule.strategy == Strategy::Direct) {
      int64_t tiles =
          ceilDiv(extents[axis], schedule.tile[axis] * schedule.spacing[axis]) *
          schedule.spacing[axis];
      int64_t block = std::clamp<int64_t>(tiles, 1, schedule.block[axis]);
      counts[axis] = ceilDiv(tiles, block) * block;
    } else {
      counts[axis] = ceilDiv(extents[axis], getStagedBox(schedule)[axis]);
    }
  }
  // What was counted are threads, workgroups or subgroups.
  int64_t perWorkgroup =
      schedule.strategy == Strategy::Staged ? 1 : schedule.threads;
  if (schedule.strategy == Strategy::Matrix)
    perWorkgroup = ceilDiv(schedule.threads, target.getSubgroupSize());
  return llvm::divideCeilSigned(getVolume(counts), perWorkgroup);
}

/// The iterations that a thread's loops over a window take, counted as lavapipe
/// does: outer passes too, and the test that ends each loop.
static int64_t countWindowIterations(const Problem &problem,
                                     const Box &unrolled) {
  Box taps = orOnes(problem.getTaps());
  double iterations = 0;
  for (Axis axis : llvm::reverse(kTapAxes)) {
    int64_t whole = taps[axis] / unrolled[axis];
    iterations = iterations * double(ceilDiv(taps[axis], unrolled[axis])) +
                 (whole > 1 ? double(whole + 1) : 0);
  }
  return static_cast<int64_t>(std::min(iterations, 1e18));
}

/// Checks that a tile that overhangs the result by `overhang` keeps to 32 bits.
static Fault findCoordinateFault(const Problem &problem, const Box &overhang) {
  for (Axis axis : kSpatialAxes) {
    const Window &window = problem.window[axis];
    auto size = [](int64_t value) { return double(orOne(value)); };
    double reach = (size(problem.output.extents[axis]) + size(overhang[axis])) *
                       size(window.stride) +
                   size(problem.getTaps()[axis]) * size(window.dilation) -
                   size(window.low);
    double extent =
        size(problem.input.extents[axis]) * size(window.inputDilation) +
        size(window.low);
    auto furthest = static_cast<int64_t>(
        std::min(std::max({reach, extent, std::abs(size(window.low))}), 1e18));
    if (Fault fault =
            atMost(furthest, kMaxCoordinate,
                   "positions in reach along '" + stringifyAxis(axis) + "'"))
      return fault;
  }
  return std::nullopt;
}

static Fault findTexelFault(const Problem &problem, int64_t channels) {
  if (!problem.output.layout.isTexture() || channels % kTexelLanes == 0)
    return std::nullopt;
  return "expected whole texels of 4 channels in a tile, got " +
         std::to_string(channels) + " channels";
}

/// The rules for a tile in registers, which the direct and staged strategies
/// share.
static Fault findTileFault(const Problem &problem, const Schedule &schedule,
                           TargetAttr target) {
  for (Axis axis : kTapAxes)
    if (ShapedType::isDynamic(problem.getTaps()[axis]) &&
        schedule.unroll[axis] > 1)
      return ("expected no unrolling of the run-time filter extent along '" +
              stringifyAxis(axis) + "', got " + Twine(schedule.unroll[axis]))
          .str();
  if (problem.state && schedule.spacing != Box(1))
    return "expected no spacing in a convolution with state, got some";
  Box unrolled = getUnrolledTaps(problem, schedule);
  int64_t iterations = countWindowIterations(problem, unrolled);
  if (problem.state)
    iterations += problem.window[Axis::Width].low / getStateStep(problem);
  return getFirst(
      {atMost(getVolume(schedule.tile), kMaxTileOutputs, "outputs in a tile"),
       atMost(getVolume(multiplyBoxes(schedule.tile, unrolled)), kMaxUnrolled,
              "unrolled multiply-adds"),
       atMost(iterations, target.getMaxLoopIterations(),
              "loop iterations in a thread"),
       findTexelFault(problem, schedule.tile[Axis::Channel]),
       findCoordinateFault(
           problem, multiplyBoxes(getStagedBox(schedule), schedule.spacing))});
}

static Fault findStagedFault(const Problem &problem, const Schedule &schedule,
                             TargetAttr target) {
  if (Fault fault = getFirst(
          {findStagingFault(problem), findTileFault(problem, schedule, target),
           atMost(getVolume(schedule.block), schedule.threads,
                  "tiles in a block, one for each thread")}))
    return fault;
  for (Axis axis : kSpatialAxes)
    if (schedule.block[axis] % schedule.spacing[axis] != 0)
      return ("expected a block that is a multiple of the spacing along '" +
              stringifyAxis(axis) + "', got " + Twine(schedule.block[axis]))
          .str();
  StagingPlan plan = planStaging(problem, getStagedBox(schedule));
  int64_t iterations =
      countWindowIterations(problem, getUnrolledTaps(problem, schedule)) +
      ceilDiv(plan.size, getVolume(plan.unit) * schedule.threads);
  return getFirst({atMost(plan.getBytes(), target.getMaxSharedBytes(),
                          "bytes of workgroup memory"),
                   atMost(iterations, target.getMaxLoopIterations(),
                          "loop iterations in a thread")});
}

static Fault findMatrixScheduleFault(const Problem &problem,
                                     const Schedule &schedule,
                                     TargetAttr target) {
  if (Fault fault = findMatrixFault(problem, target))
    return fault;
  MatrixShapeAttr shape = target.getMatrix();
  Axis columnAxis = getMatrixAxis(problem);
  if (schedule.threads % target.getSubgroupSize() != 0)
    return ("expected whole subgroups of " + Twine(target.getSubgroupSize()) +
            " threads, got " + Twine(schedule.threads))
        .str();
  if (schedule.tile[columnAxis] % shape.getN() != 0 ||
      schedule.tile[Axis::Batch] * schedule.tile[Axis::Depth] != 1 ||
      schedule.spacing != Box(1))
    return ("expected a tile of whole matrices of " + Twine(shape.getN()) +
            " along '" + stringifyAxis(columnAxis) +
            "', with no 'n', 'd' or spacing, got another")
        .str();
  if (getVolume(schedule.block) != shape.getM() ||
      schedule.block[Axis::Channel] * schedule.block[Axis::Depth] != 1)
    return ("expected a block of " + Twine(shape.getM()) +
            " tiles along 'n', 'h' and 'w', got another")
        .str();
  if (Fault fault =
          getFirst({atMost(getVolume(schedule.tile) / shape.getN(),
                           kMaxTileMatrices, "matrices in a tile"),
                    findCoordinateFault(problem, getStagedBox(schedule))}))
    return fault;

  int64_t products = std::ssize(listMatrixProducts(problem, schedule, shape)) *
                     schedule.tile[Axis::Height] *
                     getUnrolledTaps(problem, schedule)[Axis::Height];
  // At worst, every output is summed again.
  int64_t iterations =
      (getVolume(schedule.tile) * shape.getM() / target.getSubgroupSize() + 1) *
      (1 + countWindowIterations(problem, Box(1)));
  return getFirst(
      {atMost(products, kMaxUnrolledProducts, "unrolled matrix products"),
       atMost(iterations, target.getMaxLoopIterations(),
              "loop iterations in a thread")});
}

Fault mlir::dwconv::findSliceFault(const Problem &slice,
                                   const Schedule &schedule,
                                   TargetAttr target) {
  Box extents = orOnes(slice.output.extents);
  extents[Axis::Channel] = static_cast<int64_t>(
      llvm::alignTo(extents[Axis::Channel], slice.output.layout.getBlock()));
  if (Fault fault = getFirst(
          {atMost(schedule.threads, target.getMaxThreads(),
                  "threads in a workgroup"),
           atMost(countWorkgroups(extents, schedule, target),
                  getMaxWorkgroups(schedule.threads, target), "workgroups")}))
    return fault;
  switch (schedule.strategy) {
  case Strategy::Direct:
    return findTileFault(slice, schedule, target);
  case Strategy::Staged:
    return findStagedFault(slice, schedule, target);
  case Strategy::Matrix:
    return findMatrixScheduleFault(slice, schedule, target);
  }
  llvm_unreachable("unknown strategy");
}

Schedule mlir::dwconv::getFallbackSchedule(const Problem &problem,
                                           TargetAttr target) {
  Schedule schedule{.threads = std::min<int64_t>(target.getMaxThreads(), 128)};
  if (problem.output.layout.isTexture())
    schedule.tile[Axis::Channel] = kTexelLanes;
  // Numbering threads in 32 bits can take more than one output for each.
  if (getVolume(orOnes(problem.output.extents)) > kMaxElements / 4)
    schedule.tile[getAdjacentAxis(problem.output)] = 4;
  // Unroll only as far as the target's cap on loops demands.
  Box taps = orOnes(problem.getTaps());
  constexpr int64_t kMostTaps = 1024;
  for (Axis axis : llvm::reverse(kTapAxes))
    while (schedule.unroll[axis] < taps[axis] &&
           getVolume(schedule.unroll) < kMostTaps &&
           countWindowIterations(problem, getUnrolledTaps(problem, schedule)) >
               target.getMaxLoopIterations())
      schedule.unroll[axis] *= 2;
  return schedule;
}

static Fault findTextureFault(const Operand &operand, TargetAttr target) {
  LayoutAttr layout = operand.layout;
  if (!layout.isTexture())
    return std::nullopt;
  size_t rank = layout.getCoordinateRanks().size();
  int64_t limit =
      rank == 2 ? target.getMaxTexture2d() : target.getMaxTexture3d();
  Box extents = orOnes(operand.extents);
  if (Fault fault =
          atMost(getVolume(extents), kMaxElements, "elements in a texture"))
    return fault;
  for (int64_t extent : getTextureExtents<int64_t>(
           layout, getPhysicalShape<int64_t>(layout, extents, 1), 1))
    if (Fault fault =
            atMost(extent, limit,
                   "texels along a side of a " + Twine(rank) + "D texture"))
      return fault;
  return std::nullopt;
}

/// Returns the first fault of `problem` itself, or of `schedule` on a slice of
/// it.
static Fault findFault(const Problem &problem, TargetAttr target,
                       function_ref<Schedule(const Problem &)> getScheduleFor) {
  int64_t largest = 0;
  for (const Operand *operand : problem.getOperands()) {
    if (Fault fault = findTextureFault(*operand, target))
      return fault;
    Operand least = *operand;
    least.extents = orOnes(least.extents);
    largest = std::max(largest, getBytes(least));
  }
  int64_t buffers =
      llvm::count_if(problem.getOperands(), [](const Operand *operand) {
        return !operand->layout.isTexture();
      });
  if (Fault fault =
          atMost(buffers, target.getMaxBuffers(), "buffers in a kernel"))
    return fault;
  // Slicing does arithmetic on the window, so the window alone is checked
  // first.
  Problem window = problem;
  window.input.extents = window.output.extents = Box(1);
  if (Fault fault = findCoordinateFault(window, Box(0)))
    return fault;

  SmallVector<Slice, 1> slices = planSlices(problem, target);
  if (slices.empty())
    return ("expected tensors that " + Twine(kMaxSlices) +
            " dispatches can bind, " + Twine(target.getMaxBindingBytes()) +
            " bytes at a time and with no view or texture, got one of " +
            Twine(largest) + " bytes")
        .str();
  Schedule schedule = getScheduleFor(slices.front().problem);
  for (const Slice &slice : slices)
    if (Fault fault = findSliceFault(slice.problem, schedule, target))
      return fault;
  return std::nullopt;
}

Fault mlir::dwconv::findProblemFault(const Problem &problem,
                                     TargetAttr target) {
  return findFault(problem, target, [&](const Problem &slice) {
    return getFallbackSchedule(slice, target);
  });
}

Fault mlir::dwconv::findScheduleFault(const Problem &problem,
                                      ScheduleAttr schedule,
                                      TargetAttr target) {
  return findFault(problem, target, [&](const Problem &) {
    return Schedule::fromAttr(schedule);
  });
}

static constexpr StringLiteral kScheduleAttrName = "schedule";

ScheduleAttr mlir::dwconv::getSchedule(Operation *op) {
  return op->getAttrOfType<ScheduleAttr>(kScheduleAttrName);
}

void mlir::dwconv::setSchedule(Operation *op, ScheduleAttr schedule) {
  op->setAttr(kScheduleAttrName, schedule);
}

LogicalResult mlir::dwconv::verifySchedule(Operation *op,
                                           const Problem &problem) {
  ScheduleAttr schedule = getSchedule(op);
  if (!schedule)
    return emitError(op->getLoc(), "expected a schedule, got none").attachNote()
           << "run dwconv-choose-schedules first";
  Fault fault = findScheduleFault(problem, schedule, getTarget(op));
  if (!fault)
    return success();
  InFlightDiagnostic error = emitError(op->getLoc(), *fault);
  error.attachNote() << "the target is '" << getTarget(op).getName()
                     << "' and the schedule is " << schedule;
  return error;
}
