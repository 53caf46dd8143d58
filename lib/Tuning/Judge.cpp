// Runs entrants through screening and the final round.

#include "Judge.h"
#include "dwconv/Reference/Errors.h"

using namespace mlir;
using namespace mlir::dwconv;
using Verdict = Trial::Verdict;

/// The driver's figures for the kernel of a call's last dispatch.
static std::string readStatistics(const Program &program, dwconv_call *call) {
  const dwconv_function_info &function = program.getInfo();
  if (function.dispatch_count == 0)
    return {};
  size_t last = function.dispatch_count - 1;
  uint32_t variant = dwconv_call_variant(call, last);
  const char *text = nullptr;
  if (variant < function.dispatches[last].variant_count)
    dwconv_program_kernel_statistics(
        program.get(), function.dispatches[last].variants[variant].kernel,
        &text);
  return text ? text : "";
}

llvm::Error Judge::run(Entrant &entrant, Round round) {
  Trial &trial = entrant.proposal.trial;
  if (!entrant.program)
    return llvm::Error::success();
  const Program &program = *entrant.program;
  if (!rotation)
    if (llvm::Error error =
            Rotation::create(program, subject.stored).moveInto(rotation))
      return error;
  auto calls = rotation->prepare(program);
  if (!calls) {
    trial.verdict = Verdict::Refused;
    trial.fault = toString(calls.takeError());
    return llvm::Error::success();
  }
  trial.statistics = readStatistics(program, calls->front().get());

  std::unique_lock<Heater> turn = stopwatch.takeDevice();
  const SpotCheck &check =
      round == Round::Final ? subject.fullCheck : subject.quickCheck;
  llvm::Expected<std::optional<std::string>> fault =
      check.findFault(program.getDevice(), *rotation, calls->front().get());
  if (!fault)
    return withContext(trial.schedule, fault.takeError());
  if (*fault) {
    trial.verdict = Verdict::Wrong;
    trial.fault = **fault;
    return llvm::Error::success();
  }

  if (trial.verdict != Verdict::Screened)
    if (llvm::Error error =
            stopwatch.screen(*calls).moveInto(trial.microseconds))
      return error;
  trial.verdict = round == Round::Final ? Verdict::Timed : Verdict::Screened;
  if (round == Round::Screening)
    return llvm::Error::success();
  return stopwatch.measure(*calls, trial.microseconds)
      .moveInto(trial.microseconds);
}

llvm::Expected<Trial> Judge::time(Entrant entrant) {
  if (llvm::Error error = run(entrant, Round::Final))
    return error;
  report(entrant.proposal.trial);
  return entrant.proposal.trial;
}

/// Returns the `keep` fastest, in order, and the cost model's choice. Reports
/// the rest.
llvm::Expected<std::vector<Entrant>> Judge::screen(BuildQueue &queue,
                                                   size_t keep) {
  std::vector<Entrant> best;
  while (std::optional<Entrant> entrant = queue.take()) {
    if (llvm::Error error = run(*entrant, Round::Screening))
      return error;
    if (!entrant->proposal.trial.isValid()) {
      report(entrant->proposal.trial);
      continue;
    }
    best.push_back(std::move(*entrant));
    llvm::sort(best, [](const Entrant &a, const Entrant &b) {
      return a.proposal.trial.microseconds < b.proposal.trial.microseconds;
    });
    for (size_t index = best.size(); index-- > keep;) {
      if (best[index].proposal.trial.rank == 0)
        continue;
      report(best[index].proposal.trial);
      best.erase(best.begin() + index);
    }
  }
  return best;
}

llvm::Expected<Winner> Judge::findWinner(BuildQueue &queue,
                                         const BenchmarkOptions &options) {
  Clock::time_point start = Clock::now();
  llvm::Expected<std::vector<Entrant>> finalists =
      screen(queue, options.finalists);
  queue.close();
  if (!finalists)
    return finalists.takeError();

  std::optional<Proposal> best;
  std::optional<double> untuned;
  for (Entrant &entrant : *finalists) {
    const Trial &trial = entrant.proposal.trial;
    if (!best || getSecondsSince(start) < options.seconds)
      if (llvm::Error error = run(entrant, Round::Final))
        return error;
    report(trial);
    if (trial.rank == 0 && trial.isValid())
      untuned = trial.microseconds;
    if (trial.verdict == Verdict::Timed &&
        (!best || trial.microseconds < best->trial.microseconds))
      best = entrant.proposal;
  }
  if (!best)
    return formatError(
        "expected a schedule that compiles and is right, got none");
  return Winner{*best, untuned};
}
