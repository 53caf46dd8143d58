// Numbers workgroups and threads, and turns their numbers into positions.

#include "Grid.h"
#include "dwconv/Dialect/KernelOps.h"
#include "dwconv/Transforms/Scheduling/Slices.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

Grid tiling::getGrid(Index workgroups, TargetAttr target) {
  if (workgroups.getRange().max <= target.getMaxGrid())
    return {workgroups, 1};
  Index rows = floorDiv(workgroups, target.getMaxGrid()) + 1;
  return {floorDiv(workgroups + rows - 1, rows), rows};
}

/// Asks for this workgroup's even share of the input's bytes. Workgroups pass
/// through memory in order, so that is about what it and its neighbors will
/// read. Drivers issue a long tile's loads only a few at a time, so one wait
/// for memory can replace many.
static void prefetchInput(const Kernel &kernel, Index id, Index workgroups) {
  const Operand &input = kernel.problem.input;
  if (!kernel.problem.isStatic() || input.layout.isTexture() || input.isView ||
      input.wholeExtents)
    return;
  // The bytes that one miss brings in, and the most misses worth starting.
  constexpr int64_t kFetchBytes = 32;
  constexpr int64_t kMostFetches = 16;
  int64_t fetches = getBytes(input) / kFetchBytes;
  int64_t share = ceilDiv(fetches, workgroups.getOffset());
  int64_t threads = kernel.schedule.threads;
  Index thread = getThreadId(kernel);
  SmallVector<Value> offsets;
  for (int64_t first = 0; first < std::min(share, kMostFetches * threads);
       first += threads) {
    Index fetch = min(id * share + min(thread + first, share - 1), fetches - 1);
    offsets.push_back(kernel.builder.getValue(
        fetch * (kFetchBytes / input.getElementBytes())));
  }
  if (!offsets.empty())
    PrefetchOp::create(kernel.builder, kernel.input.handle, offsets);
}

Index tiling::getWorkgroupId(const Kernel &kernel, Index workgroups) {
  KernelBuilder &builder = kernel.builder;
  auto getAlong = [&](gpu::Dimension dimension, Index count,
                      StringRef name) -> Index {
    return count == 1
               ? 0
               : builder.getId(gpu::BlockIdOp::create(builder, dimension),
                               count, name);
  };
  Grid grid = getGrid(workgroups, kernel.target);
  Index column = getAlong(gpu::Dimension::x, grid.columns, "grid_column");
  Index id = getAlong(gpu::Dimension::y, grid.rows, "grid_row") * grid.columns +
             column;
  if (kernel.schedule.prefetch)
    prefetchInput(kernel, id, workgroups);
  return id;
}

Index tiling::getThreadId(const Kernel &kernel) {
  Value id = gpu::ThreadIdOp::create(kernel.builder, gpu::Dimension::x);
  return kernel.builder.getId(id, kernel.schedule.threads, "local_id");
}

Index tiling::multiplyAll(const Position &counts) {
  return std::accumulate(counts.begin(), counts.end(), Index(1),
                         std::multiplies());
}

Position tiling::takeDigits(Index &id, const Position &counts,
                            ArrayRef<Axis> order) {
  Position digits;
  for (Axis axis : order) {
    digits[axis] = floorMod(id, counts[axis]);
    id = floorDiv(id, counts[axis]);
  }
  return digits;
}

Position tiling::splitId(KernelBuilder &builder, Index id,
                         const Position &counts, ArrayRef<Axis> order,
                         StringRef name) {
  while (order.size() > 1 && counts[order.back()] == 1)
    order = order.drop_back();
  Position digits = takeDigits(id, counts, order.drop_back());
  digits[order.back()] = id;
  for (Axis axis : order)
    digits[axis] = builder.assumeBelow(digits[axis], counts[axis],
                                       name + "_" + stringifyAxis(axis));
  return digits;
}

Position tiling::countBoxes(const Kernel &kernel, const Box &size) {
  Position counts;
  for (Axis axis : kAxes)
    counts[axis] = ceilDiv(kernel.output.getStoredExtent(axis), size[axis]);
  // State moves on even when there are no outputs.
  if (kernel.state && counts[Axis::Width] == 0)
    counts[Axis::Width] = 1;
  return counts;
}

Index tiling::forEachBox(const Kernel &kernel, const Box &size, int64_t teams,
                         function_ref<Index()> getTeam,
                         function_ref<void(const Position &)> body) {
  Position counts = countBoxes(kernel, size);
  Index workgroups = ceilDiv(multiplyAll(counts), teams);
  if (workgroups == 0)
    return 0;
  Index id = getWorkgroupId(kernel, workgroups) * teams;
  id = id + getTeam();
  kernel.builder.ifThen(isLess(id, multiplyAll(counts)), [&] {
    Position origin =
        splitId(kernel.builder, id, counts,
                getThreadOrder(kernel.problem.output.layout), "box");
    for (Axis axis : kAxes)
      origin[axis] = origin[axis] * size[axis];
    body(origin);
  });
  return workgroups;
}

Position tiling::getTileOrigin(const Position &number, const Box &size,
                               const Box &spacing) {
  Position origin;
  for (Axis axis : kAxes)
    origin[axis] =
        floorDiv(number[axis], spacing[axis]) * (size[axis] * spacing[axis]) +
        floorMod(number[axis], spacing[axis]);
  return origin;
}
