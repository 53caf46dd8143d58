// Judges results against estimates, and words the mismatches.

#include "dwconv/Execution/Compare.h"
#include "dwconv/Execution/Bindings.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Reference/Placement.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <random>

using namespace mlir;
using namespace mlir::dwconv;

namespace {

class NearValues final : public LazyTensor {
public:
  NearValues(HostTensor tensor, double tolerance)
      : LazyTensor(tensor.getShape(), tensor.getType()),
        values(std::move(tensor)), tolerance(tolerance) {
    double squares = 0;
    for (int64_t index = 0; index < values.size(); ++index)
      if (double value = values.get(index); std::isfinite(value))
        squares += value * value;
    rootMeanSquare = std::sqrt(squares / static_cast<double>(values.size()));
  }

  Estimate get(int64_t index) override {
    double value = values.get(index);
    if (!std::isfinite(value))
      return Estimate::exactly(value);
    double slack = tolerance * (std::abs(value) + rootMeanSquare);
    return {value, value - slack, value + slack};
  }

private:
  HostTensor values;
  double tolerance;
  double rootMeanSquare;
};

} // namespace

LazyTensorPtr mlir::dwconv::expectNear(HostTensor values,
                                       std::optional<double> tolerance) {
  dwconv_element_type type = values.getType();
  double narrow = type == DWCONV_F16 ? 0x1p-9 : 0x1p-6;
  double share = tolerance.value_or(type == DWCONV_F32 ? 1e-5 : narrow);
  return std::make_shared<NearValues>(std::move(values),
                                      isFloatElement(type) ? share : 0);
}

/// Returns sorted indices: `samples` random ones, and any that hold poison.
static std::vector<int64_t> drawSamples(const HostTensor &tensor,
                                        int64_t samples) {
  std::vector<int64_t> indices;
  std::mt19937_64 random(tensor.size());
  for (int64_t sample = 0; sample < samples; ++sample) {
    int64_t index = 0;
    for (int64_t extent : tensor.getShape()) {
      // Half of all positions are among the first or last three.
      uint64_t kind = random() % 4;
      auto at = static_cast<int64_t>(
          random() % (kind < 2 ? std::min<int64_t>(extent, 3) : extent));
      index = (index * extent) + (kind == 0 ? extent - 1 - at : at);
    }
    indices.push_back(index);
  }

  // Poison is an ordinary value among bytes, so their search is cut short.
  for (auto at = findPoisonedElement(tensor);
       at && std::ssize(indices) < 2 * samples;
       at = findPoisonedElement(tensor, *at + 1))
    indices.push_back(*at);
  llvm::sort(indices);
  indices.erase(llvm::unique(indices), indices.end());
  return indices;
}

static void recordError(Agreement &agreement, const Estimate &expected,
                        double actual) {
  double error = std::abs(actual - expected.value);
  if (!std::isfinite(error) || error == 0)
    return;
  double bound =
      std::abs((actual > expected.value ? expected.high : expected.low) -
               expected.value);
  agreement.largestError = std::max(agreement.largestError, error);
  agreement.largestShareOfBound =
      std::max(agreement.largestShareOfBound, error / bound);
}

static llvm::Error describeMismatch(const HostTensor &actual, int64_t index,
                                    const Estimate &expected) {
  auto spell = [](double value) {
    return llvm::to_string(llvm::format("%.9g", value));
  };
  SmallVector<int64_t> position = getRowMajorPosition(actual.getShape(), index);
  std::string range;
  if (expected.low < expected.high)
    range = " (tolerance: " + spell(expected.low) + " to " +
            spell(expected.high) + ")";
  return formatError("at [{0}]: expected {1}{2}, got {3}",
                     llvm::iterator_range(position), spell(expected.value),
                     range, spell(actual.get(index)));
}

static llvm::Error compareTensor(const HostTensor &actual, LazyTensor &expected,
                                 int64_t samples, Agreement &agreement) {
  if (llvm::Error error =
          checkTensorType(expected.getShape(), expected.getType(),
                          actual.getShape(), actual.getType()))
    return error;
  bool isSampled = samples > 0 && samples < actual.size();
  std::vector<int64_t> indices;
  if (isSampled)
    indices = drawSamples(actual, samples);
  int64_t count = isSampled ? std::ssize(indices) : actual.size();
  int64_t mismatches = 0;
  int64_t first = 0;
  for (int64_t step = 0; step < count; ++step) {
    int64_t index = isSampled ? indices[step] : step;
    Estimate estimate = expected.get(index);
    if (estimate.admits(actual.get(index)))
      recordError(agreement, estimate, actual.get(index));
    else if (mismatches++ == 0)
      first = index;
  }
  agreement.elementsCompared += count;
  if (mismatches == 0)
    return llvm::Error::success();
  return withContext(
      llvm::formatv("{0} of {1} elements differ", mismatches, count),
      describeMismatch(actual, first, expected.get(first)));
}

llvm::Expected<Agreement>
mlir::dwconv::compareResults(ArrayRef<HostTensor> actual,
                             ArrayRef<LazyTensorPtr> expected,
                             int64_t samples) {
  if (actual.size() != expected.size())
    return formatError("expected {0} results, got {1}", expected.size(),
                       actual.size());
  Agreement agreement;
  for (auto [index, tensor, estimates] : llvm::enumerate(actual, expected))
    if (llvm::Error error =
            compareTensor(tensor, *estimates, samples, agreement))
      return withContext("result " + Twine(index), std::move(error));
  return agreement;
}

llvm::Expected<Agreement>
mlir::dwconv::checkResults(func::FuncOp function,
                           ArrayRef<HostTensor> arguments,
                           ArrayRef<HostTensor> results, int64_t samples) {
  llvm::Expected<SmallVector<LazyTensorPtr>> expected =
      interpret(function, arguments);
  if (!expected)
    return expected.takeError();
  return compareResults(results, *expected, samples);
}
