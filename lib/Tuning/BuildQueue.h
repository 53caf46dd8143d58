// Builds a contest's proposals on a thread pool, and hands them over as they
// become ready.

#ifndef DWCONV_LIB_TUNING_BUILDQUEUE_H
#define DWCONV_LIB_TUNING_BUILDQUEUE_H

#include "Clock.h"
#include "Subject.h"
#include "llvm/Support/ThreadPool.h"

#include <condition_variable>
#include <deque>

namespace mlir::dwconv {

struct Entrant {
  Proposal proposal;
  /// Unset if the proposal is refused.
  std::optional<Program> program;
};

/// Builds one proposal on the calling thread.
Entrant buildEntrant(const Device &device, const Subject &subject,
                     const Proposal &proposal);

class BuildQueue {
public:
  /// No proposal but the first is begun later than `seconds` after the first.
  BuildQueue(std::shared_ptr<const Subject> subject, const Contest &contest,
             double seconds)
      : subject(std::move(subject)), contest(contest), seconds(seconds),
        pending(contest.proposals.size()) {}

  /// The pool's tasks share the queue, so that its reader may leave early.
  static void start(const std::shared_ptr<BuildQueue> &queue,
                    const Device &device, llvm::ThreadPoolInterface &pool);

  /// Returns the first proposal first, however long it takes. Returns nullopt
  /// once all are taken, or `seconds` after the first was.
  std::optional<Entrant> take();
  /// Begins no more proposals.
  void close();

  const Contest &getContest() const { return contest; }

private:
  void build(const Device &device, size_t index);

  std::shared_ptr<const Subject> subject;
  const Contest &contest;
  double seconds;

  std::mutex mutex;
  std::condition_variable changed;
  size_t pending;
  bool isClosed = false;
  std::optional<Clock::time_point> firstBegun;
  std::optional<Clock::time_point> firstTaken;
  std::optional<Entrant> first;
  std::deque<Entrant> others;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_BUILDQUEUE_H
