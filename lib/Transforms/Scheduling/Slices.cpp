// Cuts a problem whose tensors pass the target's limits into ones that do not.

#include "dwconv/Transforms/Scheduling/Slices.h"
#include "dwconv/Transforms/Scheduling/Geometry.h"

using namespace mlir;
using namespace mlir::dwconv;

/// The coarsest alignment that Vulkan, WebGPU or Metal may ask of a binding.
static constexpr int64_t kBindingAlignment = 256;
/// Cuts along a tensor's adjacent axis keep its widest accesses aligned.
static constexpr int64_t kCutAlignment = 16;

int64_t mlir::dwconv::getBytes(const Operand &operand) {
  Box stored = operand.extents;
  int64_t block = operand.layout.getBlock();
  int64_t &channels = stored[Axis::Channel];
  channels = std::min(channels, std::numeric_limits<int64_t>::max() / 16);
  channels = ceilDiv(channels, block) * block * operand.getElementBytes();
  return getVolume(stored);
}

/// Narrows `operand` to a box, and returns the bytes that its binding must
/// span.
static std::array<int64_t, 2> cutOperand(Operand &operand, const Box &origin,
                                         const Box &extents) {
  LayoutAttr layout = operand.layout;
  SmallVector<int64_t> strides = getDenseStrides<int64_t>(
      getPhysicalShape<int64_t>(layout, operand.extents, 1), 1);
  auto locate = [&](const Box &position) {
    return getOffset<int64_t>(getPhysicalIndex(layout, position), strides, 1);
  };
  operand.wholeExtents = operand.extents;
  Box last(0);
  for (Axis axis : layout.getOrder()) {
    operand.extents[axis] = extents[axis];
    last[axis] = origin[axis] + extents[axis] - 1;
  }
  if (getVolume(operand.extents) == 0)
    return {0, 0};
  last[Axis::Channel] |= layout.getBlock() - 1;
  int64_t bytes = operand.getElementBytes();
  int64_t begin =
      locate(origin) * bytes / kBindingAlignment * kBindingAlignment;
  operand.offset = locate(origin) - begin / bytes;
  return {begin, (locate(last) + 1) * bytes - begin};
}

/// Finds the input that a box of outputs reads along `axis`, and moves the
/// window to count from there. Returns its first position and its length.
static std::pair<int64_t, int64_t> cutWindow(Problem &problem, Axis axis,
                                             int64_t origin, int64_t outputs) {
  int64_t extent = problem.input.extents[axis];
  if (outputs == problem.output.extents[axis] && extent < kMaxCoordinate / 2)
    return {0, extent};
  Window &window = problem.window[axis];
  int64_t first = origin * window.stride - window.low;
  int64_t last = first + getInputSpan(problem, axis, outputs) - 1;
  int64_t begin = floorDiv(first, window.inputDilation);
  int64_t end = ceilDiv(last, window.inputDilation) + 1;
  if (problem.padMode == PadMode::Reflect) {
    begin = std::min(begin, 2 * (extent - 1) - last);
    end = std::max(end, 1 - first);
  }
  int64_t step = axis == getAdjacentAxis(problem.input) ? kCutAlignment : 1;
  begin = std::max<int64_t>(std::min(begin, extent - 1), 0) / step * step;
  end = std::min(ceilDiv(std::max(end, begin + 1), step) * step, extent);
  window.low = begin * window.inputDilation - first;
  return {begin, end - begin};
}

static Slice cut(const Problem &whole, const Box &origin, Box extents) {
  for (Axis axis : kAxes)
    extents[axis] =
        std::min(extents[axis], whole.output.extents[axis] - origin[axis]);
  Slice slice{whole, {}};
  Problem &problem = slice.problem;
  Box inputOrigin = origin;
  Box inputExtents = extents;
  int64_t groupInputs = whole.getTaps()[Axis::GroupInput];
  inputOrigin[Axis::Channel] =
      origin[Axis::Channel] / whole.multiplier * groupInputs;
  inputExtents[Axis::Channel] =
      extents[Axis::Channel] / whole.multiplier * groupInputs;
  for (Axis axis : kSpatialAxes)
    std::tie(inputOrigin[axis], inputExtents[axis]) =
        cutWindow(problem, axis, origin[axis], extents[axis]);

  for (Operand *operand : problem.getOperands()) {
    Box from = operand == &problem.input ? inputOrigin : origin;
    Box size = operand == &problem.input ? inputExtents : extents;
    bool followsPixels =
        operand == &problem.input || operand == &problem.output ||
        llvm::is_contained(llvm::make_pointer_range(problem.extras), operand);
    for (Axis axis : followsPixels ? ArrayRef<Axis>() : kTapAxes) {
      from[axis] = 0;
      size[axis] = operand->extents[axis];
    }
    llvm::append_range(slice.ranges, cutOperand(*operand, from, size));
  }
  return slice;
}

/// How many times an operand spanning `bytes` exceeds the limits; 0 if it fits.
static double getExcess(const Operand &operand, int64_t bytes,
                        TargetAttr target) {
  if (operand.layout.isTexture())
    return 0;
  auto over = [](int64_t value, int64_t limit) {
    return value > limit ? double(value) / double(limit) : 0;
  };
  int64_t maxBytes = std::min(target.getMaxBindingBytes() / 4 * 4,
                              kMaxElements * operand.getElementBytes());
  return over(bytes, maxBytes) +
         over(*llvm::max_element(operand.extents), kMaxCoordinate / 2);
}

static double getExcess(const Slice &slice, TargetAttr target) {
  double excess = 0;
  for (auto [index, operand] : llvm::enumerate(slice.problem.getOperands()))
    excess += getExcess(*operand, slice.ranges[2 * index + 1], target);
  return excess;
}

/// Halves a slice's extents along the axis that helps most, if any can be
/// halved.
static std::optional<Box> halve(const Problem &problem, const Box &size,
                                TargetAttr target) {
  std::optional<Box> best;
  double leastExcess = std::numeric_limits<double>::infinity();
  SmallVector<Axis> order = getThreadOrder(problem.output.layout);
  for (Axis axis : llvm::reverse(order)) {
    int64_t step = axis == getAdjacentAxis(problem.output) ? kCutAlignment : 1;
    if (axis == Axis::Channel) {
      bool needsBlocks =
          llvm::any_of(problem.getOperands(), [](const Operand *operand) {
            return !operand->layout.isPlain();
          });
      step = (needsBlocks ? kCutAlignment : step) * problem.multiplier;
    }
    Box half = size;
    half[axis] = ceilDiv(ceilDiv(size[axis], 2), step) * step;
    if (half[axis] >= size[axis] || (problem.state && axis == Axis::Width))
      continue;
    double excess = getExcess(cut(problem, Box(0), half), target);
    if (excess < leastExcess) {
      best = half;
      leastExcess = excess;
    }
  }
  return best;
}

SmallVector<Slice, 1> mlir::dwconv::planSlices(const Problem &problem,
                                               TargetAttr target) {
  SmallVector<const Operand *> operands = problem.getOperands();
  if (!problem.isStatic() ||
      llvm::all_of(operands, [&](const Operand *operand) {
        return getExcess(*operand, getBytes(*operand), target) == 0;
      }))
    return {{problem, {}}};
  // A slice is reached through an offset, which neither of these can take.
  constexpr int64_t kMaxBytes = kMaxSlices * kMaxElements * 4;
  if (llvm::any_of(operands, [](const Operand *operand) {
        return operand->isView || operand->layout.isTexture() ||
               getBytes(*operand) > kMaxBytes;
      }))
    return {};

  for (std::optional<Box> size = problem.output.extents; size;
       size = halve(problem, *size, target)) {
    Box counts;
    for (Axis axis : kAxes)
      counts[axis] = (*size)[axis]
                         ? ceilDiv(problem.output.extents[axis], (*size)[axis])
                         : 0;
    if (getVolume(counts) > kMaxSlices)
      break;
    SmallVector<Slice, 1> slices;
    for (const Box &number : enumerateBox(counts)) {
      slices.push_back(cut(problem, multiplyBoxes(number, *size), *size));
      if (getExcess(slices.back(), target) > 0)
        break;
    }
    if (!slices.empty() && getExcess(slices.back(), target) == 0)
      return slices;
  }
  return {};
}
