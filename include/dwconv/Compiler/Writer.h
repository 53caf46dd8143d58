// Turns tiled modules into an artifact.

#ifndef DWCONV_COMPILER_WRITER_H
#define DWCONV_COMPILER_WRITER_H

#include "dwconv/Artifact/Artifact.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::dwconv {

/// What earlier passes remarked, by location.
using Remarks = DenseMap<Location, SmallVector<std::string, 1>>;

/// Checks that tiling would leave `module` with nothing that an artifact cannot
/// hold. An op that is refused has its `remarks` as notes.
LogicalResult verifyStandalone(ModuleOp module, const Remarks &remarks);

/// Writes one module, lowered for each of several targets. A dispatch prefers
/// the variants of earlier ones, and the last decides what may be launched.
FailureOr<artifact::ArtifactT> writeArtifact(ArrayRef<ModuleOp> lowered);

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_WRITER_H
