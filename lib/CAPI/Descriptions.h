// Reads the C API's structs, checking whatever the compiler would trust.

#ifndef DWCONV_LIB_CAPI_DESCRIPTIONS_H
#define DWCONV_LIB_CAPI_DESCRIPTIONS_H

#include "dwconv-c/Compiler.h"
#include "dwconv/Compiler/Compile.h"
#include "dwconv/Layers/Layer.h"

namespace mlir::dwconv {

/// Null gives the defaults.
llvm::Expected<CompileOptions> readOptions(const dwconv_compile_options *given);
llvm::Expected<Layer> readLayer(const dwconv_conv_desc *given);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CAPI_DESCRIPTIONS_H
