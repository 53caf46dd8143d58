// Chooses which of the ops after a convolution join its epilogue.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H
#define DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H

#include "Epilogue.h"

namespace mlir::dwconv {

/// A number for each of the host's ops that grows along a block. Asking a block
/// instead would renumber it after each layer's edits.
using Positions = DenseMap<Operation *, size_t>;

/// The value that a convolution with its epilogue stands for.
struct Fused {
  View view;
  Epilogue::Scalar element;
};

/// Adds to `epilogue` the longest run of elementwise ops and reshapes after
/// `match.op` that leaves one tensor and fits the target. A remark says why
/// the next such op was left.
Fused fuseConsumers(const Match &match, Epilogue &epilogue,
                    const Positions &positions, bool hasTextures);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H
