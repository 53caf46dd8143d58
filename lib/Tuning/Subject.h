// A workload made ready on the host: its IR, its arguments, the values that it
// must give and the schedules to try.

#ifndef DWCONV_LIB_TUNING_SUBJECT_H
#define DWCONV_LIB_TUNING_SUBJECT_H

#include "SpotCheck.h"
#include "dwconv/Tuning/Benchmark.h"

namespace mlir::dwconv {

/// A schedule for each conv, pack and unpack of a function, in order. An empty
/// one leaves its op as it is.
using Assignment = std::vector<std::string>;

struct Proposal {
  Assignment assignment;
  /// Holds the schedule's text, rank and estimate.
  Trial trial;
};

/// Proposals that compete, or that are each to be timed.
struct Contest {
  /// The problem that is being tuned; empty if the proposals do not compete.
  std::string problem;
  std::vector<Proposal> proposals;
};

/// Any number of threads may use it at once.
struct Subject {
  static llvm::Expected<std::shared_ptr<const Subject>>
  create(const Workload &workload, const BenchmarkOptions &options);

  /// Compiles the function, and builds its pipelines on `device`.
  llvm::Expected<Program> build(const Device &device,
                                const Assignment &assignment) const;

  std::string bytecode;
  CompileOptions options;
  std::string targetName;
  std::vector<Contest> contests;

  SmallVector<HostTensor> arguments;
  std::vector<StoredArgument> stored;
  int64_t bytes = 0;
  SpotCheck quickCheck;
  SpotCheck fullCheck;
};

/// These carry a module from one thread's context to another's.
std::string toBytecode(ModuleOp module);
llvm::Expected<OwningOpRef<ModuleOp>> fromBytecode(MLIRContext &context,
                                                   StringRef bytecode);

/// The ops of `root` that take a schedule, in the order of an `Assignment`.
SmallVector<Operation *> getScheduledOps(Operation *root);

/// Lists what to try on a prepared function.
llvm::Expected<std::vector<Contest>>
planContests(func::FuncOp function, const Workload &workload,
             const BenchmarkOptions &options);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_SUBJECT_H
