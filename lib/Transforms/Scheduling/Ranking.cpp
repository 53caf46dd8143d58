// Orders schedules by the cost model, for the compiler and for the tuner.

#include "Candidates.h"
#include "CostModel.h"
#include "Legality.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "dwconv/Transforms/Scheduling/Slices.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace mlir;
using namespace mlir::dwconv;

/// Past these sizes, a driver spills a matrix kernel's registers and takes
/// seconds to compile it, or gives up.
static bool isSlowToCompile(const Workload &work) {
  constexpr double kMostLiveValues = 215;
  constexpr double kMostInstructions = 4500;
  return work.liveValues > kMostLiveValues || work.codeSize > kMostInstructions;
}

namespace {

struct Scored {
  Schedule schedule;
  double microseconds;
  double rank;

  bool operator<(const Scored &other) const {
    return std::tie(rank, schedule) < std::tie(other.rank, other.schedule);
  }
};

/// Estimates schedules on the first and largest slice of a problem.
class Judge {
public:
  Judge(const Problem &problem, TargetAttr target)
      : slice(planSlices(problem, target).front().problem),
        typical(assumeTypicalSizes(slice)), target(target),
        machine(getMachine(target.getFamily())),
        hasRunTimePixels(llvm::any_of(kSpatialAxes, [&](Axis axis) {
          return ShapedType::isDynamic(slice.output.extents[axis]);
        })) {}

  Workload count(const Schedule &schedule) const {
    return countWork(typical, schedule, target, hasRunTimePixels);
  }

  /// Appends the legal ones of `schedules`.
  void score(ArrayRef<Schedule> schedules,
             SmallVectorImpl<Scored> &scored) const {
    for (const Schedule &schedule : schedules) {
      if (findSliceFault(slice, schedule, target))
        continue;
      Workload work = count(schedule);
      if (schedule.strategy == Strategy::Matrix && isSlowToCompile(work))
        continue;
      double time = estimateTime(work, schedule, machine).microseconds;
      scored.push_back({schedule, time, time});
    }
  }

  Problem slice;
  Problem typical;
  TargetAttr target;
  const Machine &machine;
  bool hasRunTimePixels;
};

} // namespace

/// Moves near copies of better schedules down the list, and the best of each
/// strategy up: a tuner learns most where the model may be most wrong.
static void diversify(MutableArrayRef<Scored> scored) {
  llvm::sort(scored);
  std::map<Strategy, double> best;
  std::map<std::tuple<Strategy, Box, Box>, int> copies;
  for (Scored &entry : scored) {
    const Schedule &schedule = entry.schedule;
    double bestOfStrategy =
        best.try_emplace(schedule.strategy, entry.microseconds).first->second;
    int earlier = copies[{schedule.strategy, schedule.tile, schedule.unroll}]++;
    double perCopy = schedule.strategy == Strategy::Matrix ? 0.03 : 0.08;
    entry.rank *= std::pow(scored.front().microseconds / bestOfStrategy, 0.6) *
                  (1 + perCopy * earlier);
  }
  llvm::sort(scored);
}

SmallVector<Candidate> mlir::dwconv::rankSchedules(const Problem &problem,
                                                   TargetAttr target,
                                                   size_t limit) {
  if (findProblemFault(problem, target))
    return {};
  Judge judge(problem, target);
  SmallVector<Scored, 0> tiles;
  judge.score(getFallbackSchedule(judge.slice, target), tiles);
  Scored fallback = tiles.front();
  SmallVector<Scored, 0> scored;
  if (getVolume(judge.typical.output.extents) > 0) {
    judge.score(listTiles(judge.slice, judge.typical, target), tiles);
    llvm::sort(tiles);
    constexpr size_t kArrangedTiles = 16;
    for (const Scored &tile : ArrayRef(tiles).take_front(
             std::max(kArrangedTiles, std::min<size_t>(limit, 128))))
      judge.score(listArrangements(judge.typical, tile.schedule, target),
                  scored);
    judge.score(listMatrixSchedules(judge.slice, judge.typical, target),
                scored);
  }
  diversify(scored);
  scored.push_back(fallback);

  SmallVector<Candidate> candidates;
  for (const Scored &entry : scored) {
    if (candidates.size() >= limit)
      break;
    ScheduleAttr schedule = entry.schedule.toAttr(target.getContext());
    if (!findScheduleFault(problem, schedule, target) &&
        llvm::none_of(candidates, [&](const Candidate &earlier) {
          return earlier.schedule == schedule;
        }))
      candidates.push_back({schedule, entry.microseconds});
  }
  return candidates;
}

std::string mlir::dwconv::explainSchedule(const Problem &problem,
                                          ScheduleAttr attr,
                                          TargetAttr target) {
  Schedule schedule = Schedule::fromAttr(attr);
  Judge judge(problem, target);
  Workload work = judge.count(schedule);
  Cost estimate = estimateTime(work, schedule, judge.machine);
  return llvm::formatv(
      "the {0} model expects {1:f1} us, bound by {2}, from {3:f0} workgroups "
      "whose threads hold about {4:f0} registers",
      stringifyFamily(target.getFamily()), estimate.microseconds,
      estimate.bound, work.workgroups, estimate.registers);
}
