// The pass that applies a tuning database. Link DWConvTuningDatabase.

#ifndef DWCONV_TUNING_PASSES_H
#define DWCONV_TUNING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::dwconv {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "dwconv/Tuning/Passes.h.inc"

} // namespace mlir::dwconv

#endif // DWCONV_TUNING_PASSES_H
