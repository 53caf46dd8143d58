// Checked arithmetic, and the building and evaluation of expression tables.

#include "dwconv/Artifact/Expressions.h"

#include <algorithm>
#include <limits>

namespace mlir::dwconv::artifact {

static Checked divide(ExprOp op, int64_t lhs, int64_t rhs) {
  if (rhs == 0 || (rhs == -1 && lhs == std::numeric_limits<int64_t>::min()))
    return std::nullopt;
  int64_t quotient = lhs / rhs;
  int64_t remainder = lhs % rhs;
  bool roundedUp = remainder != 0 && (remainder < 0) != (rhs < 0);
  if (op == ExprOp::Mod)
    return roundedUp ? remainder + rhs : remainder;
  if (op == ExprOp::FloorDiv)
    return roundedUp ? quotient - 1 : quotient;
  return remainder != 0 && !roundedUp ? quotient + 1 : quotient;
}

Checked apply(ExprOp op, Checked lhs, Checked rhs) {
  if (op == ExprOp::And && (lhs == 0 || rhs == 0))
    return 0;
  if (!lhs || !rhs)
    return std::nullopt;
  int64_t result = 0;
  switch (op) {
  case ExprOp::Add:
    return __builtin_add_overflow(*lhs, *rhs, &result) ? Checked() : result;
  case ExprOp::Sub:
    return __builtin_sub_overflow(*lhs, *rhs, &result) ? Checked() : result;
  case ExprOp::Mul:
    return __builtin_mul_overflow(*lhs, *rhs, &result) ? Checked() : result;
  case ExprOp::FloorDiv:
  case ExprOp::CeilDiv:
  case ExprOp::Mod:
    return divide(op, *lhs, *rhs);
  case ExprOp::Min:
    return std::min(*lhs, *rhs);
  case ExprOp::Max:
    return std::max(*lhs, *rhs);
  case ExprOp::Eq:
    return *lhs == *rhs;
  case ExprOp::Ge:
    return *lhs >= *rhs;
  case ExprOp::And:
    return 1;
  case ExprOp::Constant:
  case ExprOp::Symbol:
    break;
  }
  return std::nullopt;
}

std::vector<Checked> evaluate(std::span<const Expr> table,
                              std::span<const Checked> symbols) {
  std::vector<Checked> values;
  values.reserve(table.size());
  for (const Expr &expr : table) {
    if (isBinary(expr.op()))
      values.push_back(
          apply(expr.op(), values[expr.lhs()], values[expr.rhs()]));
    else if (expr.op() == ExprOp::Constant)
      values.emplace_back(expr.value());
    else if (static_cast<uint64_t>(expr.value()) < symbols.size())
      values.push_back(symbols[expr.value()]);
    else
      values.emplace_back();
  }
  return values;
}

ExprId ExprBuilder::constant(int64_t value) {
  return intern(ExprOp::Constant, 0, 0, value);
}

ExprId ExprBuilder::symbol(uint32_t index) {
  return intern(ExprOp::Symbol, 0, 0, index);
}

ExprId ExprBuilder::binary(ExprOp op, ExprId lhs, ExprId rhs) {
  Checked left = getConstant(lhs);
  Checked right = getConstant(rhs);
  if (Checked folded = apply(op, left, right))
    return constant(*folded);

  bool isSum = op == ExprOp::Add || op == ExprOp::Sub;
  bool isProduct =
      op == ExprOp::Mul || op == ExprOp::FloorDiv || op == ExprOp::CeilDiv;
  if ((isSum && right == 0) || (isProduct && right == 1))
    return lhs;
  if ((op == ExprOp::Add && left == 0) || (op == ExprOp::Mul && left == 1))
    return rhs;
  return intern(op, lhs, rhs, 0);
}

Checked ExprBuilder::getConstant(ExprId id) const {
  return table[id].op() == ExprOp::Constant ? table[id].value() : Checked();
}

ExprId ExprBuilder::intern(ExprOp op, ExprId lhs, ExprId rhs, int64_t value) {
  auto [entry, isNew] = ids.try_emplace({op, lhs, rhs, value}, table.size());
  if (isNew)
    table.emplace_back(op, lhs, rhs, value);
  return entry->second;
}

} // namespace mlir::dwconv::artifact
