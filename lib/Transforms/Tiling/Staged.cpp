// The staged strategy: a workgroup copies its input, borders and all, to
// workgroup memory, and its threads read their tiles from there with no checks.

#include "Grid.h"
#include "Staging.h"
#include "Window.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

Index tiling::emitStaged(const Kernel &kernel) {
  KernelBuilder &builder = kernel.builder;
  const Schedule &schedule = kernel.schedule;
  Box box = getStagedBox(schedule);
  return forEachBox(kernel, box, [&](const Position &origin) {
    Index thread = getThreadId(kernel);
    StagedInput staged =
        stageInput(kernel, thread, planStaging(kernel.problem, box), origin);
    gpu::BarrierOp::create(builder);

    builder.ifThen(isLess(thread, getVolume(schedule.block)), [&] {
      Position number = splitId(builder, thread, toPosition(schedule.block),
                                getThreadOrder(kernel.output.layout), "tile");
      Tile tile{getTileOrigin(number, schedule.tile, schedule.spacing),
                schedule.tile, schedule.spacing, getColumnAxis(kernel.problem)};
      Condition hasOutputs;
      for (Axis axis : kAxes) {
        tile.origin[axis] = origin[axis] + tile.origin[axis];
        hasOutputs = hasOutputs & isLess(tile.origin[axis],
                                         kernel.output.getStoredExtent(axis));
      }
      builder.ifThen(hasOutputs, [&] { computeTile(kernel, tile, &staged); });
    });
  });
}
