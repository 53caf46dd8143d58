// Random choices that are the same on every machine.

#ifndef TEST_INTEGRATION_CONFORMANCE_DICE_H
#define TEST_INTEGRATION_CONFORMANCE_DICE_H

#include "llvm/ADT/ArrayRef.h"

#include <random>

namespace mlir::dwconv::conformance {

class Dice {
public:
  explicit Dice(uint64_t seed) : engine(seed) {}

  /// Never zero, which as a seed often means "none".
  uint64_t drawSeed() { return engine() | 1; }
  /// Both ends count.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine() % (high - low + 1));
  }
  bool percent(int64_t chance) { return between(0, 99) < chance; }

  template <typename T>
  T pick(llvm::ArrayRef<T> choices) {
    return choices[engine() % choices.size()];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return pick(llvm::ArrayRef(choices));
  }
  template <typename Range>
  void shuffle(Range &range) {
    llvm::shuffle(range.begin(), range.end(), engine);
  }

private:
  std::mt19937_64 engine;
};

} // namespace mlir::dwconv::conformance

#endif // TEST_INTEGRATION_CONFORMANCE_DICE_H
