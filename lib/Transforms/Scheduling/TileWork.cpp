// Counts what one thread of a direct or staged kernel does.

#include "Footprint.h"
#include "ThreadWork.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

/// Instructions that widen or narrow one element.
static double getConversionCost(const Operand &operand) {
  return operand.getElementBytes() < 4 ? 1 : 0;
}

namespace {

class TileCounter {
public:
  explicit TileCounter(const Plan &plan);

  Workload run();

private:
  /// The product of a count over the spatial axes.
  double multiply(double AxisWork::*count) const {
    return along[Axis::Depth].*count * along[Axis::Height].*count *
           along[Axis::Width].*count;
  }

  double getInputLanes() const;
  void countInputs();
  void countWeights(const Operand &filter);
  void countResults();
  void countLiveValues();
  void countStaging();

  const Plan &plan;
  const Problem &problem = plan.problem;
  const Schedule &schedule = plan.schedule;
  const Box &tile = schedule.tile;
  const Box &taps = plan.taps;
  const Box &unrolled = plan.unrolled;
  bool isStaged = schedule.strategy == Strategy::Staged;
  /// The tiles that one warp covers along each axis.
  Box warp = getNeighbors(problem, schedule, int64_t(kWarp));
  /// The distance between the inputs of neighboring tiles.
  Box step = tile;
  PerAxis<AxisWork> along;
  /// The input elements in a row of one pass.
  double rowInputs;
  Workload work;
};

} // namespace

TileCounter::TileCounter(const Plan &plan) : plan(plan) {
  step[Axis::Channel] =
      ceilDiv(tile[Axis::Channel], problem.multiplier) * taps[Axis::GroupInput];
  for (Axis axis : kSpatialAxes) {
    const Window &window = problem.window[axis];
    along[axis] = plan.countAxis(axis);
    step[axis] =
        std::max<int64_t>(tile[axis] * window.stride / window.inputDilation, 1);
  }
  const AxisWork &columns = along[getColumnAxis(problem)];
  rowInputs = columns.lines / columns.passes *
              double(ceilDiv(tile[Axis::Channel], problem.multiplier) *
                     unrolled[Axis::GroupInput]);
}

/// The input elements in one access.
double TileCounter::getInputLanes() const {
  Axis adjacent = getAdjacentAxis(problem.input);
  if (schedule.spacing[adjacent] > 1)
    return 1;
  bool isSpatial = llvm::is_contained(kSpatialAxes, adjacent);
  // A loop along the adjacent axis moves the run, and so limits its alignment.
  Axis looped = adjacent == Axis::Channel ? Axis::GroupInput : adjacent;
  int64_t run = step[adjacent];
  if (unrolled[looped] < taps[looped])
    run = std::gcd(run, unrolled[looped] * problem.window[looped].dilation);
  return double(isStaged && isSpatial
                    ? std::gcd(run, getMaxLanes(problem.input))
                    : getLanes(problem.input, run));
}

void TileCounter::countInputs() {
  const Operand &input = problem.input;
  Axis adjacent = getAdjacentAxis(input);
  double elements = double(tile[Axis::Batch] * step[Axis::Channel]) *
                    multiply(&AxisWork::lines);
  double lanes = getInputLanes();
  double loads = elements / lanes;
  // A row's halo fills only part of the vectors at its ends.
  if (llvm::is_contained(kSpatialAxes, adjacent) && taps[adjacent] > 1)
    loads += elements / along[adjacent].lines * along[adjacent].passes *
             (1 - 1 / lanes) * 1.5;
  double bytes = lanes * double(input.getElementBytes());
  double lines = countLines(input, warp, step, bytes);
  if (problem.filter)
    work.conversions += elements * getConversionCost(input);
  if (isStaged) {
    work.sharedAccesses += loads;
    work.sharedLines += loads * std::max(bytes / 4, std::min(lines, 2.0));
    return;
  }

  double unmasked = 1;
  for (Axis axis : kSpatialAxes) {
    unmasked *= 1 - along[axis].maskedLines / along[axis].lines;
    work.indexing += along[axis].maskedLines * 3;
  }
  work.loads += loads;
  work.loadLines += loads * lines;

  work.rows = elements / rowInputs;
  work.loadedWords = loads * std::max(bytes / 4, 1.0);
  work.maskedWords = work.loadedWords * (1 - unmasked);
}

void TileCounter::countWeights(const Operand &filter) {
  auto channels = double(tile[Axis::Channel] * taps[Axis::GroupInput]);
  double weights = channels * multiply(&AxisWork::taps);
  Axis adjacent = getAdjacentAxis(filter);
  auto lanes = double(getLanes(
      filter, adjacent == Axis::Channel ? tile[adjacent] : unrolled[adjacent]));
  Box weightStep(0);
  weightStep[Axis::Channel] = tile[Axis::Channel];
  work.weightLoads = weights / lanes;
  work.loadLines += weights / lanes *
                    countLines(filter, warp, weightStep,
                               lanes * double(filter.getElementBytes()));
  work.conversions += weights * getConversionCost(filter);
  work.arithmetic +=
      double(tile[Axis::Batch]) * channels * multiply(&AxisWork::products);
}

/// Rows are stored as they finish, and a filter row lives while it has rows to
/// meet.
void TileCounter::countLiveValues() {
  Axis row = getColumnAxis(problem) == Axis::Width ? Axis::Height : Axis::Depth;
  int64_t rowStep =
      std::max<int64_t>(schedule.spacing[row] * problem.window[row].stride /
                            problem.window[row].dilation,
                        1);
  auto sums = double(getVolume(tile));
  if (work.passes <= 1)
    sums *= std::min(1.0, double(ceilDiv(unrolled[row], rowStep)) /
                              double(tile[row]));
  double weights =
      problem.filter ? double(tile[Axis::Channel] * getVolume(unrolled)) : 0;
  if (tile[Axis::Depth] * tile[Axis::Batch] == 1)
    weights *= std::min(1.0, double((tile[row] - 1) * rowStep + 1) /
                                 double(unrolled[row]));
  work.liveValues = sums + weights + rowInputs;
}

void TileCounter::countResults() {
  const Operand &output = problem.output;
  double outputs = double(getVolume(tile));
  auto lanes =
      double(getLanes(output, schedule.spacing[getAdjacentAxis(output)] > 1
                                  ? 1
                                  : tile[getAdjacentAxis(output)]));
  double bytes = lanes * double(output.getElementBytes());
  double stores = outputs / lanes;
  work.arithmetic += outputs * plan.countEpilogue();
  work.conversions += outputs * getConversionCost(output) / 2;
  // Without narrow storage, part of a word takes two atomic operations.
  work.stores +=
      stores * (bytes < 4 && !plan.target.has(Feature::Storage16) ? 8 : 1);
  work.storeLines += stores * countLines(output, warp, tile, bytes);
}

void TileCounter::countStaging() {
  StagingPlan staging = planStaging(problem, getStagedBox(schedule));
  const Operand &input = problem.input;
  Axis adjacent = getAdjacentAxis(input);
  int64_t unit = getVolume(staging.unit);
  Sharing sharing =
      shareAmongThreads(getVolume(staging.extents) / unit, schedule.threads);
  auto passes = double(sharing.passes);
  auto lanes = double(getLanes(input, staging.unit[adjacent]));
  double loads = passes * double(unit) / lanes;
  double unitBytes = double(unit * input.getElementBytes());
  double runBytes = double(staging.extents[adjacent] * input.getElementBytes());
  double stores =
      passes *
      (staging.strides[adjacent] == 1 ? 1 : double(staging.unit[adjacent]));
  work.loads += loads;
  work.loadLines += loads * std::min(kWarp, kWarp * unitBytes /
                                                std::min(runBytes, kLineBytes));
  work.maskedWords += passes * std::max(unitBytes / 4, 1.0);
  work.indexing += passes * 16 + loads * 3;
  work.conversions +=
      staging.strides[adjacent] == 1 && lanes > 1 ? 0 : passes * double(unit);
  work.sharedAccesses += stores;
  work.sharedLines += passes * std::max(unitBytes / 4, 1.0);
  work.copies = double(ceilDiv(sharing.passes, sharing.unrolled));
  work.sharedBytes = double(staging.getBytes());
}

Workload TileCounter::run() {
  work.passes = multiply(&AxisWork::passes) * double(taps[Axis::GroupInput]) /
                double(unrolled[Axis::GroupInput]);
  work.indexing = work.passes * 4;
  countInputs();
  if (problem.filter)
    countWeights(*problem.filter);
  // What has been counted so far is inside the loops.
  auto countInstructions = [&] {
    return work.arithmetic + work.conversions + work.maskedWords +
           work.weightLoads + 2 * (work.loads + work.stores) +
           work.sharedAccesses;
  };
  double looped = countInstructions();
  countResults();
  work.codeSize = looped / std::max(work.passes, 1.0) * plan.countPassCopies() +
                  countInstructions() - looped;
  countLiveValues();
  if (isStaged)
    countStaging();
  return work;
}

Workload mlir::dwconv::countTileWork(const Plan &plan) {
  return TileCounter(plan).run();
}
