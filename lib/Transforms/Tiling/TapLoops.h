// The loops over a window's taps, which every strategy shares.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_TAPLOOPS_H
#define DWCONV_LIB_TRANSFORMS_TILING_TAPLOOPS_H

#include "Kernel.h"
#include "Tile.h"

namespace mlir::dwconv::tiling {

/// The taps of one unrolled pass.
struct Taps {
  Position first;
  Box count{1};
};

/// Covers the window with passes of `unroll` taps, for the outputs of `tile`.
/// `emitPass` updates `sums` in place, and is told whether it is the last pass
/// and outside every loop.
void forEachPass(const Kernel &kernel, const Tile &tile, const Box &unroll,
                 MutableArrayRef<Value> sums,
                 function_ref<void(const Taps &, bool isLast)> emitPass);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_TAPLOOPS_H
