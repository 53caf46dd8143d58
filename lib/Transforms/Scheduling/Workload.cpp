// Counts the work that the tiler will generate for a schedule, without tiling.

#include "Workload.h"
#include "Footprint.h"
#include "Legality.h"
#include "ThreadWork.h"
#include "dwconv/Transforms/Scheduling/Slices.h"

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

static void countTraffic(const Problem &problem, const Schedule &schedule,
                         Workload &work) {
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

Workload mlir::dwconv::countWork(const Problem &typical,
                                 const Schedule &schedule, TargetAttr target,
                                 bool hasRunTimeSizes) {
  Plan plan{typical, schedule, target, hasRunTimeSizes};
  Workload work = schedule.strategy == Strategy::Matrix ? countMatrixWork(plan)
                                                        : countTileWork(plan);
  // A thread starts by finding its tile, which divides by the sizes.
  double setup = hasRunTimeSizes ? 120 : 30;
  work.indexing += setup;
  work.codeSize += setup;
  work.workgroups =
      double(countWorkgroups(typical.output.extents, schedule, target));
  countTraffic(typical, schedule, work);
  return work;
}
