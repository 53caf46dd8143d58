// The lazy tensors that the interpreter builds a function's values from.

#ifndef DWCONV_LIB_REFERENCE_TENSORS_H
#define DWCONV_LIB_REFERENCE_TENSORS_H

#include "dwconv/Dialect/Ops.h"
#include "dwconv/Reference/Interpreter.h"

namespace mlir::dwconv::reference {

/// These hold known elements. The first keeps a reference to them.
LazyTensorPtr borrowTensor(const HostTensor &tensor);
LazyTensorPtr ownTensor(HostTensor tensor);

/// Gives every element one estimate. With no shape, this is a scalar.
LazyTensorPtr makeSplat(ArrayRef<int64_t> shape, dwconv_element_type type,
                        Estimate element);

/// Keeps the elements and their order.
LazyTensorPtr reshape(const LazyTensorPtr &source, ArrayRef<int64_t> shape);

/// Takes the element at each position from `start + sum(position * strides)`.
LazyTensorPtr makeStrided(const LazyTensorPtr &source, ArrayRef<int64_t> shape,
                          ArrayRef<int64_t> strides, int64_t start = 0);

/// Joins two tensors that differ only along `dim`.
LazyTensorPtr concatenate(const LazyTensorPtr &first,
                          const LazyTensorPtr &second, unsigned dim);

/// Computes each element of `source` at most once.
LazyTensorPtr memoize(const LazyTensorPtr &source);

/// The axis behind each dimension of a value's type.
SmallVector<Axis> getDimensionAxes(LayoutAttr layout);

/// A tensor addressed by axis. Axes that it lacks have extent 1 and stride 0.
struct AxisView {
  AxisView() = default;
  AxisView(LazyTensorPtr source, LayoutAttr layout);

  int64_t getIndex(const PerAxis<int64_t> &position) const;

  LazyTensorPtr tensor;
  PerAxis<int64_t> extents{1};
  PerAxis<int64_t> strides{0};
};

/// Returns the results of `op`. `lookUp` gives the values of its operands.
llvm::Expected<SmallVector<LazyTensorPtr>>
convolve(ConvOp op, function_ref<LazyTensorPtr(Value)> lookUp);

} // namespace mlir::dwconv::reference

#endif // DWCONV_LIB_REFERENCE_TENSORS_H
