// The pass that turns linalg and TOSA convolutions into `dwconv.conv`.

#include "Consumers.h"
#include "Producers.h"
#include "Sizes.h"
#include "dwconv/Conversion/Import/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_IMPORT
#include "dwconv/Conversion/Import/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

/// Returns how many positions at the end of a linalg op's input its window
/// never reaches, or zero if they are too few to make another output.
static OpFoldResult countUnread(OpBuilder &builder, const Match &match,
                                Axis axis) {
  Location loc = match.op->getLoc();
  auto getSize = [&](const View &view) -> OpFoldResult {
    for (auto [index, dim] : llvm::enumerate(view.dims))
      if (dim.axis == axis && ShapedType::isDynamic(dim.extent))
        return resolveSize(builder, loc, view.value,
                           static_cast<int64_t>(index));
    return builder.getIndexAttr(view.getExtent(axis));
  };
  const WindowSpec &window = match.spec.window[axis];
  int64_t stride = getConstantIntValue(window.stride).value_or(1);
  int64_t dilation = getConstantIntValue(window.dilation).value_or(1);
  AffineExpr inputs;
  AffineExpr taps;
  AffineExpr outputs;
  bindSymbols(builder.getContext(), inputs, taps, outputs);
  AffineExpr unread =
      inputs - (outputs - 1) * stride - (taps - 1) * dilation - 1;
  SmallVector<OpFoldResult> sizes = {
      getSize(match.input), getSize(match.filter), getSize(match.addend)};
  if (isProvablyBelow(unread, sizes, stride))
    return builder.getIndexAttr(0);
  return affine::makeComposedFoldedAffineApply(builder, loc, unread, sizes);
}

/// Absorbs the input's producers. A linalg op takes its result's size from
/// `outs`; where that is less than the input allows, the high pad crops.
static void absorbInput(OpBuilder &builder, Match &match,
                        Evaluator &evaluator) {
  SmallVector<std::pair<Axis, OpFoldResult>> crops;
  for (Axis axis : match.axes)
    if (isa<linalg::LinalgOp>(match.op) &&
        llvm::is_contained(kSpatialAxes, axis))
      crops.emplace_back(axis, countUnread(builder, match, axis));
  absorbPadding(builder, match, evaluator);
  AffineExpr less =
      builder.getAffineSymbolExpr(0) - builder.getAffineSymbolExpr(1);
  for (auto [axis, unread] : crops) {
    OpFoldResult &high = match.spec.window[axis].high;
    high = affine::makeComposedFoldedAffineApply(builder, match.op->getLoc(),
                                                 less, {high, unread});
  }
}

/// Shrinks the pads, so that the window yields only what `crop` keeps.
static void applyCrop(OpBuilder &builder, Crop crop, ConvSpec &spec) {
  Location loc = crop.slice.getLoc();
  WindowSpec &window = spec.window[crop.axis];
  std::array<AffineExpr, 6> symbols;
  bindSymbolsList(builder.getContext(), MutableArrayRef<AffineExpr>(symbols));
  auto [low, high, stride, offset, size, whole] = symbols;
  SmallVector<OpFoldResult> terms = {
      window.low,
      window.high,
      window.stride,
      crop.slice.getMixedOffsets()[crop.dim],
      crop.slice.getMixedSizes()[crop.dim],
      resolveSize(builder, loc, crop.slice.getSource(), crop.dim)};
  auto apply = [&](AffineExpr expr) {
    return affine::makeComposedFoldedAffineApply(
        builder, loc, AffineMap::get(0, terms.size(), expr), terms);
  };
  window.low = apply(low - offset * stride);
  window.high = apply(high - (whole - offset - size) * stride);
}

/// Transposes the filter by `match.filterOrder`.
static View reorderFilter(OpBuilder &builder, const Match &match,
                          Evaluator &evaluator) {
  // Any axes will do to name the dimensions of a transposition.
  ArrayRef<Axis> names = ArrayRef(kAxes).take_front(match.filterOrder.size());
  View named =
      makeView(match.filter.value, SmallVector<std::optional<Axis>>(names));
  auto from = LayoutAttr::getPlain(builder.getContext(), names);
  auto to = LayoutAttr::getPlain(builder.getContext(),
                                 applyPermutation(names, match.filterOrder));
  Location loc = match.op->getLoc();
  return {createRelayout(builder, loc,
                         layOut(builder, loc, named, from, evaluator), to)
              .value,
          applyPermutation(match.filter.dims, match.filterOrder)};
}

/// Returns the host's own tensor that the linalg ops behind `result` write, if
/// there is one and `layout` describes it. Bufferization can then work in
/// place.
static Value findDestination(const View &result, LayoutAttr layout) {
  if (!llvm::equal(layout.getOrder(), result.dims,
                   [](Axis axis, const Dim &dim) { return dim.axis == axis; }))
    return {};
  Value tensor = result.value;
  // The bound keeps a network that is written in place from taking quadratic
  // time.
  static constexpr int kMaxSteps = 32;
  for (int step = 0; step < kMaxSteps; ++step)
    if (auto writer = tensor.getDefiningOp<linalg::LinalgOp>())
      tensor = writer.getDpsInits()[cast<OpResult>(tensor).getResultNumber()];
  auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>();
  Operation *source =
      (slice ? Value(slice.getSource()) : tensor).getDefiningOp();
  return !source || isa<bufferization::ToTensorOp>(source) ? tensor : nullptr;
}

namespace {

/// Replaces layers, and erases the ops that only they needed.
class Importer : public RewriterBase::ForwardingListener {
public:
  /// Works on the ops in `scope`, and tells `listener`, if any, of each edit.
  Importer(Operation *scope, const ImportOptions &options,
           OpBuilder::Listener *listener)
      : ForwardingListener(listener), options(options),
        builder(scope->getContext(), this) {
    scope->walk(
        [&](Operation *op) { positions.try_emplace(op, positions.size()); });
  }

  FailureOr<ConvOp> import(Operation *op);

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    ForwardingListener::notifyOperationInserted(op, previous);
    suspects.insert(op);
  }
  void notifyOperationErased(Operation *op) override {
    ForwardingListener::notifyOperationErased(op);
    evaluator.forget(op);
    positions.erase(op);
    suspects.remove(op);
  }
  ConvOp replace(Match &match);
  void detachSizes(Operation *op);
  void sweep();

  ImportOptions options;
  IRRewriter builder;
  Evaluator evaluator;
  Positions positions;
  /// Ops that may have lost their last use.
  llvm::SetVector<Operation *> suspects;
};

struct ImportPass : dwconv::impl::ImportBase<ImportPass> {
  using Base::Base;
  void runOnOperation() override;
};

} // namespace

ConvOp Importer::replace(Match &match) {
  Location loc = match.op->getLoc();
  builder.setInsertionPoint(match.op);
  absorbInput(builder, match, evaluator);
  if (match.filterOrder.empty())
    match.filter = traceOperand(match.filter, match.spec.filterUnsigned);

  Epilogue epilogue(match, evaluator);
  Fused fused = fuseConsumers(match, epilogue, positions, options.textures);
  // The epilogue's operands may be computed after the convolution.
  Operation *last = fused.view.value.getDefiningOp();
  builder.setInsertionPoint(last);
  View filter = match.filterOrder.empty()
                    ? match.filter
                    : reorderFilter(builder, match, evaluator);
  SmallVector<Axis> filterAxes = llvm::filter_to_vector(
      match.axes, [](Axis axis) { return axis != Axis::Batch; });

  ConvSpec spec = match.spec;
  for (const Crop &crop : fused.crops)
    applyCrop(builder, crop, spec);
  spec.input = reshapeToLayout(builder, loc, match.input,
                               getLayout(match.input, match.axes));
  spec.filter =
      layOut(builder, loc, filter, getLayout(filter, filterAxes), evaluator);
  spec.outputLayout = getLayout(fused.view, match.axes);
  spec.outputElementType = getElementTypeOrSelf(fused.view.value);
  if (Value dest = findDestination(fused.view, spec.outputLayout))
    spec.outs = {dest};
  ConvOp conv = epilogue.build(builder, loc, spec, fused.element);
  builder.replaceAllUsesWith(
      fused.view.value,
      reshapeToView(builder, loc, {conv.getOutput(), spec.outputLayout},
                    fused.view));
  suspects.insert(last);
  return conv;
}

/// If only the sizes of `op`'s result are used, computes them without it.
void Importer::detachSizes(Operation *op) {
  auto readsSize = [](Operation *user) {
    auto dim = dyn_cast<tensor::DimOp>(user);
    return dim && dim.getConstantIndex() && dim.getConstantIndex() >= 0 &&
           dim.getSource().getType().hasRank() &&
           dim.getConstantIndex() < dim.getSource().getType().getRank();
  };
  if (!canResolveSizes(op) || !llvm::all_of(op->getUsers(), readsSize))
    return;
  for (Operation *user : op->getUsers()) {
    auto dim = cast<tensor::DimOp>(user);
    suspects.insert(dim);
    if (dim.use_empty())
      continue;
    builder.setInsertionPoint(dim);
    OpFoldResult size = resolveSize(builder, dim.getLoc(), dim.getSource(),
                                    dim.getConstantIndex().value_or(0));
    builder.replaceAllUsesWith(
        dim, getValueOrCreateConstantIndexOp(builder, dim.getLoc(), size));
  }
}

void Importer::sweep() {
  while (!suspects.empty()) {
    Operation *op = suspects.pop_back_val();
    if (isa<ConvOp>(op))
      continue;
    detachSizes(op);
    if (!op->use_empty() ||
        !(wouldOpBeTriviallyDead(op) || evaluator.hasEvaluated(op)))
      continue;
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (Operation *producer = operand.getDefiningOp();
            producer && !op->isAncestor(producer))
          suspects.insert(producer);
    });
    builder.eraseOp(op);
  }
}

FailureOr<ConvOp> Importer::import(Operation *op) {
  // An op whose result went unused may have been swept away.
  if (!positions.contains(op))
    return failure();
  FailureOr<Match> match =
      isa<linalg::LinalgOp>(op) ? matchLinalg(op, evaluator) : matchTosa(op);
  if (failed(match))
    return failure();
  ConvOp conv = replace(*match);
  sweep();
  return conv;
}

FailureOr<ConvOp> mlir::dwconv::importConvolution(RewriterBase &rewriter,
                                                  Operation *op) {
  return Importer(op->getParentOp(), {}, rewriter.getListener()).import(op);
}

void ImportPass::runOnOperation() {
  SmallVector<Operation *> ops;
  getOperation().walk([&](Operation *op) { ops.push_back(op); });
  // Last to first, so that a layer's sizes can still be traced through the
  // host's own ops before it.
  Importer importer(getOperation(), {.textures = textures}, nullptr);
  for (Operation *op : llvm::reverse(ops))
    (void)importer.import(op);
}
