// The counts that all strategies share.

#include "ThreadWork.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// The positions along one axis that a tile can meet.
struct Subgrid {
  Window window;
  int64_t inputs;
  int64_t outputs;
  int64_t spacing;
};

} // namespace

/// Outputs one dilation apart are an undilated convolution of their own.
static Subgrid getSubgrid(const Plan &plan, Axis axis) {
  const Window &window = plan.problem.window[axis];
  int64_t inputs = plan.problem.input.extents[axis];
  int64_t outputs = plan.problem.output.extents[axis];
  int64_t spacing = plan.schedule.spacing[axis];
  if (spacing != window.dilation || window.stride != 1 ||
      window.inputDilation != 1)
    return {window, inputs, outputs, spacing};
  return {{.low = ceilDiv(window.low, spacing)},
          ceilDiv(inputs, spacing),
          ceilDiv(outputs, spacing),
          1};
}

/// The pairs of an output and a tap that fall on the input, not on padding.
static double countRealProducts(const Window &window, int64_t inputs,
                                int64_t outputs, int64_t step, int64_t taps) {
  double products = 0;
  for (int64_t output : llvm::seq(outputs))
    for (int64_t tap : llvm::seq(taps))
      if (int64_t position = output * step + tap * window.dilation - window.low;
          position >= 0 && position < inputs * window.inputDilation)
        ++products;
  return products;
}

AxisWork Plan::countAxis(Axis axis) const {
  auto [window, inputs, extent, spacing] = getSubgrid(*this, axis);
  int64_t outputs = std::min(schedule.tile[axis], extent);
  int64_t step = spacing * window.stride;
  int64_t perPass = unrolled[axis];
  int64_t span = (outputs - 1) * step + (perPass - 1) * window.dilation;
  auto lines = double(
      std::min(outputs * perPass, span / std::gcd(step, window.dilation) + 1));
  AxisWork along{.taps = double(taps[axis]),
                 .passes = double(taps[axis]) / double(perPass)};
  along.products = double(outputs) * along.taps;

  int64_t covered = schedule.tile[axis] * spacing;
  bool isWhole = outputs == extent && spacing == 1 && !hasRunTimeSizes;
  int64_t high = (ceilDiv(extent, covered) * covered - 1) * window.stride +
                 (taps[axis] - 1) * window.dilation + 1 - window.low -
                 inputs * window.inputDilation;
  double share = 1;
  if (isWhole && along.passes == 1 && problem.padsWithZero) {
    // Taps on padding are left out when the kernel is built.
    along.products = countRealProducts(window, inputs, outputs, step, perPass);
    lines = std::min(lines, double(inputs * window.inputDilation));
  } else if (along.passes > 1 && skipsPaddedPasses(problem, axis)) {
    share = std::min(1.0, double(inputs + span) /
                              double(taps[axis] * window.dilation));
  }
  if (along.passes > 1 || (hasRunTimeSizes && inputs > 1))
    along.maskedLines =
        window.low > 0 || high > 0 || hasRunTimeSizes ? lines : 0;
  else if (!isWhole)
    along.maskedLines =
        std::min(lines, double(std::max<int64_t>(window.low, 0) +
                               std::max<int64_t>(high, 0)) /
                            double(std::gcd(step, window.dilation)));
  // A spread input is skipped only if every tile meets it in the same phase.
  double density = covered * window.stride % window.inputDilation == 0
                       ? 1 / double(window.inputDilation)
                       : 1;
  along.passes *= share;
  along.taps *= share;
  along.products *= share * density;
  along.lines = std::max(lines * density, 1.0) * along.passes;
  along.maskedLines *= density * along.passes;
  return along;
}

double Plan::countEpilogue() const {
  double count = 0;
  for (OperationName op : problem.epilogue) {
    StringRef name = op.stripDialect();
    if (op.getDialectNamespace() == "math")
      count += name == "exp" ? 3 : 12;
    else
      count += name == "divf" ? 3 : name.contains("imumf") ? 2 : 1;
  }
  return count;
}

double Plan::countPassCopies() const {
  double copies = 1;
  for (Axis axis : kTapAxes)
    copies *= 1 + double(taps[axis] % unrolled[axis]) / double(unrolled[axis]);
  return copies;
}
