// Writes one function of an artifact.

#ifndef DWCONV_LIB_COMPILER_WRITER_FUNCTION_H
#define DWCONV_LIB_COMPILER_WRITER_FUNCTION_H

#include "Tables.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dwconv::writer {

/// Fills in `table` from a function that `verifyStandalone` accepts and that
/// has been tiled, or emits an error.
LogicalResult writeFunction(func::FuncOp function, Tables &tables,
                            SymbolTableCollection &symbolTables,
                            artifact::FunctionT &table);

} // namespace mlir::dwconv::writer

#endif // DWCONV_LIB_COMPILER_WRITER_FUNCTION_H
