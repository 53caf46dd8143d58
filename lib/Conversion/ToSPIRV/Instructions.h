// Names the SPIR-V instruction that each simple op becomes.

#ifndef DWCONV_LIB_CONVERSION_TOSPIRV_INSTRUCTIONS_H
#define DWCONV_LIB_CONVERSION_TOSPIRV_INSTRUCTIONS_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace mlir::dwconv {

/// Returns the name of the spirv op that computes the one result of `op` from
/// the same operands, if there is such an op.
std::optional<StringRef> getInstructionName(Operation *op);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_TOSPIRV_INSTRUCTIONS_H
