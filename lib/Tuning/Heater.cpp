// Builds the yardstick, replays it, and judges the clock by it.

#include "Heater.h"
#include "dwconv/Layers/Arguments.h"
#include "dwconv/Layers/Diagnostics.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Long beside a submission, and short for the thread that waits its turn.
static constexpr double kReplayNanoseconds = 500e3;
static constexpr double kWarm = 1.05;

/// Bound by arithmetic, and small enough to leave most of the cache alone.
static Layer getYardstick() {
  Layer layer{
      .batch = 8, .inputChannels = 64, .outputChannels = 64, .groups = 64};
  for (Axis axis : layer.getSpatialAxes())
    layer.axes[axis] = {.size = 32, .taps = 15, .low = 7, .high = 7};
  layer.inputType = LayerType::F32;
  return layer;
}

llvm::Expected<std::unique_ptr<Heater>> Heater::start(const Device &device) {
  std::unique_ptr<MLIRContext> context = createContext();
  LayerFunction built = cantFail(buildLayer(*context, getYardstick()));
  ErrorCollector errors(*context);
  FailureOr<std::vector<uint8_t>> artifact =
      compile(*built.module, {.target = getDeviceTarget(device.getInfo())});
  if (failed(artifact))
    return errors.takeError();
  llvm::Expected<Program> program = Program::load(device, *artifact);
  if (!program)
    return program.takeError();
  llvm::Expected<Bindings> bindings =
      Bindings::create(*program, cantFail(makeLayerArguments(built.arguments)));
  if (!bindings)
    return bindings.takeError();
  llvm::Expected<Handle<dwconv_call>> call = bindings->prepare(*program);
  if (!call)
    return call.takeError();

  std::unique_ptr<Heater> heater(
      new Heater(std::move(*program), std::move(*bindings), std::move(*call)));
  heater->thread = std::thread(&Heater::replayUntilStopped, heater.get());
  return heater;
}

Heater::~Heater() {
  lock();
  isStopped = true;
  unlock();
  thread.join();
}

void Heater::lock() {
  // A mutex alone is not fair: the heater's thread would take it straight back.
  isWanted = true;
  mutex.lock();
}

void Heater::unlock() {
  isWanted = false;
  mutex.unlock();
  released.notify_one();
}

llvm::Expected<double> Heater::replay() {
  llvm::Expected<uint64_t> total =
      program.getDevice().run(std::vector(chainLength, call.get()));
  if (!total)
    return total.takeError();
  double each = std::max(
      static_cast<double>(*total) / static_cast<double>(chainLength), 1e3);
  if (each < 0.98 * bestNanoseconds)
    lastGain = Clock::now();
  bestNanoseconds = std::min(bestNanoseconds, each);
  chainLength =
      static_cast<size_t>(std::ceil(kReplayNanoseconds / bestNanoseconds));
  return each / bestNanoseconds;
}

void Heater::replayUntilStopped() {
  std::unique_lock lock(mutex);
  // The device's own lock is not fair either, and transfers need their turn.
  constexpr std::chrono::microseconds kPause(20);
  do {
    released.wait_for(lock, kPause);
    released.wait(lock, [&] { return !isWanted; });
    // The thread that times kernels meets a failing device too, and reports it.
  } while (!isStopped && !errorToBool(replay().takeError()));
}

llvm::Expected<bool> Heater::isWarm() {
  llvm::Expected<double> slowdown = replay();
  if (!slowdown)
    return slowdown.takeError();
  return *slowdown <= kWarm;
}

llvm::Error Heater::warmUp() {
  // The best time means little until it has stopped falling for this long.
  constexpr double kSettleSeconds = 0.7;
  constexpr double kPatienceSeconds = 3;
  for (Clock::time_point start = Clock::now();;) {
    llvm::Expected<double> slowdown = replay();
    if (!slowdown)
      return slowdown.takeError();
    double waited = getSecondsSince(start);
    hasSettled |= getSecondsSince(lastGain) > kSettleSeconds;
    if (hasSettled && *slowdown <= kWarm)
      return llvm::Error::success();
    // A device at its power limit stays somewhat slow, so the bar sinks.
    if (waited > kPatienceSeconds ||
        (hasSettled && *slowdown <= kWarm + 0.1 * (waited - 0.5))) {
      bestNanoseconds *= *slowdown;
      return llvm::Error::success();
    }
  }
}
