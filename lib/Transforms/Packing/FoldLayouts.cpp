// Removes packs and unpacks that need no dispatch of their own.

#include "dwconv/Transforms/Packing/Passes.h"
#include "dwconv/Transforms/Packing/Relayout.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_FOLDLAYOUTS
#include "dwconv/Transforms/Packing/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using Role = ConvOperand::Role;

/// The most taps for which scattered reads cost less than a transposing
/// dispatch. A guess: each tap repeats the reads that a pack would make once.
static constexpr int64_t kMaxScatteredTaps = 25;

/// Returns the one op that reads the elements of `tensor`, or null.
static Operation *getOnlyReader(Value tensor) {
  auto readers = llvm::make_filter_range(tensor.getUsers(), [](Operation *op) {
    return !isa<tensor::DimOp, DimOp>(op);
  });
  return !readers.empty() && llvm::all_equal(readers) ? *readers.begin()
                                                      : nullptr;
}

static bool hasSmallWindow(ConvOp conv) {
  Box filter = conv.getSpec().filter.getExtents();
  std::array taps = {filter[Axis::Depth], filter[Axis::Height],
                     filter[Axis::Width]};
  return countElements(taps) <= kMaxScatteredTaps;
}

/// Whether reading the source of `copy` costs less than running `copy`.
static bool isCheaperFolded(const ConvOperand &operand, const Relayout &copy) {
  if (operand.role == Role::Filter || operand.role == Role::Bias ||
      isUnchanging(copy.source.value))
    return false;
  bool transposes = copy.source.layout.getContiguousAxis() !=
                    copy.result.layout.getContiguousAxis();
  if (operand.role == Role::Extra || !transposes)
    return true;
  return getOnlyReader(copy.result.value) == operand.conv &&
         hasSmallWindow(operand.conv);
}

static LogicalResult foldIntoWriter(ConvOp conv, PatternRewriter &rewriter) {
  std::optional<Relayout> copy =
      Relayout::match(getOnlyReader(conv.getOutput()));
  if (!copy || copy->hasSchedule || !copy->keepsAxes() ||
      copy->source.layout != conv.getOutputLayout() ||
      copy->source.layout == copy->result.layout || hasFixedLayouts(conv))
    return rewriter.notifyMatchFailure(conv, "no conversion can be absorbed");
  setOutputLayout(rewriter, conv, copy->result.layout);
  rewriter.replaceOp(copy->op, conv.getOutput());
  return success();
}

static LogicalResult foldIntoReader(ConvOp conv, PatternRewriter &rewriter) {
  if (hasFixedLayouts(conv))
    return rewriter.notifyMatchFailure(conv, "its layouts are fixed");
  for (ConvOperand &operand : ConvOperand::getAll(conv)) {
    std::optional<Relayout> copy = Relayout::findProducer(operand.laid);
    if (!copy || copy->hasSchedule || !copy->keepsAxes() ||
        !isCheaperFolded(operand, *copy))
      continue;
    operand.set(rewriter, copy->source);
    if (copy->op->use_empty())
      rewriter.eraseOp(copy->op);
    return success();
  }
  return rewriter.notifyMatchFailure(conv, "no conversion can be absorbed");
}

static std::optional<int64_t> getDim(DimOp op) { return op.getIndex(); }
static std::optional<int64_t> getDim(tensor::DimOp op) {
  return op.getConstantIndex();
}

/// Measures a conversion's source, so that sizes keep no conversion alive.
template <typename Op>
static LogicalResult measureSource(Op op, PatternRewriter &rewriter) {
  std::optional<Relayout> copy =
      Relayout::match(op.getSource().getDefiningOp());
  std::optional<int64_t> dim = getDim(op);
  if (!copy || !dim || *dim < 0 ||
      *dim >= std::ssize(copy->result.layout.getOrder()))
    return rewriter.notifyMatchFailure(op, "not an extent of a conversion");
  OpFoldResult size = copy->source.getSize(
      rewriter, op.getLoc(), copy->result.layout.getTypeAxes()[*dim]);
  rewriter.replaceOp(
      op, getValueOrCreateConstantIndexOp(rewriter, op.getLoc(), size));
  return success();
}

/// A host's other ops are not this pass's to fold or to erase.
static SmallVector<Operation *> collectOwnOps(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) {
    if (isa<ConvOp, PackOp, UnpackOp, DimOp, tensor::DimOp>(op))
      ops.push_back(op);
  });
  return ops;
}

namespace {

struct FoldLayouts : dwconv::impl::FoldLayoutsBase<FoldLayouts> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(foldIntoWriter)
        .add(foldIntoReader)
        .add(measureSource<DimOp>)
        .add(measureSource<tensor::DimOp>);
    ConvOp::getCanonicalizationPatterns(patterns, &getContext());
    FrozenRewritePatternSet frozen(std::move(patterns));
    // Removing one conversion can leave another with a single reader, which the
    // driver does not revisit.
    for (bool changed = true; changed;)
      (void)applyOpPatternsGreedily(
          collectOwnOps(getOperation()), frozen,
          GreedyRewriteConfig().setStrictness(
              GreedyRewriteStrictness::ExistingAndNewOps),
          &changed);
  }
};

} // namespace
