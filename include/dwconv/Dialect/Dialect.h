// The dwconv dialect and its types.

#ifndef DWCONV_DIALECT_DIALECT_H
#define DWCONV_DIALECT_DIALECT_H

#include "dwconv/Dialect/Attributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/Operation.h"

#include "dwconv/Dialect/Dialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "dwconv/Dialect/Types.h.inc"

namespace mlir::dwconv {

/// Returns a plain tensor's own type, or the logical type of a packed one.
RankedTensorType getLogicalType(Type type);

/// Whether tensors may hold `type`: f32, f16, bf16, i32, i16 or i8.
bool isElementType(Type type);

/// Returns the type that kernels compute `elementType` in: f32 or i32.
Type getWideType(Type elementType);

/// Returns the target of the nearest enclosing module that names one, or else
/// the portable target.
TargetAttr getTarget(Operation *op);

/// Adds the upstream interfaces that hosts use to transform `dwconv.conv`.
void registerInterfaces(DialectRegistry &registry);

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_DIALECT_H
