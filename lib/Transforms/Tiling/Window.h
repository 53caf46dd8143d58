// Sums a tile's windows in registers. Every strategy uses this.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H
#define DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H

#include "Input.h"
#include "Tile.h"

namespace mlir::dwconv::tiling {

/// Sums the windows of `tile`, `unroll` taps at a time, and writes its results.
/// Each pass loads an input element once, and a row is written as soon as it is
/// complete.
void computeTile(const Kernel &kernel, const Tile &tile, const Box &unroll,
                 const StagedInput *staged);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_WINDOW_H
