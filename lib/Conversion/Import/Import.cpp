// The pass that turns linalg and TOSA convolutions into `dwconv.conv`.

#include "dwconv/Conversion/Import/Passes.h"
#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_IMPORT
#include "dwconv/Conversion/Import/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

namespace {
struct ImportPass : dwconv::impl::ImportBase<ImportPass> {
  void runOnOperation() override {}
};
} // namespace
