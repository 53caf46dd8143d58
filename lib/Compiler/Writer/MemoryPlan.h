// Decides where each tensor of a function lives, reusing intermediate memory.

#ifndef DWCONV_LIB_COMPILER_WRITER_MEMORYPLAN_H
#define DWCONV_LIB_COMPILER_WRITER_MEMORYPLAN_H

#include "Tables.h"
#include "dwconv/Dialect/DispatchOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::dwconv::writer {

struct Place {
  artifact::ResourceKind kind;
  uint32_t index;
};

class MemoryPlan {
public:
  MemoryPlan(const Shapes &shapes, Tables &tables)
      : shapes(shapes), tables(tables) {}

  /// Places every tensor that a dispatch of `function` binds, or emits an
  /// error.
  LogicalResult run(func::FuncOp function);

  /// The place of a dispatch's input or result.
  Place getPlace(Value tensor) const { return places.at(getOwner(tensor)); }
  /// Whether `dispatch` gives the same intermediate results in every launch.
  bool runsOnce(DispatchOp dispatch) const { return once.contains(dispatch); }
  void writeSlots(artifact::FunctionT &function) const;

private:
  struct Slot {
    artifact::StorageT storage;
    /// Of its largest tensor.
    Size bytes;
    bool isFree = false;

    /// Returns how many bytes would be wasted or added by giving this slot to
    /// what needs `wanted`, or nullopt if it cannot serve.
    std::optional<int64_t> getMisfit(const Slot &wanted) const;
  };

  /// Returns the value that first has `tensor`'s memory.
  Value getOwner(Value tensor) const;
  LogicalResult findOwners(DispatchOp dispatch);
  LogicalResult placeResults(func::ReturnOp returned);
  LogicalResult placeInput(Value owner);
  LogicalResult place(DispatchOp dispatch);
  Place addSlot(const Shape &shape);
  Place reuseSlot(const Shape &shape);

  const Shapes &shapes;
  Tables &tables;
  /// For each result of a chain's later dispatches, the first one's.
  DenseMap<Value, Value> chains;
  /// The rest are keyed by owner.
  DenseMap<Value, Place> places;
  DenseMap<Value, Operation *> lastUsers;
  DenseSet<Value> unchanging;
  DenseSet<Operation *> once;
  std::vector<Slot> slots;
};

} // namespace mlir::dwconv::writer

#endif // DWCONV_LIB_COMPILER_WRITER_MEMORYPLAN_H
