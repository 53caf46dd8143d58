// Gathers the scalar code of several ops into one epilogue.

#ifndef DWCONV_LIB_CONVERSION_IMPORT_EPILOGUE_H
#define DWCONV_LIB_CONVERSION_IMPORT_EPILOGUE_H

#include "Match.h"
#include "dwconv/Transforms/Packing/Relayout.h"

namespace mlir::dwconv {

/// An epilogue in the making. It grows in a block of its own, in f32 and
/// integers of at most 32 bits, and changes no IR until `build`.
class Epilogue {
public:
  /// A constant keeps its own type until an op in the block needs it.
  using Scalar = OpFoldResult;

  Epilogue(const Match &match, Evaluator &evaluator);

  /// The element of the matched op's result.
  Scalar getResult() const { return result; }
  /// Returns the element of an operand, or null if a kernel cannot take it.
  Scalar addOperand(const View &view);
  /// Appends the body of `op`, whose inputs have the elements `inputs`, and
  /// returns what it yields. On failure, `culprit` is the op that has no place
  /// in a kernel.
  Scalar addBody(const Pointwise &op, ArrayRef<Scalar> inputs,
                 Operation *&culprit);

  /// Whether an operand so far varies along `axis`.
  bool readsAlong(Axis axis) const {
    return llvm::any_of(
        operands, [&](const View &view) { return view.getExtent(axis) != 1; });
  }

  /// The storage buffers that the layer so far needs, once
  /// `dwconv-fit-bindings` has moved what it can into `maxTextures` textures.
  int64_t countBuffers(TargetAttr target, int64_t maxTextures) const;

  /// Builds the convolution that ends in `yielded`. `spec` lacks only its bias
  /// and extras.
  ConvOp build(OpBuilder &builder, Location loc, ConvSpec spec, Scalar yielded);

private:
  /// How many textures would hold an operand, or zero if none can.
  int64_t countTextures(const View &view, ConvOperand::Role role,
                        TargetAttr target) const;
  Value materialize(Scalar scalar);
  LogicalResult addOp(Operation &op, DenseMap<Value, Scalar> &scalars);
  Scalar lookup(Value value, const DenseMap<Value, Scalar> &scalars);
  BlockArgument findBias(const llvm::SetVector<Value> &live);

  const Match &match;
  Evaluator &evaluator;
  /// Takes the sum, then the element of each of the `operands`.
  Block block;
  ImplicitLocOpBuilder scalarBuilder;
  SmallVector<View> operands;
  Scalar result;
};

/// Returns `view` in `layout`, as a constant op if its elements are known.
LaidValue layOut(OpBuilder &builder, Location loc, View view, LayoutAttr layout,
                 Evaluator &evaluator);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_CONVERSION_IMPORT_EPILOGUE_H
