// The layouts and the epilogue of a layer's function.

#ifndef DWCONV_LIB_LAYERS_PARTS_H
#define DWCONV_LIB_LAYERS_PARTS_H

#include "dwconv/Dialect/Ops.h"
#include "dwconv/Layers/Layer.h"

namespace mlir::dwconv {

struct LayerLayouts {
  LayoutAttr input;
  LayoutAttr filter;
  LayoutAttr bias;
  LayoutAttr output;
};

llvm::Expected<LayerLayouts> resolveLayouts(MLIRContext &context,
                                            const Layer &layer);

/// Gives `conv` the layer's activation or requantization, if it has one.
void buildEpilogue(ConvOp conv, const Layer &layer);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_LAYERS_PARTS_H
