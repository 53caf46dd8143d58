// Moves convolutions to blocked or texture layouts.

#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Packing/Relayout.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CHOOSELAYOUTS
#include "dwconv/Transforms/Packing/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using Role = ConvOperand::Role;

/// A guess from what mobile engines use: none of these GPUs has been measured.
static Packing getPreferredPacking(Family family) {
  switch (family) {
  case Family::Adreno:
    return Packing::Texture;
  case Family::Apple:
  case Family::Mali:
    return Packing::C4;
  default:
    return Packing::None;
  }
}

static StringRef getName(Role role) {
  static constexpr std::array kNames = {"input", "filter", "bias", "extra"};
  return kNames[llvm::to_underlying(role)];
}

namespace {

class LayoutChooser {
public:
  LayoutChooser(TargetAttr target, Packing asked)
      : rewriter(target.getContext()), target(target),
        isDemanded(asked != Packing::Auto),
        packing(isDemanded ? asked : getPreferredPacking(target.getFamily())) {}

  LogicalResult layOut(ConvOp conv);

private:
  bool suits(LayoutAttr layout) const {
    return !layout.isPlain() &&
           layout.isTexture() == (packing == Packing::Texture);
  }
  bool isWorthPacking(const ConvOperand &operand) const;
  /// Returns the layout for `tensor`, or null after an error.
  LayoutAttr choose(ConvOp conv, StringRef name, LaidValue tensor, Role role);
  LayoutAttr chooseOutput(ConvOp conv);
  LaidValue pack(LaidValue tensor, LayoutAttr layout, Location loc);

  IRRewriter rewriter;
  TargetAttr target;
  bool isDemanded;
  Packing packing;
  DenseMap<std::tuple<Value, LayoutAttr, LayoutAttr>, LaidValue> packs;
};

} // namespace

bool LayoutChooser::isWorthPacking(const ConvOperand &operand) const {
  LayoutAttr layout = operand.laid.layout;
  if (operand.role == Role::Input)
    return true;
  if (operand.role == Role::Filter)
    return isDemanded || isUnchanging(operand.laid.value);
  if (!layout.has(Axis::Channel))
    return false;
  // A value for each channel is too little to earn a dispatch in every launch.
  Type element = operand.laid.getElementType();
  bool isStorable =
      packing != Packing::Texture || element.isF16() || element.isF32();
  return isStorable &&
         (layout.getOrder().size() > 1 || isUnchanging(operand.laid.value));
}

LayoutAttr LayoutChooser::choose(ConvOp conv, StringRef name, LaidValue tensor,
                                 Role role) {
  if (suits(tensor.layout))
    return tensor.layout;
  std::optional<Relayout> producer = Relayout::findProducer(tensor);
  if (producer && producer->keepsAxes() && suits(producer->source.layout))
    return producer->source.layout;
  if (packing == Packing::C4)
    return getC4Layout(tensor.layout);

  std::string fault;
  if (LayoutAttr texture =
          findTextureLayout(Footprint::of(tensor), role, target, fault))
    return texture;
  if (!isDemanded) {
    emitRemark(conv.getLoc()) << "the " << name << " takes a buffer: " << fault;
    return getC4Layout(tensor.layout);
  }
  InFlightDiagnostic error = emitError(conv.getLoc())
                             << "the " << name
                             << " cannot be a texture: " << fault;
  error.attachNote() << "packing 'auto' takes a buffer instead";
  return {};
}

LayoutAttr LayoutChooser::chooseOutput(ConvOp conv) {
  LaidValue output{conv.getOutput(), conv.getOutputLayout()};
  LayoutAttr input = conv.getInputLayout();
  if (!suits(output.layout) && suits(input) &&
      !(input.isTexture() &&
        findTextureFault(Footprint::of(output), input, target)))
    return input;
  return choose(conv, "result", output, Role::Input);
}

/// Packs `tensor` where it is defined, so that all its readers share the pack.
LaidValue LayoutChooser::pack(LaidValue tensor, LayoutAttr layout,
                              Location loc) {
  LaidValue &packed = packs[{tensor.value, tensor.layout, layout}];
  if (!packed) {
    rewriter.setInsertionPointAfterValue(tensor.value);
    packed = createRelayout(rewriter, loc, tensor, layout);
  }
  return packed;
}

LogicalResult LayoutChooser::layOut(ConvOp conv) {
  if (packing == Packing::None)
    return success();
  if (hasFixedLayouts(conv)) {
    emitRemark(conv.getLoc())
        << "kept the layouts of a convolution with a schedule, an ABI or state";
    return success();
  }
  for (ConvOperand &operand : ConvOperand::getAll(conv)) {
    if (!isWorthPacking(operand))
      continue;
    LayoutAttr layout =
        choose(conv, getName(operand.role), operand.laid, operand.role);
    if (!layout)
      return failure();
    operand.set(rewriter, pack(operand.laid, layout, conv.getLoc()));
  }
  LayoutAttr output = chooseOutput(conv);
  if (!output)
    return failure();
  setOutputLayout(rewriter, conv, output);
  return success();
}

namespace {

struct ChooseLayouts : dwconv::impl::ChooseLayoutsBase<ChooseLayouts> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<ConvOp> convs;
    getOperation().walk([&](ConvOp conv) { convs.push_back(conv); });
    LayoutChooser chooser(getTarget(getOperation()), packing);
    for (ConvOp conv : convs)
      if (failed(chooser.layOut(conv)))
        return signalPassFailure();
  }
};

} // namespace
