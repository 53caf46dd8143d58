// The upstream interfaces that hosts use to transform a convolution.

#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// A run of positions along one axis. A null size stands for all of them.
struct Span {
  OpFoldResult offset;
  OpFoldResult size;
};

/// Builds the convolution that computes one tile of another's result.
class TileBuilder {
public:
  TileBuilder(OpBuilder &builder, ConvOp op)
      : builder(builder), op(op), spec(op.getSpec()) {}

  /// `loops` has a span for each axis of the result, in groups along `c`.
  TilingResult run(const PerAxis<Span> &loops);

private:
  Span narrowWindow(Axis axis, const Span &outputs);
  Value slice(LaidValue tensor, const PerAxis<Span> &spans);

  OpBuilder &builder;
  ConvOp op;
  ConvSpec spec;
  SmallVector<Operation *> slices;
};

} // namespace

/// Turns a span of groups into one of channels.
static Span scale(OpBuilder &builder, Location loc, const Span &groups,
                  int64_t channels) {
  if (!groups.size)
    return groups;
  AffineExpr times = builder.getAffineDimExpr(0) * channels;
  return {
      affine::makeComposedFoldedAffineApply(builder, loc, times, groups.offset),
      affine::makeComposedFoldedAffineApply(builder, loc, times, groups.size)};
}

/// Moves the pads so that the window yields only `outputs`, and returns the
/// part of the input that those read.
Span TileBuilder::narrowWindow(Axis axis, const Span &outputs) {
  if (!outputs.size)
    return {};
  Location loc = op.getLoc();
  WindowSpec &window = spec.window[axis];
  SmallVector<OpFoldResult> terms = {outputs.offset,
                                     outputs.size,
                                     window.stride,
                                     window.dilation,
                                     window.low,
                                     spec.filter.getSize(builder, loc, axis),
                                     spec.input.getSize(builder, loc, axis)};
  std::array<AffineExpr, 9> symbols;
  bindSymbolsList(builder.getContext(), MutableArrayRef<AffineExpr>(symbols));
  auto [offset, size, stride, dilation, low, taps, extent, from, to] = symbols;
  auto getMap = [&](ArrayRef<AffineExpr> exprs) {
    return AffineMap::get(0, terms.size(), exprs, builder.getContext());
  };
  auto apply = [&](AffineExpr expr) {
    return affine::makeComposedFoldedAffineApply(builder, loc, getMap(expr),
                                                 terms);
  };
  // The first and last positions read, in the input as it is spread out.
  AffineExpr first = offset * stride - low;
  AffineExpr last = first + (size - 1) * stride + (taps - 1) * dilation;
  AffineExpr end = (extent - 1) * window.inputDilation;

  // A reflection may reach anywhere, and a slice would lose a spread's phase.
  if (spec.padMode == PadMode::Reflect || window.inputDilation != 1) {
    window.high = apply(last - end);
    window.low = apply(-first);
    return {};
  }
  // Clamping keeps one position even for a tile that reads only padding.
  auto clamp = [&, end = end](AffineExpr position) {
    OpFoldResult bounded = affine::makeComposedFoldedAffineMin(
        builder, loc, getMap({position, end}), terms);
    auto positive = AffineMap::get(
        1, 0, {builder.getAffineDimExpr(0), builder.getAffineConstantExpr(0)},
        builder.getContext());
    return affine::makeComposedFoldedAffineMax(builder, loc, positive, bounded);
  };
  OpFoldResult start = clamp(first);
  terms.append({start, clamp(last)});
  window.high = apply(last - to);
  window.low = apply(from - first);
  return {start, apply(to - from + 1)};
}

Value TileBuilder::slice(LaidValue tensor, const PerAxis<Span> &spans) {
  ArrayRef<Axis> axes = tensor ? tensor.layout.getOrder() : ArrayRef<Axis>();
  if (llvm::none_of(
          axes, [&](Axis axis) { return static_cast<bool>(spans[axis].size); }))
    return tensor.value;
  SmallVector<OpFoldResult> offsets;
  SmallVector<OpFoldResult> sizes;
  for (Axis axis : axes) {
    const Span &span = spans[axis];
    offsets.push_back(span.size ? span.offset : builder.getIndexAttr(0));
    sizes.push_back(span.size ? span.size
                              : tensor.getSize(builder, op.getLoc(), axis));
  }
  SmallVector<OpFoldResult> steps(axes.size(), builder.getIndexAttr(1));
  slices.push_back(tensor::ExtractSliceOp::create(
      builder, op.getLoc(), tensor.value, offsets, sizes, steps));
  return slices.back()->getResult(0);
}

TilingResult TileBuilder::run(const PerAxis<Span> &loops) {
  Location loc = op.getLoc();
  PerAxis<Span> outputs = loops;
  outputs[Axis::Channel] =
      scale(builder, loc, loops[Axis::Channel], spec.multiplier);
  PerAxis<Span> inputs = loops;
  inputs[Axis::Channel] = scale(builder, loc, loops[Axis::Channel],
                                spec.filter.getExtents()[Axis::GroupInput]);
  for (Axis axis : spec.getSpatialAxes())
    inputs[axis] = narrowWindow(axis, loops[axis]);
  PerAxis<Span> filters;
  filters[Axis::Channel] = outputs[Axis::Channel];

  spec.input.value = slice(spec.input, inputs);
  spec.filter.value = slice(spec.filter, filters);
  spec.bias.value = slice(spec.bias, outputs);
  for (LaidValue &extra : spec.extras)
    extra.value = slice(extra, outputs);
  spec.outs = {slice({spec.outs.front(), spec.outputLayout}, outputs)};
  auto tile = ConvOp::create(builder, loc, spec);
  if (!op.getEpilogue().empty())
    builder.cloneRegionBefore(op.getEpilogue(), tile.getEpilogue(),
                              tile.getEpilogue().end());
  return {{tile}, {tile.getOutput()}, slices};
}

namespace {

/// There is a parallel loop for each dimension of the result. The one along `c`
/// counts groups, so that no tile splits a group.
struct ConvTiling : TilingInterface::ExternalModel<ConvTiling, ConvOp> {
  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    return SmallVector<utils::IteratorType>(
        cast<ConvOp>(op).getOutputLayout().getOrder().size(),
        utils::IteratorType::parallel);
  }

  SmallVector<Range> getIterationDomain(Operation *op,
                                        OpBuilder &builder) const {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(op);
    ConvSpec spec = cast<ConvOp>(op).getSpec();
    Box extents = getExtents(op->getResult(0).getType(), spec.outputLayout);
    SmallVector<Range> domain;
    for (Axis axis : spec.outputLayout.getTypeAxes()) {
      OpFoldResult size = ShapedType::isStatic(extents[axis])
                              ? builder.getIndexAttr(extents[axis])
                              : spec.getOutputSize(builder, op->getLoc(), axis);
      if (axis == Axis::Channel)
        size = affine::makeComposedFoldedAffineApply(
            builder, op->getLoc(),
            builder.getAffineDimExpr(0).floorDiv(spec.multiplier), size);
      domain.push_back(
          {builder.getIndexAttr(0), size, builder.getIndexAttr(1)});
    }
    return domain;
  }

  FailureOr<TilingResult>
  getTiledImplementation(Operation *op, OpBuilder &builder,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes) const {
    auto conv = cast<ConvOp>(op);
    // Upstream cannot slice a packed tensor, and one tile's state is another's
    // input.
    if (conv.getState() || conv.getOuts().empty() ||
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<PackedType>))
      return failure();
    ConvSpec spec = conv.getSpec();
    Box extents = getExtents(conv.getOutput().getType(), spec.outputLayout);
    if (ShapedType::isStatic(extents[Axis::Channel]))
      extents[Axis::Channel] /= spec.multiplier;
    PerAxis<Span> loops;
    for (auto [axis, offset, size] :
         llvm::zip_equal(spec.outputLayout.getOrder(), offsets, sizes))
      if (!isZeroInteger(offset) || !isConstantIntValue(size, extents[axis]))
        loops[axis] = {offset, size};
    return TileBuilder(builder, conv).run(loops);
  }

  LogicalResult
  getResultTilePosition(Operation *op, OpBuilder &builder, unsigned,
                        ArrayRef<OpFoldResult> offsets,
                        ArrayRef<OpFoldResult> sizes,
                        SmallVector<OpFoldResult> &resultOffsets,
                        SmallVector<OpFoldResult> &resultSizes) const {
    ConvSpec spec = cast<ConvOp>(op).getSpec();
    for (auto [axis, offset, size] :
         llvm::zip_equal(spec.outputLayout.getTypeAxes(), offsets, sizes)) {
      Span span = scale(builder, op->getLoc(), {offset, size},
                        axis == Axis::Channel ? spec.multiplier : 1);
      resultOffsets.push_back(span.offset);
      resultSizes.push_back(span.size);
    }
    return success();
  }

  LogicalResult getIterationDomainTileFromResultTile(
      Operation *op, OpBuilder &builder, unsigned,
      ArrayRef<OpFoldResult> offsets, ArrayRef<OpFoldResult> sizes,
      SmallVectorImpl<OpFoldResult> &loopOffsets,
      SmallVectorImpl<OpFoldResult> &loopSizes) const {
    ConvSpec spec = cast<ConvOp>(op).getSpec();
    loopOffsets.assign(offsets);
    loopSizes.assign(sizes);
    if (spec.multiplier == 1)
      return success();
    unsigned dim = spec.outputLayout.getTypeDim(Axis::Channel).value_or(0);
    for (OpFoldResult *channels : {&loopOffsets[dim], &loopSizes[dim]}) {
      std::optional<int64_t> count = getConstantIntValue(*channels);
      if (!count || *count % spec.multiplier != 0)
        return failure();
      *channels = builder.getIndexAttr(*count / spec.multiplier);
    }
    return success();
  }

  FailureOr<TilingResult>
  generateResultTileValue(Operation *op, OpBuilder &builder, unsigned result,
                          ArrayRef<OpFoldResult> offsets,
                          ArrayRef<OpFoldResult> sizes) const {
    SmallVector<OpFoldResult> loopOffsets;
    SmallVector<OpFoldResult> loopSizes;
    if (failed(getIterationDomainTileFromResultTile(
            op, builder, result, offsets, sizes, loopOffsets, loopSizes)))
      return failure();
    return getTiledImplementation(op, builder, loopOffsets, loopSizes);
  }
};

/// Computes the results' extents from the input and the window, not `outs`.
struct ConvShapes
    : ReifyRankedShapedTypeOpInterface::ExternalModel<ConvShapes, ConvOp> {
  LogicalResult reifyResultShapes(Operation *op, OpBuilder &builder,
                                  ReifiedRankedShapedTypeDims &shapes) const {
    ConvSpec spec = cast<ConvOp>(op).getSpec();
    if (!spec.outputLayout.isPlain())
      return failure();
    Location loc = op->getLoc();
    Box extents = getExtents(op->getResult(0).getType(), spec.outputLayout);
    SmallVector<OpFoldResult> &output = shapes.emplace_back();
    for (Axis axis : spec.outputLayout.getOrder()) {
      if (ShapedType::isStatic(extents[axis]))
        output.push_back(builder.getIndexAttr(extents[axis]));
      else
        output.push_back(getValueOrCreateConstantIndexOp(
            builder, loc, spec.getOutputSize(builder, loc, axis)));
    }
    if (spec.state)
      shapes.push_back(tensor::getMixedSizes(builder, loc, spec.state));
    return success();
  }
};

} // namespace

void mlir::dwconv::registerInterfaces(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, DWConvDialect *) {
    ConvOp::attachInterface<ConvTiling, ConvShapes>(*context);
  });
}
