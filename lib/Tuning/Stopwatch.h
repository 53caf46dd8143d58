// Times chains of dependent calls by the device's own clock.

#ifndef DWCONV_LIB_TUNING_STOPWATCH_H
#define DWCONV_LIB_TUNING_STOPWATCH_H

#include "Heater.h"

namespace mlir::dwconv {

/// A chain takes `calls` in turn. Times are microseconds for one call.
class Stopwatch {
public:
  using Calls = ArrayRef<Handle<dwconv_call>>;

  /// `heater` may be null.
  Stopwatch(const Device &device, Heater *heater)
      : device(device), heater(heater) {}

  /// Keeps the heater off the device until the lock goes. Timing needs this.
  std::unique_lock<Heater> takeDevice() {
    return heater ? std::unique_lock(*heater) : std::unique_lock<Heater>();
  }

  /// The better of two chains of about a millisecond: enough to rank kernels.
  llvm::Expected<double> screen(Calls calls);
  /// The median of several replays of the full chain. `estimate` is `screen`'s.
  llvm::Expected<double> measure(Calls calls, double estimate);

private:
  llvm::Expected<double> runChain(Calls calls, int64_t length);
  llvm::Expected<double> whileWarm(function_ref<llvm::Expected<double>()> time);

  const Device &device;
  Heater *heater;
  /// A chain goes on from the last one, whose tensors are still in the cache.
  size_t next = 0;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_STOPWATCH_H
