// Recognizes the ways that front ends pad an input or spread it out.

#include "Producers.h"
#include "Sizes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// What an op adds along one dimension.
struct Margin {
  OpFoldResult low;
  OpFoldResult high;
  int64_t spread = 1;

  bool isEmpty() const {
    return spread == 1 && isZeroInteger(low) && isZeroInteger(high);
  }
};

struct Padding {
  Value source;
  /// One for each dimension.
  SmallVector<Margin> margins;
  PadMode mode = PadMode::Constant;
  /// An element, for constant padding.
  TypedAttr value;
};

} // namespace

//===----------------------------------------------------------------------===//
// Constant padding
//===----------------------------------------------------------------------===//

static std::optional<Padding> describe(tensor::PadOp op, Evaluator &evaluator) {
  Value element = op.getConstantPaddingValue();
  Padding padding{.source = op.getSource(),
                  .value = element ? evaluator.evaluate(element) : nullptr};
  for (auto [low, high] :
       llvm::zip_equal(op.getMixedLowPad(), op.getMixedHighPad()))
    padding.margins.push_back({low, high});
  return padding;
}

static std::optional<Padding> describe(tosa::PadOp op, Evaluator &evaluator) {
  SmallVector<int64_t> sides;
  if (!op.getPadding().getDefiningOp() ||
      !tosa::getConstShapeValues(op.getPadding().getDefiningOp(), sides))
    return std::nullopt;
  Padding padding{.source = op.getInput1(),
                  .value = evaluator.evaluateUniform(op.getPadConst())};
  Builder builder(op);
  for (size_t side = 0; side + 1 < sides.size(); side += 2)
    padding.margins.push_back({builder.getIndexAttr(sides[side]),
                               builder.getIndexAttr(sides[side + 1])});
  return padding;
}

/// A slice put into a filled tensor, which strides spread out.
static std::optional<Padding>
describe(tensor::InsertSliceOp op, Evaluator &evaluator, OpBuilder &builder) {
  auto fill = op.getDest().getDefiningOp<linalg::FillOp>();
  Padding padding{
      .source = op.getSource(),
      .value = evaluator.evaluateUniform(fill ? fill.value() : op.getDest())};
  std::optional<SmallVector<int64_t>> strides =
      getConstantIntValues(op.getMixedStrides());
  if (!padding.value || !strides || op.getDroppedDims().any())
    return std::nullopt;

  AffineExpr whole;
  AffineExpr offset;
  AffineExpr size;
  bindSymbols(op.getContext(), whole, offset, size);
  for (auto [dim, stride] : llvm::enumerate(*strides)) {
    SmallVector<OpFoldResult> terms = {
        resolveSize(builder, op.getLoc(), op.getDest(),
                    static_cast<int64_t>(dim)),
        op.getMixedOffsets()[dim], op.getMixedSizes()[dim]};
    AffineExpr rest = whole - offset - (size - 1) * stride - 1;
    OpFoldResult high = builder.getIndexAttr(0);
    if (!isProvablyBelow(rest, terms, 1))
      high = affine::makeComposedFoldedAffineApply(builder, op.getLoc(), rest,
                                                   terms);
    padding.margins.push_back({op.getMixedOffsets()[dim], high, stride});
  }
  return padding;
}

//===----------------------------------------------------------------------===//
// Edge and reflect padding, which arrive as gathers
//===----------------------------------------------------------------------===//

/// Whether `index`, in the body of `gather`, varies with no loop but `loop`.
static bool variesOnlyWith(const Pointwise &gather, Value index,
                           unsigned loop) {
  auto isOther = [&](unsigned other) {
    return other != loop && !gather.unitLoops[other];
  };
  llvm::SetVector<Value> slice;
  slice.insert(index);
  for (size_t next = 0; next < slice.size(); ++next) {
    Value value = slice[next];
    if (const Pointwise::Input *input = gather.findInput(value)) {
      for (unsigned other : llvm::seq(input->map.getNumDims()))
        if (isOther(other) && input->map.isFunctionOfDim(other))
          return false;
    } else if (auto position = value.getDefiningOp<linalg::IndexOp>()) {
      if (isOther(position.getDim()))
        return false;
    } else if (value.getParentBlock() == gather.body) {
      slice.insert_range(value.getDefiningOp()->getOperands());
    }
  }
  return true;
}

/// Returns the values of `index` as `loop` runs through `extent`.
static std::optional<SmallVector<int64_t>> tabulate(const Pointwise &gather,
                                                    Value index, unsigned loop,
                                                    int64_t extent,
                                                    Evaluator &evaluator) {
  static constexpr int64_t kMaxExtent = 1 << 16;
  if (extent > kMaxExtent || !variesOnlyWith(gather, index, loop))
    return std::nullopt;
  SmallVector<int64_t> position(gather.resultMap.getNumDims());
  SmallVector<int64_t> table;
  for (; position[loop] < extent; ++position[loop]) {
    std::optional<Evaluator::Scalars> known =
        evaluator.evaluateBody(gather, position);
    if (!known)
      return std::nullopt;
    auto entry = dyn_cast_if_present<IntegerAttr>(
        known->contains(index) ? known->lookup(index)
                               : evaluator.evaluate(index));
    if (!entry)
      return std::nullopt;
    table.push_back(entry.getInt());
  }
  return table;
}

/// Returns the low pad with which `mode` turns `extent` positions into `table`.
static std::optional<int64_t> findLowPad(ArrayRef<int64_t> table,
                                         int64_t extent, PadMode mode) {
  int64_t last = extent - 1;
  int64_t added = static_cast<int64_t>(table.size()) - extent;
  int64_t low = mode == PadMode::Reflect
                    ? table.front()
                    : std::min<int64_t>(llvm::count(table, 0) - 1, added);
  if (low < 0 || low > added ||
      (mode == PadMode::Reflect && std::max(low, added - low) > last))
    return std::nullopt;
  for (auto [index, entry] : llvm::enumerate(table)) {
    int64_t position = static_cast<int64_t>(index) - low;
    if (entry != (mode == PadMode::Reflect
                      ? last - std::abs(last - std::abs(position))
                      : std::clamp<int64_t>(position, 0, last)))
      return std::nullopt;
  }
  return low;
}

static std::optional<Padding> describe(linalg::GenericOp op,
                                       Evaluator &evaluator) {
  std::optional<Pointwise> gather = Pointwise::describe(op);
  auto extract =
      gather ? gather->yielded.getDefiningOp<tensor::ExtractOp>() : nullptr;
  if (!extract || !gather->resultMap.isIdentity() ||
      extract.getTensor().getParentBlock() == gather->body)
    return std::nullopt;
  RankedTensorType from = extract.getTensor().getType();
  auto to = cast<RankedTensorType>(op.getType(0));
  if (from.getRank() != to.getRank() || !from.hasStaticShape() ||
      !to.hasStaticShape() || llvm::is_contained(from.getShape(), 0) ||
      llvm::is_contained(to.getShape(), 0))
    return std::nullopt;

  SmallVector<SmallVector<int64_t>> tables;
  for (auto [loop, index] : llvm::enumerate(extract.getIndices())) {
    auto table = tabulate(*gather, index, loop, to.getDimSize(loop), evaluator);
    if (!table)
      return std::nullopt;
    tables.push_back(*table);
  }
  Builder builder(op);
  for (PadMode mode : {PadMode::Edge, PadMode::Reflect}) {
    Padding padding{.source = extract.getTensor(), .mode = mode};
    for (auto [table, extent, padded] :
         llvm::zip_equal(tables, from.getShape(), to.getShape()))
      if (std::optional<int64_t> low = findLowPad(table, extent, mode))
        padding.margins.push_back(
            {builder.getIndexAttr(*low),
             builder.getIndexAttr(padded - extent - *low)});
    if (padding.margins.size() == tables.size())
      return padding;
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Absorbing
//===----------------------------------------------------------------------===//

static Margin getMargin(const WindowSpec &window) {
  return {window.low, window.high, window.inputDilation};
}

/// Returns a pad value as the op holds it: null if it adds nothing to a sum.
static TypedAttr widenPadValue(TypedAttr value, const ConvSpec &spec) {
  Builder builder(value.getContext());
  if (auto number = dyn_cast<FloatAttr>(value))
    return number.getValue().isZero()
               ? nullptr
               : FloatAttr::get(builder.getF32Type(),
                                number.getValueAsDouble());
  APInt bits = cast<IntegerAttr>(value).getValue();
  bits = spec.inputUnsigned ? bits.zext(32) : bits.sext(32);
  return bits.getSExtValue() == spec.inputZeroPoint
             ? nullptr
             : builder.getIntegerAttr(builder.getI32Type(), bits);
}

/// Whether `padding`, which comes before what `match` holds so far, joins it.
static bool canJoin(const Padding &padding, const Match &match) {
  const ConvSpec &spec = match.spec;
  bool isConstant = padding.mode == PadMode::Constant;
  if (isConstant && !padding.value)
    return false;
  TypedAttr value = isConstant ? widenPadValue(padding.value, spec) : nullptr;
  bool isPadded = llvm::any_of(kSpatialAxes, [&](Axis axis) {
    return spec.window[axis].low && !getMargin(spec.window[axis]).isEmpty();
  });
  if (isPadded && (spec.padMode != padding.mode || spec.padValue != value))
    return false;

  for (auto [dim, margin] :
       llvm::zip_equal(match.input.dims, padding.margins)) {
    if (margin.isEmpty())
      continue;
    if (!dim.axis || !llvm::is_contained(kSpatialAxes, *dim.axis) ||
        match.input.isSplit(dim))
      return false;
    Margin held = getMargin(spec.window[*dim.axis]);
    if (held.spread != 1 || (!isConstant && !held.isEmpty()) ||
        margin.spread < 1 || (margin.spread != 1 && value) ||
        getConstantIntValue(margin.low).value_or(0) < 0 ||
        getConstantIntValue(margin.high).value_or(0) < 0)
      return false;
  }
  return true;
}

static void join(OpBuilder &builder, const Padding &padding, Match &match) {
  AffineExpr sum =
      builder.getAffineSymbolExpr(0) + builder.getAffineSymbolExpr(1);
  auto add = [&](OpFoldResult lhs, OpFoldResult rhs) {
    return affine::makeComposedFoldedAffineApply(builder, match.op->getLoc(),
                                                 sum, {lhs, rhs});
  };
  ArrayRef<int64_t> shape =
      cast<ShapedType>(padding.source.getType()).getShape();
  for (auto [dim, margin, extent] :
       llvm::zip_equal(match.input.dims, padding.margins, shape)) {
    if (margin.isEmpty() || !dim.axis)
      continue;
    WindowSpec &window = match.spec.window[*dim.axis];
    window.low = add(window.low, margin.low);
    window.high = add(window.high, margin.high);
    window.inputDilation = margin.spread;
    dim.extent = extent;
    match.spec.padMode = padding.mode;
    match.spec.padValue =
        padding.value ? widenPadValue(padding.value, match.spec) : nullptr;
  }
  match.input.value = padding.source;
}

void mlir::dwconv::absorbPadding(OpBuilder &builder, Match &match,
                                 Evaluator &evaluator) {
  while (true) {
    match.input = traceOperand(match.input, match.spec.inputUnsigned);
    Operation *producer = match.input.value.getDefiningOp();
    if (!producer)
      return;
    std::optional<Padding> padding =
        TypeSwitch<Operation *, std::optional<Padding>>(producer)
            .Case<tensor::PadOp, tosa::PadOp, linalg::GenericOp>(
                [&](auto op) { return describe(op, evaluator); })
            .Case([&](tensor::InsertSliceOp op) {
              return describe(op, evaluator, builder);
            })
            .Default(std::nullopt);
    auto source = padding
                      ? dyn_cast<RankedTensorType>(padding->source.getType())
                      : nullptr;
    if (!source || source.getEncoding())
      return;
    if (!canJoin(*padding, match)) {
      if (isa<tensor::PadOp, tosa::PadOp>(producer))
        leave(producer)
            << "expected one constant around the spatial axes alone, got "
               "other padding";
      return;
    }
    join(builder, *padding, match);
  }
}
