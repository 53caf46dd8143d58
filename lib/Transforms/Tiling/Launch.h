// The host's side of a kernel: its operands, its sizes, and the rules on them.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_LAUNCH_H
#define DWCONV_LIB_TRANSFORMS_TILING_LAUNCH_H

#include "dwconv/Dialect/Ops.h"
#include "dwconv/Transforms/Scheduling/Problem.h"

namespace mlir::dwconv::tiling {

/// The operands of an op's dispatch.
struct Launch {
  SmallVector<Value> ins;
  SmallVector<Value> outs;
  SmallVector<Value> sizes;
  SmallVector<Value> scalars;
};

/// Creates a dispatch's operands, after a `dwconv.require` for each rule of
/// `op` that its types leave open. `workgroups` is in terms of the sizes.
Launch prepareLaunch(OpBuilder &builder, Operation *op, const Problem &problem,
                     AffineExpr workgroups);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_LAUNCH_H
