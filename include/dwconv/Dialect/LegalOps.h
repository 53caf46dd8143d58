// The ops that legalization leaves in kernels.

#ifndef DWCONV_DIALECT_LEGALOPS_H
#define DWCONV_DIALECT_LEGALOPS_H

#include "dwconv/Dialect/KernelOps.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_OP_CLASSES
#include "dwconv/Dialect/LegalOps.h.inc"

namespace mlir::dwconv {

/// Returns the length of a vector, or 1 for a scalar.
int64_t getLaneCount(Type type);

/// Returns a vector of `element`, or `element` itself for one lane.
Type getLanesType(Type element, int64_t lanes);

/// Returns the size of a scalar or vector.
int64_t getByteSize(Type type);

/// Returns the type with 32-bit lanes in which a kernel holds `unit`.
Type getRegisterType(Type unit);

/// Whether a buffer is workgroup memory, as opposed to a binding.
bool isShared(Value buffer);

/// Returns how many of `unit` it takes to cover a shared array.
int64_t getUnitCount(Value array, Type unit);

/// Whether `op`, or an op inside it, makes a cooperative matrix.
bool usesMatrices(Operation *op);

/// Reports an op that a kernel still holds, although it is not legal.
InFlightDiagnostic emitIllegalOp(Operation *op);

/// Returns the type as which a legal memory op views its first operand, or null
/// for any other op.
Type getAccessUnit(Operation *op);

} // namespace mlir::dwconv

#endif // DWCONV_DIALECT_LEGALOPS_H
