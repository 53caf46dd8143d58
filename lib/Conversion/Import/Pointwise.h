// One description for the elementwise ops of linalg, TOSA, arith and math.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_POINTWISE_H
#define DWCONV_LIB_CONVERSION_IMPORT_POINTWISE_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/SmallBitVector.h"

#include <memory>
#include <optional>

namespace mlir::dwconv {

/// An op that computes each element of its one result from one element of each
/// input. Transposes, broadcasts and fills are cases of it.
struct Pointwise {
  struct Input {
    Value value;
    /// From the loops to the input's dimensions.
    AffineMap map;
    /// The argument of `body` that stands for the input's element.
    Value element;
  };

  /// Only those that the body reads.
  SmallVector<Input> inputs;
  /// A permutation of the loops.
  AffineMap resultMap;
  /// The loops known to run once.
  llvm::SmallBitVector unitLoops;
  /// Whether an input with a dynamic extent may turn out to be broadcast.
  bool broadcastsAtRunTime = false;
  /// Scalar ops, which may also use values from around the op.
  Block *body = nullptr;
  Value yielded;
  /// Holds `body` for ops that have none of their own.
  std::unique_ptr<Block> ownedBody;

  /// Describes `op`, if it is such an op on tensors.
  static std::optional<Pointwise> describe(Operation *op);

  /// Starts a description with an empty body and a loop for each dimension of
  /// `op`'s result.
  static Pointwise forResultOf(Operation *op);
  /// Adds an input to an owned body, and returns its element.
  Value addInput(Value value, AffineMap map);
  /// Returns the input whose element is `element`, or null.
  const Input *findInput(Value element) const;
  /// The ops of `body`, less a terminator.
  iterator_range<Block::iterator> getOps() const {
    return body->without_terminator();
  }
};

/// Describes a TOSA op, with the arithmetic of upstream's lowering.
std::optional<Pointwise> describeTosa(Operation *op);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_POINTWISE_H
