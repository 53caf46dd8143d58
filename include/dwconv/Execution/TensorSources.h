// Makes host tensors from flags and from random numbers.

#ifndef DWCONV_EXECUTION_TENSORSOURCES_H
#define DWCONV_EXECUTION_TENSORSOURCES_H

#include "dwconv/Reference/HostTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dwconv {

/// Fills `tensor` with floats between -1 and 1, or integers of any 8-bit value.
/// Equal seeds give equal values on every machine.
void fillRandom(HostTensor &tensor, uint64_t seed);

/// Returns a random value for each argument of `function`. Fails if one is an
/// index or has a dynamic extent.
llvm::Expected<SmallVector<HostTensor>>
makeRandomArguments(func::FuncOp function, uint64_t seed = 1);

/// Reads `@file.npy`, `1x8x8x4xf32=0.5`, `2x2xi8=1,2,3,4`, `4xf16=random` or a
/// scalar such as `index=2`. `seed` is for random values.
llvm::Expected<HostTensor> parseTensorFlag(StringRef flag, uint64_t seed = 1);

/// Spells a tensor as `parseTensorFlag` reads it, but ends in "..." after 1024
/// values.
std::string spellTensorFlag(const HostTensor &tensor);

} // namespace mlir::dwconv

#endif // DWCONV_EXECUTION_TENSORSOURCES_H
