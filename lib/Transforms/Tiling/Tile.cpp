// The pass that turns scheduled ops into kernels and dispatches.

#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Transforms/Tiling/Passes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_TILE
#include "dwconv/Transforms/Tiling/Passes.h.inc"
} // namespace mlir::dwconv

namespace {
struct TilePass : mlir::dwconv::impl::TileBase<TilePass> {
  void runOnOperation() override {
    getOperation().emitError("tiling is not written yet");
    signalPassFailure();
  }
};
} // namespace
