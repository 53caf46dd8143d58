// Splits CSV into rows of fields.

#ifndef DWCONV_LIB_LAYERS_CSVROWS_H
#define DWCONV_LIB_LAYERS_CSVROWS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::dwconv {

struct CsvRow {
  /// Where the row starts, counting from 1.
  int64_t line;
  /// Without their quotes and the space around them.
  std::vector<std::string> fields;
};

/// Takes UTF-8 or UTF-16, any line ending, and commas, semicolons or tabs.
/// Leaves out rows that hold nothing. Errors start with the line.
llvm::Expected<std::vector<CsvRow>> splitCsv(StringRef text);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_LAYERS_CSVROWS_H
