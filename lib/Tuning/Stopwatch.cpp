// Sizes chains of calls, and times them on a warm device.

#include "Stopwatch.h"
#include "Rotation.h"

using namespace mlir;
using namespace mlir::dwconv;

// Guesses, in microseconds of the device's time.
static constexpr double kScreeningChain = 1e3;
/// Only a kernel of over 10 ms, as on a CPU, gets a shorter chain for this.
static constexpr double kLongestChain = 400e3;
static constexpr double kAllReplays = 30e3;

/// Returns how many runs of `each` fill `total`, within `[least, most]`.
static int64_t countRuns(double total, double each, int64_t least,
                         int64_t most) {
  return static_cast<int64_t>(std::clamp(total / std::max(each, 1e-3),
                                         static_cast<double>(least),
                                         static_cast<double>(most)));
}

llvm::Expected<double> Stopwatch::runChain(Calls calls, int64_t length) {
  SmallVector<dwconv_call *, kChainLength> chain;
  for (int64_t link = 0; link < length; ++link)
    chain.push_back(calls[next++ % calls.size()].get());
  llvm::Expected<uint64_t> nanoseconds = device.run(chain);
  if (!nanoseconds)
    return nanoseconds.takeError();
  return static_cast<double>(*nanoseconds) / 1e3 / static_cast<double>(length);
}

/// Returns the least of a few tries, stopping at the first that the device both
/// began and ended at its full clock.
llvm::Expected<double>
Stopwatch::whileWarm(function_ref<llvm::Expected<double>()> time) {
  if (!heater)
    return time();
  constexpr int kTries = 3;
  double least = std::numeric_limits<double>::infinity();
  for (int tries = 0; tries < kTries; ++tries) {
    if (llvm::Error error = heater->warmUp())
      return error;
    llvm::Expected<double> microseconds = time();
    if (!microseconds)
      return microseconds;
    least = std::min(least, *microseconds);
    llvm::Expected<bool> isWarm = heater->isWarm();
    if (!isWarm)
      return isWarm.takeError();
    if (*isWarm)
      break;
  }
  return least;
}

llvm::Expected<double> Stopwatch::screen(Calls calls) {
  return whileWarm([&]() -> llvm::Expected<double> {
    llvm::Expected<double> once = runChain(calls, 1);
    if (!once || *once > kScreeningChain)
      return once;
    int64_t length = countRuns(kScreeningChain, *once, 1, kChainLength);
    llvm::Expected<double> first = runChain(calls, length);
    if (!first)
      return first;
    llvm::Expected<double> second = runChain(calls, length);
    if (!second)
      return second;
    return std::min(*first, *second);
  });
}

llvm::Expected<double> Stopwatch::measure(Calls calls, double estimate) {
  int64_t length = countRuns(kLongestChain, estimate, 1, kChainLength);
  // The count is odd, so that one replay is the median.
  SmallVector<double> times(
      countRuns(kAllReplays, estimate * static_cast<double>(length), 3, 15) |
      1);
  return whileWarm([&]() -> llvm::Expected<double> {
    for (double &time : times)
      if (llvm::Error error = runChain(calls, length).moveInto(time))
        return error;
    llvm::sort(times);
    return times[times.size() / 2];
  });
}
