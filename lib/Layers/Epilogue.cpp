// Writes a layer's activation or requantization as scalar ops.

#include "Parts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace mlir::dwconv;

namespace {

class ScalarBuilder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  template <typename Op, typename... Operands>
  Value apply(Operands... operands) {
    return Op::create(*this, operands...);
  }
  Value real(double value) {
    return apply<arith::ConstantOp>(getF32FloatAttr(static_cast<float>(value)));
  }
  Value integer(int32_t value) {
    return apply<arith::ConstantOp>(getI32IntegerAttr(value));
  }
  Value plus(Value x, double y) { return apply<arith::AddFOp>(x, real(y)); }
  Value times(Value x, double y) { return times(x, real(y)); }
  Value times(Value x, Value y) { return apply<arith::MulFOp>(x, y); }
};

} // namespace

static Value buildRelu(ScalarBuilder &b, Value x) {
  return b.apply<arith::MaximumFOp>(x, b.real(0));
}

static Value buildRelu6(ScalarBuilder &b, Value x) {
  Value positive = buildRelu(b, x);
  return b.apply<arith::MinimumFOp>(positive, b.real(6));
}

/// Returns `scale / (1 + exp(-x))`.
static Value buildScaledSigmoid(ScalarBuilder &b, Value scale, Value x) {
  Value decay = b.apply<math::ExpOp>(b.apply<arith::NegFOp>(x));
  return b.apply<arith::DivFOp>(scale, b.plus(decay, 1));
}

/// Returns `x * (1 + gate) / 2`.
static Value buildGelu(ScalarBuilder &b, Value x, Value gate) {
  Value half = b.times(x, 0.5);
  return b.times(half, b.plus(gate, 1));
}

static Value buildActivation(ScalarBuilder &b, Activation activation, Value x) {
  using std::numbers::inv_sqrtpi, std::numbers::sqrt2;
  switch (activation) {
  case Activation::None:
    return x;
  case Activation::Relu:
    return buildRelu(b, x);
  case Activation::Relu6:
    return buildRelu6(b, x);
  case Activation::Sigmoid:
    return buildScaledSigmoid(b, b.real(1), x);
  case Activation::Silu:
    return buildScaledSigmoid(b, x, x);
  case Activation::HardSwish:
    return b.times(b.times(x, buildRelu6(b, b.plus(x, 3))), 1.0 / 6);
  case Activation::Gelu:
    return buildGelu(b, x, b.apply<math::ErfOp>(b.times(x, 1 / sqrt2)));
  case Activation::GeluTanh: {
    Value cubic = b.times(x, b.plus(b.times(b.times(x, x), 0.044715), 1));
    return buildGelu(b, x,
                     b.apply<math::TanhOp>(b.times(cubic, sqrt2 * inv_sqrtpi)));
  }
  }
  llvm_unreachable("every activation is handled");
}

/// Returns `(sum * multiplier + 2^(shift - 1)) >> shift` in 32-bit arithmetic,
/// for a shift from 2 to 62: it shifts by one less, adds one and halves.
static Value buildRescale(ScalarBuilder &b, Value sum, Value multiplier,
                          Value shift) {
  auto product = arith::MulSIExtendedOp::create(b, sum, multiplier);
  Value one = b.integer(1);
  Value mask = b.integer(31);
  Value amount = b.apply<arith::SubIOp>(shift, one);
  Value down = b.apply<arith::AndIOp>(amount, mask);
  Value up =
      b.apply<arith::AndIOp>(b.apply<arith::SubIOp>(b.integer(32), down), mask);
  Value far = b.apply<arith::ShRSIOp>(product.getHigh(), down);
  Value top = b.apply<arith::ShLIOp>(product.getHigh(), up);
  Value near = b.apply<arith::OrIOp>(
      top, b.apply<arith::ShRUIOp>(product.getLow(), down));
  Value isFar = b.apply<arith::CmpIOp>(arith::CmpIPredicate::sgt, amount, mask);
  Value doubled = b.apply<arith::SelectOp>(isFar, far, near);
  return b.apply<arith::ShRSIOp>(b.apply<arith::AddIOp>(doubled, one), one);
}

static Value buildRequantization(ScalarBuilder &b, const Layer &layer,
                                 Block &block) {
  Value shift = block.getArgument(2);
  if (layer.quantization.perChannel)
    shift = b.apply<arith::ExtSIOp>(b.getI32Type(), shift);
  Value x = buildRescale(b, block.getArgument(0), block.getArgument(1), shift);
  int32_t zero = layer.quantization.outputZeroPoint;
  int32_t least = layer.getOutputType() == LayerType::U8 ? 0 : -128;
  x = b.apply<arith::AddIOp>(x, b.integer(zero));
  x = b.apply<arith::MaxSIOp>(
      x, b.integer(layer.activation == Activation::None ? least : zero));
  x = b.apply<arith::MinSIOp>(x, b.integer(least + 255));
  return b.apply<arith::TruncIOp>(b.getI8Type(), x);
}

void dwconv::buildEpilogue(ConvOp conv, const Layer &layer) {
  bool quantized = isInteger(layer.inputType);
  if (!quantized && layer.activation == Activation::None)
    return;
  Block &block = *conv.addEpilogueBlock();
  ScalarBuilder builder(conv.getLoc(), &block, block.end());
  YieldOp::create(builder, quantized
                               ? buildRequantization(builder, layer, block)
                               : buildActivation(builder, layer.activation,
                                                 block.getArgument(0)));
}
