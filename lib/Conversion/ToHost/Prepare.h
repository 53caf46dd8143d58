// What both lowerings for a host do first.

#ifndef DWCONV_LIB_CONVERSION_TOHOST_PREPARE_H
#define DWCONV_LIB_CONVERSION_TOHOST_PREPARE_H

#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::dwconv {

/// Returns the ops of a kind in `module`, in order, less those in kernels and
/// in nested modules.
template <typename Op>
SmallVector<Op> getHostOps(ModuleOp module) {
  SmallVector<Op> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != module && isa<ModuleOp, gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    if constexpr (std::is_pointer_v<Op>)
      ops.push_back(op);
    else if (auto found = dyn_cast<Op>(op))
      ops.push_back(found);
    return WalkResult::advance();
  });
  return ops;
}

/// Turns each `dwconv.require` into `cf.assert`, and measures the results of
/// dispatches without them. Afterwards packed tensors come only from
/// `dwconv.constant`, `dwconv.empty` and dispatches, and only dispatches use
/// them. Emits an error, and changes nothing, if that cannot be.
LogicalResult prepareForHost(ModuleOp module);

/// Returns the tensor that the dispatches behind `tensor` start to write.
Value getFirstDestination(Value tensor);

/// Returns the i1 that says whether `symbols` lie in `set`.
Value buildCondition(ImplicitLocOpBuilder &builder, IntegerSet set,
                     ValueRange symbols);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOHOST_PREPARE_H
