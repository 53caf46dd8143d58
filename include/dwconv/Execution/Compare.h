// Compares results with the reference. A mismatch is an error that gives the
// index, both values and the tolerance.

#ifndef DWCONV_EXECUTION_COMPARE_H
#define DWCONV_EXECUTION_COMPARE_H

#include "dwconv/Reference/Interpreter.h"

namespace mlir::dwconv {

struct Agreement {
  int64_t elementsCompared = 0;
  /// The largest distance from an ideal value.
  double largestError = 0;
  /// The largest such distance as a share of what the numerics allow, 0 to 1.
  double largestShareOfBound = 0;
};

/// Compares every element of each result, or if `samples` is not zero about
/// that many, leaning to the tensor's edges. An element that is not sampled is
/// still compared if it holds the poison that `Bindings` wrote.
llvm::Expected<Agreement> compareResults(ArrayRef<HostTensor> actual,
                                         ArrayRef<LazyTensorPtr> expected,
                                         int64_t samples = 0);

/// Interprets `function` and compares `results` with what it gives.
llvm::Expected<Agreement> checkResults(func::FuncOp function,
                                       ArrayRef<HostTensor> arguments,
                                       ArrayRef<HostTensor> results,
                                       int64_t samples = 0);

/// Expects values that another program computed. Integers must be equal. A
/// float may differ by `tolerance` times the sum of its size and the tensor's
/// root mean square; the default is 1e-5 for f32, and two epsilons for 16 bits.
LazyTensorPtr expectNear(HostTensor values, std::optional<double> tolerance);

} // namespace mlir::dwconv

#endif // DWCONV_EXECUTION_COMPARE_H
