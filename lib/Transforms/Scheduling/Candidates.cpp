// The schedules worth estimating.

#include "Candidates.h"
#include "Legality.h"
#include "Machine.h"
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

bool mlir::dwconv::hasRunTimePixels(const Problem &problem) {
  return llvm::any_of(kSpatialAxes, [&](Axis axis) {
    return ShapedType::isDynamic(problem.output.extents[axis]);
  });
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

static int64_t &getThreads(Schedule &schedule) { return schedule.threads; }

/// Appends a changed copy of each schedule.
static void addCopies(Schedules &schedules,
                      function_ref<void(Schedule &)> change) {
  Schedules copies = schedules;
  llvm::for_each(copies, change);
  schedules.append(copies);
}

/// Of `counts`, those that cut `extent` into parts with little left idle.
static Counts keepEconomical(ArrayRef<int64_t> counts, int64_t extent) {
  Counts kept = {1};
  for (int64_t count : counts)
    if (ceilDiv(extent, count) * count * 5 <= extent * 6)
      kept.push_back(count);
  return sortUnique(kept);
}

/// The least count that cuts `extent` into as few parts as `most` does.
static int64_t getEvenShare(int64_t extent, int64_t most) {
  return ceilDiv(extent, ceilDiv(extent, most));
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
  Counts counts = {2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 14, 16};
  if (axis == getColumnAxis(typical))
    counts.append({20, 28, 32});
  if (extent <= 20)
    counts.append({extent, ceilDiv(extent, 2)});
  // Only a vector is a reason to take more than an even share.
  bool hasVectors = axis == getAdjacentAxis(typical.input) ||
                    axis == getAdjacentAxis(typical.output);
  for (int64_t &count : counts)
    if (!hasVectors || count > extent)
      count = getEvenShare(extent, count);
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

    const Machine &machine = getMachine(target.getFamily());
    for (const Box &unroll : listUnrollings(problem)) {
      for (Schedule &schedule : schedules) {
        schedule.unroll = unroll;
        int64_t outputs = getVolume(schedule.tile);
        if (outputs <= machine.mostOutputs &&
            outputs * getVolume(unroll) <= machine.mostProducts)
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

/// A few ways to cut `tiles` into equal parts of at most `most`.
static Counts listBlockCounts(int64_t tiles, int64_t most, int64_t spacing) {
  Counts counts;
  for (int64_t limit = most; limit >= 1 && counts.size() < 4; limit /= 2)
    if (int64_t count = ceilDiv(getEvenShare(tiles, limit), spacing) * spacing;
        !llvm::is_contained(counts, count))
      counts.push_back(count);
  return counts;
}

/// Threads that take fewer channels take more pixels, and share their halos.
static Counts listChannelBlocks(const Problem &typical, int64_t tiles) {
  if (typical.input.layout.getOrder().size() == 1 ||
      (getAdjacentAxis(typical.input) != Axis::Channel &&
       getAdjacentAxis(typical.output) != Axis::Channel))
    return {1};
  Counts counts = keepEconomical({4, 8, 16, 32}, tiles);
  if (tiles <= 64)
    counts.push_back(tiles);
  return sortUnique(counts);
}

/// `tiles` counts the copies of `tile` that cover the result.
static Schedules listDirect(const Problem &typical, const Schedule &tile,
                            const Box &tiles, bool isOpen, TargetAttr target) {
  Schedules schedules = {tile};
  for (int64_t channels : listChannelBlocks(typical, tiles[Axis::Channel])) {
    if (isOpen || channels == 1 || channels == tiles[Axis::Channel] ||
        tiles[Axis::Height] * tiles[Axis::Width] == 1)
      continue;
    Box &block = schedules.emplace_back(tile).block;
    block[Axis::Channel] = channels;
    for (Axis axis : {Axis::Height, Axis::Width})
      block[axis] = getEvenShare(tiles[axis], kMaxCount);
  }
  // To transpose, a warp must read whole sectors and write whole sectors.
  Axis reading = getAdjacentAxis(typical.input);
  Axis writing = getAdjacentAxis(typical.output);
  if (reading != writing) {
    for (int64_t writers : {4, 8, 16}) {
      Box &block = schedules.emplace_back(tile).block;
      block[writing] = getEvenShare(tiles[writing], writers);
      block[reading] = getEvenShare(tiles[reading], 128 / writers);
    }
  }
  vary(schedules, listThreadCounts({64, 128, 256, 512}, target), getThreads);
  if (typical.filter && getMachine(target.getFamily()).predicatesLoads)
    addCopies(schedules, [](Schedule &copy) { copy.borders = Borders::Skip; });
  return schedules;
}

static Schedules listStaged(const Problem &typical, const Schedule &tile,
                            const Box &tiles, TargetAttr target) {
  if (!getMachine(target.getFamily()).hasWorkgroupMemory ||
      findStagingFault(typical))
    return {};
  Schedules schedules = {tile};
  schedules.front().strategy = Strategy::Staged;
  Counts channels = listChannelBlocks(typical, tiles[Axis::Channel]);
  vary(schedules, &Schedule::block, Axis::Channel, channels);
  int64_t side = tiles[Axis::Height] > 1 ? 16 : 256;
  for (Axis axis : kSpatialAxes)
    vary(schedules, &Schedule::block, axis,
         listBlockCounts(tiles[axis], axis == Axis::Depth ? 2 : side,
                         tile.spacing[axis]));
  for (Schedule &schedule : schedules) {
    // Small images fill a workgroup several at a time.
    Axis outer = channels.size() == 1 ? Axis::Channel : Axis::Batch;
    while (getVolume(schedule.block) <= 48 &&
           schedule.block[outer] * 2 <= tiles[outer])
      schedule.block[outer] *= 2;
    schedule.threads =
        ceilDiv(getVolume(schedule.block), target.getSubgroupSize()) *
        target.getSubgroupSize();
  }
  llvm::erase_if(schedules, [&](const Schedule &schedule) {
    return schedule.threads > std::min<int64_t>(target.getMaxThreads(), 512);
  });
  return schedules;
}

Schedules mlir::dwconv::listArrangements(const Problem &problem,
                                         const Problem &typical,
                                         const Schedule &tile,
                                         TargetAttr target) {
  if (tile.strategy == Strategy::Matrix) {
    Schedules schedules = {tile};
    vary(schedules, listThreadCounts({tile.threads / 2, tile.threads}, target),
         getThreads);
    // Only a tile of several rows waits for memory more than once.
    if (tile.tile[Axis::Height] >= 3)
      addCopies(schedules, [](Schedule &copy) { copy.prefetch = true; });
    return schedules;
  }

  Box tiles;
  for (Axis axis : kAxes)
    tiles[axis] =
        std::max<int64_t>(ceilDiv(typical.output.extents[axis],
                                  tile.tile[axis] * tile.spacing[axis]),
                          1) *
        tile.spacing[axis];
  // A block that is cut to a typical image would leave threads idle on others.
  bool isOpen = hasRunTimePixels(problem);
  Schedules schedules = listDirect(typical, tile, tiles, isOpen, target);
  if (!isOpen)
    schedules.append(listStaged(typical, tile, tiles, target));
  return schedules;
}

/// Ways to spread a subgroup's tiles over `counts` of them with few left idle.
static SmallVector<Box> listMatrixBlocks(const Box &counts, int64_t rows) {
  SmallVector<std::pair<int64_t, Box>> blocks;
  for (int64_t across = 1; across <= rows; across *= 2) {
    for (int64_t down = 1; across * down <= rows; down *= 2) {
      Box block(1);
      block[Axis::Width] = across;
      block[Axis::Height] = down;
      block[Axis::Batch] = rows / across / down;
      int64_t subgroups = 1;
      for (Axis axis : kAxes)
        subgroups *= ceilDiv(counts[axis], block[axis]);
      blocks.emplace_back(subgroups, block);
    }
  }
  int64_t fewest = llvm::min_element(blocks)->first;
  llvm::erase_if(
      blocks, [&](const auto &block) { return block.first * 5 > fewest * 6; });
  // Keep the block that is most compact, and the one most spread over images.
  auto [compact, spread] =
      std::minmax_element(blocks.begin(), blocks.end(), llvm::less_second());
  return compact == spread ? SmallVector<Box>{compact->second}
                           : SmallVector<Box>{compact->second, spread->second};
}

Schedules mlir::dwconv::listMatrixTiles(const Problem &problem,
                                        const Problem &typical,
                                        TargetAttr target) {
  if (!getMachine(target.getFamily()).hasMatrixUnits ||
      findMatrixFault(problem, target))
    return {};
  // A band over plain NHWC reads a sector for each pixel, and loses to a tile.
  if (getMatrixAxis(problem) == Axis::Width && problem.input.layout.isPlain() &&
      getAdjacentAxis(problem.input) == Axis::Channel)
    return {};
  const Box &extents = typical.output.extents;
  int64_t columns = target.getMatrix().getN();
  // Only small tiles suit whatever size a call brings.
  auto keep = [&](ArrayRef<int64_t> counts, int64_t extent) {
    return hasRunTimePixels(problem) ? Counts{1, 2}
                                     : keepEconomical(counts, extent);
  };
  Schedules tiles = {{.strategy = Strategy::Matrix,
                      .threads = std::min(4 * target.getSubgroupSize(),
                                          target.getMaxThreads())}};
  if (getMatrixAxis(problem) == Axis::Channel) {
    vary(tiles, &Schedule::tile, Axis::Channel, {columns, 2 * columns});
    vary(tiles, &Schedule::tile, Axis::Width,
         keep({2, 3, 4, 5, 7}, extents[Axis::Width]));
  } else {
    Counts widths = keep({2, 3, 4, 8}, ceilDiv(extents[Axis::Width], columns));
    for (int64_t &width : widths)
      width *= columns;
    vary(tiles, &Schedule::tile, Axis::Width, widths);
    bool isChannelLast = getAdjacentAxis(problem.input) == Axis::Channel;
    vary(tiles, &Schedule::tile, Axis::Channel,
         isChannelLast ? Counts{1, 2, 4}
                       : sortUnique({1, problem.multiplier == 2 ? 2 : 1}));
  }
  int64_t height = extents[Axis::Height];
  vary(tiles, &Schedule::tile, Axis::Height,
       hasRunTimePixels(problem)
           ? keepEconomical({2, 4}, height)
           : keepEconomical({2, 3, 4, 6, 7, 8, 11, 12, 14, 16,
                             std::min<int64_t>(height, 28)},
                            height));
  int64_t rows = problem.getTaps()[Axis::Height];
  vary(tiles, &Schedule::unroll, Axis::Height,
       rows <= 13 ? Counts{rows} : Counts{2, 4, 8});

  Schedules schedules;
  for (const Schedule &tile : tiles) {
    Box counts(1);
    for (Axis axis : {Axis::Batch, Axis::Height, Axis::Width})
      counts[axis] = ceilDiv(extents[axis], tile.tile[axis]);
    for (const Box &block : listMatrixBlocks(counts, target.getMatrix().getM()))
      schedules.emplace_back(tile).block = block;
  }
  return schedules;
}
