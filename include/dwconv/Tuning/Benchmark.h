// Times functions on a device, and tunes their schedules. Link DWConvTuning.

#ifndef DWCONV_TUNING_BENCHMARK_H
#define DWCONV_TUNING_BENCHMARK_H

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Execution/Device.h"
#include "dwconv/Tuning/Workload.h"

namespace mlir::dwconv {

struct BenchmarkOptions {
  /// The target defaults to the device's. Tuning adds its winners to
  /// `compile.tuningDatabase`; otherwise the compiler reads them from it.
  CompileOptions compile;
  bool tune = false;
  /// For each distinct op: how many of the cost model's schedules to try, how
  /// many of those to time in full, and how long to go on. The cost model's
  /// own choice is tried however long it takes.
  size_t candidates = 128;
  size_t finalists = 3;
  double seconds = 5;
  /// Threads that compile; zero suits the number of cores.
  unsigned jobs = 0;
  /// Gives the device work between timings, so that it stays at its full clock.
  /// By default, GPUs get it.
  std::optional<bool> keepWarm;
};

/// What became of one schedule.
struct Trial {
  enum class Verdict {
    /// Checked on a large sample, and timed by the full method.
    Timed,
    /// Checked on a small sample, and timed on a short chain.
    Screened,
    /// The compiler, the driver or the runtime did not take it.
    Refused,
    /// Its result differs from the reference.
    Wrong
  };

  /// One for each distinct op, with "; " between them.
  std::string schedule;
  /// Its place in the cost model's order, from 0.
  size_t rank = 0;
  std::optional<double> estimatedMicroseconds;
  Verdict verdict = Verdict::Refused;
  /// Why it is refused or wrong.
  std::string fault;
  double microseconds = 0;
  double compileSeconds = 0;
  /// What the driver says of the kernel that ran last, as "name: value" lines,
  /// if the device was opened with `kernel_statistics`.
  std::string statistics;

  bool isValid() const {
    return verdict == Verdict::Timed || verdict == Verdict::Screened;
  }
};

/// A workload's time under the schedule that won, or under one that was given.
struct Measurement {
  Trial trial;
  /// The logical size of all arguments and results.
  int64_t bytes = 0;
  /// After tuning a function of one op, the time of the cost model's choice.
  std::optional<double> untunedMicroseconds;
};

/// Hears of progress on the calling thread, in the order of the workloads.
class BenchmarkListener {
public:
  virtual ~BenchmarkListener() = default;
  /// Every schedule that was tried comes here once, the wrong ones included.
  virtual void onTrial(const Workload &workload, const Trial &trial) = 0;
  virtual void onMeasurement(const Workload &workload,
                             const Measurement &measurement) = 0;
  /// The workload, or one of its given schedules, has no measurement.
  virtual void onFailure(const Workload &workload, llvm::Error error) = 0;
};

/// Fails if the options' database cannot be read or, for tuning, written.
llvm::Error checkDatabase(const BenchmarkOptions &options);

/// Checks and times each workload, by the method in docs/tuning.md. Later
/// workloads compile while the device runs earlier ones. Only a database that
/// cannot be read or written is an error, which ends the run.
llvm::Error runBenchmark(const Device &device, ArrayRef<Workload> workloads,
                         BenchmarkOptions options, BenchmarkListener &listener);

} // namespace mlir::dwconv

#endif // DWCONV_TUNING_BENCHMARK_H
