// Where in memory the accesses of neighboring threads fall.

#include "Footprint.h"
#include "Workload.h"

using namespace mlir;
using namespace mlir::dwconv;

Box mlir::dwconv::getNeighbors(const Problem &problem, const Schedule &schedule,
                               int64_t threads) {
  SmallVector<Axis> order = getThreadOrder(problem.output.layout);
  Box covered(1);
  for (bool acrossBlocks : {false, true}) {
    for (Axis axis : order) {
      int64_t tiles = std::max<int64_t>(
          ceilDiv(problem.output.extents[axis], schedule.tile[axis]), 1);
      int64_t room = acrossBlocks ? ceilDiv(tiles, covered[axis])
                                  : std::min(tiles, schedule.block[axis]);
      int64_t taken = std::min(room, threads);
      covered[axis] *= taken;
      threads = ceilDiv(threads, taken);
    }
  }
  return covered;
}

double mlir::dwconv::countLines(const Operand &operand, const Box &tiles,
                                const Box &step, double accessBytes) {
  double lines = 1;
  double bytes = accessBytes;
  auto stride = double(operand.getElementBytes());
  auto addAxis = [&](double count, double distance) {
    // A step within a line stretches the run; a longer one repeats it.
    if (distance <= std::max(bytes, kLineBytes))
      bytes += (count - 1) * distance;
    else
      lines *= count;
  };
  int64_t block = operand.layout.getBlock();
  int64_t inBlock =
      std::clamp<int64_t>(block / std::max<int64_t>(step[Axis::Channel], 1), 1,
                          tiles[Axis::Channel]);
  addAxis(double(inBlock), stride * double(step[Axis::Channel]));
  stride *= double(block);
  for (Axis axis : llvm::reverse(operand.layout.getOrder())) {
    bool isChannel = axis == Axis::Channel;
    addAxis(double(tiles[axis]) / double(isChannel ? inBlock : 1),
            stride *
                double(isChannel ? ceilDiv(step[axis], block) : step[axis]));
    stride *= double(isChannel ? ceilDiv(operand.extents[axis], block)
                               : operand.extents[axis]);
  }
  return std::min(
      lines * (1 + (bytes - std::min(bytes, kLineBytes * 0.75)) / kLineBytes),
      kWarp);
}

Footprint mlir::dwconv::getInputFootprint(const Problem &problem,
                                          const Box &outputs) {
  constexpr double kSectorBytes = 32;
  Box taps = problem.getTaps();
  const Operand &input = problem.input;
  double runs = 1;
  double runBytes = double(input.getElementBytes() * input.layout.getBlock());
  bool isRun = true;
  for (Axis axis : llvm::reverse(input.layout.getOrder())) {
    int64_t extent = input.extents[axis];
    int64_t span = getInputSpan(problem, axis, outputs[axis]) /
                   problem.window[axis].inputDilation;
    if (axis == Axis::Channel) {
      span = ceilDiv(ceilDiv(outputs[axis], problem.multiplier) *
                         taps[Axis::GroupInput],
                     input.layout.getBlock());
      extent = ceilDiv(extent, input.layout.getBlock());
    } else if (axis != Axis::GroupInput) {
      span = std::min(span, outputs[axis] * taps[axis]);
    } else {
      span = outputs[axis];
    }
    (isRun ? runBytes : runs) *=
        double(std::clamp<int64_t>(span, 1, std::max<int64_t>(extent, 1)));
    isRun = isRun && span >= extent;
  }
  return {runs, std::ceil(runBytes / kSectorBytes) * kSectorBytes};
}
