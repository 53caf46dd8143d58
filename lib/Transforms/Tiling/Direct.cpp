// The direct strategy: each thread reads the input of its own tile.

#include "Grid.h"
#include "Window.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

/// Writes the state for the next call: the last positions of state and input.
static void emitNewState(const Kernel &kernel, const Tensor &newState,
                         Tile tile) {
  int64_t length = kernel.problem.window[Axis::Width].low;
  tile.size[Axis::Width] = getStateStep(kernel.problem);
  tile.spacing[Axis::Width] = 1;
  kernel.builder.loop(
      "kept", 0, length / tile.size[Axis::Width], {}, [&](Index pass) {
        tile.origin[Axis::Width] = pass * tile.size[Axis::Width];
        InputReader reader(kernel, 1);
        SmallVector<Element> elements;
        for (const Box &step : enumerateBox(tile.size))
          elements.push_back({tile.origin + step, {}});
        SmallVector<Site> sites;
        for (const Element &element : elements) {
          sites.push_back({element.position});
          Index &column = sites.back().position[Axis::Width];
          column = column + kernel.input.extents[Axis::Width] - length;
        }
        for (auto [element, value] :
             llvm::zip_equal(elements, reader.readContinued(sites)))
          element.lane = {value};
        write(kernel.builder, newState, elements);
      });
}

Index tiling::emitDirect(const Kernel &kernel) {
  KernelBuilder &builder = kernel.builder;
  Tile tile{.size = kernel.schedule.tile,
            .spacing = kernel.schedule.spacing,
            .columnAxis = getColumnAxis(kernel.problem)};
  Position tiles = countBoxes(kernel, multiplyBoxes(tile.size, tile.spacing));
  Box block = kernel.schedule.block;
  Position blocks;
  for (Axis axis : kAxes) {
    tiles[axis] = tiles[axis] * tile.spacing[axis];
    block[axis] =
        std::clamp<int64_t>(tiles[axis].getRange().max, 1, block[axis]);
    blocks[axis] = ceilDiv(tiles[axis], block[axis]);
  }
  Index workgroups =
      ceilDiv(multiplyAll(blocks) * getVolume(block), kernel.schedule.threads);
  if (workgroups == 0)
    return 0;

  // Threads are numbered through a block and then from block to block, with no
  // regard to workgroups, so that none is idle but in the last.
  SmallVector<Axis> order = getThreadOrder(kernel.problem.output.layout);
  Index id = getWorkgroupId(kernel, workgroups) * kernel.schedule.threads;
  id = id + getThreadId(kernel);
  Position number = takeDigits(id, toPosition(block), order);
  while (order.size() > 1 && blocks[order.back()] == 1)
    order.pop_back();
  Position outer = takeDigits(id, blocks, ArrayRef(order).drop_back());
  outer[order.back()] = id;
  Condition hasTile;
  for (Axis axis : kAxes) {
    number[axis] = outer[axis] * block[axis] + number[axis];
    hasTile = hasTile & isLess(number[axis], tiles[axis]);
  }

  builder.ifThen(hasTile, [&] {
    for (Axis axis : kAxes)
      number[axis] = builder.assumeBelow(number[axis], tiles[axis],
                                         "tile_" + stringifyAxis(axis));
    tile.origin = getTileOrigin(number, tile.size, tile.spacing);
    computeTile(kernel, tile, kernel.schedule.unroll, nullptr);
    if (kernel.newState)
      builder.ifThen(isLess(number[Axis::Width], 1),
                     [&] { emitNewState(kernel, *kernel.newState, tile); });
  });
  return workgroups;
}
