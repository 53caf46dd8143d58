// What a strategy is given to write a kernel, and the strategies themselves.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_KERNEL_H
#define DWCONV_LIB_TRANSFORMS_TILING_KERNEL_H

#include "Access.h"
#include "dwconv/Dialect/Ops.h"
#include "dwconv/Transforms/Scheduling/Geometry.h"

#include <variant>

namespace mlir::dwconv::tiling {

struct KernelWindow {
  Index stride = 1;
  Index dilation = 1;
  Index low = 0;
  int64_t inputDilation = 1;
};

/// A problem's operands and sizes, as values of one kernel.
struct Kernel {
  KernelBuilder &builder;
  const Problem &problem;
  Schedule schedule;
  TargetAttr target;
  /// Null in a pack or an unpack.
  ConvOp conv;

  Tensor input;
  std::optional<Tensor> filter;
  std::optional<Tensor> bias;
  std::optional<Tensor> state;
  SmallVector<std::variant<Tensor, Value>> extras;
  Tensor output;
  std::optional<Tensor> newState;
  PerAxis<KernelWindow> window;
  /// The filter's extents along i, d, h and w.
  Position taps{1};

  /// The place in the spread input that a tap of an output reads.
  Index getInputCoordinate(Axis axis, Index output, Index tap) const {
    return output * window[axis].stride + tap * window[axis].dilation -
           window[axis].low;
  }
  /// How loads give zero outside a tensor.
  Outside getZeroOutside() const {
    return schedule.borders == Borders::Skip ? Outside::Skip : Outside::Zero;
  }
  /// The type of sums: f32 or i32.
  Type getSumType() const { return getWideType(problem.input.elementType); }
};

// Each strategy writes the kernel's body and returns its count of workgroups.
Index emitDirect(const Kernel &kernel);
Index emitStaged(const Kernel &kernel);
Index emitMatrix(const Kernel &kernel);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_KERNEL_H
