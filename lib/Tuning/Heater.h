// Keeps a GPU at its full clock. Under Vulkan an H200 that waits for a compiler
// falls from 1980 to 345 MHz, and needs hundreds of milliseconds of work to
// rise.

#ifndef DWCONV_LIB_TUNING_HEATER_H
#define DWCONV_LIB_TUNING_HEATER_H

#include "Clock.h"
#include "dwconv/Compiler/Compile.h"
#include "dwconv/Execution/Bindings.h"

#include <condition_variable>
#include <thread>

namespace mlir::dwconv {

/// Replays one kernel, the yardstick, whose time also shows the clock. Its own
/// thread does so whenever the heater is not locked.
class Heater {
public:
  static llvm::Expected<std::unique_ptr<Heater>> start(const Device &device);
  ~Heater();

  /// Gives the caller the device.
  void lock();
  void unlock();

  /// These need the lock. Warm is within 5% of the yardstick's best time.
  llvm::Expected<bool> isWarm();
  /// Gives up after a few seconds, and takes the device as it then is.
  llvm::Error warmUp();

private:
  Heater(Program program, Bindings bindings, Handle<dwconv_call> call)
      : program(std::move(program)), bindings(std::move(bindings)),
        call(std::move(call)) {}

  /// Returns the yardstick's time as a multiple of its best.
  llvm::Expected<double> replay();
  void replayUntilStopped();

  Program program;
  Bindings bindings;
  Handle<dwconv_call> call;

  std::mutex mutex;
  std::condition_variable released;
  std::atomic<bool> isWanted = false;
  bool isStopped = false;
  size_t chainLength = 1;
  double bestNanoseconds = std::numeric_limits<double>::infinity();
  Clock::time_point lastGain = Clock::now();
  bool hasSettled = false;
  std::thread thread;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_HEATER_H
