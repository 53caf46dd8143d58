// Judges, lists and ranks the schedules of a problem.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_SCHEDULES_H
#define DWCONV_TRANSFORMS_SCHEDULING_SCHEDULES_H

#include "dwconv/Transforms/Scheduling/Problem.h"

#include <random>

namespace mlir::dwconv {

/// Returns why no schedule can run `problem` on `target`, if none can.
std::optional<std::string> findProblemFault(const Problem &problem,
                                            TargetAttr target);

/// Returns why `schedule` cannot run `problem` on `target`, if it cannot. The
/// cost model's, the tuner's and the user's schedules all pass through here.
std::optional<std::string> findScheduleFault(const Problem &problem,
                                             ScheduleAttr schedule,
                                             TargetAttr target);

/// The most workgroups of `threads` that a grid can hold and a kernel can
/// number.
int64_t getMaxWorkgroups(int64_t threads, TargetAttr target);

/// The schedule of a conv, a pack or an unpack; null if it has none.
ScheduleAttr getSchedule(Operation *op);
void setSchedule(Operation *op, ScheduleAttr schedule);

/// Reports an error unless the schedule of `op` can run on its target.
LogicalResult verifySchedule(Operation *op, const Problem &problem);

struct Candidate {
  ScheduleAttr schedule;
  /// The cost model's estimate.
  double microseconds;
};

/// Returns up to `limit` legal schedules that are worth timing, starting with
/// the cost model's choice. The list is empty only if the problem has a fault.
SmallVector<Candidate> rankSchedules(const Problem &problem, TargetAttr target,
                                     size_t limit);

/// Says what the cost model expects of a schedule, and what bounds it.
std::string explainSchedule(const Problem &problem, ScheduleAttr schedule,
                            TargetAttr target);

/// Returns a legal schedule drawn from all of them, sensible or not, for
/// testing. Returns null only if the problem has a fault.
ScheduleAttr drawSchedule(const Problem &problem, TargetAttr target,
                          std::mt19937_64 &random);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_SCHEDULES_H
