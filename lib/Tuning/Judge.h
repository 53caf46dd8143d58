// Checks and times the programs of one workload on the device.

#ifndef DWCONV_LIB_TUNING_JUDGE_H
#define DWCONV_LIB_TUNING_JUDGE_H

#include "BuildQueue.h"
#include "Stopwatch.h"

namespace mlir::dwconv {

struct Winner {
  Proposal proposal;
  std::optional<double> untunedMicroseconds;
};

/// Errors are the device's own. What is wrong with a program is in its trial.
class Judge {
public:
  Judge(const Subject &subject, Stopwatch &stopwatch,
        function_ref<void(const Trial &)> report)
      : subject(subject), stopwatch(stopwatch), report(report) {}

  /// Times one entrant in full.
  llvm::Expected<Trial> time(Entrant entrant);

  /// Screens entrants as they come, and times the best few in full.
  llvm::Expected<Winner> findWinner(BuildQueue &queue,
                                    const BenchmarkOptions &options);

private:
  enum class Round { Screening, Final };

  llvm::Error run(Entrant &entrant, Round round);
  llvm::Expected<std::vector<Entrant>> screen(BuildQueue &queue, size_t keep);

  const Subject &subject;
  Stopwatch &stopwatch;
  function_ref<void(const Trial &)> report;
  /// Made for the first program that builds.
  std::optional<Rotation> rotation;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_JUDGE_H
