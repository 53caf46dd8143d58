// Reads and writes NumPy's .npy format.

#ifndef DWCONV_EXECUTION_NPY_H
#define DWCONV_EXECUTION_NPY_H

#include "dwconv/Reference/HostTensor.h"

namespace mlir::dwconv {

/// Reads versions 1 to 3, in C or Fortran order and either byte order. Unsigned
/// integers keep their bits, a 2-byte void type is bf16, and int64 is `index`.
llvm::Expected<HostTensor> parseNpy(StringRef contents);

/// Writes version 1, in C order. bf16 is a 2-byte void type, as NumPy saves it.
void printNpy(const HostTensor &tensor, raw_ostream &os);

/// `-` is standard input.
llvm::Expected<HostTensor> readNpyFile(StringRef path);

/// Replaces the file whole or not at all. `-` is standard output.
llvm::Error writeNpyFile(const HostTensor &tensor, StringRef path);

} // namespace mlir::dwconv

#endif // DWCONV_EXECUTION_NPY_H
