// Chooses the elements to check, and compares them with the reference.

#include "SpotCheck.h"
#include "dwconv/Execution/Bindings.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <random>

using namespace mlir;
using namespace mlir::dwconv;

/// Covers several rows of a typical layer, and so its left and right borders.
static constexpr int64_t kSpanElements = 1 << 15;

/// Returns the position of the element at `offset`, or nullopt in a spare lane.
static std::optional<SmallVector<int64_t>>
findPosition(const StorageOrder &order, ArrayRef<int64_t> shape,
             int64_t offset) {
  SmallVector<int64_t> stored =
      getRowMajorPosition(order.getPhysicalShape(shape), offset);
  SmallVector<int64_t> position(shape.size());
  for (auto [dim, at] : llvm::zip(order.dims, stored))
    position[dim] =
        dim == order.blockedDim ? at * order.block + stored.back() : at;
  if (order.blockedDim &&
      position[*order.blockedDim] >= shape[*order.blockedDim])
    return std::nullopt;
  return position;
}

/// Returns where each span of `count` elements starts, in whole words.
static SmallVector<int64_t> drawStarts(int64_t total, int64_t count,
                                       int64_t spans, std::mt19937_64 &random) {
  if (count == total)
    return {0};
  SmallVector<int64_t> starts = {
      0, static_cast<int64_t>(llvm::alignTo(total - count, 4))};
  while (std::ssize(starts) < spans)
    starts.push_back(llvm::alignDown(random() % (total - count), 4));
  return starts;
}

SpotCheck::SpotCheck(ArrayRef<ExpectedResult> results, int64_t spans,
                     int64_t samples) {
  std::mt19937_64 random(samples);
  for (auto [index, result] : llvm::enumerate(results)) {
    LazyTensor &values = *result.values;
    SmallVector<int64_t> strides = getRowMajorStrides(values.getShape());
    int64_t total =
        llvm::product_of(result.order.getPhysicalShape(values.getShape()));
    if (total == 0)
      continue;
    bool isWhole =
        !result.order.coordinateRanks.empty() || total <= spans * kSpanElements;
    int64_t length = isWhole ? total : kSpanElements;
    SmallVector<int64_t> starts = drawStarts(total, length, spans, random);
    for (int64_t start : starts) {
      int64_t count = std::min(length, total - start);
      uint64_t width = getElementBytes(values.getType());
      Spot spot{{index, start * width, llvm::alignTo(count * width, 4)},
                values.getType(),
                count};
      int64_t share = std::min(count, samples / std::ssize(starts));
      for (int64_t sample = 0; sample < share; ++sample) {
        // One from each of `share` equal parts, and the span's very ends.
        int64_t low = sample * count / share;
        int64_t high = (sample + 1) * count / share;
        int64_t offset = sample == 0           ? low
                         : sample + 1 == share ? high - 1
                                               : low + random() % (high - low);
        if (auto position =
                findPosition(result.order, values.getShape(), start + offset))
          spot.samples.push_back(
              {offset, *position,
               values.get(std::inner_product(strides.begin(), strides.end(),
                                             position->begin(), int64_t{0}))});
      }
      spots.push_back(std::move(spot));
    }
  }
}

std::optional<std::string>
SpotCheck::Spot::findFault(ArrayRef<uint8_t> bytes) const {
  HostTensor actual({count}, type);
  llvm::copy(bytes.take_front(actual.getBytes().size()),
             actual.getBytes().begin());
  for (const Sample &sample : samples)
    if (double value = actual.get(sample.offset);
        !sample.expected.admits(value))
      return llvm::formatv(
          "result {0} at [{1}]: expected {2:e} to {3:e}, got {4:e}",
          span.result, llvm::iterator_range(sample.position),
          sample.expected.low, sample.expected.high, value);
  // Any bits are a fair value for an integer.
  if (isFloatElement(type))
    if (std::optional<int64_t> offset = findPoisonedElement(actual, 0))
      return llvm::formatv("result {0} at byte {1}: expected a value, got none",
                           span.result,
                           span.offset + *offset * getElementBytes(type));
  return std::nullopt;
}

llvm::Expected<std::optional<std::string>>
SpotCheck::findFault(const Device &device, const Rotation &rotation,
                     dwconv_call *call) const {
  for (const Spot &spot : spots)
    if (llvm::Error error = rotation.fill(spot.span, getPoisonByte(spot.type)))
      return error;
  if (llvm::Error error = device.run(call).takeError())
    return error;
  for (const Spot &spot : spots) {
    llvm::Expected<std::vector<uint8_t>> bytes = rotation.read(spot.span);
    if (!bytes)
      return bytes.takeError();
    if (std::optional<std::string> fault = spot.findFault(*bytes))
      return fault;
  }
  return std::nullopt;
}
