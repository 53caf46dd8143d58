// Computes the small tensors that front ends derive from constants: a batch
// norm's factors, a flipped filter, or the indices of a reflection.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_CONSTANTS_H
#define DWCONV_LIB_CONVERSION_IMPORT_CONSTANTS_H

#include "Pointwise.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::dwconv {

/// Returns the elements of a constant op, or null. A resource is copied.
DenseElementsAttr getLiteral(Value tensor);

/// Evaluates values at compile time, through upstream's folders. Every method
/// returns null for a value that it cannot compute.
class Evaluator {
public:
  using Scalars = DenseMap<Value, TypedAttr>;

  /// The elements of a tensor, or the attribute of a scalar.
  TypedAttr evaluate(Value value);
  /// The one value that a scalar, or every element of a tensor, has.
  TypedAttr evaluateUniform(Value value);
  /// The values in the body of `op` when its loops are at `position`. Fails if
  /// the body has an effect, or an assertion that is not known to hold.
  std::optional<Scalars> evaluateBody(const Pointwise &op,
                                      ArrayRef<int64_t> position);
  /// The result of the scalar `op`, given its operands.
  TypedAttr fold(Operation *op, ArrayRef<Attribute> operands);

  /// Whether `op` was evaluated, so that the assertions in it are known to
  /// hold.
  bool hasEvaluated(Operation *op) const;
  /// Must be called before `op` is erased.
  void forget(Operation *op);

private:
  TypedAttr compute(Value value);
  TypedAttr computeElements(const Pointwise &op, RankedTensorType type);
  TypedAttr computeOp(Operation &op, ArrayRef<int64_t> position,
                      const Scalars &known);
  bool isUniform(const Pointwise &op);

  Scalars values;
  /// How many calls of `evaluate` are open.
  unsigned depth = 0;
  /// Its arguments are the operands of the ops that `fold` works on.
  Block operandPool;
  DenseMap<std::pair<Type, unsigned>, Value> pooledOperands;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_CONSTANTS_H
