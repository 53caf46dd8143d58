// The pass that gives each op a schedule.

#include "dwconv/Transforms/Scheduling/Passes.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CHOOSESCHEDULES
#include "dwconv/Transforms/Scheduling/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct ChooseSchedulesPass
    : dwconv::impl::ChooseSchedulesBase<ChooseSchedulesPass> {
  using Base::Base;

  void runOnOperation() override {
    // A network repeats its layers, and ranking is the costly part.
    llvm::StringMap<Candidate> chosen;
    WalkResult result = getOperation().walk([&](Operation *op) -> WalkResult {
      std::optional<Problem> problem = Problem::describe(op);
      if (!problem)
        return WalkResult::advance();
      if (getSchedule(op))
        return verifySchedule(op, *problem);

      TargetAttr target = getTarget(op);
      if (std::optional<std::string> fault = findProblemFault(*problem, target))
        return emitError(op->getLoc(), *fault);
      auto [entry, isNew] = chosen.try_emplace(problem->getKey());
      if (isNew)
        entry->second = rankSchedules(*problem, target, 1).front();
      setSchedule(op, entry->second.schedule);
      if (remarks)
        emitRemark(op->getLoc())
            << "chose " << entry->second.schedule << ": "
            << explainSchedule(*problem, entry->second.schedule, target);
      return verifySchedule(op, *problem);
    });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
