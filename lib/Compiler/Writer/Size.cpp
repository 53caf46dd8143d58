// Translates affine expressions to an artifact's.

#include "Size.h"
#include "mlir/IR/AffineMap.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;
using artifact::ExprOp;

Size Size::apply(ExprOp op, Size rhs) const {
  // These keep conditions that always hold out of the artifact.
  if (*this == rhs && (op == ExprOp::Eq || op == ExprOp::Ge))
    return constant(1);
  if (*this == rhs && op == ExprOp::Sub)
    return constant(0);
  if (*this == rhs && (op == ExprOp::Min || op == ExprOp::Max))
    return rhs;
  if (op == ExprOp::And && (getConstant() == 1 || rhs.getConstant() == 1))
    return getConstant() == 1 ? rhs : *this;
  return {*builder, builder->binary(op, id, rhs.id)};
}

static ExprOp getExprOp(AffineExprKind kind) {
  switch (kind) {
  case AffineExprKind::Add:
    return ExprOp::Add;
  case AffineExprKind::Mul:
    return ExprOp::Mul;
  case AffineExprKind::Mod:
    return ExprOp::Mod;
  case AffineExprKind::FloorDiv:
    return ExprOp::FloorDiv;
  case AffineExprKind::CeilDiv:
    return ExprOp::CeilDiv;
  default:
    llvm_unreachable("not a binary expression");
  }
}

Size AffineOperands::evaluate(AffineExpr expr, unsigned numDims) const {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return one.constant(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return values[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return values[numDims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Size lhs = evaluate(binary.getLHS(), numDims);
  // Affine expressions spell `a - b` as `a + b * -1`.
  auto product = dyn_cast<AffineBinaryOpExpr>(binary.getRHS());
  if (expr.getKind() == AffineExprKind::Add && product &&
      product.getKind() == AffineExprKind::Mul && product.getRHS() == -1)
    return lhs - evaluate(product.getLHS(), numDims);
  return lhs.apply(getExprOp(expr.getKind()),
                   evaluate(binary.getRHS(), numDims));
}

SmallVector<Size> AffineOperands::evaluate(AffineMap map) const {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    return evaluate(result, map.getNumDims());
  });
}

Size AffineOperands::evaluate(IntegerSet set) const {
  Size holds = one;
  for (auto [constraint, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags()))
    holds = holds.both(
        evaluate(constraint, set.getNumDims())
            .apply(isEquality ? ExprOp::Eq : ExprOp::Ge, one.constant(0)));
  return holds;
}

Size writer::getProduct(ArrayRef<Size> factors, Size one) {
  return llvm::product_of(factors, one);
}

std::vector<artifact::ExprId> writer::getIds(ArrayRef<Size> sizes) {
  std::vector<artifact::ExprId> ids;
  for (Size size : sizes)
    ids.push_back(size.getId());
  return ids;
}

artifact::Dim3 writer::toDim3(ArrayRef<Size> sizes) {
  Size z = sizes.size() > 2 ? sizes[2] : sizes[0].constant(1);
  return {sizes[0].getId(), sizes[1].getId(), z.getId()};
}
