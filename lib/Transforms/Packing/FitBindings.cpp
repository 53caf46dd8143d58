// Spares buffers where a convolution binds more than the target can.

#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Packing/Relayout.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Matchers.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_FITBINDINGS
#include "dwconv/Transforms/Packing/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using Role = ConvOperand::Role;

/// The textures that one kernel may read, on every device that has any.
static constexpr int64_t kMaxTextures = 8;
/// The bits of an integer that go into one f32, which holds 24 exactly.
static constexpr unsigned kDigitBits = 16;

static int64_t countTextures(ConvOp conv) {
  return llvm::count_if(ConvOperand::getAll(conv), [](ConvOperand &operand) {
    return operand.laid.layout.isTexture();
  });
}

static int64_t countBuffers(ConvOp conv) {
  return std::ssize(ConvOperand::getAll(conv)) - countTextures(conv) +
         (conv.getOutputLayout().isTexture() ? 0 : 1) +
         (conv.getState() ? 2 : 0);
}

static void dropBias(ConvOp conv) {
  conv.getBiasMutable().clear();
  conv.removeBiasLayoutAttr();
}

/// Gives `conv` another extra, and returns its element in the epilogue.
static Value appendExtra(ConvOp conv, LaidValue extra) {
  SmallVector<Attribute> layouts;
  if (ArrayAttr present = conv.getExtraLayoutsAttr())
    llvm::append_range(layouts, present);
  layouts.push_back(extra.layout);
  conv.getExtrasMutable().append(extra.value);
  conv.setExtraLayoutsAttr(ArrayAttr::get(conv.getContext(), layouts));
  return conv.getEpilogue().addArgument(extra.getElementType(), conv.getLoc());
}

static void eraseExtra(ConvOp conv, unsigned index) {
  SmallVector<Attribute> layouts(conv.getExtraLayoutsAttr().getValue());
  layouts.erase(layouts.begin() + index);
  conv.getExtrasMutable().erase(index);
  conv.setExtraLayoutsAttr(ArrayAttr::get(conv.getContext(), layouts));
  conv.getEpilogue().eraseArgument(index + 1);
}

/// Splits integers into signed digits, most significant first, as f32 tensors.
/// One digit does where every value is small.
static SmallVector<DenseElementsAttr> splitIntoDigits(DenseElementsAttr value) {
  SmallVector<float> whole;
  SmallVector<float> high;
  SmallVector<float> low;
  bool isSmall = true;
  for (const APInt &element : value.getValues<APInt>()) {
    int64_t number = element.getSExtValue();
    isSmall &= llvm::isInt<24>(number);
    whole.push_back(number);
    high.push_back(number >> kDigitBits);
    low.push_back(number & llvm::maskTrailingOnes<uint32_t>(kDigitBits));
  }
  ShapedType type = value.getType().clone(Float32Type::get(value.getContext()));
  if (isSmall)
    return {DenseElementsAttr::get<float>(type, whole)};
  return {DenseElementsAttr::get<float>(type, high),
          DenseElementsAttr::get<float>(type, low)};
}

/// Passes `digits` as extras in the layout `texture`, and returns the i32 that
/// the start of the epilogue makes of them.
static Value readDigits(ImplicitLocOpBuilder &body, const ConvOperand &operand,
                        ArrayRef<DenseElementsAttr> digits,
                        LayoutAttr texture) {
  ImplicitLocOpBuilder outside(body.getLoc(), operand.conv);
  Value number;
  for (DenseElementsAttr digit : digits) {
    LaidValue plain{arith::ConstantOp::create(outside, digit),
                    operand.laid.layout};
    Value next = arith::FPToSIOp::create(
        body, body.getI32Type(),
        appendExtra(operand.conv,
                    createRelayout(outside, body.getLoc(), plain, texture)));
    if (number) {
      Value base = arith::ConstantIntOp::create(body, 1 << kDigitBits, 32);
      next = arith::AddIOp::create(
          body, arith::MulIOp::create(body, number, base), next);
    }
    number = next;
  }
  return number;
}

/// Returns a plain constant's elements, or null.
static DenseElementsAttr getPlainElements(LaidValue tensor) {
  ElementsAttr value = getConstant(tensor.value);
  auto type = dyn_cast<RankedTensorType>(tensor.value.getType());
  if (!value || !type)
    return {};
  if (auto dense = dyn_cast<DenseElementsAttr>(value))
    return dense.reshape(type);
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource || resource.getData().size() != countBytes(type))
    return {};
  return DenseElementsAttr::getFromRawBuffer(type, resource.getData());
}

/// Moves an integer bias or extra that is a constant into textures.
static void moveIntegers(ConvOperand operand, TargetAttr target) {
  ConvOp conv = operand.conv;
  // Choosing layouts may have packed it.
  if (std::optional<Relayout> copy = Relayout::findProducer(operand.laid))
    operand.laid = copy->source;
  if (operand.role == Role::Filter || !operand.laid.layout.has(Axis::Channel))
    return;
  DenseElementsAttr value = getPlainElements(operand.laid);
  std::string fault;
  LayoutAttr texture =
      findTextureLayout({operand.laid.getExtents(), operand.laid.layout,
                         Float32Type::get(conv.getContext())},
                        operand.role, target, fault);
  if (!value || !texture)
    return;

  ImplicitLocOpBuilder body(conv.getLoc(), conv.getContext());
  if (conv.getEpilogue().empty()) {
    body.setInsertionPointToStart(conv.addEpilogueBlock());
    YieldOp::create(body, conv.getEpilogue().getArgument(0));
  }
  Block &epilogue = conv.getEpilogue().front();
  body.setInsertionPointToStart(&epilogue);
  Value number = readDigits(body, operand, splitIntoDigits(value), texture);
  if (operand.role == Role::Bias) {
    Value sum = epilogue.getArgument(0);
    auto biased = arith::AddIOp::create(body, sum, number);
    sum.replaceAllUsesExcept(biased, biased);
    return dropBias(conv);
  }
  if (value.getElementType() != number.getType())
    number = arith::TruncIOp::create(body, value.getElementType(), number);
  epilogue.getArgument(operand.extraIndex + 1).replaceAllUsesWith(number);
  eraseExtra(conv, operand.extraIndex);
}

static void moveFloats(ConvOperand operand, TargetAttr target) {
  std::string fault;
  LayoutAttr texture = findTextureLayout(Footprint::of(operand.laid),
                                         operand.role, target, fault);
  if (!texture)
    return;
  IRRewriter rewriter(operand.conv);
  operand.set(rewriter, createRelayout(rewriter, operand.conv.getLoc(),
                                       operand.laid, texture));
}

/// Moves one operand that `isEligible` to textures, and says whether it could.
static bool spareOneBuffer(ConvOp conv, TargetAttr target,
                           function_ref<bool(Value)> isEligible) {
  int64_t buffers = countBuffers(conv);
  // The bias and extras are read once for each output, and the filter often.
  std::vector<ConvOperand> operands = ConvOperand::getAll(conv);
  std::rotate(operands.begin(), operands.begin() + 2, operands.end());
  for (const ConvOperand &operand : operands) {
    if (operand.role == Role::Input || operand.laid.layout.isTexture() ||
        !operand.laid.layout.has(Axis::Channel) ||
        !isEligible(operand.laid.value))
      continue;
    Operation *producer = operand.laid.value.getDefiningOp();
    (operand.laid.getElementType().isFloat() ? moveFloats
                                             : moveIntegers)(operand, target);
    if (countBuffers(conv) == buffers)
      continue;
    if (producer && isOpTriviallyDead(producer))
      producer->erase();
    return true;
  }
  return false;
}

static void fitBindings(ConvOp conv, TargetAttr target) {
  auto fits = [&] { return countBuffers(conv) <= target.getMaxBuffers(); };
  if (conv.getAbi() || fits())
    return;
  if (Value bias = conv.getBias();
      bias &&
      (matchPattern(bias, m_Zero()) || matchPattern(bias, m_AnyZeroFloat())))
    dropBias(conv);
  // An integer may take two textures.
  while (!fits() && countTextures(conv) + 2 <= kMaxTextures)
    if (!spareOneBuffer(conv, target, isUnchanging) &&
        !spareOneBuffer(conv, target, [](Value) { return true; }))
      return;
}

namespace {

struct FitBindings : dwconv::impl::FitBindingsBase<FitBindings> {
  void runOnOperation() override {
    TargetAttr target = getTarget(getOperation());
    getOperation().walk([&](ConvOp conv) { fitBindings(conv, target); });
  }
};

} // namespace
