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

/// Whether a driver is likely to spill a kernel's registers. It then takes
/// seconds to compile a matrix kernel, or gives up.
static bool isOversized(const Workload &work, const Schedule &schedule,
                        const Machine &machine) {
  constexpr double kAddressRegisters = 32;
  constexpr double kMostMatrixValues = 215;
  constexpr double kMostMatrixInstructions = 4500;
  if (schedule.strategy == Strategy::Matrix)
    return work.liveValues > kMostMatrixValues ||
           work.codeSize > kMostMatrixInstructions;
  return (work.liveValues + kAddressRegisters) * double(schedule.threads) >
         machine.unitRegisters;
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

using Scores = SmallVector<Scored, 0>;

} // namespace

/// Moves schedules down the list for each better one that they resemble, and
/// the best of each strategy up: a tuner learns most where the model may be
/// most wrong. The first stays first.
static void diversify(MutableArrayRef<Scored> scored) {
  constexpr double kPerSameTile = 0.06;
  constexpr double kPerSameKind = 0.02;
  // How much of a strategy's deficit is forgiven, as an exponent.
  constexpr double kDoubt = 0.4;
  llvm::sort(scored);
  std::map<Strategy, double> best;
  std::map<std::tuple<Strategy, Box, Box>, int> tiles;
  std::map<std::tuple<Strategy, int64_t, Box, Box>, int> kinds;
  for (Scored &entry : scored) {
    const Schedule &schedule = entry.schedule;
    double bestOfStrategy =
        best.try_emplace(schedule.strategy, entry.microseconds).first->second;
    int sameTile = tiles[{schedule.strategy, schedule.tile, schedule.unroll}]++;
    int &sameKind = kinds[{schedule.strategy, schedule.tile[Axis::Channel],
                           schedule.spacing, schedule.unroll}];
    entry.rank *=
        std::pow(scored.front().microseconds / bestOfStrategy, kDoubt) *
        (1 + kPerSameTile * sameTile + kPerSameKind * sameKind);
    sameKind += sameTile == 0;
  }
  llvm::sort(scored);
}

namespace {

/// Estimates schedules on the first and largest slice of a problem.
class Judge {
public:
  Judge(const Problem &problem, TargetAttr target)
      : slice(planSlices(problem, target).front().problem),
        typical(assumeTypicalSizes(slice)), target(target),
        machine(getMachine(target.getFamily())) {}

  Workload count(const Schedule &schedule) const {
    return countWork(typical, schedule, target, hasRunTimePixels(slice));
  }

  Scored scoreWork(const Workload &work, const Schedule &schedule) const {
    double time = estimateTime(work, schedule, machine).microseconds;
    return {schedule, time, time};
  }

  /// Returns those of `schedules` that are legal and fit the machine.
  Scores score(ArrayRef<Schedule> schedules) const {
    Scores scores;
    for (const Schedule &schedule : schedules) {
      if (findSliceFault(slice, schedule, target))
        continue;
      if (Workload work = count(schedule);
          !isOversized(work, schedule, machine))
        scores.push_back(scoreWork(work, schedule));
    }

    return scores;
  }

  /// Scores the arrangements of the `count` most promising of `tiles`.
  Scores arrange(ArrayRef<Schedule> tiles, size_t count) const {
    Scores best = score(tiles);
    diversify(best);
    Scores scores;
    for (const Scored &tile : ArrayRef(best).take_front(count))
      scores.append(
          score(listArrangements(slice, typical, tile.schedule, target)));
    return scores;
  }

  Problem slice;
  Problem typical;
  TargetAttr target;
  const Machine &machine;
};

} // namespace

SmallVector<Candidate> mlir::dwconv::rankSchedules(const Problem &problem,
                                                   TargetAttr target,
                                                   size_t limit) {
  if (findProblemFault(problem, target))
    return {};
  Judge judge(problem, target);
  Scores scored;
  if (getVolume(judge.typical.output.extents) > 0) {
    size_t tiles = std::clamp<size_t>(limit, 16, 128);
    scored =
        judge.arrange(listTiles(judge.slice, judge.typical, target), tiles);
    scored.append(judge.arrange(
        listMatrixTiles(judge.slice, judge.typical, target), tiles));
  }
  diversify(scored);
  Schedule fallback = getFallbackSchedule(judge.slice, target);
  scored.push_back(judge.scoreWork(judge.count(fallback), fallback));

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
