// Draws the arguments of a layer's function. Link DWConvLayerArguments.

#ifndef DWCONV_LAYERS_ARGUMENTS_H
#define DWCONV_LAYERS_ARGUMENTS_H

#include "dwconv/Layers/Builder.h"
#include "dwconv/Reference/HostTensor.h"

namespace mlir::dwconv {

/// Returns random tensors of the layer's own sizes, and its own window values.
llvm::Expected<SmallVector<HostTensor>>
makeLayerArguments(ArrayRef<LayerArgument> arguments, uint64_t seed = 1);

} // namespace mlir::dwconv

#endif // DWCONV_LAYERS_ARGUMENTS_H
