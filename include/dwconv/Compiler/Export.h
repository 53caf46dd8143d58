// Spells an artifact out as files, for an engine that launches kernels itself.

#ifndef DWCONV_COMPILER_EXPORT_H
#define DWCONV_COMPILER_EXPORT_H

#include "mlir/IR/MLIRContext.h"

#include <string>
#include <vector>

namespace mlir::dwconv {

struct ExportedFile {
  /// A name with no folder in it.
  std::string name;
  std::string contents;
};

/// Returns each kernel and each constant of the artifact in `bytes`, then
/// `launch.h` and `manifest.json`, which say how to launch them.
FailureOr<std::vector<ExportedFile>> exportArtifact(ArrayRef<uint8_t> bytes,
                                                    MLIRContext &context);

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_EXPORT_H
