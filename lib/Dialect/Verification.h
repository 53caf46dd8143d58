// Checks that the verifiers of the ops on tensors share.

#ifndef DWCONV_LIB_DIALECT_VERIFICATION_H
#define DWCONV_LIB_DIALECT_VERIFICATION_H

#include "dwconv/Dialect/Ops.h"

namespace mlir::dwconv {

/// Checks that `layout` describes the type of the value called `name`.
LogicalResult verifyLaid(Operation *op, const Twine &name, Value value,
                         LayoutAttr layout);

/// Checks that the extents of the value called `name` agree with `expected`
/// wherever both are static, on the axes that its layout has.
LogicalResult verifyExtents(Operation *op, const Twine &name, LaidValue value,
                            const Box &expected);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_DIALECT_VERIFICATION_H
