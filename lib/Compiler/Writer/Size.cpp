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
  if (expr.getKind() == AffineExprKind::Add) {
    auto [added, subtracted] = evaluateTerms(expr, numDims);
    return added - subtracted;
  }
  Size lhs = evaluate(binary.getLHS(), numDims);
  return lhs.apply(getExprOp(expr.getKind()),
                   evaluate(binary.getRHS(), numDims));
}

AffineOperands::Terms AffineOperands::evaluateTerms(AffineExpr expr,
                                                    unsigned numDims) const {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (expr.getKind() == AffineExprKind::Add) {
    Terms lhs = evaluateTerms(binary.getLHS(), numDims);
    Terms rhs = evaluateTerms(binary.getRHS(), numDims);
    return {lhs.added + rhs.added, lhs.subtracted + rhs.subtracted};
  }
  bool isProduct = expr.getKind() == AffineExprKind::Mul;
  auto factor =
      dyn_cast<AffineConstantExpr>(isProduct ? binary.getRHS() : expr);
  Size zero = one.constant(0);
  if (!factor || factor.getValue() >= 0)
    return {evaluate(expr, numDims), zero};
  Size rest = isProduct ? evaluate(binary.getLHS(), numDims) : one;
  return {zero, rest * (zero - one.constant(factor.getValue()))};
}

SmallVector<Size> AffineOperands::evaluate(AffineMap map) const {
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    return evaluate(result, map.getNumDims());
  });
}

Size AffineOperands::evaluate(IntegerSet set) const {
  Size holds = one;
  for (auto [constraint, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags())) {
    auto [added, subtracted] = evaluateTerms(constraint, set.getNumDims());
    holds = holds.both(isEquality ? added.equals(subtracted)
                                  : added.atLeast(subtracted));
  }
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
