// Passes that choose layouts and fold the conversions between them.

#ifndef DWCONV_TRANSFORMS_PACKING_PASSES_H
#define DWCONV_TRANSFORMS_PACKING_PASSES_H

#include "dwconv/Transforms/Packing/Packing.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Transforms/Packing/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_PACKING_PASSES_H
