// Reads layers from CSV, and writes fields of it. docs/tools.md lists the
// columns.

#ifndef DWCONV_LAYERS_CSV_H
#define DWCONV_LAYERS_CSV_H

#include "dwconv/Layers/Layer.h"

#include <vector>

namespace mlir::dwconv {

/// Reads CSV as spreadsheets save it. Each layer starts as `defaults`, which an
/// absent column or an empty cell leaves in force, and passes `Layer::verify`.
/// Errors start with `fileName` and the line.
llvm::Expected<std::vector<Layer>>
parseLayers(StringRef text, StringRef fileName, const Layer &defaults = {});

/// `-` is standard input.
llvm::Expected<std::vector<Layer>> readLayers(StringRef path,
                                              const Layer &defaults = {});

/// Writes a header and every column of `layers`, in a form that reads back.
void printLayers(raw_ostream &os, ArrayRef<Layer> layers);

/// Writes one row. A field is quoted if it has to be, and one that a
/// spreadsheet would run as a formula gains a leading apostrophe.
void printCsvRow(raw_ostream &os, ArrayRef<std::string> fields);

} // namespace mlir::dwconv

#endif // DWCONV_LAYERS_CSV_H
