// Draws arbitrary legal schedules, for differential tests.

#include "Legality.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"

using namespace mlir;
using namespace mlir::dwconv;

static Schedule draw(const Problem &problem, Strategy strategy,
                     TargetAttr target, std::mt19937_64 &random) {
  // The standard distributions differ between libraries, and seeds must not.
  auto pick = [&](ArrayRef<int64_t> counts) {
    return counts[random() % counts.size()];
  };
  Schedule schedule{.strategy = strategy,
                    .threads = pick({1, 7, 16, 32, 64, 96, 128})};
  for (Axis axis : kTapAxes)
    if (problem.getTaps()[axis] > 1)
      schedule.unroll[axis] = pick({1, 2, 3, 4, 8});
  schedule.prefetch = pick({0, 1});
  schedule.borders = pick({0, 1}) ? Borders::Skip : Borders::Select;
  if (MatrixShapeAttr shape = target.getMatrix();
      shape && strategy == Strategy::Matrix) {
    schedule.threads = target.getSubgroupSize() * pick({1, 2, 3, 4});
    for (Axis axis : {Axis::Channel, Axis::Height, Axis::Width})
      schedule.tile[axis] = pick({1, 1, 2, 3});
    schedule.tile[getMatrixAxis(problem)] *= shape.getN();
    while (getVolume(schedule.block) < shape.getM())
      schedule.block[std::array{Axis::Batch, Axis::Height,
                                Axis::Width}[random() % 3]] *= 2;
    return schedule;
  }

  schedule.tile[Axis::Batch] = pick({1, 1, 1, 2});
  schedule.tile[Axis::Channel] = pick({1, 1, 2, 3, 4, 4, 8, 16});
  schedule.block[Axis::Batch] = pick({1, 1, 2});
  schedule.block[Axis::Channel] = pick({1, 2, 3, 4});
  for (Axis axis : kSpatialAxes) {
    if (!problem.output.layout.has(axis))
      continue;
    schedule.tile[axis] =
        axis == Axis::Width ? pick({1, 2, 3, 4, 8}) : pick({1, 1, 2, 3});
    schedule.spacing[axis] = pick({1, 1, 1, 1, 2, 3});
    schedule.block[axis] = pick({1, 2, 3, 4}) * schedule.spacing[axis];
  }
  return schedule;
}

ScheduleAttr mlir::dwconv::drawSchedule(const Problem &problem,
                                        TargetAttr target,
                                        std::mt19937_64 &random) {
  // CPU drivers take long over large kernels, which find no more faults.
  constexpr int64_t kMostProducts = 400;
  constexpr int kAttempts = 64;
  std::array strategies = {Strategy::Matrix, Strategy::Staged,
                           Strategy::Direct};
  for (Strategy strategy :
       ArrayRef(strategies).drop_front(random() % strategies.size())) {
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      Schedule schedule = draw(problem, strategy, target, random);
      Box unrolled = getUnrolledTaps(problem, schedule);
      ScheduleAttr attr = schedule.toAttr(target.getContext());
      if (getVolume(multiplyBoxes(schedule.tile, unrolled)) <= kMostProducts &&
          !findScheduleFault(problem, attr, target))
        return attr;
    }
  }
  SmallVector<Candidate> ranked = rankSchedules(problem, target, 1);
  return ranked.empty() ? nullptr : ranked.front().schedule;
}
