// Counts the work that the tiler will generate for a schedule, without tiling.

#include "Workload.h"
#include "Footprint.h"
#include "Legality.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"
#include "dwconv/Transforms/Scheduling/Slices.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

Problem mlir::dwconv::assumeTypicalSizes(Problem problem) {
  auto assume = [](int64_t &size, int64_t typical) {
    if (ShapedType::isDynamic(size))
      size = typical;
  };
  // A layer from the middle of an image network, in a modest batch.
  Box typical(1);
  typical[Axis::Batch] = 16;
  typical[Axis::Channel] = 128 * problem.multiplier;
  typical[Axis::Depth] = 8;
  typical[Axis::Height] = 48;
  typical[Axis::Width] = problem.input.layout.has(Axis::Height) ? 48 : 1024;
  for (Axis axis : kAxes) {
    Window &window = problem.window[axis];
    assume(window.stride, 1);
    assume(window.dilation, 1);
    assume(window.low, 1);
    if (problem.filter && axis != Axis::Channel)
      assume(problem.filter->extents[axis], 3);
    assume(problem.input.extents[axis],
           typical[axis] * window.stride / window.inputDilation);
    for (Operand *operand : problem.getOperands())
      assume(operand->extents[axis], typical[axis]);
  }
  return problem;
}

static double countEpilogueInstructions(const Problem &problem) {
  double count = 0;
  for (OperationName op : problem.epilogue) {
    StringRef name = op.stripDialect();
    if (op.getDialectNamespace() == "math")
      count += name == "exp" ? 3 : 12;
    else
      count += name == "divf" ? 3 : name.contains("imumf") ? 2 : 1;
  }
  return count;
}

/// Instructions that widen or narrow one element.
static double getConversionCost(const Operand &operand) {
  return operand.getElementBytes() < 4 ? 1 : 0;
}

namespace {

/// How a tile's window falls on one axis, over all passes.
struct AxisWork {
  /// Distinct input positions loaded, and those that may be padding.
  double lines = 1;
  double maskedLines = 0;
  /// Pairs of an output and a tap, taps, and passes.
  double products = 1;
  double taps = 1;
  double passes = 1;
};

class WorkCounter {
public:
  WorkCounter(const Problem &problem, const Schedule &schedule,
              TargetAttr target, bool hasRunTimeSizes)
      : problem(problem), schedule(schedule), target(target),
        hasRunTimeSizes(hasRunTimeSizes), taps(problem.getTaps()),
        unrolled(getUnrolledTaps(problem, schedule)) {}

  Workload run();

private:
  AxisWork countAxis(Axis axis) const;
  void countTraffic();
  void countTile(bool isStaged);
  void countResults(const Box &tile, double tiles);
  void countStaging(const StagingPlan &plan);
  void countMatrices();

  const Problem &problem;
  const Schedule &schedule;
  TargetAttr target;
  bool hasRunTimeSizes;
  Box taps;
  Box unrolled;
  /// The tiles that one warp covers along each axis.
  Box warp{1};
  Workload work;
};

} // namespace

AxisWork WorkCounter::countAxis(Axis axis) const {
  const Window &window = problem.window[axis];
  int64_t extent = problem.output.extents[axis];
  int64_t inputs = problem.input.extents[axis];
  int64_t outputs = std::min(schedule.tile[axis], extent);
  int64_t step = schedule.spacing[axis] * window.stride;
  int64_t perPass = unrolled[axis];
  int64_t span = (outputs - 1) * step + (perPass - 1) * window.dilation;
  auto lines = double(
      std::min(outputs * perPass, span / std::gcd(step, window.dilation) + 1));
  AxisWork along{.taps = double(taps[axis]),
                 .passes = double(taps[axis]) / double(perPass)};
  along.products = double(outputs) * along.taps;

  int64_t covered = schedule.tile[axis] * schedule.spacing[axis];
  bool isWhole =
      outputs == extent && schedule.spacing[axis] == 1 && !hasRunTimeSizes;
  int64_t high =
      getInputSpan(problem, axis, ceilDiv(extent, covered) * covered) -
      window.low - inputs * window.inputDilation;
  double share = 1;
  if (isWhole && along.passes == 1 && problem.padsWithZero) {
    // Taps on padding are left out when the kernel is built.
    along.products = 0;
    for (int64_t output : llvm::seq(outputs))
      for (int64_t tap : llvm::seq(perPass))
        along.products +=
            uint64_t(output * step + tap * window.dilation - window.low) <
            uint64_t(inputs * window.inputDilation);
    lines = std::min(lines, double(inputs * window.inputDilation));
  } else if (along.passes > 1 && skipsPaddedPasses(problem, axis)) {
    share = std::min(1.0, double(inputs + span) /
                              double(taps[axis] * window.dilation));
  }
  if (along.passes > 1 || (hasRunTimeSizes && inputs > 1))
    along.maskedLines =
        window.low > 0 || high > 0 || hasRunTimeSizes ? lines : 0;
  else if (!isWhole)
    along.maskedLines =
        std::min(lines, double(std::max<int64_t>(window.low, 0) +
                               std::max<int64_t>(high, 0)) /
                            double(std::gcd(step, window.dilation)));
  // A spread input is skipped only if every tile meets it in the same phase.
  double density = covered * window.stride % window.inputDilation == 0
                       ? 1 / double(window.inputDilation)
                       : 1;
  along.passes *= share;
  along.taps *= share;
  along.products *= share * density;
  along.lines = std::max(lines * density, 1.0) * along.passes;
  along.maskedLines *= density * along.passes;
  return along;
}

void WorkCounter::countResults(const Box &tile, double tiles) {
  const Operand &output = problem.output;
  double outputs = double(getVolume(tile)) * tiles;
  auto lanes =
      double(getLanes(output, schedule.spacing[getAdjacentAxis(output)] > 1
                                  ? 1
                                  : tile[getAdjacentAxis(output)]));
  double bytes = lanes * double(output.getElementBytes());
  double stores = outputs / lanes;
  work.arithmetic += outputs * countEpilogueInstructions(problem);
  work.conversions += outputs * getConversionCost(output) / 2;
  // Without narrow storage, part of a word takes two atomic operations.
  work.stores +=
      stores * (bytes < 4 && !target.has(Feature::Storage16) ? 8 : 1);
  work.storeLines += stores * countLines(output, warp, tile, bytes);
}

void WorkCounter::countTile(bool isStaged) {
  const Box &tile = schedule.tile;
  const Operand &input = problem.input;
  Axis adjacent = getAdjacentAxis(input);
  Box step = tile;
  step[Axis::Channel] =
      ceilDiv(tile[Axis::Channel], problem.multiplier) * taps[Axis::GroupInput];
  auto channels = double(tile[Axis::Channel] * taps[Axis::GroupInput]);
  double elements = double(tile[Axis::Batch] * step[Axis::Channel]);
  double products = double(tile[Axis::Batch]) * channels;
  double weights = problem.filter ? channels : 0;
  double passes =
      double(taps[Axis::GroupInput]) / double(unrolled[Axis::GroupInput]);
  double unmasked = 1;
  PerAxis<AxisWork> along;
  for (Axis axis : kSpatialAxes) {
    along[axis] = countAxis(axis);
    elements *= along[axis].lines;
    products *= along[axis].products;
    weights *= along[axis].taps;
    passes *= along[axis].passes;
    unmasked *= 1 - along[axis].maskedLines / along[axis].lines;
    step[axis] = std::max<int64_t>(tile[axis] * problem.window[axis].stride /
                                       problem.window[axis].inputDilation,
                                   1);
    work.indexing += isStaged ? 0 : along[axis].maskedLines * 3;
  }

  bool isSpatial = llvm::is_contained(kSpatialAxes, adjacent);
  int64_t run = step[adjacent];
  if (isSpatial && unrolled[adjacent] < taps[adjacent])
    run = std::gcd(run, unrolled[adjacent] * problem.window[adjacent].dilation);
  if (adjacent == Axis::Channel &&
      unrolled[Axis::GroupInput] < taps[Axis::GroupInput])
    run = std::gcd(run, unrolled[Axis::GroupInput]);
  if (schedule.spacing[adjacent] > 1)
    run = 1;
  auto lanes = double(isStaged && isSpatial ? std::gcd(run, getMaxLanes(input))
                                            : getLanes(input, run));
  double loads = elements / lanes;
  if (isSpatial && taps[adjacent] > 1 && lanes > 1)
    loads += elements / along[adjacent].lines * along[adjacent].passes *
             (1 - 1 / lanes) * 1.5;
  double bytes = lanes * double(input.getElementBytes());
  work.arithmetic += problem.filter ? products : 0;
  work.conversions += problem.filter ? elements * getConversionCost(input) : 0;
  if (isStaged) {
    work.sharedAccesses += loads;
    work.sharedLines +=
        loads * std::max(bytes / 4,
                         std::min(countLines(input, warp, step, bytes), 2.0));
  } else {
    work.loads += loads;
    work.loadLines += loads * countLines(input, warp, step, bytes);
    work.maskedWords += loads * (1 - unmasked) * std::max(bytes / 4, 1.0);
  }

  if (problem.filter) {
    const Operand &filter = *problem.filter;
    Axis weightAxis = getAdjacentAxis(filter);
    auto weightLanes = double(getLanes(filter, weightAxis == Axis::Channel
                                                   ? tile[weightAxis]
                                                   : unrolled[weightAxis]));
    Box weightStep(0);
    weightStep[Axis::Channel] = tile[Axis::Channel];
    work.loads += weights / weightLanes;
    work.loadLines +=
        weights / weightLanes *
        countLines(filter, warp, weightStep,
                   weightLanes * double(filter.getElementBytes()));
    work.conversions += weights * getConversionCost(filter);
  }
  countResults(tile, 1);

  // Rows are stored as they finish, and a filter row lives while it has rows to
  // meet.
  Axis column = getColumnAxis(problem);
  Axis row = column == Axis::Width ? Axis::Height : Axis::Depth;
  int64_t rowStep =
      std::max<int64_t>(schedule.spacing[row] * problem.window[row].stride /
                            problem.window[row].dilation,
                        1);
  auto sums = double(getVolume(tile));
  if (passes <= 1)
    sums *= std::min(1.0, double(ceilDiv(unrolled[row], rowStep)) /
                              double(tile[row]));
  double liveWeights =
      problem.filter ? double(tile[Axis::Channel] * getVolume(unrolled)) : 0;
  if (tile[Axis::Depth] * tile[Axis::Batch] == 1)
    liveWeights *= std::min(1.0, double((tile[row] - 1) * rowStep + 1) /
                                     double(unrolled[row]));
  double rowInputs =
      along[column].lines / along[column].passes * double(step[Axis::Channel]);
  work.liveValues = sums + liveWeights + rowInputs;
  work.indexing += passes * 4;
  work.passes = passes;
  work.rows = isStaged ? 0 : elements / rowInputs;
  work.codeSize = (work.arithmetic + work.conversions + 2 * work.loads) /
                  std::max(passes, 1.0);
}

void WorkCounter::countStaging(const StagingPlan &plan) {
  const Operand &input = problem.input;
  Axis adjacent = getAdjacentAxis(input);
  int64_t unit = getVolume(plan.unit);
  Sharing sharing =
      shareAmongThreads(getVolume(plan.extents) / unit, schedule.threads);
  auto passes = double(sharing.passes);
  auto lanes = double(getLanes(input, plan.unit[adjacent]));
  double loads = passes * double(unit) / lanes;
  double unitBytes = double(unit * input.getElementBytes());
  double runBytes = double(plan.extents[adjacent] * input.getElementBytes());
  double stores =
      passes * (plan.strides[adjacent] == 1 ? 1 : double(plan.unit[adjacent]));
  work.loads += loads;
  work.loadLines += loads * std::min(kWarp, kWarp * unitBytes /
                                                std::min(runBytes, kLineBytes));
  work.maskedWords += passes * std::max(unitBytes / 4, 1.0);
  work.indexing += passes * 16 + loads * 3;
  work.conversions +=
      plan.strides[adjacent] == 1 && lanes > 1 ? 0 : passes * double(unit);
  work.sharedAccesses += stores;
  work.sharedLines += passes * std::max(unitBytes / 4, 1.0);
  work.copies = double(ceilDiv(sharing.passes, sharing.unrolled));
  work.sharedBytes = double(plan.getBytes());
}

void WorkCounter::countMatrices() {
  MatrixShapeAttr shape = target.getMatrix();
  const Box &tile = schedule.tile;
  SmallVector<MatrixProduct> products =
      listMatrixProducts(problem, schedule, shape);
  auto countDistinct = [&](Box MatrixProduct::*operand) {
    SmallVector<Box> places =
        llvm::map_to_vector(products, [&](const MatrixProduct &product) {
          return product.*operand;
        });
    llvm::sort(places);
    return double(llvm::unique(places) - places.begin());
  };
  Axis columnAxis = getMatrixAxis(problem);
  AxisWork rows = countAxis(Axis::Height);
  double share = double(shape.getM() * shape.getK()) / kWarp;
  constexpr int64_t kRun = 4;
  // One access of a warp reaches runs of columns in half of its tiles.
  warp = schedule.block;
  for (Axis axis : {Axis::Batch, Axis::Height, Axis::Width})
    if (getVolume(warp) == shape.getM() && warp[axis] > 1)
      warp[axis] /= 2;
  auto countAccesses = [&](const Operand &operand, double elements,
                           const Box &step) {
    Axis adjacent = getAdjacentAxis(operand);
    auto lanes = double(
        getLanes(operand, adjacent == columnAxis ? kRun : tile[adjacent]));
    double bytes = double(operand.getElementBytes()) *
                   (adjacent == columnAxis ? double(shape.getK()) : lanes);
    double lines = std::min(kWarp, countLines(operand, warp, step, bytes) *
                                       (adjacent == columnAxis ? 1 : kRun));
    return std::pair(elements / lanes, elements / lanes * lines);
  };

  Box step = tile;
  for (Axis axis : kSpatialAxes)
    step[axis] *= problem.window[axis].stride;
  double inputs = countDistinct(&MatrixProduct::input) /
                  double(columnAxis == Axis::Width
                             ? std::gcd(tile[Axis::Channel], problem.multiplier)
                             : 1);
  double weights = countDistinct(&MatrixProduct::weights);
  double outputs = double(getVolume(tile)) / double(shape.getN()) * share;
  auto [loads, loadLines] =
      countAccesses(problem.input, inputs * rows.lines * share, step);
  auto [stores, storeLines] = countAccesses(problem.output, outputs, tile);
  double weightLoads =
      weights * rows.taps * share * (columnAxis == Axis::Width ? 0.75 : 1);
  work.matrixProducts = double(products.size()) * rows.products;
  work.loads = loads + weightLoads;
  work.loadLines = loadLines + weightLoads;
  work.maskedWords = inputs * rows.lines * share / 4 + weightLoads;
  work.stores = stores;
  work.storeLines = storeLines;
  work.arithmetic = outputs * (countEpilogueInstructions(problem) + 0.25);
  work.conversions = (outputs + weights * rows.taps * share) / 2 +
                     std::max(0.0, loads - inputs * rows.lines * share / 2);
  work.indexing += 100;
  work.passes = rows.passes;
  work.rows = rows.lines;

  int64_t stride = problem.window[Axis::Height].stride;
  int64_t liveRows =
      rows.passes > 1
          ? tile[Axis::Height]
          : std::min(tile[Axis::Height],
                     ceilDiv(getInputSpan(problem, Axis::Height, 1), stride));
  work.liveValues = 16 +
                    outputs / double(tile[Axis::Height]) * double(liveRows) +
                    (weights * double(std::min(unrolled[Axis::Height],
                                               tile[Axis::Height] * stride)) +
                     inputs * 2) *
                        share / 2;
  work.codeSize =
      (work.matrixProducts * 2 + work.loads * 2) / std::max(rows.passes, 1.0) +
      work.arithmetic + work.conversions;
}

void WorkCounter::countTraffic() {
  for (const Operand *operand : problem.getOperands())
    work.memoryBytes += double(getBytes(*operand));

  // The outputs whose input `threads` neighbors fetch together.
  auto getOutputs = [&](int64_t threads) {
    return schedule.strategy == Strategy::Direct
               ? multiplyBoxes(getNeighbors(problem, schedule, threads),
                               schedule.tile)
               : getStagedBox(schedule);
  };
  auto countBytes = [&](const Box &outputs) {
    double boxes =
        double(getVolume(problem.output.extents)) / double(getVolume(outputs));
    double inputBytes =
        getInputFootprint(problem, outputs).getBytes() * std::max(boxes, 1.0);
    return inputBytes + work.memoryBytes - double(getBytes(problem.input));
  };
  Box outputs = getOutputs(schedule.threads);
  work.runBytes = getInputFootprint(problem, outputs).runBytes;
  work.workgroupBytes = countBytes(outputs);
  work.warpBytes = countBytes(getOutputs(int64_t(kWarp)));
}

Workload WorkCounter::run() {
  work.workgroups =
      double(countWorkgroups(problem.output.extents, schedule, target));
  work.indexing = hasRunTimeSizes ? 120 : 30;
  if (schedule.strategy == Strategy::Matrix) {
    countMatrices();
  } else {
    bool isStaged = schedule.strategy == Strategy::Staged;
    warp = getNeighbors(problem, schedule, int64_t(kWarp));
    countTile(isStaged);
    if (isStaged)
      countStaging(planStaging(problem, getStagedBox(schedule)));
  }
  countTraffic();
  return work;
}

Workload mlir::dwconv::countWork(const Problem &typical,
                                 const Schedule &schedule, TargetAttr target,
                                 bool hasRunTimeSizes) {
  return WorkCounter(typical, schedule, target, hasRunTimeSizes).run();
}
