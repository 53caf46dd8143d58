// Shares the building of proposals among a pool's threads.

#include "BuildQueue.h"

using namespace mlir;
using namespace mlir::dwconv;

Entrant dwconv::buildEntrant(const Device &device, const Subject &subject,
                             const Proposal &proposal) {
  Clock::time_point start = Clock::now();
  Entrant entrant{proposal};
  Trial &trial = entrant.proposal.trial;
  if (llvm::Error error =
          subject.build(device, proposal.assignment).moveInto(entrant.program))
    trial.fault = toString(std::move(error));
  trial.compileSeconds = getSecondsSince(start);
  return entrant;
}

void BuildQueue::start(const std::shared_ptr<BuildQueue> &queue,
                       const Device &device, llvm::ThreadPoolInterface &pool) {
  for (size_t index = 0; index < queue->contest.proposals.size(); ++index)
    pool.async([queue, &device, index] { queue->build(device, index); });
}

void BuildQueue::build(const Device &device, size_t index) {
  std::unique_lock lock(mutex);
  if (!firstBegun)
    firstBegun = Clock::now();
  if (!isClosed && (index == 0 || getSecondsSince(*firstBegun) < seconds)) {
    lock.unlock();
    Entrant entrant = buildEntrant(device, *subject, contest.proposals[index]);
    lock.lock();
    if (index == 0)
      first = std::move(entrant);
    else
      others.push_back(std::move(entrant));
  }
  --pending;
  changed.notify_one();
}

std::optional<Entrant> BuildQueue::take() {
  std::unique_lock lock(mutex);
  if (!firstTaken) {
    changed.wait(lock, [&] { return first.has_value(); });
    firstTaken = Clock::now();
    return std::exchange(first, std::nullopt);
  }
  std::chrono::duration<double> left(seconds - getSecondsSince(*firstTaken));
  if (left.count() > 0)
    changed.wait_for(lock, left,
                     [&] { return !others.empty() || pending == 0; });
  if (left.count() <= 0 || others.empty())
    return std::nullopt;
  Entrant entrant = std::move(others.front());
  others.pop_front();
  return entrant;
}

void BuildQueue::close() {
  std::scoped_lock lock(mutex);
  isClosed = true;
}
