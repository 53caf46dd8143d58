// Passes that name the target and choose a schedule for each op.

#ifndef DWCONV_TRANSFORMS_SCHEDULING_PASSES_H
#define DWCONV_TRANSFORMS_SCHEDULING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Transforms/Scheduling/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_SCHEDULING_PASSES_H
