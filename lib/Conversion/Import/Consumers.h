// Chooses which of the ops after a convolution join its epilogue.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H
#define DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H

#include "Epilogue.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::dwconv {

/// A number for each of the host's ops that grows along a block. Asking a block
/// instead would renumber it after each layer's edits.
using Positions = DenseMap<Operation *, size_t>;

/// A slice of the result along a spatial axis, such as a causal layer takes.
struct Crop {
  Axis axis;
  tensor::ExtractSliceOp slice;
  int64_t dim;
};

/// The value that a convolution with its epilogue stands for.
struct Fused {
  View view;
  Epilogue::Scalar element;
  SmallVector<Crop, 1> crops;
};

/// Adds to `epilogue` the longest run of elementwise ops, reshapes and crops
/// after `match.op` that leaves one tensor and fits the target. A remark says
/// why the next such op was left.
Fused fuseConsumers(const Match &match, Epilogue &epilogue,
                    const Positions &positions, bool hasTextures);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_CONSUMERS_H
