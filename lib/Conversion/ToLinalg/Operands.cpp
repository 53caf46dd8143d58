// Spreads and pads a convolution's input with tensor ops.

#include "Operands.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::dwconv;

AffineMap mlir::dwconv::getIndexingMap(LayoutAttr loops, LayoutAttr operand) {
  Builder builder(loops.getContext());
  SmallVector<AffineExpr> exprs;
  for (Axis axis : operand.getOrder()) {
    std::optional<unsigned> loop = loops.getTypeDim(axis);
    exprs.push_back(loop ? builder.getAffineDimExpr(*loop)
                         : builder.getAffineConstantExpr(0));
  }
  return AffineMap::get(loops.getOrder().size(), 0, exprs,
                        builder.getContext());
}

Value mlir::dwconv::mapElements(
    ImplicitLocOpBuilder &builder, LaidValue dest, ArrayRef<LaidValue> inputs,
    function_ref<Value(ImplicitLocOpBuilder &, ValueRange)> getElement) {
  SmallVector<Value> values;
  SmallVector<AffineMap> maps;
  for (const LaidValue &input : inputs) {
    values.push_back(input.value);
    maps.push_back(getIndexingMap(dest.layout, input.layout));
  }
  maps.push_back(getIndexingMap(dest.layout, dest.layout));
  SmallVector<utils::IteratorType> loops(maps.back().getNumDims(),
                                         utils::IteratorType::parallel);
  return linalg::GenericOp::create(
             builder, dest.value.getType(), values, dest.value, maps, loops,
             [&](OpBuilder &nested, Location loc, ValueRange elements) {
               ImplicitLocOpBuilder body(loc, nested);
               linalg::YieldOp::create(body,
                                       getElement(body, elements.drop_back()));
             })
      .getResult(0);
}

Value mlir::dwconv::widen(ImplicitLocOpBuilder &builder, Value element,
                          bool isUnsigned) {
  return convertScalarToDtype(builder, builder.getLoc(), element,
                              getWideType(element.getType()), isUnsigned);
}

namespace {

class Padder {
public:
  Padder(ImplicitLocOpBuilder &builder, const ConvSpec &spec)
      : builder(builder), spec(spec), input(spec.input) {
    bindSymbols(builder.getContext(), a, b, c);
  }
  LaidValue run();

private:
  OpFoldResult apply(AffineExpr expr, ArrayRef<OpFoldResult> operands) {
    return affine::makeComposedFoldedAffineApply(builder, builder.getLoc(),
                                                 expr, operands);
  }
  OpFoldResult atLeastZero(AffineExpr expr, ArrayRef<OpFoldResult> operands) {
    auto map = AffineMap::get(0, operands.size(),
                              {expr, builder.getAffineConstantExpr(0)},
                              builder.getContext());
    return affine::makeComposedFoldedAffineMax(builder, builder.getLoc(), map,
                                               operands);
  }
  SmallVector<OpFoldResult> getSizes() {
    return tensor::getMixedSizes(builder, builder.getLoc(), input.value);
  }
  SmallVector<OpFoldResult> getPaddedSizes(ArrayRef<OpFoldResult> sizes);
  Value getNeutral();
  void spread();
  void padWithConstant();
  void padFromInput();

  ImplicitLocOpBuilder &builder;
  const ConvSpec &spec;
  LaidValue input;
  /// The first symbols.
  AffineExpr a;
  AffineExpr b;
  AffineExpr c;
};

} // namespace

/// Returns the element that adds nothing to a sum.
Value Padder::getNeutral() {
  Type type = input.getElementType();
  return arith::ConstantOp::create(
      builder, type.isFloat()
                   ? builder.getZeroAttr(type)
                   : builder.getIntegerAttr(type, spec.inputZeroPoint));
}

SmallVector<OpFoldResult> Padder::getPaddedSizes(ArrayRef<OpFoldResult> sizes) {
  SmallVector<OpFoldResult> padded;
  for (auto [axis, size] : llvm::zip_equal(input.layout.getOrder(), sizes)) {
    const WindowSpec &window = spec.window[axis];
    bool isPadded = !isZeroInteger(window.low) || !isZeroInteger(window.high);
    padded.push_back(
        isPadded ? atLeastZero(a + b + c, {size, window.low, window.high})
                 : size);
  }
  return padded;
}

void Padder::spread() {
  SmallVector<OpFoldResult> sizes = getSizes();
  SmallVector<OpFoldResult> steps;
  SmallVector<OpFoldResult> spreadSizes;
  for (auto [axis, size] : llvm::zip_equal(input.layout.getOrder(), sizes)) {
    int64_t step = spec.window[axis].inputDilation;
    steps.push_back(builder.getIndexAttr(step));
    spreadSizes.push_back(step == 1 ? size
                                    : atLeastZero((a - 1) * step + 1, size));
  }
  if (llvm::all_of(steps, isOneInteger))
    return;
  Value empty =
      tensor::EmptyOp::create(builder, spreadSizes, input.getElementType());
  Value filled =
      linalg::FillOp::create(builder, getNeutral(), empty).getResult(0);
  SmallVector<OpFoldResult> origin(sizes.size(), builder.getIndexAttr(0));
  input.value = tensor::InsertSliceOp::create(builder, input.value, filled,
                                              origin, sizes, steps);
}

/// Pads where the window asks for that, and then crops where a pad is negative.
void Padder::padWithConstant() {
  SmallVector<OpFoldResult> sizes = getPaddedSizes(getSizes());
  SmallVector<OpFoldResult> low;
  SmallVector<OpFoldResult> high;
  SmallVector<OpFoldResult> skipped;
  bool crops = false;
  for (Axis axis : input.layout.getOrder()) {
    const WindowSpec &window = spec.window[axis];
    low.push_back(atLeastZero(a, window.low));
    high.push_back(atLeastZero(a, window.high));
    skipped.push_back(atLeastZero(-a, window.low));
    for (OpFoldResult side : {window.low, window.high})
      crops |= getConstantIntValue(side).value_or(-1) < 0;
  }
  if (!llvm::all_of(llvm::concat<OpFoldResult>(low, high), isZeroInteger)) {
    Value element = spec.padValue
                        ? arith::ConstantOp::create(builder, spec.padValue)
                        : getNeutral();
    input.value =
        tensor::PadOp::create(builder, Type(), input.value, low, high, element);
  }
  if (crops)
    input.value = tensor::ExtractSliceOp::create(
        builder, input.value, skipped, sizes,
        SmallVector<OpFoldResult>(sizes.size(), builder.getIndexAttr(1)));
}

/// Gathers each position from the nearest edge, or from its reflection.
void Padder::padFromInput() {
  SmallVector<OpFoldResult> sizes = getSizes();
  Value empty = tensor::EmptyOp::create(builder, getPaddedSizes(sizes),
                                        input.getElementType());
  auto gather = [&](ImplicitLocOpBuilder &body, ValueRange) -> Value {
    auto toValue = [&](OpFoldResult size) {
      return getValueOrCreateConstantIndexOp(body, body.getLoc(), size);
    };
    Value zero = arith::ConstantIndexOp::create(body, 0);
    Value one = arith::ConstantIndexOp::create(body, 1);
    auto subtract = [&](Value lhs, Value rhs) {
      return body.createOrFold<arith::SubIOp>(lhs, rhs);
    };
    auto absolute = [&](Value value) -> Value {
      return arith::MaxSIOp::create(body, value, subtract(zero, value));
    };
    SmallVector<Value> indices;
    for (auto [dim, axis] : llvm::enumerate(input.layout.getOrder())) {
      Value index = linalg::IndexOp::create(body, dim);
      if (llvm::is_contained(kSpatialAxes, axis)) {
        Value last = subtract(toValue(sizes[dim]), one);
        index = subtract(index, toValue(spec.window[axis].low));
        if (spec.padMode == PadMode::Reflect)
          index = subtract(last, absolute(subtract(last, absolute(index))));
        else
          index = arith::MinSIOp::create(
              body, arith::MaxSIOp::create(body, index, zero), last);
      }
      indices.push_back(index);
    }
    return tensor::ExtractOp::create(body, input.value, indices);
  };
  input.value = mapElements(builder, {empty, input.layout}, {}, gather);
}

LaidValue Padder::run() {
  // The input's own type may not hold the pad value or the zero point.
  Type wide = getWideType(input.getElementType());
  if (wide != input.getElementType() &&
      (spec.padValue || spec.inputZeroPoint != 0)) {
    Value empty = tensor::EmptyOp::create(builder, getSizes(), wide);
    input.value =
        mapElements(builder, {empty, input.layout}, input,
                    [&](ImplicitLocOpBuilder &body, ValueRange elements) {
                      return widen(body, elements.front(), spec.inputUnsigned);
                    });
  }
  spread();
  if (spec.padMode == PadMode::Constant)
    padWithConstant();
  else
    padFromInput();
  return input;
}

LaidValue mlir::dwconv::padInput(ImplicitLocOpBuilder &builder,
                                 const ConvSpec &spec) {
  return Padder(builder, spec).run();
}
