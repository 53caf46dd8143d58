// Lists the schedules to try: the given ones, the tuner's or the compiler's.

#include "Subject.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

static Contest planGiven(ArrayRef<Operation *> ops,
                         ArrayRef<std::string> schedules) {
  bool hasConv = llvm::any_of(ops, llvm::IsaPred<ConvOp>);
  Contest contest;
  for (auto [rank, schedule] : llvm::enumerate(schedules)) {
    Proposal proposal{.trial = {.schedule = schedule, .rank = rank}};
    for (Operation *op : ops)
      proposal.assignment.push_back(isa<ConvOp>(op) == hasConv ? schedule : "");
    contest.proposals.push_back(std::move(proposal));
  }
  return contest;
}

/// Assigns nothing, so that what is timed is what the compiler makes unaided.
static Contest planUntuned(ArrayRef<Operation *> ops) {
  Trial trial;
  SmallVector<std::string> schedules;
  for (Operation *op : ops) {
    ScheduleAttr schedule = getSchedule(op);
    if (!schedule) {
      Candidate choice =
          rankSchedules(*Problem::describe(op), getTarget(op), 1).front();
      schedule = choice.schedule;
      if (ops.size() == 1)
        trial.estimatedMicroseconds = choice.microseconds;
    }
    if (std::string text = spellSchedule(schedule);
        !llvm::is_contained(schedules, text))
      schedules.push_back(text);
  }
  trial.schedule = llvm::join(schedules, "; ");
  return {.proposals = {{.trial = trial}}};
}

/// Each distinct problem is tuned apart, with the others left to the compiler.
static std::vector<Contest> planTuning(ArrayRef<Operation *> ops,
                                       size_t candidates) {
  std::vector<std::string> keys;
  for (Operation *op : ops)
    keys.push_back(getSchedule(op) ? "" : Problem::describe(op)->getKey());

  std::vector<Contest> contests;
  for (auto [index, op, key] : llvm::enumerate(ops, keys)) {
    if (key.empty() ||
        llvm::is_contained(ArrayRef(keys).take_front(index), key))
      continue;
    Contest &contest = contests.emplace_back(Contest{key});
    for (const Candidate &candidate :
         rankSchedules(*Problem::describe(op), getTarget(op), candidates)) {
      Proposal proposal{
          .trial = {.schedule = spellSchedule(candidate.schedule),
                    .rank = contest.proposals.size(),
                    .estimatedMicroseconds = candidate.microseconds}};
      for (const std::string &other : keys)
        proposal.assignment.push_back(other == key ? proposal.trial.schedule
                                                   : "");
      contest.proposals.push_back(std::move(proposal));
    }
  }
  return contests;
}

llvm::Expected<std::vector<Contest>>
dwconv::planContests(func::FuncOp function, const Workload &workload,
                     const BenchmarkOptions &options) {
  SmallVector<Operation *> ops = getScheduledOps(function);
  for (Operation *op : ops)
    if (std::optional<std::string> fault =
            findProblemFault(*Problem::describe(op), getTarget(op)))
      return llvm::createStringError(*fault);
  if (!workload.schedules.empty())
    return std::vector{planGiven(ops, workload.schedules)};
  std::vector<Contest> contests;
  if (options.tune)
    contests = planTuning(ops, std::max<size_t>(options.candidates, 1));
  if (contests.empty())
    contests.push_back(planUntuned(ops));
  return contests;
}
