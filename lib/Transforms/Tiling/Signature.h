// Declares a kernel for an op, and has the schedule's strategy fill it in.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_SIGNATURE_H
#define DWCONV_LIB_TRANSFORMS_TILING_SIGNATURE_H

#include "dwconv/Transforms/Scheduling/Geometry.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::dwconv::tiling {

/// A size of a problem that is known only at run time.
struct SizeSymbol {
  enum class Kind { Output, Input, Taps, Stride, Dilation, Low };
  Kind kind;
  Axis axis;
};

/// The `sizes` of a problem's dispatch, in order.
SmallVector<SizeSymbol> getSizeSymbols(const Problem &problem);

/// What a kernel may take for granted about run-time sizes and views.
enum class Assume { Nothing, Alignment };

struct BuiltKernel {
  OwningOpRef<gpu::GPUModuleOp> module;
  AffineMap grid;
  /// Null if the kernel assumes nothing.
  IntegerSet guard;
  AffineExpr workgroups;
};

/// Builds the kernel `@name::@name` for `problem`, which is `op` or a slice of
/// it.
BuiltKernel buildKernel(Operation *op, const Problem &problem, StringRef name,
                        Assume assume);

/// Lines for the head of a kernel's source that say what it computes.
SmallVector<std::string> summarize(const Problem &problem,
                                   ScheduleAttr schedule, AffineMap grid);

/// The role of each binding, as kernels and manifests name it.
SmallVector<std::string> getBindingNames(const Problem &problem);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_SIGNATURE_H
