// The run-time value of each size and tensor extent in a function.

#ifndef DWCONV_LIB_COMPILER_WRITER_SHAPES_H
#define DWCONV_LIB_COMPILER_WRITER_SHAPES_H

#include "Size.h"
#include "dwconv/Dialect/Layout.h"

namespace mlir::dwconv::writer {

/// A tensor's extents, and the memory that they take.
struct Shape {
  Type type;
  SmallVector<Size> logical;
  SmallVector<Size> physical;
  /// The dense size.
  Size bytes;

  static Shape get(Type type, ArrayRef<Size> logical, Size one);
  int64_t getElementBytes() const;
  artifact::StorageT getStorage() const;
};

/// Follows sizes through a function's ops, in order.
class Shapes {
public:
  /// Adds symbols and preconditions to `function`.
  Shapes(artifact::FunctionT &function, artifact::ExprBuilder &builder)
      : function(function), builder(builder),
        one(builder, builder.constant(1)) {}

  /// Whether `visit` can follow `op`.
  static bool canFollow(Operation *op);

  /// Makes a symbol of an integer argument, or of each dynamic extent.
  void addArgument(BlockArgument argument, StringRef name);
  Size addSymbol(const Twine &name);
  /// Refuses a launch at which `condition` is false.
  void require(Size condition, const Twine &message);
  /// Records `op`'s results, or emits an error.
  LogicalResult visit(Operation *op);

  Size getOne() const { return one; }
  Size getSize(Value value) const { return sizes.at(value); }
  SmallVector<Size> getSizes(ValueRange values) const;
  const Shape &getShape(Value tensor) const { return shapes.at(tensor); }

private:
  /// Records a tensor whose dynamic extents are `dynamic`, in order.
  void define(Value tensor, ArrayRef<Size> dynamic);
  void visitAlias(Operation *op);
  void visitArithmetic(Operation *op, artifact::ExprOp kind);
  LogicalResult visitDim(Operation *op, Value tensor, artifact::Checked index);

  artifact::FunctionT &function;
  artifact::ExprBuilder &builder;
  Size one;
  DenseMap<Value, Size> sizes;
  DenseMap<Value, Shape> shapes;
  DenseSet<artifact::ExprId> required;
};

} // namespace mlir::dwconv::writer

#endif // DWCONV_LIB_COMPILER_WRITER_SHAPES_H
