// Fills workgroup memory, with all of a workgroup's threads taking part.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_STAGING_H
#define DWCONV_LIB_TRANSFORMS_TILING_STAGING_H

#include "Input.h"

namespace mlir::dwconv::tiling {

/// Stores in `destination` the elements that `produce` gives for each position
/// in `counts`. Neighboring threads take neighbors along `order`'s first axis.
void fillShared(const Kernel &kernel, Index thread, const Tensor &destination,
                const Box &counts, ArrayRef<Axis> order,
                function_ref<SmallVector<Element>(const Position &)> produce);

/// Copies the input of the box of outputs at `origin`. A barrier must follow.
StagedInput stageInput(const Kernel &kernel, Index thread,
                       const StagingPlan &plan, const Position &origin);

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_STAGING_H
