// The pass that lowers dwconv ops back to linalg, for a host's own back ends.

#include "Operands.h"
#include "dwconv/Conversion/ToLinalg/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CONVERTTOLINALG
#include "dwconv/Conversion/ToLinalg/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;

//===----------------------------------------------------------------------===//
// Sums
//===----------------------------------------------------------------------===//

/// Returns the reassociation that splits the channels of `layout` in two.
static SmallVector<ReassociationIndices> splitChannels(LayoutAttr layout) {
  SmallVector<ReassociationIndices> groups;
  int64_t dim = 0;
  for (Axis axis : layout.getOrder()) {
    groups.push_back({dim++});
    if (axis == Axis::Channel)
      groups.back().push_back(dim++);
  }
  return groups;
}

/// Splits the channels of `tensor` into groups of `size`, unless that is 1.
static Value expandGroups(ImplicitLocOpBuilder &builder, LaidValue tensor,
                          int64_t size) {
  if (size == 1)
    return tensor.value;
  SmallVector<int64_t> shape;
  for (Axis axis : tensor.layout.getOrder()) {
    int64_t extent = tensor.getExtents()[axis];
    shape.push_back(axis == Axis::Channel && ShapedType::isStatic(extent)
                        ? extent / size
                        : extent);
    if (axis == Axis::Channel)
      shape.push_back(size);
  }
  return tensor::ExpandShapeOp::create(
      builder, RankedTensorType::get(shape, tensor.getElementType()),
      tensor.value, splitChannels(tensor.layout));
}

namespace {

/// The loops of the sums, and what each operand is indexed by.
class Loops {
public:
  explicit Loops(const ConvSpec &spec);

  ArrayRef<utils::IteratorType> getKinds() const { return kinds; }
  /// `steps` gets the run-time strides and dilations, which are its symbols.
  AffineMap getInputMap(SmallVectorImpl<Value> &steps) const;
  AffineMap getFilterMap() const {
    return getMap(spec.filter.layout, taps, groupOutput);
  }
  AffineMap getOutputMap() const {
    return getMap(spec.outputLayout, outputs, groupOutput);
  }

private:
  AffineExpr add(utils::IteratorType kind) {
    kinds.push_back(kind);
    return getAffineDimExpr(kinds.size() - 1, spec.outputLayout.getContext());
  }
  AffineMap getMap(LayoutAttr layout, const PerAxis<AffineExpr> &indices,
                   AffineExpr member, unsigned numSymbols = 0) const;

  const ConvSpec &spec;
  SmallVector<utils::IteratorType> kinds;
  /// Along `c`, both hold the group.
  PerAxis<AffineExpr> outputs;
  PerAxis<AffineExpr> taps;
  /// Null where a group has one such channel.
  AffineExpr groupOutput;
  AffineExpr groupInput;
};

} // namespace

Loops::Loops(const ConvSpec &spec) : spec(spec) {
  using enum utils::IteratorType;
  for (Axis axis : spec.outputLayout.getOrder()) {
    outputs[axis] = add(parallel);
    if (axis == Axis::Channel && spec.multiplier != 1)
      groupOutput = add(parallel);
  }
  for (Axis axis : spec.filter.layout.getOrder())
    taps[axis] = axis == Axis::Channel ? outputs[axis] : add(reduction);
  if (spec.filter.getExtents()[Axis::GroupInput] != 1)
    groupInput = taps[Axis::GroupInput];
}

AffineMap Loops::getMap(LayoutAttr layout, const PerAxis<AffineExpr> &indices,
                        AffineExpr member, unsigned numSymbols) const {
  SmallVector<AffineExpr> exprs;
  for (Axis axis : layout.getOrder()) {
    exprs.push_back(indices[axis]);
    if (axis == Axis::Channel && member)
      exprs.push_back(member);
  }
  return AffineMap::get(kinds.size(), numSymbols, exprs, layout.getContext());
}

AffineMap Loops::getInputMap(SmallVectorImpl<Value> &steps) const {
  auto scale = [&](AffineExpr loop, OpFoldResult step) {
    if (std::optional<int64_t> constant = getConstantIntValue(step))
      return loop * *constant;
    steps.push_back(cast<Value>(step));
    return loop * getAffineSymbolExpr(steps.size() - 1, loop.getContext());
  };
  PerAxis<AffineExpr> indices = outputs;
  for (Axis axis : spec.getSpatialAxes()) {
    indices[axis] = scale(outputs[axis], spec.window[axis].stride);
    indices[axis] =
        indices[axis] + scale(taps[axis], spec.window[axis].dilation);
  }
  return getMap(spec.input.layout, indices, groupInput, steps.size());
}

/// Reads the element that a map with symbols selects, which linalg cannot do.
static Value gather(ImplicitLocOpBuilder &body, Value tensor, AffineMap map,
                    ValueRange symbols) {
  SmallVector<OpFoldResult> operands;
  for (unsigned loop : llvm::seq(map.getNumDims()))
    operands.push_back(linalg::IndexOp::create(body, loop).getResult());
  llvm::append_range(operands, symbols);
  SmallVector<OpFoldResult> indices =
      affine::makeComposedFoldedMultiResultAffineApply(body, body.getLoc(), map,
                                                       operands);
  return tensor::ExtractOp::create(
      body, tensor,
      getValueOrCreateConstantIndexOp(body, body.getLoc(), indices));
}

static Value add(ImplicitLocOpBuilder &body, Value lhs, Value rhs) {
  return ArithBuilder(body, body.getLoc()).add(lhs, rhs);
}

static Value getFactor(ImplicitLocOpBuilder &body, Value element,
                       bool isUnsigned, int32_t zeroPoint) {
  element = widen(body, element, isUnsigned);
  if (zeroPoint == 0)
    return element;
  return arith::SubIOp::create(
      body, element, arith::ConstantIntOp::create(body, zeroPoint, 32));
}

/// Returns the sums, in the shape of `dest`.
static Value buildSums(ImplicitLocOpBuilder &builder, const ConvSpec &spec,
                       Value dest) {
  Type wide = getWideType(spec.input.getElementType());
  Value input = expandGroups(builder, padInput(builder, spec),
                             spec.filter.getExtents()[Axis::GroupInput]);
  Value empty = tensor::EmptyOp::create(
      builder, tensor::getMixedSizes(builder, builder.getLoc(), dest), wide);
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(wide));
  Value zeros =
      linalg::FillOp::create(
          builder, zero,
          expandGroups(builder, {empty, spec.outputLayout}, spec.multiplier))
          .getResult(0);

  Loops loops(spec);
  SmallVector<Value> steps;
  AffineMap inputMap = loops.getInputMap(steps);
  SmallVector<Value> operands = {
      input, expandGroups(builder, spec.filter, spec.multiplier)};
  SmallVector<AffineMap> maps = {inputMap, loops.getFilterMap(),
                                 loops.getOutputMap()};
  size_t gathered = steps.empty() ? 0 : 1;
  auto accumulate = [&](OpBuilder &nested, Location loc, ValueRange elements) {
    ImplicitLocOpBuilder body(loc, nested);
    Value x =
        steps.empty() ? elements.front() : gather(body, input, inputMap, steps);
    x = getFactor(body, x, spec.inputUnsigned, spec.inputZeroPoint);
    Value w = getFactor(body, elements.drop_back().back(), spec.filterUnsigned,
                        spec.filterZeroPoint);
    linalg::YieldOp::create(
        body, add(body, elements.back(), ArithBuilder(body, loc).mul(x, w)));
  };
  Value sums =
      linalg::GenericOp::create(builder, zeros.getType(),
                                ArrayRef(operands).drop_front(gathered), zeros,
                                ArrayRef(maps).drop_front(gathered),
                                loops.getKinds(), accumulate)
          .getResult(0);
  if (spec.multiplier == 1)
    return sums;
  return tensor::CollapseShapeOp::create(builder, sums,
                                         splitChannels(spec.outputLayout));
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

static Value buildEpilogue(ImplicitLocOpBuilder &builder, ConvOp op,
                           const ConvSpec &spec, Value sums) {
  SmallVector<LaidValue> inputs = {{sums, spec.outputLayout}};
  if (spec.bias)
    inputs.push_back(spec.bias);
  inputs.append(spec.extras);
  auto finish = [&](ImplicitLocOpBuilder &body, ValueRange elements) {
    Value value = elements.front();
    if (spec.bias)
      value = add(body, value, widen(body, elements[1]));
    if (!op.getEpilogue().empty()) {
      Block &block = op.getEpilogue().front();
      IRMapping mapping;
      mapping.map(block.getArgument(0), value);
      for (auto [argument, extra] :
           llvm::zip_equal(block.getArguments().drop_front(),
                           elements.take_back(spec.extras.size())))
        mapping.map(argument,
                    extra.getType().isFloat() ? widen(body, extra) : extra);
      for (Operation &step : block.without_terminator())
        body.clone(step, mapping);
      value = mapping.lookup(block.getTerminator()->getOperand(0));
    }
    return convertScalarToDtype(body, body.getLoc(), value,
                                spec.outputElementType, false);
  };
  return mapElements(builder, {spec.outs.front(), spec.outputLayout}, inputs,
                     finish);
}

/// Puts the state before the input, and returns the next state.
static Value prependState(ImplicitLocOpBuilder &builder, ConvSpec &spec) {
  Location loc = builder.getLoc();
  unsigned dim = spec.input.layout.getTypeDim(Axis::Width).value_or(0);
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(builder, loc, spec.state);
  SmallVector<OpFoldResult> offsets(sizes.size(), builder.getIndexAttr(0));
  SmallVector<OpFoldResult> steps(sizes.size(), builder.getIndexAttr(1));
  offsets[dim] = spec.input.getSize(builder, loc, Axis::Width);
  spec.input.value = tensor::ConcatOp::create(
      builder, dim, ValueRange{spec.state, spec.input.value});
  Value next = tensor::ExtractSliceOp::create(builder, spec.input.value,
                                              offsets, sizes, steps);
  return linalg::CopyOp::create(builder, next, spec.outs.back()).getResult(0);
}

/// Returns the row-major layout that has the shape of `layout`'s logical type.
static LayoutAttr getPlainLayout(LayoutAttr layout) {
  return LayoutAttr::getPlain(layout.getContext(), layout.getTypeAxes());
}

static LogicalResult lowerConv(ConvOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Location loc = op.getLoc();
  ConvSpec spec = op.getSpec();
  auto makePlain = [&](LaidValue &operand) {
    if (operand)
      operand =
          createRelayout(builder, loc, operand, getPlainLayout(operand.layout));
  };
  for (LaidValue *operand : {&spec.input, &spec.filter, &spec.bias})
    makePlain(*operand);
  llvm::for_each(spec.extras, makePlain);
  spec.outputLayout = getPlainLayout(spec.outputLayout);
  if (spec.outs.empty())
    spec.outs.push_back(createEmpty(
        builder, loc, getLogicalType(op.getOutput().getType()),
        spec.outputLayout,
        [&](Axis axis) { return spec.getOutputSize(builder, loc, axis); }));

  Value nextState = spec.state ? prependState(builder, spec) : nullptr;
  Value output = buildEpilogue(builder, op, spec,
                               buildSums(builder, spec, spec.outs.front()));
  SmallVector<Value> results = {createRelayout(builder, loc,
                                               {output, spec.outputLayout},
                                               op.getOutputLayout())
                                    .value};
  if (nextState)
    results.push_back(nextState);
  rewriter.replaceOp(op, results);
  return success();
}

static LogicalResult lowerUnpack(UnpackOp op, PatternRewriter &rewriter) {
  LaidValue source{op.getSource(), op.getSourceLayout()};
  if (!source.layout.isPlain())
    return rewriter.notifyMatchFailure(op,
                                       "no upstream op reads a packed tensor");
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Value empty = createEmpty(
      builder, op.getLoc(), op.getType(), op.getResultLayout(),
      [&](Axis axis) { return source.getSize(builder, op.getLoc(), axis); });
  rewriter.replaceOp(
      op, mapElements(builder, {empty, op.getResultLayout()}, source,
                      [](ImplicitLocOpBuilder &, ValueRange elements) {
                        return elements.front();
                      }));
  return success();
}

/// Measures what a pack copies, so that the pack can go.
static LogicalResult lowerDim(DimOp op, PatternRewriter &rewriter) {
  auto pack = op.getSource().getDefiningOp<PackOp>();
  if (!pack)
    return rewriter.notifyMatchFailure(op, "the source is not a pack");
  LaidValue source{pack.getSource(), pack.getSourceLayout()};
  Axis axis = pack.getResultLayout().getTypeAxes()[op.getIndex()];
  rewriter.replaceOp(op, getValueOrCreateConstantIndexOp(
                             rewriter, op.getLoc(),
                             source.getSize(rewriter, op.getLoc(), axis)));
  return success();
}

namespace {

struct ConvertToLinalg : dwconv::impl::ConvertToLinalgBase<ConvertToLinalg> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(lowerConv).add(lowerUnpack).add(lowerDim);
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<ConvOp, PackOp, UnpackOp, DimOp>(op))
        ops.push_back(op);
    });
    // Strictness keeps the driver from folding the host's own ops.
    auto config = GreedyRewriteConfig().setStrictness(
        GreedyRewriteStrictness::ExistingAndNewOps);
    if (failed(applyOpPatternsGreedily(ops, std::move(patterns), config)))
      signalPassFailure();
  }
};

} // namespace
