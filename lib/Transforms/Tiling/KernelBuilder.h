// Writes the body of a kernel: its scopes, and the values of its indices.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_KERNELBUILDER_H
#define DWCONV_LIB_TRANSFORMS_TILING_KERNELBUILDER_H

#include "Index.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::dwconv::tiling {

/// An op builder that computes each index once, in the outermost scope that
/// has its operands. Kernels so need no later CSE or code motion.
class KernelBuilder : public ImplicitLocOpBuilder {
public:
  /// Starts at the end of an empty kernel.
  explicit KernelBuilder(gpu::GPUFuncOp kernel);

  /// Returns a location that the source printers take as a variable's name.
  Location named(const Twine &name);
  /// Adds an array in workgroup memory.
  Value addSharedArray(StringRef name, Type elementType, int64_t size);

  /// Returns the index of a kernel parameter, the dispatch's `symbol`th.
  Index getParameter(Value value, unsigned symbol, Interval range);
  /// Returns the index of an id such as `gpu.thread_id`, which is below
  /// `count`.
  Index getId(Value id, Index count, StringRef name);
  /// Names `index`, and records that in this scope it lies from 0 to below
  /// `count`.
  Index assumeBelow(Index index, Index count, const Twine &name);

  Value getValue(Index index);
  Value getValue(Condition condition);
  /// Returns a scalar, or `lanes` copies of it, from the start of the kernel.
  Value getConstant(TypedAttr value, int64_t lanes = 1);
  Value getZero(Type type);
  Value select(Condition condition, Value ifTrue, Value ifFalse);

  void ifThen(Condition condition, function_ref<void()> body);
  void ifThen(Value condition, function_ref<void()> body);
  /// Runs `body` from `begin`, which is not negative, to before `end`. The body
  /// updates `carried` in place. A loop of one pass leaves only its body.
  void loop(StringRef name, Index begin, Index end,
            MutableArrayRef<Value> carried, function_ref<void(Index)> body);

private:
  Index addLeaf(Value value, Interval range, std::optional<Index> bound);
  void buildScope(Operation *op, Block *block, function_ref<void()> body);
  /// Returns the cached value of a node plus a constant, or makes it.
  Value getValue(const IndexNode *node, int64_t offset);
  Value computeNode(const IndexNode &node);
  /// Creates `Op` in the scope at `depth`, ahead of the scopes inside it.
  template <typename Op, typename... Args>
  Value createAt(unsigned depth, Args... args);

  gpu::GPUFuncOp kernel;
  IndexArena arena;
  /// The op that opens each scope below the kernel's own.
  SmallVector<Operation *> scopes;
  DenseMap<std::pair<const IndexNode *, int64_t>, Value> values;
  DenseMap<Attribute, Value> constants;
  Operation *lastConstant = nullptr;
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_KERNELBUILDER_H
