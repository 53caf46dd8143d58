// Judges and ranks schedules. So far there is one: an output for each thread.

#include "dwconv/Transforms/Scheduling/Schedules.h"

using namespace mlir;
using namespace mlir::dwconv;

std::optional<std::string> dwconv::findProblemFault(const Problem &,
                                                    TargetAttr) {
  return std::nullopt;
}
std::optional<std::string> dwconv::findScheduleFault(const Problem &,
                                                     ScheduleAttr, TargetAttr) {
  return std::nullopt;
}
ScheduleAttr dwconv::getSchedule(Operation *op) {
  return op->getAttrOfType<ScheduleAttr>("schedule");
}
void dwconv::setSchedule(Operation *op, ScheduleAttr schedule) {
  op->setAttr("schedule", schedule);
}
LogicalResult dwconv::verifySchedule(Operation *, const Problem &) {
  return success();
}
std::string dwconv::explainSchedule(const Problem &, ScheduleAttr, TargetAttr) {
  return "it is the only one";
}
SmallVector<Candidate> dwconv::rankSchedules(const Problem &, TargetAttr target,
                                             size_t) {
  BoxAttr one = toBoxAttr(target.getContext(), Box(1));
  return {{ScheduleAttr::get(target.getContext(), Strategy::Direct, 64, one,
                             one, one, one, 1),
           0}};
}
ScheduleAttr dwconv::drawSchedule(const Problem &problem, TargetAttr target,
                                  std::mt19937_64 &) {
  return rankSchedules(problem, target, 1).front().schedule;
}
