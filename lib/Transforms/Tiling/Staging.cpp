// Fills workgroup memory, with all of a workgroup's threads taking part.

#include "Staging.h"
#include "Grid.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

void tiling::fillShared(
    const Kernel &kernel, Index thread, const Tensor &destination,
    const Box &counts, ArrayRef<Axis> order,
    function_ref<SmallVector<Element>(const Position &)> produce) {
  KernelBuilder &builder = kernel.builder;
  int64_t count = getVolume(counts);
  int64_t threads = kernel.schedule.threads;
  auto [passes, unrolled] = shareAmongThreads(count, threads);
  builder.loop("round", 0, ceilDiv(passes, unrolled), 1, {}, [&](Index round) {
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

StagedInput tiling::stageInput(const Kernel &kernel, Index thread,
                               const StagingPlan &plan,
                               const Position &origin) {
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
