// What the command line asks dwconv-bench to time.

#ifndef TOOLS_DWCONV_BENCH_SELECTION_H
#define TOOLS_DWCONV_BENCH_SELECTION_H

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Tuning/Workload.h"

namespace mlir::dwconv {

/// The flags' values as they were typed. An empty one takes its default.
struct Selection {
  std::string path;
  std::vector<std::string> types;
  std::vector<std::string> layouts;
  std::vector<std::string> batches;
  std::string runTime;
  std::string filter;

  /// The layers of a CSV file, in each type, layout and batch.
  llvm::Expected<std::vector<Layer>> getLayers() const;
  /// Those layers, or the functions of an MLIR file.
  llvm::Expected<std::vector<Workload>>
  getWorkloads(const CompileOptions &options) const;
};

} // namespace mlir::dwconv

#endif // TOOLS_DWCONV_BENCH_SELECTION_H
