// The staged strategy: a workgroup copies its input, borders and all, to
// workgroup memory, and its threads read their tiles from there with no checks.

#include "Grid.h"

#include "Window.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

/// Stores in `destination` the elements that `produce` gives for each position
/// in `counts`. Neighboring threads take neighbors along `order`'s first axis.
static void
fillShared(const Kernel &kernel, Index thread, const Tensor &destination,
           const Box &counts, ArrayRef<Axis> order,
           function_ref<SmallVector<Element>(const Position &)> produce) {
  KernelBuilder &builder = kernel.builder;
  int64_t count = getVolume(counts);
  int64_t threads = kernel.schedule.threads;
  auto [passes, unrolled] = shareAmongThreads(count, threads);
  builder.loop("round", 0, ceilDiv(passes, unrolled), {}, [&](Index round) {
    // Every load of a round is under way before its first store waits for one.
    SmallVector<std::pair<Condition, SmallVector<Element>>> stores;
    for (int64_t pass : llvm::seq(unrolled)) {
      Index id = (round * unrolled + pass) * threads + thread;
      Position position = splitId(builder, min(id, count - 1),
                                  toPosition(counts), order, destination.name);
      stores.emplace_back(isLess(id, count), produce(position));
    }
    for (auto &[exists, elements] : stores)
      builder.ifThen(exists, [&] { write(builder, destination, elements); });
  });
}

/// Copies the input of the box of outputs at `origin`. A barrier must follow.
static StagedInput stageInput(const Kernel &kernel, Index thread,
                              const StagingPlan &plan, const Position &origin) {
  StagedInput staged{addSharedTensor(kernel.builder, "staged", plan.elementType,
                                     plan.extents, plan.strides, plan.size),
                     {}};
  Box counts;
  for (Axis axis : kAxes) {
    staged.origin[axis] =
        origin[axis] * kernel.window[axis].stride + plan.start[axis];
    counts[axis] = plan.extents[axis] / plan.unit[axis];
  }
  staged.origin[Axis::Channel] =
      floorDiv(origin[Axis::Channel], kernel.problem.multiplier) *
      kernel.taps[Axis::GroupInput];

  fillShared(kernel, thread, staged.tensor, counts,
             getThreadOrder(kernel.input.layout), [&](const Position &number) {
               SmallVector<Element> elements;
               SmallVector<Site> sites;
               for (const Box &step : enumerateBox(plan.unit)) {
                 Position &position = elements.emplace_back().position;
                 Site &site = sites.emplace_back();
                 for (Axis axis : kAxes) {
                   position[axis] = number[axis] * plan.unit[axis] + step[axis];
                   site.merge(Site::along(kernel, axis,
                                          staged.origin[axis] + position[axis]),
                              axis);
                 }
               }
               for (auto [element, value] : llvm::zip_equal(
                        elements, InputReader(kernel, 1).read(sites)))
                 element.lane = {value};
               return elements;
             });
  return staged;
}

Index tiling::emitStaged(const Kernel &kernel) {
  KernelBuilder &builder = kernel.builder;
  const Schedule &schedule = kernel.schedule;
  Box box = getStagedBox(schedule);
  return forEachBox(
      kernel, box, 1, [] { return Index(); },
      [&](const Position &origin) {
        Index thread = getThreadId(kernel);
        StagedInput staged = stageInput(
            kernel, thread, planStaging(kernel.problem, box), origin);
        gpu::BarrierOp::create(builder);

        builder.ifThen(isLess(thread, getVolume(schedule.block)), [&] {
          Position number =
              splitId(builder, thread, toPosition(schedule.block),
                      getThreadOrder(kernel.output.layout), "tile");
          Tile tile{getTileOrigin(number, schedule.tile, schedule.spacing),
                    schedule.tile, schedule.spacing,
                    getColumnAxis(kernel.problem)};
          Condition hasOutputs;
          for (Axis axis : kAxes) {
            tile.origin[axis] = origin[axis] + tile.origin[axis];
            hasOutputs =
                hasOutputs &
                isLess(tile.origin[axis], kernel.output.getStoredExtent(axis));
          }
          builder.ifThen(hasOutputs, [&] {
            computeTile(kernel, tile, schedule.unroll, &staged);
          });
        });
      });
}
