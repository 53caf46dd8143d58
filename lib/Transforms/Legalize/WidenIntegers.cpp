// Computes narrow integers in 32 bits. A value is held sign-extended, which
// keeps both its signed and its unsigned order.

#include "Words.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_WIDENINTEGERSPASS
#include "dwconv/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

static bool isKernelType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.getRank() != 1 || vector.isScalable() ||
        !llvm::is_contained({2, 4}, vector.getNumElements()))
      return false;
    type = vector.getElementType();
  }
  if (type.isSignlessInteger())
    return type.getIntOrFloatBitWidth() - 1 < kWordBits;
  return isa<Float32Type, IndexType, gpu::MMAMatrixType>(type);
}

/// Returns the bits in a lane of an integer type, and 32 for any other type.
static unsigned getWidth(Type type) {
  auto integer = dyn_cast<IntegerType>(
      isa<VectorType>(type) ? getElementTypeOrSelf(type) : type);
  return integer ? integer.getWidth() : kWordBits;
}

static Term signExtend(Term x, unsigned width) {
  return shiftRightSigned(x << (kWordBits - width), kWordBits - width);
}

static Term zeroExtend(Term x, unsigned width) {
  return x & llvm::maskTrailingOnes<uint32_t>(width);
}

/// Whether the op only moves lanes or applies logic, so that width is nothing
/// to it.
static bool ignoresWidth(Operation *op) {
  return !isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect()) ||
         isa<arith::SelectOp, arith::AndIOp, arith::OrIOp, arith::XOrIOp,
             arith::CmpFOp, math::IsNaNOp, math::IsInfOp, math::IsFiniteOp,
             math::IsNormalOp>(op);
}

static bool readsUnsigned(Operation *op) {
  return isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp, arith::ShRUIOp,
             arith::ExtUIOp, arith::UIToFPOp, arith::IndexCastUIOp,
             arith::MulUIExtendedOp, arith::AddUIExtendedOp, math::CtPopOp,
             math::CountLeadingZerosOp>(op);
}

/// Whether sign-extended operands give a sign-extended result.
static bool keepsExtension(Operation *op) {
  return isa<arith::ExtSIOp, arith::ExtUIOp, arith::MinSIOp, arith::MaxSIOp,
             arith::MinUIOp, arith::MaxUIOp, arith::ShRSIOp>(op);
}

namespace {

class Widener {
public:
  explicit Widener(gpu::GPUFuncOp kernel) : builder(kernel) {}

  /// Ops must arrive after those that define their operands.
  void widen(Operation *op);
  void finish();

private:
  Type getWordType(Type type) {
    return getLanesType(builder.getI32Type(), getLaneCount(type));
  }
  unsigned getOldWidth(Value value) {
    return oldWidths.lookup_or(value, getWidth(value.getType()));
  }
  void retype(Value value);
  Term toWord(Value value, bool isUnsigned);
  Value fromWord(Term word, unsigned width, bool isExtended);
  SmallVector<Term, 2> compute(Operation *op, ArrayRef<Term> operands,
                               unsigned width);
  void widenConstant(arith::ConstantOp op);
  void widenArithmetic(Operation *op);

  KernelBuilder builder;
  DenseMap<Value, unsigned> oldWidths;
  SmallVector<Operation *> aliases;
};

struct WidenIntegersPass
    : dwconv::impl::WidenIntegersPassBase<WidenIntegersPass> {
  void runOnOperation() override;
};

} // namespace

void Widener::retype(Value value) {
  unsigned width = getWidth(value.getType());
  if (width == 1 || width == kWordBits)
    return;
  oldWidths[value] = width;
  value.setType(getWordType(value.getType()));
}

Term Widener::toWord(Value value, bool isUnsigned) {
  unsigned width = getOldWidth(value);
  Term x = builder.term(value);
  if (width == 1)
    return select(x, isUnsigned ? 1 : -1,
                  builder.term(builder.constant(getWordType(x.getType()), 0)));
  return isUnsigned && width < kWordBits ? zeroExtend(x, width) : x;
}

Value Widener::fromWord(Term word, unsigned width, bool isExtended) {
  if (width == kWordBits || getWidth(word.getType()) == 1)
    return word;
  if (width == 1)
    return isUnequal(word & 1, 0);
  return isExtended ? word : signExtend(word, width);
}

/// Builds `op` on words, for operands that were `width` bits wide.
SmallVector<Term, 2> Widener::compute(Operation *op, ArrayRef<Term> operands,
                                      unsigned width) {
  Term x = operands.front();
  if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::BitcastOp>(
          op))
    return {x};
  if (isa<arith::AddUIExtendedOp>(op)) {
    Term sum = x + operands[1];
    return {sum, sum >> width};
  }
  if (isa<arith::MulSIExtendedOp, arith::MulUIExtendedOp>(op)) {
    // Shifting one factor to the top moves the high half into the high word.
    Operation *product =
        builder.create(builder.getLoc(), op->getName().getIdentifier(),
                       {Value(x << (kWordBits - width)), Value(operands[1])},
                       {x.getType(), x.getType()});
    return {x * operands[1], builder.term(product->getResult(1))};
  }
  if (isa<math::CountLeadingZerosOp>(op))
    return {x.apply<math::CountLeadingZerosOp>() - (kWordBits - width)};
  if (isa<math::CountTrailingZerosOp>(op))
    return {(x | (1U << width)).apply<math::CountTrailingZerosOp>()};

  Operation *wide = builder.clone(*op);
  wide->setLoc(builder.getLoc());
  wide->setOperands(SmallVector<Value>(operands));
  Value result = wide->getResult(0);
  if (!isa<arith::CmpIOp>(op) && getWidth(result.getType()) < kWordBits)
    result.setType(getWordType(result.getType()));
  return {builder.term(result)};
}

void Widener::widenConstant(arith::ConstantOp op) {
  retype(op);
  if (!oldWidths.contains(op))
    return;
  auto extend = [](const APInt &value) { return value.sext(kWordBits); };
  Type word = builder.getI32Type();
  if (auto lanes = dyn_cast<DenseElementsAttr>(op.getValue()))
    op.setValueAttr(lanes.mapValues(word, extend));
  else
    op.setValueAttr(builder.getIntegerAttr(
        word, extend(cast<IntegerAttr>(op.getValue()).getValue())));
}

void Widener::widenArithmetic(Operation *op) {
  builder.moveBefore(op);
  SmallVector<Term, 2> operands;
  for (Value operand : op->getOperands())
    operands.push_back(toWord(operand, readsUnsigned(op)));
  SmallVector<Term, 2> words =
      compute(op, operands, getOldWidth(op->getOperand(0)));

  for (auto [result, word] : llvm::zip_equal(op->getResults(), words)) {
    Value value =
        fromWord(word, getWidth(result.getType()), keepsExtension(op));
    // A cast keeps this result apart from the operand that it may equal, whose
    // old width differs. It folds away at the end.
    retype(result);
    auto alias = UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                                    value.getType(), value);
    oldWidths[alias.getResult(0)] = getOldWidth(result);
    oldWidths.erase(result);
    result.replaceAllUsesWith(alias.getResult(0));
    aliases.push_back(alias);
  }
  op->erase();
}

void Widener::widen(Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return widenConstant(constant);
  if (ignoresWidth(op)) {
    for (Value result : op->getResults())
      retype(result);
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        retype(argument);
    return;
  }
  auto isNarrow = [&](Value value) { return getOldWidth(value) < kWordBits; };
  // Conditions that come from words need no change.
  bool yieldsCondition = isa<arith::CmpIOp, arith::AddUIExtendedOp>(op);
  if (llvm::any_of(op->getOperands(), isNarrow) ||
      (!yieldsCondition && llvm::any_of(op->getResults(), isNarrow)))
    widenArithmetic(op);
}

void Widener::finish() {
  for (Operation *alias : aliases)
    builder.replace(alias, alias->getOperands());
}

void WidenIntegersPass::runOnOperation() {
  for (auto kernel : getOperation().getOps<gpu::GPUFuncOp>()) {
    SmallVector<Operation *> ops;
    kernel.getBody().walk<WalkOrder::PreOrder>(
        [&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops)
      for (Type type : op->getResultTypes())
        if (!isKernelType(type)) {
          emitError(op->getLoc())
              << "expected f32 or an integer of at most 32 bits, alone or in a "
                 "vector of 2 or 4, got "
              << type;
          return signalPassFailure();
        }

    Widener widener(kernel);
    for (Operation *op : ops)
      widener.widen(op);
    widener.finish();
  }
}
