// Draws a function of convolutions, with arguments to call it on.

#ifndef TEST_INTEGRATION_CONFORMANCE_RANDOMFUNCTION_H
#define TEST_INTEGRATION_CONFORMANCE_RANDOMFUNCTION_H

#include "Case.h"
#include "Dice.h"
#include "dwconv/Dialect/Ops.h"

namespace mlir::dwconv::conformance {

/// The part of the space that a case leans to.
enum class Leaning : uint8_t {
  /// Awkward sizes and every form.
  Anything,
  /// Sizes at and next to whole vectors, and the windows of real networks.
  Vectors,
  /// Static f16 with long windows or groups, as the matrix strategy takes.
  Matrices,
};

/// The kinds of layout that networks use, and then any other.
enum class LayoutKind : uint8_t {
  ChannelsLast,
  ChannelsFirst,
  Blocked,
  BlockedOutermost,
  Texture2D,
  Texture3D,
  Shuffled,
};

/// A value, with the extents that it has in the call being drawn.
struct Drawn : LaidValue {
  Box extents{1};
};

/// One draw of a function. Draws with one `formSeed` and different `round`s
/// differ in the sizes that they leave to run time, and seldom in anything
/// else.
class RandomFunction {
public:
  RandomFunction(ModuleOp module, ModuleOp epilogues, uint64_t formSeed,
                 unsigned round);

  /// Adds the function to the module, and returns its arguments.
  Arguments draw();

private:
  // RandomFunction.cpp
  Drawn drawInput();
  Drawn drawRelayout(const Drawn &source);
  Type drawElementType(bool isFloat);
  LayoutKind drawLayoutKind(Type elementType);
  LayoutAttr drawLayout(ArrayRef<Axis> axes, Type elementType);
  /// Returns the result of `draw`, drawn afresh each round if `isDynamic`.
  int64_t drawSize(bool isDynamic, function_ref<int64_t(Dice &)> draw);
  Value addArgument(Type type, HostTensor contents);
  Drawn addTensor(const Box &extents, const PerAxis<bool> &isDynamic,
                  Type elementType, LayoutAttr layout);
  /// Like `addTensor`, but the result may be a constant, or unchanging.
  Drawn addWeights(const Box &extents, const PerAxis<bool> &isDynamic,
                   Type elementType, ArrayRef<Axis> axes);

  // RandomConv.cpp
  struct Conv;
  Drawn drawConv(const Drawn &input);
  void drawWindow(Conv &conv, Axis axis);
  void drawOperands(Conv &conv);
  void drawQuantization(ConvSpec &spec);
  SmallVector<func::FuncOp> drawEpilogueSteps(Type sumType);
  LaidValue drawExtra(const Conv &conv, Type argumentType);

  ModuleOp epilogues;
  OpBuilder builder;
  Location loc;
  func::FuncOp function;
  Dice form;
  Dice sizes;
  Leaning leaning;
  /// The kind that most of the function's tensors have.
  LayoutKind usualKind = LayoutKind::ChannelsLast;
  /// The type that most of its float tensors have.
  Type usualFloat;
  bool isDynamic = false;
  /// The input channels of a group in the next convolution.
  int64_t groupInputs = 1;
  Arguments arguments;
  SmallVector<Value> results;
};

} // namespace mlir::dwconv::conformance

#endif // TEST_INTEGRATION_CONFORMANCE_RANDOMFUNCTION_H
