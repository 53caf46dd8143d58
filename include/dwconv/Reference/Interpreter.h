// Says what a function of dwconv ops must compute, in plain double-precision
// loops that share no indexing code with the compiler.

#ifndef DWCONV_REFERENCE_INTERPRETER_H
#define DWCONV_REFERENCE_INTERPRETER_H

#include "dwconv/Reference/Estimate.h"
#include "dwconv/Reference/HostTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <memory>

namespace mlir::dwconv {

/// A tensor whose elements are computed when they are asked for, so that
/// sampling a large result is cheap. One thread may use it at a time.
class LazyTensor {
public:
  LazyTensor(ArrayRef<int64_t> shape, dwconv_element_type type)
      : shape(shape), type(type) {}
  virtual ~LazyTensor() = default;

  ArrayRef<int64_t> getShape() const { return shape; }
  dwconv_element_type getType() const { return type; }
  int64_t size() const { return llvm::product_of(shape); }

  /// Returns the element at a row-major index.
  virtual Estimate get(int64_t index) = 0;
  /// The elements in row-major order, if they are known without error.
  virtual const HostTensor *getExact() const { return nullptr; }

  /// Returns every element's ideal value.
  llvm::Expected<HostTensor> materialize();

private:
  SmallVector<int64_t> shape;
  dwconv_element_type type;
};

using LazyTensorPtr = std::shared_ptr<LazyTensor>;

/// Returns the results of `function`, whose ops are those that import leaves.
/// The function and `arguments` must outlive them. Fails if an argument does
/// not fit, a run-time size breaks a rule, or an op is not one of those.
llvm::Expected<SmallVector<LazyTensorPtr>>
interpret(func::FuncOp function, ArrayRef<HostTensor> arguments);

} // namespace mlir::dwconv

#endif // DWCONV_REFERENCE_INTERPRETER_H
