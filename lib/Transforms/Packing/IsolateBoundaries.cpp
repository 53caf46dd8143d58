// Gives each result of a function memory of its own.

#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_ISOLATEBOUNDARIES
#include "dwconv/Transforms/Packing/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

/// Returns a layout under which to copy a value of `type`, or null if no kernel
/// can. Any naming of a plain tensor's axes serves.
static LayoutAttr getCopyLayout(Type type) {
  if (auto packed = dyn_cast<PackedType>(type))
    return packed.getLayout();
  static constexpr std::array kByRank = {"_",    "c",     "wc",    "hwc",
                                         "nhwc", "ndhwc", "nidhwc"};
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !isElementType(tensor.getElementType()) ||
      tensor.getEncoding() || tensor.getRank() >= std::ssize(kByRank))
    return {};
  return LayoutAttr::fromName(type.getContext(), kByRank[tensor.getRank()]);
}

/// Returns a copy of `value`, or `value` if no kernel can copy it.
static Value createCopy(OpBuilder &builder, Location loc, Value value) {
  Type type = value.getType();
  LayoutAttr layout = getCopyLayout(type);
  if (!layout)
    return value;
  if (layout.isPlain())
    return UnpackOp::create(builder, loc, type, value, layout, layout, nullptr);
  return PackOp::create(builder, loc, type, value, layout, layout, nullptr);
}

/// A destination's contents are ignored, so it need not keep memory alive.
static void emptyDestinations(ConvOp conv) {
  OpBuilder builder(conv);
  for (OpOperand &operand : conv.getOutsMutable()) {
    Value outs = operand.get();
    if (outs.getDefiningOp<tensor::EmptyOp>())
      continue;
    LaidValue laid{outs, getCopyLayout(outs.getType())};
    operand.set(createEmpty(
        builder, conv.getLoc(), outs.getType(), laid.layout,
        [&](Axis axis) { return laid.getSize(builder, conv.getLoc(), axis); }));
  }
}

/// A reshape needs row-major memory, which a view need not be.
static void copyReshapedView(BlockArgument view) {
  auto isReshaped = [](OpOperand &use) { return isAlias(use.getOwner()); };
  if (llvm::none_of(view.getUses(), isReshaped))
    return;
  auto builder = OpBuilder::atBlockBegin(view.getOwner());
  view.replaceUsesWithIf(createCopy(builder, view.getLoc(), view), isReshaped);
}

static void copySharedResults(func::FuncOp function, func::ReturnOp returned) {
  OpBuilder builder(returned);
  DenseSet<Value> claimed;
  for (OpOperand &result : returned->getOpOperands()) {
    Value written = stripAliases(result.get());
    bool isWritten = isa_and_present<ConvOp, PackOp, UnpackOp, DispatchOp>(
        written.getDefiningOp());
    bool isReshapedView =
        function.getResultAttr(result.getOperandNumber(),
                               DWConvDialect::kViewAttrName) &&
        llvm::any_of(written.getUsers(), isAlias);
    if (!isWritten || isReshapedView || !claimed.insert(written).second)
      result.set(createCopy(builder, returned.getLoc(), result.get()));
  }
}

/// Returns the layout that the first op to name each plain tensor's axes gives.
static DenseMap<Value, LayoutAttr> collectLayouts(Block &body) {
  DenseMap<Value, LayoutAttr> layouts;
  auto note = [&](LaidValue laid) {
    if (laid && isa<RankedTensorType>(laid.value.getType()))
      layouts.try_emplace(laid.value, laid.layout);
  };
  auto noteRelayout = [&](auto op) {
    if (op.getSourceLayout() == op.getResultLayout())
      return;
    note({op.getSource(), op.getSourceLayout()});
    note({op.getResult(), op.getResultLayout()});
  };
  for (Operation &op : body) {
    TypeSwitch<Operation *>(&op)
        .Case<PackOp, UnpackOp>(noteRelayout)
        .Case([&](ConvOp conv) {
          ConvSpec spec = conv.getSpec();
          llvm::for_each(spec.extras, note);
          llvm::for_each(
              std::array{spec.input, spec.filter, spec.bias,
                         LaidValue{spec.state, spec.input.layout},
                         LaidValue{conv.getOutput(), spec.outputLayout},
                         LaidValue{conv.getNewState(), spec.input.layout}},
              note);
        });
  }
  return layouts;
}

static void recordLayouts(func::FuncOp function, func::ReturnOp returned) {
  DenseMap<Value, LayoutAttr> layouts = collectLayouts(function.front());
  StringRef name = DWConvDialect::kLayoutAttrName;
  for (auto [index, argument] : llvm::enumerate(function.getArguments()))
    if (layouts.contains(argument) && !function.getArgAttr(index, name))
      function.setArgAttr(index, name, layouts[argument]);
  for (auto [index, result] : llvm::enumerate(returned.getOperands()))
    if (layouts.contains(result) && !function.getResultAttr(index, name))
      function.setResultAttr(index, name, layouts[result]);
}

namespace {

struct IsolateBoundaries
    : dwconv::impl::IsolateBoundariesBase<IsolateBoundaries> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (!function.getBody().hasOneBlock())
      return;
    auto returned = dyn_cast<func::ReturnOp>(function.front().getTerminator());
    if (!returned)
      return;
    recordLayouts(function, returned);
    for (ConvOp conv : function.getOps<ConvOp>())
      emptyDestinations(conv);
    for (BlockArgument argument : function.getArguments())
      if (isView(argument))
        copyReshapedView(argument);
    copySharedResults(function, returned);
  }
};

} // namespace
