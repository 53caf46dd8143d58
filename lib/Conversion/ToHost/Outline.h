// Moves dispatches into functions that an artifact can hold.

#ifndef DWCONV_LIB_CONVERSION_TOHOST_OUTLINE_H
#define DWCONV_LIB_CONVERSION_TOHOST_OUTLINE_H

#include "Prepare.h"

namespace mlir::dwconv {

/// Dispatches of one block, in order, whose results no other op needs before
/// the last of them has run.
using Run = llvm::SetVector<Operation *>;

/// Divides the dispatches of `module` into runs, each as long as it can be.
/// They come in the order in which they start.
std::vector<Run> findRuns(ModuleOp module);

/// A run as a function.
struct Outlined {
  OwningOpRef<func::FuncOp> function;
  /// The host's values that it takes: plain tensors and scalars.
  SmallVector<Value> arguments;
  /// The host's values that its results replace.
  SmallVector<OpResult> results;
};

/// Copies `run` into a function, with the constants and packed tensors that it
/// needs. A packed tensor from an earlier run is computed again.
Outlined outline(const Run &run, StringRef name);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOHOST_OUTLINE_H
