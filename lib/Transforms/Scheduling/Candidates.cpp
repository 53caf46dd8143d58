// The schedules worth estimating.

#include "Candidates.h"
#include "Legality.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

using Counts = SmallVector<int64_t>;
using Schedules = SmallVector<Schedule, 0>;

/// The most that a box may count along an axis.
static constexpr int64_t kMaxCount = 1024;

static Counts sortUnique(Counts counts) {
  llvm::sort(counts);
  counts.erase(llvm::unique(counts), counts.end());
  return counts;
}

/// Replaces each schedule by a copy for each of `counts`.
static void vary(Schedules &schedules, ArrayRef<int64_t> counts,
                 function_ref<int64_t &(Schedule &)> getField) {
  Schedules varied;
  for (const Schedule &schedule : schedules)
    for (int64_t count : counts)
      getField(varied.emplace_back(schedule)) = count;
  schedules = std::move(varied);
}

static void vary(Schedules &schedules, Box Schedule::*box, Axis axis,
                 ArrayRef<int64_t> counts) {
  vary(schedules, counts,
       [&](Schedule &schedule) -> int64_t & { return (schedule.*box)[axis]; });
}

/// Of `counts`, those that cut `extent` into parts with little left idle.
static Counts keepEconomical(ArrayRef<int64_t> counts, int64_t extent) {
  Counts kept = {1};
  for (int64_t count : counts)
    if (ceilDiv(extent, count) * count * 5 <= extent * 6)
      kept.push_back(count);
  return sortUnique(kept);
}

static Counts listChannelCounts(const Problem &problem) {
  if (problem.output.layout.isTexture())
    return {4};
  Counts counts = {1};
  for (const Operand *operand : {&problem.input, &problem.output})
    if (getAdjacentAxis(*operand) == Axis::Channel)
      for (int64_t lanes = 2; lanes <= getMaxLanes(*operand); lanes *= 2)
        if (lanes <= 2 * getLanes(*operand, lanes))
          counts.push_back(lanes);
  // A group's outputs share their inputs.
  for (int64_t count : {2, 3, 4, 6, 8})
    if (problem.multiplier > 1 &&
        (problem.multiplier % count == 0 || count == 2 * problem.multiplier))
      counts.push_back(count);
  return sortUnique(counts);
}

static Counts listPixelCounts(const Problem &problem, const Problem &typical,
                              Axis axis, int64_t spacing) {
  int64_t extent = ceilDiv(typical.output.extents[axis], spacing);
  int64_t spread = problem.window[axis].inputDilation;
  if (spread > 1 && spread <= 8)
    return {spread, 2 * spread, 4 * spread};
  if (axis == Axis::Depth)
    return keepEconomical({2, 4}, extent);
  if (ShapedType::isDynamic(problem.output.extents[axis]))
    return {1, 2, 4, 8};
  Counts counts = {2, 3, 4, 5, 6, 7, 8, 11, 12, 14, 16};
  if (axis == getColumnAxis(typical))
    counts.append({20, 28, 32});
  if (extent <= 20)
    counts.append({std::max<int64_t>(extent, 1),
                   std::max<int64_t>(ceilDiv(extent, 2), 1)});
  return keepEconomical(counts, extent);
}

/// Unrolls the whole window, or loops over its outer axes, or over all of them.
static SmallVector<Box> listUnrollings(const Problem &problem) {
  constexpr int64_t kLongestRow = 32;
  Box taps = problem.getTaps();
  Box unroll(1);
  SmallVector<Box> unrollings;
  for (Axis axis : {Axis::GroupInput, Axis::Width, Axis::Height, Axis::Depth}) {
    if (taps[axis] <= 1)
      continue;
    if (axis != Axis::GroupInput && axis != Axis::Width &&
        getVolume(unroll) > 3)
      unrollings.push_back(unroll);
    unroll[axis] = taps[axis] <= (axis == Axis::GroupInput ? 8 : kLongestRow)
                       ? taps[axis]
                       : 8;
  }
  unrollings.push_back(unroll);
  return unrollings;
}

Schedules mlir::dwconv::listTiles(const Problem &problem,
                                  const Problem &typical, TargetAttr target) {
  // Outputs one dilation apart share their inputs, as neighbors do without it.
  Schedule dense{.threads = std::min<int64_t>(target.getMaxThreads(), 128)};
  Schedules all;
  Schedules spacings = {dense};
  for (Axis axis : kSpatialAxes) {
    const Window &window = problem.window[axis];
    if (window.stride == 1 && window.dilation > 1 &&
        window.dilation <= kMaxCount)
      vary(spacings, &Schedule::spacing, axis,
           axis == getAdjacentAxis(typical.output) ? Counts{1, window.dilation}
                                                   : Counts{window.dilation});
  }
  for (const Schedule &spaced : spacings) {
    Schedules schedules = {spaced};
    vary(schedules, &Schedule::tile, Axis::Channel, listChannelCounts(problem));
    for (Axis axis : kSpatialAxes)
      vary(schedules, &Schedule::tile, axis,
           listPixelCounts(problem, typical, axis, spaced.spacing[axis]));
    // With few pixels, only the batch can share a thread's weights.
    if (typical.output.extents[Axis::Height] *
            typical.output.extents[Axis::Width] <=
        4)
      vary(schedules, &Schedule::tile, Axis::Batch,
           keepEconomical({2, 4}, typical.output.extents[Axis::Batch]));

    // Past these sizes a tile spills registers, or is slow to compile.
    bool isLarge = target.getFamily() == Family::NVIDIA ||
                   target.getFamily() == Family::AMD;
    int64_t mostOutputs = isLarge ? 256 : 64;
    int64_t mostProducts = isLarge                             ? 9000
                           : target.getFamily() == Family::CPU ? 256
                                                               : 1024;
    for (const Box &unroll : listUnrollings(problem)) {
      for (Schedule &schedule : schedules) {
        schedule.unroll = unroll;
        int64_t outputs = getVolume(schedule.tile);
        if (outputs <= mostOutputs &&
            outputs * getVolume(unroll) <= mostProducts)
          all.push_back(schedule);
      }
    }
  }
  return all;
}

static Counts listThreadCounts(ArrayRef<int64_t> counts, TargetAttr target) {
  return sortUnique(llvm::map_to_vector(counts, [&](int64_t count) {
    return std::min(count, target.getMaxThreads());
  }));
}

/// Ways to cut `tiles` into equal parts of at most `most`, and a power of two
/// or two.
static Counts listBlockCounts(int64_t tiles, int64_t most, int64_t spacing) {
  Counts counts;
  for (int64_t limit = most; limit >= 1 && counts.size() < 4; limit /= 2)
    counts = sortUnique(llvm::to_vector(llvm::concat<int64_t>(
        counts, Counts{ceilDiv(ceilDiv(tiles, ceilDiv(tiles, limit)), spacing) *
                       spacing})));
  return counts;
}

Schedules mlir::dwconv::listArrangements(const Problem &typical,
                                         const Schedule &tile,
                                         TargetAttr target) {
  Box tiles;
  for (Axis axis : kAxes)
    tiles[axis] =
        std::max<int64_t>(ceilDiv(typical.output.extents[axis],
                                  tile.tile[axis] * tile.spacing[axis]),
                          1) *
        tile.spacing[axis];
  // Threads that take fewer channels take more pixels, and share their halos.
  Counts channelCounts = {1};
  if (typical.input.layout.getOrder().size() > 1 &&
      (getAdjacentAxis(typical.input) == Axis::Channel ||
       getAdjacentAxis(typical.output) == Axis::Channel)) {
    channelCounts = keepEconomical({4, 8, 16, 32}, tiles[Axis::Channel]);
    if (tiles[Axis::Channel] <= 64)
      channelCounts.push_back(tiles[Axis::Channel]);
  }

  Schedules direct = {tile};
  for (int64_t channels : channelCounts) {
    Schedule &blocked = direct.emplace_back(tile);
    blocked.block[Axis::Channel] = channels;
    for (Axis axis : {Axis::Height, Axis::Width})
      blocked.block[axis] = listBlockCounts(tiles[axis], kMaxCount, 1).back();
    if (channels == 1 || channels == tiles[Axis::Channel])
      direct.pop_back();
  }
  vary(direct, listThreadCounts({32, 64, 128, 256}, target),
       [](Schedule &schedule) -> int64_t & { return schedule.threads; });

  Schedules staged = {tile};
  staged.front().strategy = Strategy::Staged;
  if (findStagingFault(typical))
    return direct;
  vary(staged, &Schedule::block, Axis::Channel, sortUnique(channelCounts));
  for (Axis axis : {Axis::Width, Axis::Height, Axis::Depth})
    vary(staged, &Schedule::block, axis,
         listBlockCounts(tiles[axis],
                         axis == Axis::Depth       ? 2
                         : tiles[Axis::Height] > 1 ? 16
                                                   : 256,
                         tile.spacing[axis]));
  for (Schedule &schedule : staged) {
    // Small images fill a workgroup several at a time.
    Axis outer = channelCounts.size() == 1 ? Axis::Channel : Axis::Batch;
    while (getVolume(schedule.block) <= 48 &&
           schedule.block[outer] * 2 <= tiles[outer])
      schedule.block[outer] *= 2;
    schedule.threads =
        ceilDiv(getVolume(schedule.block), target.getSubgroupSize()) *
        target.getSubgroupSize();
    if (schedule.threads <= std::min<int64_t>(target.getMaxThreads(), 512))
      direct.push_back(schedule);
  }
  return direct;
}

Schedules mlir::dwconv::listMatrixSchedules(const Problem &problem,
                                            TargetAttr target) {
  if (findMatrixFault(problem, target) || findStagingFault(problem))
    return {};
  const Box &extents = problem.output.extents;
  MatrixShapeAttr shape = target.getMatrix();
  bool isGrouped = problem.getTaps()[Axis::GroupInput] > 1;
  bool isChannelLast = getAdjacentAxis(problem.input) == Axis::Channel ||
                       getAdjacentAxis(problem.output) == Axis::Channel;
  auto listParts = [&](Axis axis, ArrayRef<int64_t> limits, int64_t step) {
    int64_t extent = std::max<int64_t>(extents[axis], 1);
    return sortUnique(llvm::map_to_vector(limits, [&](int64_t limit) {
      return std::min(extent,
                      ceilDiv(ceilDiv(extent, ceilDiv(extent, limit)), step) *
                          step);
    }));
  };

  Schedules schedules = {{.strategy = Strategy::Matrix}};
  if (isGrouped) {
    vary(schedules, &Schedule::block, Axis::Channel,
         {shape.getN(), 2 * shape.getN(), 4 * shape.getN()});
    vary(schedules, &Schedule::block, Axis::Width,
         listParts(Axis::Width, {16, 32, 64}, 1));
    vary(schedules, &Schedule::block, Axis::Height,
         listParts(Axis::Height, {2, 4, 8, 16}, 1));
  } else {
    vary(schedules, &Schedule::block, Axis::Channel,
         isChannelLast ? Counts{4, 8}
                       : sortUnique({1, problem.multiplier == 2 ? 2 : 1}));
    vary(schedules, &Schedule::block, Axis::Width,
         listParts(Axis::Width,
                   extents[Axis::Height] > 1 ? Counts{32, 64, 128}
                                             : Counts{64, 128, 256},
                   shape.getN()));
    vary(schedules, &Schedule::block, Axis::Height,
         listParts(Axis::Height, {16, 32, 64}, shape.getM()));
  }
  vary(schedules, &Schedule::block, Axis::Batch,
       listParts(Axis::Batch, {1, 2, 4, 8, 16, 32}, 1));
  // The sums alone must leave room in workgroup memory, and fill some matrices.
  llvm::erase_if(schedules, [&](const Schedule &schedule) {
    int64_t outputs = getVolume(schedule.block);
    bool canGrow = schedule.block[Axis::Batch] < extents[Axis::Batch];
    return outputs * 6 > target.getMaxSharedBytes() ||
           (canGrow && outputs < 512);
  });
  vary(schedules, &Schedule::tile, Axis::Height, {1, 2, 4});
  vary(schedules, &Schedule::tile, Axis::Width, {1, 2, 4});

  Schedules kept;
  for (Schedule &schedule : schedules) {
    int64_t columns = ceilDiv(
        schedule.block[isGrouped ? Axis::Channel : Axis::Width], shape.getN());
    if (schedule.tile[Axis::Width] >= 2 * columns)
      continue;
    int64_t rows = problem.getTaps()[Axis::Height];
    schedule.unroll[Axis::Height] = rows <= 13 ? rows : 1;
    for (int64_t subgroups : {2, 4, 8}) {
      schedule.threads = subgroups * target.getSubgroupSize();
      kept.push_back(schedule);
    }
  }
  return kept;
}
