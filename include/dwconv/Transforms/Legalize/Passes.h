// Passes that reduce kernel IR to what a target can express.

#ifndef DWCONV_TRANSFORMS_LEGALIZE_PASSES_H
#define DWCONV_TRANSFORMS_LEGALIZE_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Transforms/Legalize/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_LEGALIZE_PASSES_H
