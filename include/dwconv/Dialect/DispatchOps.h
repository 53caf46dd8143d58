// The ops that tiling leaves in a convolution's place.

#ifndef DWCONV_DIALECT_DISPATCHOPS_H
#define DWCONV_DIALECT_DISPATCHOPS_H

#include "dwconv/Dialect/Dialect.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dwconv/Dialect/DispatchOps.h.inc"

namespace mlir::dwconv {

/// The symbols that describe a view of `type`: its offset and its strides.
unsigned getNumViewSymbols(Type type);

/// Whether `value` is an argument or a result of its function that is marked
/// `dwconv.view`.
bool isView(Value value);

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_DISPATCHOPS_H
