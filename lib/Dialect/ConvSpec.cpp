// The extents of laid values, and of the result that a convolution implies.

#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/DynamicAPInt.h"

using namespace mlir;
using namespace mlir::dwconv;

Type LaidValue::getElementType() const {
  return isScalar() ? value.getType()
                    : getLogicalType(value.getType()).getElementType();
}

Box LaidValue::getExtents() const {
  return isScalar() ? Box(1) : dwconv::getExtents(value.getType(), layout);
}

OpFoldResult LaidValue::getSize(OpBuilder &builder, Location loc,
                                Axis axis) const {
  int64_t extent = getExtents()[axis];
  std::optional<unsigned> dim = layout.getTypeDim(axis);
  if (!dim || ShapedType::isStatic(extent))
    return builder.getIndexAttr(extent);
  if (layout.isPlain())
    return tensor::getMixedSize(builder, loc, value, *dim);
  return builder.createOrFold<DimOp>(loc, builder.getIndexType(), value, *dim);
}

Value mlir::dwconv::createEmpty(OpBuilder &builder, Location loc, Type type,
                                LayoutAttr layout,
                                function_ref<OpFoldResult(Axis)> getSize) {
  SmallVector<Value> sizes;
  Box extents = getExtents(type, layout);
  for (Axis axis : layout.getTypeAxes())
    if (ShapedType::isDynamic(extents[axis]))
      sizes.push_back(
          getValueOrCreateConstantIndexOp(builder, loc, getSize(axis)));
  if (layout.isPlain())
    return tensor::EmptyOp::create(builder, loc, type, sizes);
  return EmptyOp::create(builder, loc, type, sizes);
}

LaidValue mlir::dwconv::createRelayout(OpBuilder &builder, Location loc,
                                       LaidValue source, LayoutAttr layout) {
  if (source.layout == layout)
    return source;
  Type type = getLaidType(source.getExtents(), source.getElementType(), layout);
  if (layout.isPlain())
    return {builder.createOrFold<UnpackOp>(loc, type, source.value,
                                           source.layout, layout, nullptr),
            layout};
  return {builder.createOrFold<PackOp>(loc, type, source.value, source.layout,
                                       layout, nullptr),
          layout};
}

SmallVector<Axis> ConvSpec::getSpatialAxes() const {
  return llvm::filter_to_vector(ArrayRef(kSpatialAxes), [&](Axis axis) {
    return input.layout.has(axis);
  });
}

/// Returns the quantities that `countOutputs` takes, as constants or values.
static SmallVector<OpFoldResult>
getWindowTerms(const ConvSpec &spec, Axis axis,
               function_ref<OpFoldResult(LaidValue)> getSize) {
  Builder builder(spec.input.layout.getContext());
  auto orElse = [&](OpFoldResult value, int64_t fallback) {
    return value ? value : builder.getIndexAttr(fallback);
  };
  const WindowSpec &window = spec.window[axis];
  OpFoldResult carried = builder.getIndexAttr(0);
  if (spec.state && axis == Axis::Width)
    carried = getSize({spec.state, spec.input.layout});
  return {getSize(spec.input),        carried,
          getSize(spec.filter),       orElse(window.stride, 1),
          orElse(window.dilation, 1), orElse(window.low, 0),
          orElse(window.high, 0)};
}

static llvm::DynamicAPInt divideDown(const llvm::DynamicAPInt &a,
                                     const llvm::DynamicAPInt &b) {
  return llvm::floorDiv(a, b);
}

static AffineExpr divideDown(AffineExpr a, AffineExpr b) {
  return a.floorDiv(b);
}

/// Counts the places where the window fits in the spread and padded input.
template <typename Int>
static Int countOutputs(ArrayRef<Int> terms, int64_t inputDilation) {
  enum { Input, Carried, Taps, Stride, Dilation, Low, High };
  Int last = (terms[Input] - 1) * inputDilation + terms[Carried] + terms[Low] +
             terms[High];
  return divideDown(last - (terms[Taps] - 1) * terms[Dilation], terms[Stride]) +
         1;
}

static FailureOr<int64_t> inferSpatialExtent(const ConvSpec &spec, Axis axis) {
  Builder builder(spec.input.layout.getContext());
  SmallVector<llvm::DynamicAPInt> terms;
  for (OpFoldResult term : getWindowTerms(spec, axis, [&](LaidValue value) {
         return builder.getIndexAttr(value.getExtents()[axis]);
       })) {
    // A constant operand counts as dynamic, so that folding cannot change a
    // type.
    auto constant = dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(term));
    if (!constant || ShapedType::isDynamic(constant.getInt()))
      return ShapedType::kDynamic;
    terms.emplace_back(constant.getInt());
  }
  llvm::DynamicAPInt count =
      countOutputs<llvm::DynamicAPInt>(terms, spec.window[axis].inputDilation);
  // An empty input gives an empty result, however far the window overhangs it.
  if (count < 0 && terms.front() == 0)
    return 0;
  if (count < 0 || count > std::numeric_limits<int64_t>::max())
    return failure();
  return static_cast<int64_t>(count);
}

FailureOr<Box> ConvSpec::inferOutputExtents() const {
  Box extents(1);
  extents[Axis::Batch] = input.getExtents()[Axis::Batch];
  extents[Axis::Channel] = filter.getExtents()[Axis::Channel];
  int64_t inputs = input.getExtents()[Axis::Channel];
  if (ShapedType::isDynamic(extents[Axis::Channel]) &&
      ShapedType::isStatic(inputs) &&
      llvm::MulOverflow(inputs / filter.getExtents()[Axis::GroupInput],
                        multiplier, extents[Axis::Channel]))
    return failure();
  for (Axis axis : getSpatialAxes()) {
    FailureOr<int64_t> extent = inferSpatialExtent(*this, axis);
    if (failed(extent))
      return failure();
    extents[axis] = *extent;
  }
  return extents;
}

OpFoldResult ConvSpec::getOutputSize(OpBuilder &builder, Location loc,
                                     Axis axis) const {
  FailureOr<Box> extents = inferOutputExtents();
  if (succeeded(extents) && ShapedType::isStatic((*extents)[axis]))
    return builder.getIndexAttr((*extents)[axis]);
  if (axis == Axis::Batch)
    return input.getSize(builder, loc, axis);
  if (axis == Axis::Channel)
    return filter.getSize(builder, loc, axis);

  SmallVector<OpFoldResult> terms =
      getWindowTerms(*this, axis, [&](LaidValue value) {
        return value.getSize(builder, loc, axis);
      });
  SmallVector<AffineExpr> symbols(terms.size());
  bindSymbolsList(builder.getContext(), MutableArrayRef(symbols));
  AffineExpr count =
      countOutputs<AffineExpr>(symbols, window[axis].inputDilation);
  auto atLeastZero = AffineMap::get(0, symbols.size(),
                                    {count, builder.getAffineConstantExpr(0)},
                                    builder.getContext());
  return affine::makeComposedFoldedAffineMax(builder, loc, atLeastZero, terms);
}
