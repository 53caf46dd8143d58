// Takes workloads through the device in order, while a pool prepares the next.

#include "dwconv/Tuning/Benchmark.h"
#include "Judge.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Tuning/Database.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

/// The share of an op's time that goes to screening, before the final round.
static constexpr double kScreeningShare = 0.75;
/// Stands for no limit, yet fits the clock's type.
static constexpr double kForever = 1e6;

namespace {

/// A workload whose proposals are being built, or else why it has none.
struct Job {
  std::shared_ptr<const Subject> subject;
  std::vector<std::shared_ptr<BuildQueue>> queues;
  std::string fault;

  void close() const {
    for (const std::shared_ptr<BuildQueue> &queue : queues)
      queue->close();
  }
};

class Benchmark {
public:
  Benchmark(const Device &device, Heater *heater,
            const BenchmarkOptions &options, BenchmarkListener &listener)
      : device(device), options(options), listener(listener),
        stopwatch(device, heater),
        pool(llvm::hardware_concurrency(options.jobs)) {}

  llvm::Error run(ArrayRef<Workload> workloads);

private:
  Job begin(const Workload &workload);
  llvm::Error finish(const Workload &workload, const Job &job,
                     TuningDatabase &winners);
  llvm::Error tune(const Workload &workload, const Job &job, Judge &judge,
                   TuningDatabase &winners);
  llvm::Error time(const Workload &workload, const Job &job, Judge &judge,
                   Entrant entrant);

  const Device &device;
  const BenchmarkOptions &options;
  BenchmarkListener &listener;
  Stopwatch stopwatch;
  /// Keeps the tasks of one workload together, so that its time is its own.
  std::mutex starting;
  /// Comes last, so that its tasks end before the other members do.
  llvm::DefaultThreadPool pool;
};

} // namespace

Job Benchmark::begin(const Workload &workload) {
  Job job;
  if (llvm::Error error =
          Subject::create(workload, options).moveInto(job.subject))
    return {.fault = toString(std::move(error))};
  std::scoped_lock lock(starting);
  for (const Contest &contest : job.subject->contests) {
    double seconds =
        contest.problem.empty()
            ? kForever
            : std::min(options.seconds * kScreeningShare, kForever);
    job.queues.push_back(
        std::make_shared<BuildQueue>(job.subject, contest, seconds));
    BuildQueue::start(job.queues.back(), device, pool);
  }
  return job;
}

llvm::Error Benchmark::time(const Workload &workload, const Job &job,
                            Judge &judge, Entrant entrant) {
  llvm::Expected<Trial> trial = judge.time(std::move(entrant));
  if (!trial)
    return trial.takeError();
  if (trial->isValid())
    listener.onMeasurement(workload, {*trial, job.subject->bytes});
  else
    listener.onFailure(workload,
                       formatError("no time for {0}", trial->schedule));
  return llvm::Error::success();
}

llvm::Error Benchmark::tune(const Workload &workload, const Job &job,
                            Judge &judge, TuningDatabase &winners) {
  Proposal together;
  SmallVector<std::string> schedules;
  for (const std::shared_ptr<BuildQueue> &queue : job.queues) {
    llvm::Expected<Winner> winner = judge.findWinner(*queue, options);
    if (!winner)
      return winner.takeError();
    const auto &[assignment, trial] = winner->proposal;
    winners.set(job.subject->targetName, queue->getContest().problem,
                {trial.schedule, trial.microseconds});
    if (job.queues.size() == 1) {
      listener.onMeasurement(
          workload, {trial, job.subject->bytes, winner->untunedMicroseconds});
      return llvm::Error::success();
    }
    // No two contests assign the same op.
    together.assignment.resize(assignment.size());
    for (auto [all, own] : llvm::zip_equal(together.assignment, assignment))
      all += own;
    schedules.push_back(trial.schedule);
  }
  together.trial.schedule = llvm::join(schedules, "; ");
  return time(workload, job, judge,
              buildEntrant(device, *job.subject, together));
}

llvm::Error Benchmark::finish(const Workload &workload, const Job &job,
                              TuningDatabase &winners) {
  if (!job.subject)
    return llvm::createStringError(job.fault);
  auto report = [&](const Trial &trial) { listener.onTrial(workload, trial); };
  Judge judge(*job.subject, stopwatch, report);
  BuildQueue &queue = *job.queues.front();
  if (!queue.getContest().problem.empty())
    return tune(workload, job, judge, winners);

  // Given schedules are reported in the order they were given.
  std::vector<Entrant> entrants(queue.getContest().proposals.size());
  while (std::optional<Entrant> entrant = queue.take())
    entrants[entrant->proposal.trial.rank] = std::move(*entrant);
  for (Entrant &entrant : entrants)
    if (llvm::Error error = time(workload, job, judge, std::move(entrant)))
      return error;
  return llvm::Error::success();
}

llvm::Error Benchmark::run(ArrayRef<Workload> workloads) {
  // Each job holds its tensors in host memory. A CPU device would lose its
  // cores to the compiler.
  size_t window = device.getInfo().is_cpu
                      ? 1
                      : std::clamp(pool.getMaxConcurrency() / 2, 2U, 8U);
  std::deque<std::shared_future<Job>> jobs;
  auto closeAll = llvm::scope_exit([&] {
    for (const std::shared_future<Job> &job : jobs)
      job.get().close();
  });
  const Workload *next = workloads.begin();
  for (const Workload &workload : workloads) {
    for (; next != workloads.end() && jobs.size() < window; ++next)
      jobs.push_back(pool.async([this, next] { return begin(*next); }));
    TuningDatabase winners;
    if (llvm::Error error = finish(workload, jobs.front().get(), winners))
      listener.onFailure(workload, std::move(error));
    jobs.front().get().close();
    jobs.pop_front();
    if (options.tune && !options.compile.tuningDatabase.empty())
      if (llvm::Error error = winners.mergeInto(options.compile.tuningDatabase))
        return error;
  }
  return llvm::Error::success();
}

llvm::Error dwconv::checkDatabase(const BenchmarkOptions &options) {
  const std::string &path = options.compile.tuningDatabase;
  if (path.empty())
    return llvm::Error::success();
  return options.tune ? TuningDatabase().mergeInto(path)
                      : TuningDatabase::read(path).takeError();
}

llvm::Error dwconv::runBenchmark(const Device &device,
                                 ArrayRef<Workload> workloads,
                                 BenchmarkOptions options,
                                 BenchmarkListener &listener) {
  if (!options.compile.target)
    options.compile.target = getDeviceTarget(device.getInfo());
  options.finalists = std::max<size_t>(options.finalists, 1);
  if (llvm::Error error = checkDatabase(options))
    return error;
  std::unique_ptr<Heater> heater;
  if (options.keepWarm.value_or(!device.getInfo().is_cpu))
    if (llvm::Error error = Heater::start(device).moveInto(heater))
      return error;
  // A GPU needs one core to keep it fed.
  if (heater && options.jobs == 0)
    options.jobs =
        std::max(llvm::hardware_concurrency().compute_thread_count(), 2U) - 1;
  return Benchmark(device, heater.get(), options, listener).run(workloads);
}
