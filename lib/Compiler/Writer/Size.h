// An artifact's expression as an integer type, which Layout.h's templates take.

#ifndef DWCONV_LIB_COMPILER_WRITER_SIZE_H
#define DWCONV_LIB_COMPILER_WRITER_SIZE_H

#include "dwconv/Artifact/Expressions.h"
#include "mlir/IR/IntegerSet.h"

namespace mlir::dwconv::writer {

/// An integer or a condition that the runtime evaluates at launch.
class Size {
public:
  Size() = default;
  Size(artifact::ExprBuilder &builder, artifact::ExprId id)
      : builder(&builder), id(id) {}

  artifact::ExprId getId() const { return id; }
  artifact::Checked getConstant() const { return builder->getConstant(id); }
  /// Returns `value` in this size's table.
  Size constant(int64_t value) const {
    return {*builder, builder->constant(value)};
  }
  Size apply(artifact::ExprOp op, Size rhs) const;
  /// Whether both are the same expression.
  bool operator==(const Size &) const = default;

  Size operator+(Size rhs) const { return apply(artifact::ExprOp::Add, rhs); }
  Size operator-(Size rhs) const { return apply(artifact::ExprOp::Sub, rhs); }
  Size operator*(Size rhs) const { return apply(artifact::ExprOp::Mul, rhs); }
  Size operator+(int64_t rhs) const { return *this + constant(rhs); }
  Size operator*(int64_t rhs) const { return *this * constant(rhs); }
  Size min(Size rhs) const { return apply(artifact::ExprOp::Min, rhs); }
  Size max(Size rhs) const { return apply(artifact::ExprOp::Max, rhs); }
  Size equals(Size rhs) const { return apply(artifact::ExprOp::Eq, rhs); }
  Size atLeast(Size rhs) const { return apply(artifact::ExprOp::Ge, rhs); }
  Size both(Size rhs) const { return apply(artifact::ExprOp::And, rhs); }

  friend Size floorDiv(Size value, int64_t divisor) {
    return value.apply(artifact::ExprOp::FloorDiv, value.constant(divisor));
  }

private:
  artifact::ExprBuilder *builder = nullptr;
  artifact::ExprId id = 0;
};

/// Gives values to the dimensions, and then the symbols, of affine objects.
class AffineOperands {
public:
  AffineOperands(ArrayRef<Size> values, Size one) : values(values), one(one) {}

  SmallVector<Size> evaluate(AffineMap map) const;
  /// Returns the condition that the operands lie in `set`.
  Size evaluate(IntegerSet set) const;

private:
  /// A sum with its signs taken out. Affine expressions spell `a >= b` as
  /// `a + b * -1 >= 0`, which a manifest's readers are spared.
  struct Terms {
    Size added;
    Size subtracted;
  };

  Size evaluate(AffineExpr expr, unsigned numDims) const;
  Terms evaluateTerms(AffineExpr expr, unsigned numDims) const;

  ArrayRef<Size> values;
  Size one;
};

Size getProduct(ArrayRef<Size> factors, Size one);
std::vector<artifact::ExprId> getIds(ArrayRef<Size> sizes);

/// Returns two or three sizes as a table's field. A missing third is 1.
artifact::Dim3 toDim3(ArrayRef<Size> sizes);

} // namespace mlir::dwconv::writer

#endif // DWCONV_LIB_COMPILER_WRITER_SIZE_H
