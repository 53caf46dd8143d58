// The host's clock, for budgets and time-outs.

#ifndef DWCONV_LIB_TUNING_CLOCK_H
#define DWCONV_LIB_TUNING_CLOCK_H

#include <chrono>

namespace mlir::dwconv {

using Clock = std::chrono::steady_clock;

inline double getSecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_CLOCK_H
