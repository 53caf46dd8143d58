// Sums a tile's windows in registers. Every strategy uses this.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H
#define DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H

#include "Input.h"
#include "Tile.h"

namespace mlir::dwconv::tiling {

/// Takes the position of a finished row of a tile, and its sums with their
/// bias.
using RowConsumer =
    function_ref<void(const Position &row, ArrayRef<Value> sums)>;

/// Sums the windows of `tile`, `unroll` taps at a time. Each pass loads an
/// input element once, and a row is handed on as soon as it is complete.
void sumWindows(const Kernel &kernel, const Tile &tile, const Box &unroll,
                const StagedInput *staged, RowConsumer consume);

/// Sums the windows of `tile` as the schedule says, and writes its results.
void computeTile(const Kernel &kernel, const Tile &tile,
                 const StagedInput *staged);

/// Returns the bias of each value in a row of `tile`, or zeros.
SmallVector<Value> readBias(const Kernel &kernel, const Tile &tile);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H
