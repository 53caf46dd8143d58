// Builds and evaluates an artifact's table of checked integer expressions.

#ifndef DWCONV_ARTIFACT_EXPRESSIONS_H
#define DWCONV_ARTIFACT_EXPRESSIONS_H

#include "dwconv/Artifact/Artifact.h"

#include <map>
#include <tuple>

namespace mlir::dwconv::artifact {

/// An integer, or nothing after an overflow, a division by zero or the use of a
/// symbol that has no value.
using Checked = std::optional<int64_t>;

/// Whether `op` has operands.
inline bool isBinary(ExprOp op) {
  return op != ExprOp::Constant && op != ExprOp::Symbol;
}

/// Applies a binary operation. `And` with a zero operand is zero even if the
/// other is missing, so that a condition can guard a division.
Checked apply(ExprOp op, Checked lhs, Checked rhs);

/// Returns the value of each expression of a verified `table`.
std::vector<Checked> evaluate(std::span<const Expr> table,
                              std::span<const Checked> symbols);

/// Fills an empty table, folding constants and sharing equal expressions.
class ExprBuilder {
public:
  explicit ExprBuilder(std::vector<Expr> &table) : table(table) {}

  ExprId constant(int64_t value);
  /// `index` counts in the `symbols` of whichever function uses the result.
  ExprId symbol(uint32_t index);
  ExprId binary(ExprOp op, ExprId lhs, ExprId rhs);

  /// The value of `id`, if it is a constant.
  Checked getConstant(ExprId id) const;

private:
  ExprId intern(ExprOp op, ExprId lhs, ExprId rhs, int64_t value);

  std::vector<Expr> &table;
  std::map<std::tuple<ExprOp, ExprId, ExprId, int64_t>, ExprId> ids;
};

} // namespace mlir::dwconv::artifact

#endif // DWCONV_ARTIFACT_EXPRESSIONS_H
