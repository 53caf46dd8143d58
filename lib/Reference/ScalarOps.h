// What the scalar `arith` and `math` ops mean, and how far they may err.

#ifndef DWCONV_LIB_REFERENCE_SCALAROPS_H
#define DWCONV_LIB_REFERENCE_SCALAROPS_H

#include "dwconv/Reference/Estimate.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace mlir::dwconv::reference {

/// Integers are held as signed, so an i1 that is true is -1.
using ScalarFunction = std::function<Estimate(ArrayRef<Estimate> operands)>;

/// Returns the function that gives `result` from its op's operands.
llvm::Expected<ScalarFunction> getScalarFunction(OpResult result);

/// These return null for an op that is not of their kind.
ScalarFunction getFloatFunction(OpResult result);
ScalarFunction getIntegerFunction(OpResult result);

/// The bits of an integer or index.
inline unsigned getWidth(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

/// Reads an integer of `width` bits as unsigned.
Estimate asUnsigned(const Estimate &integer, unsigned width);

/// An epilogue, ready to be run for one element after another.
class Epilogue {
public:
  static llvm::Expected<Epilogue> create(Block &block);

  Estimate run(ArrayRef<Estimate> arguments);

private:
  struct Step {
    ScalarFunction function;
    SmallVector<unsigned, 3> operands;
  };

  SmallVector<Step, 0> steps;
  unsigned yielded = 0;
  /// The arguments, and then the result of each step.
  SmallVector<Estimate, 0> values;
};

} // namespace mlir::dwconv::reference

#endif // DWCONV_LIB_REFERENCE_SCALAROPS_H
