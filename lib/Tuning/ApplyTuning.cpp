// The pass that gives ops the schedules of a tuning database.

#include "dwconv/Layers/Builder.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "dwconv/Tuning/Database.h"
#include "dwconv/Tuning/Passes.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_APPLYTUNING
#include "dwconv/Tuning/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct ApplyTuningPass : dwconv::impl::ApplyTuningBase<ApplyTuningPass> {
  using Base::Base;

  void runOnOperation() override {
    if (database.empty())
      return;
    llvm::Expected<TuningDatabase> entries = TuningDatabase::read(database);
    if (!entries) {
      emitError(UnknownLoc::get(&getContext()), toString(entries.takeError()));
      return signalPassFailure();
    }
    getOperation().walk([&](Operation *op) {
      if (std::optional<Problem> problem = Problem::describe(op);
          problem && !getSchedule(op))
        apply(*entries, op, *problem);
    });
  }

  void apply(const TuningDatabase &entries, Operation *op,
             const Problem &problem) {
    TargetAttr target = getTarget(op);
    const TunedSchedule *tuned =
        entries.find(target.getName(), problem.getKey());
    if (!tuned) {
      if (remarks)
        emitRemark(op->getLoc())
            << "the tuning database has no entry for '" << problem.getKey()
            << "' on '" << target.getName() << "'";
      return;
    }
    llvm::Expected<ScheduleAttr> schedule =
        parseSchedule(getContext(), tuned->schedule);
    std::optional<std::string> fault =
        schedule ? findScheduleFault(problem, *schedule, target)
                 : toString(schedule.takeError());
    if (fault) {
      emitWarning(op->getLoc())
          << "passing over the tuning database's schedule: " << *fault;
      return;
    }
    setSchedule(op, *schedule);
    if (remarks)
      emitRemark(op->getLoc())
          << "chose " << *schedule << ": the tuning database holds it";
  }
};

} // namespace
