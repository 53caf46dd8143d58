// Builds arithmetic inside a kernel, written as formulas.

#ifndef DWCONV_LIB_TRANSFORMS_LEGALIZE_KERNELBUILDER_H
#define DWCONV_LIB_TRANSFORMS_LEGALIZE_KERNELBUILDER_H

#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::dwconv {

class Term;

/// A builder that keeps one copy of each constant, at the top of the kernel.
class KernelBuilder : public ImplicitLocOpBuilder {
public:
  explicit KernelBuilder(gpu::GPUFuncOp kernel);

  /// Calls `rewrite` on each op of the kernel, users before what they use, with
  /// the builder placed before the op. Erases dead ops instead.
  void rewriteBackward(function_ref<void(Operation *)> rewrite);
  void eraseDeadOps();
  void moveBefore(Operation *op);
  /// Moves to the first place that can use `value` and any constant.
  void moveAfter(Value value);
  /// Erases `op`, and hands its uses and its name to `values`.
  void replace(Operation *op, ValueRange values);

  Term term(Value value);
  /// Returns a scalar or vector with `value` in each lane. An integer may be
  /// given as signed or as unsigned.
  Value constant(Type type, double value);
  Value constant(TypedAttr value);

  /// Returns the lanes of scalars and vectors, in order.
  SmallVector<Value> split(ValueRange values);
  /// Returns a vector of `lanes`, or the only one.
  Value join(ValueRange lanes);
  /// Returns the lanes of `values` again, `lanes` to a value.
  SmallVector<Value> regroup(ValueRange values, int64_t lanes);

private:
  gpu::GPUFuncOp kernel;
  DenseMap<Attribute, Value> constants;
};

/// Returns what each lane of a constant float or integer holds, if they agree.
std::optional<double> getSplatValue(Value value);

/// A scalar or vector of f32, i32 or i1 whose operators build ops. A number
/// converts to a term, and takes its type from the other operand. Integers
/// divide and compare as signed, and shift right as unsigned.
class Term {
public:
  Term(KernelBuilder &builder, Value value) : builder(&builder), value(value) {}
  // NOLINTBEGIN(google-explicit-constructor): formulas mix the three freely.
  Term(double literal) : literal(literal) {}
  operator Value() const { return value; }
  // NOLINTEND(google-explicit-constructor)

  KernelBuilder &getBuilder() const { return *builder; }
  Type getType() const { return value.getType(); }
  bool isFloat() const { return getElementTypeOrSelf(getType()).isF32(); }
  /// Returns `other`, giving it this term's type if it is a number.
  Term like(Term other) const;
  /// Returns this term if it has a type, and `other` if it is a number.
  Term orElse(Term other) const { return value ? *this : other; }

  /// Builds an op whose operands have this term's type.
  template <typename OpT, typename... Rest>
  Term apply(Rest... rest) const {
    return {*builder, builder->createOrFold<OpT>(value, Value(like(rest))...)};
  }
  /// Builds a cast to lanes of `element`.
  template <typename OpT>
  Term convert(Type element) const {
    Type type = getLanesType(element, getLaneCount(getType()));
    return {*builder, builder->createOrFold<OpT>(type, value)};
  }
  /// Builds a comparison.
  template <typename OpT, typename Predicate>
  Term compare(Predicate predicate, Term other) const {
    return {*builder,
            builder->createOrFold<OpT>(predicate, value, Value(like(other)))};
  }

  Term asBits() const;
  Term asFloat() const;
  Term toInteger() const;
  Term toFloat() const;

private:
  KernelBuilder *builder = nullptr;
  Value value;
  double literal = 0;
};

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator/(Term a, Term b);
Term operator&(Term a, Term b);
Term operator|(Term a, Term b);
Term operator^(Term a, Term b);
Term operator<<(Term a, Term b);
Term operator>>(Term a, Term b);
Term operator<(Term a, Term b);
Term operator<=(Term a, Term b);
Term operator>(Term a, Term b);
Term operator>=(Term a, Term b);
Term isEqual(Term a, Term b);
Term isUnequal(Term a, Term b);
Term operator-(Term a);
/// Flips every bit, so it also negates a condition.
Term operator~(Term a);
Term shiftRightSigned(Term a, Term b);
/// At least one of the choices must have a type.
Term select(Term condition, Term yes, Term no);
/// Tests bits, which no driver's optimizer can assume away.
Term isNaN(Term x);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TRANSFORMS_LEGALIZE_KERNELBUILDER_H
