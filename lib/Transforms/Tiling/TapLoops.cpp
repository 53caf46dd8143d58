// The loops over a window's taps.

#include "TapLoops.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

struct TapLoops {
  void emit(ArrayRef<Axis> axes, Taps taps, bool isLast) const;
  std::pair<Index, Index> getPassRange(Axis axis, Index count) const;

  const Kernel &kernel;
  const Tile &tile;
  const Box &unroll;
  MutableArrayRef<Value> sums;
  function_ref<void(const Taps &, bool)> emitPass;
};

} // namespace

/// Leaves out the passes that see only padding, where they are many.
std::pair<Index, Index> TapLoops::getPassRange(Axis axis, Index count) const {
  if (count == 1 || !skipsPaddedPasses(kernel.problem, axis))
    return {0, count};
  int64_t advance = unroll[axis] * kernel.problem.window[axis].dilation;
  Index nearest = kernel.getInputCoordinate(axis, tile.origin[axis], 0);
  Index furthest = kernel.getInputCoordinate(
      axis, tile.getCoordinate(axis, tile.size[axis] - 1), unroll[axis] - 1);
  return {max(ceilDiv(furthest * -1, advance), 0),
          min(ceilDiv(kernel.input.extents[axis] - nearest, advance), count)};
}

/// Taps left over get a pass of their own, since padding the filter with zero
/// weights would turn an infinity into NaN.
void TapLoops::emit(ArrayRef<Axis> axes, Taps taps, bool isLast) const {
  if (axes.empty())
    return emitPass(taps, isLast);
  Axis axis = axes.front();
  Index extent = kernel.taps[axis];
  int64_t step = std::min(unroll[axis], extent.getRange().max);
  Index passes = floorDiv(extent, step);
  int64_t leftover = extent.getConstant().value_or(0) % step;

  taps.count[axis] = step;
  auto [begin, end] = getPassRange(axis, passes);
  kernel.builder.loop(("tap_" + stringifyAxis(axis)).str(), begin, end, sums,
                      [&](Index pass) {
                        taps.first[axis] = pass * step;
                        emit(axes.drop_front(), taps, isLast && extent == step);
                      });
  if (leftover) {
    taps.first[axis] = passes * step;
    taps.count[axis] = leftover;
    emit(axes.drop_front(), taps, isLast);
  }
}

void tiling::forEachPass(const Kernel &kernel, const Tile &tile,
                         const Box &unroll, MutableArrayRef<Value> sums,
                         function_ref<void(const Taps &, bool)> emitPass) {
  TapLoops{kernel, tile, unroll, sums, emitPass}.emit(kTapAxes, {},
                                                      /*isLast=*/true);
}
