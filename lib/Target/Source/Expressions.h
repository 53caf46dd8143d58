// Spells each op that has no effect as an expression of its operands.

#ifndef DWCONV_LIB_TARGET_SOURCE_EXPRESSIONS_H
#define DWCONV_LIB_TARGET_SOURCE_EXPRESSIONS_H

#include "Syntax.h"

namespace mlir::dwconv::source {

/// Returns the expression for each result of `op`, or none if it is not an op
/// of legal kernel IR that only computes.
SmallVector<Expr, 1> spellResults(Operation *op, ArrayRef<Expr> operands,
                                  Syntax &syntax);

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_EXPRESSIONS_H
