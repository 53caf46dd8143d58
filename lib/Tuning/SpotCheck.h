// Checks a large result by poisoning and downloading a few spans of it.

#ifndef DWCONV_LIB_TUNING_SPOTCHECK_H
#define DWCONV_LIB_TUNING_SPOTCHECK_H

#include "Rotation.h"
#include "dwconv/Reference/Interpreter.h"
#include "dwconv/Reference/Placement.h"

namespace mlir::dwconv {

struct ExpectedResult {
  LazyTensorPtr values;
  StorageOrder order;
};

/// Holds the reference's values, so that checking one more kernel is cheap.
class SpotCheck {
public:
  SpotCheck() = default;
  /// Takes `spans` of each result, its two ends among them, and compares
  /// `samples` elements in all. Every float in a span must have been written.
  SpotCheck(ArrayRef<ExpectedResult> results, int64_t spans, int64_t samples);

  /// Runs `call`, the first of `rotation`. Returns what is wrong with its
  /// results, if anything is.
  llvm::Expected<std::optional<std::string>> findFault(const Device &device,
                                                       const Rotation &rotation,
                                                       dwconv_call *call) const;

private:
  struct Sample {
    /// In elements, from the start of the span.
    int64_t offset;
    SmallVector<int64_t> position;
    Estimate expected;
  };

  struct Spot {
    Span span;
    dwconv_element_type type;
    int64_t count;
    std::vector<Sample> samples;

    std::optional<std::string> findFault(ArrayRef<uint8_t> bytes) const;
  };

  std::vector<Spot> spots;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_SPOTCHECK_H
