// The meaning of `dwconv.conv`: one output element at a time, tap by tap.

#include "Intervals.h"
#include "ScalarOps.h"
#include "Tensors.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Reference/Placement.h"
#include "llvm/ADT/DynamicAPInt.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;
using enum Axis;

namespace {

using Position = PerAxis<int64_t>;

struct AxisWindow {
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t low = 0;
  int64_t high = 0;
  int64_t spread = 1;
};

/// What a tap falls on, in order of precedence among the axes.
enum class Ground : uint8_t { Input, Inserted, Padding };

struct Tap {
  Ground ground;
  int64_t inputIndex;
  int64_t filterIndex;

  Tap operator+(const Tap &other) const {
    return {std::max(ground, other.ground), inputIndex + other.inputIndex,
            filterIndex + other.filterIndex};
  }
};

/// A convolution's operands, with every run-time value known.
struct ConvOperands {
  ConvSpec spec;
  AxisView input;
  AxisView filter;
  AxisView bias;
  SmallVector<AxisView, 1> extras;
  PerAxis<AxisWindow> window;
};

class Convolution final : public LazyTensor {
public:
  Convolution(ArrayRef<int64_t> shape, dwconv_element_type type,
              ConvOperands operands, std::optional<Epilogue> epilogue)
      : LazyTensor(shape, type), in(std::move(operands)),
        epilogue(std::move(epilogue)),
        axes(getDimensionAxes(in.spec.outputLayout)) {}

  Estimate get(int64_t index) override;

private:
  Tap locateTap(Axis axis, int64_t output, int64_t tap) const;
  template <typename Visit>
  void forEachTap(const Position &output, Visit visit);
  double getPadValue() const;
  Estimate getBias(const Position &output) const;

  std::optional<Estimate> sumFiniteFloats(const Position &output);
  Estimate sumFloats(const Position &output);
  Estimate sumIntegers(const Position &output);

  ConvOperands in;
  std::optional<Epilogue> epilogue;
  SmallVector<Axis> axes;
  /// The current output's taps along each axis.
  PerAxis<std::vector<Tap>> taps;
};

} // namespace

Tap Convolution::locateTap(Axis axis, int64_t output, int64_t tap) const {
  const AxisWindow &window = in.window[axis];
  int64_t filterIndex = tap * in.filter.strides[axis];
  int64_t at = (output * window.stride) + (tap * window.dilation) - window.low;
  int64_t last = (in.input.extents[axis] - 1) * window.spread;
  if (at < 0 || at > last) {
    if (in.spec.padMode == PadMode::Constant)
      return {Ground::Padding, 0, filterIndex};
    int64_t edge = at < 0 ? 0 : last;
    at = in.spec.padMode == PadMode::Edge ? edge : edge - (at - edge);
  }
  if (window.spread == 1)
    return {Ground::Input, at * in.input.strides[axis], filterIndex};
  return {at % window.spread == 0 ? Ground::Input : Ground::Inserted,
          at / window.spread * in.input.strides[axis], filterIndex};
}

template <typename Visit>
void Convolution::forEachTap(const Position &output, Visit visit) {
  for (Axis axis : kSpatialAxes) {
    taps[axis].clear();
    for (int64_t tap = 0; tap < in.filter.extents[axis]; ++tap)
      taps[axis].push_back(locateTap(axis, output[axis], tap));
  }
  int64_t groupInputs = in.filter.extents[GroupInput];
  int64_t group = output[Channel] / in.spec.multiplier;
  for (int64_t i = 0; i < groupInputs; ++i) {
    Tap channel = {
        Ground::Input,
        (output[Batch] * in.input.strides[Batch]) +
            (((group * groupInputs) + i) * in.input.strides[Channel]),
        (output[Channel] * in.filter.strides[Channel]) +
            (i * in.filter.strides[GroupInput])};
    for (const Tap &d : taps[Depth])
      for (const Tap &h : taps[Height])
        for (const Tap &w : taps[Width])
          visit(channel + d + h + w);
  }
}

double Convolution::getPadValue() const {
  if (auto real = dyn_cast_if_present<FloatAttr>(in.spec.padValue))
    return real.getValueAsDouble();
  if (auto integer = dyn_cast_if_present<IntegerAttr>(in.spec.padValue))
    return static_cast<double>(integer.getInt());
  return in.spec.inputZeroPoint;
}

Estimate Convolution::getBias(const Position &output) const {
  return in.bias.tensor ? in.bias.tensor->get(output[Channel]) : Estimate{};
}

/// Allows `sum` the error of adding up terms whose sizes total `magnitude`.
static Estimate allowRounding(const Estimate &sum, double magnitude,
                              const AxisView &filter) {
  int64_t taps = filter.tensor->size() / filter.extents[Channel];
  double bound = static_cast<double>(taps + 2) * 0x1p-23 * magnitude;
  if (magnitude + bound > std::numeric_limits<float>::max())
    return Estimate::anything(sum.value);
  // A device may flush each subnormal product.
  if (magnitude > 0)
    bound += static_cast<double>(taps) * std::numeric_limits<float>::min();
  return widen(sum, bound);
}

/// The quick form of `sumFloats`, for when every operand is known and finite.
std::optional<Estimate> Convolution::sumFiniteFloats(const Position &output) {
  const HostTensor *input = in.input.tensor->getExact();
  const HostTensor *filter = in.filter.tensor->getExact();
  Estimate bias = getBias(output);
  if (!input || !filter || !bias.isExact())
    return std::nullopt;
  double sum = bias.value;
  double magnitude = std::abs(sum);
  double padValue = getPadValue();
  forEachTap(output, [&](Tap tap) {
    double x = tap.ground == Ground::Padding ? padValue : 0;
    if (tap.ground == Ground::Input)
      x = loadElement(input->getBytes().data(), input->getType(),
                      tap.inputIndex);
    double term = x * loadElement(filter->getBytes().data(), filter->getType(),
                                  tap.filterIndex);
    sum += term;
    magnitude += std::abs(term);
  });
  if (!std::isfinite(magnitude))
    return std::nullopt;
  return allowRounding(Estimate::exactly(sum), magnitude, in.filter);
}

Estimate Convolution::sumFloats(const Position &output) {
  if (std::optional<Estimate> sum = sumFiniteFloats(output))
    return *sum;
  Estimate sum = getBias(output);
  double magnitude = getFiniteMagnitude(sum);
  bool isSpecified = true;
  Estimate padding = Estimate::exactly(getPadValue());
  forEachTap(output, [&](Tap tap) {
    Estimate weight = in.filter.tensor->get(tap.filterIndex);
    if (tap.ground != Ground::Input) {
      isSpecified &=
          !weight.mayBeNaN && std::isfinite(weight.high - weight.low);
      if (tap.ground == Ground::Inserted || padding.value == 0)
        return;
    }
    Estimate term = applyMonotonic(tap.ground == Ground::Input
                                       ? in.input.tensor->get(tap.inputIndex)
                                       : padding,
                                   weight, std::multiplies());
    sum = applyMonotonic(sum, term, std::plus());
    magnitude += getFiniteMagnitude(term);
  });
  return isSpecified ? allowRounding(sum, magnitude, in.filter)
                     : Estimate::anything(sum.value);
}

Estimate Convolution::sumIntegers(const Position &output) {
  auto read = [](const AxisView &operand, int64_t index, bool isUnsigned) {
    Estimate element = operand.tensor->get(index);
    return isUnsigned
               ? asUnsigned(element,
                            8 * getElementBytes(operand.tensor->getType()))
               : element;
  };
  Estimate bias = getBias(output);
  // Unsigned, so that it wraps.
  auto sum = static_cast<uint64_t>(static_cast<int64_t>(bias.value));
  // How far operands that an earlier layer rounded from floats can move it.
  double doubt = bias.high - bias.low;
  Estimate padding = Estimate::exactly(getPadValue());
  forEachTap(output, [&](Tap tap) {
    if (tap.ground == Ground::Inserted)
      return;
    Estimate x = tap.ground == Ground::Input
                     ? read(in.input, tap.inputIndex, in.spec.inputUnsigned)
                     : padding;
    Estimate w = read(in.filter, tap.filterIndex, in.spec.filterUnsigned);
    double a = x.value - in.spec.inputZeroPoint;
    double b = w.value - in.spec.filterZeroPoint;
    sum += static_cast<uint64_t>(static_cast<int64_t>(a)) *
           static_cast<uint64_t>(static_cast<int64_t>(b));
    doubt += ((x.high - x.low) * (std::abs(b) + w.high - w.low)) +
             ((w.high - w.low) * std::abs(a));
  });
  Estimate any = anyInteger(static_cast<int32_t>(sum), 32);
  Estimate near = widen(Estimate::exactly(any.value), doubt);
  return near.low < any.low || near.high > any.high ? any : near;
}

Estimate Convolution::get(int64_t index) {
  Position output(0);
  for (auto [axis, at] :
       llvm::zip_equal(axes, getRowMajorPosition(getShape(), index)))
    output[axis] = at;
  Estimate result = isFloatElement(in.input.tensor->getType())
                        ? sumFloats(output)
                        : sumIntegers(output);
  if (epilogue) {
    SmallVector<Estimate, 4> arguments = {result};
    for (const AxisView &extra : in.extras)
      arguments.push_back(extra.tensor->get(extra.getIndex(output)));
    result = epilogue->run(arguments);
  }
  return isFloatElement(getType()) ? roundOutward(result, getType()) : result;
}

/// Counts the outputs along `axis`, checking what the verifier could not know.
static llvm::Expected<int64_t> countOutputs(const ConvOperands &in, Axis axis) {
  const AxisWindow &window = in.window[axis];
  int64_t extent = in.input.extents[axis];
  int64_t taps = in.filter.extents[axis];
  if (window.stride < 1 || window.dilation < 1 || taps < 1)
    return formatError("expected a positive stride, dilation and filter size "
                       "along '{0}', got {1}, {2} and {3}",
                       stringifyAxis(axis), window.stride, window.dilation,
                       taps);
  int64_t pad = std::max(window.low, window.high);
  if (in.spec.padMode != PadMode::Constant && pad > 0 &&
      extent <= (in.spec.padMode == PadMode::Reflect ? pad : 0))
    return formatError("expected enough positions along '{0}' for {1} padding "
                       "of {2}, got {3}",
                       stringifyAxis(axis), stringifyPadMode(in.spec.padMode),
                       pad, extent);

  using llvm::DynamicAPInt;
  DynamicAPInt spread = DynamicAPInt(extent - 1) * window.spread + 1;
  DynamicAPInt span = DynamicAPInt(taps - 1) * window.dilation + 1;
  DynamicAPInt padded = spread + window.low + window.high;
  // Below this, no sum of positions overflows.
  constexpr int64_t kLimit = int64_t{1} << 60;
  if (abs(spread) > kLimit || span > kLimit || abs(padded) > kLimit)
    return formatError("expected at most {0} positions along '{1}', got more",
                       kLimit, stringifyAxis(axis));
  return padded < span
             ? 0
             : (static_cast<int64_t>(padded - span) / window.stride) + 1;
}

static llvm::Error checkExtents(StringRef name, const AxisView &operand,
                                ArrayRef<Axis> axes, const Position &expected) {
  for (Axis axis : axes)
    if (operand.extents[axis] != expected[axis])
      return formatError(
          "expected the {0} to have extent {1} along '{2}', got {3}", name,
          expected[axis], stringifyAxis(axis), operand.extents[axis]);
  return llvm::Error::success();
}

static llvm::Expected<Position> getOutputExtents(const ConvOperands &in) {
  Position extents(1);
  extents[Batch] = in.input.extents[Batch];
  extents[Channel] = in.filter.extents[Channel];
  Position inputs(extents[Channel] / in.spec.multiplier *
                  in.filter.extents[GroupInput]);
  if (extents[Channel] % in.spec.multiplier != 0)
    return formatError(
        "expected filter channels in whole groups of {0}, got {1}",
        in.spec.multiplier, extents[Channel]);
  if (llvm::Error error = checkExtents("input", in.input, {Channel}, inputs))
    return error;
  for (Axis axis : kSpatialAxes)
    if (llvm::Error error = countOutputs(in, axis).moveInto(extents[axis]))
      return error;
  if (in.bias.tensor)
    if (llvm::Error error = checkExtents("bias", in.bias, {Channel}, extents))
      return error;
  for (auto [extra, laid] : llvm::zip_equal(in.extras, in.spec.extras))
    if (llvm::Error error =
            checkExtents("extra", extra, laid.layout.getOrder(), extents))
      return error;
  return extents;
}

static ConvOperands readOperands(ConvOp op,
                                 function_ref<LazyTensorPtr(Value)> lookUp) {
  auto view = [&](LaidValue laid) {
    return laid ? AxisView(lookUp(laid.value), laid.layout) : AxisView();
  };
  auto integer = [&](OpFoldResult term) {
    if (auto value = dyn_cast<Value>(term))
      return static_cast<int64_t>(lookUp(value)->get(0).value);
    return cast<IntegerAttr>(cast<Attribute>(term)).getInt();
  };
  ConvSpec spec = op.getSpec();
  ConvOperands in{spec, view(spec.input), view(spec.filter), view(spec.bias),
                  llvm::map_to_vector<1>(spec.extras, view)};
  for (Axis axis : kSpatialAxes) {
    const WindowSpec &window = spec.window[axis];
    in.window[axis] = {integer(window.stride), integer(window.dilation),
                       integer(window.low), integer(window.high),
                       window.inputDilation};
  }
  return in;
}

/// Puts `state` before the input, and returns the next state.
static llvm::Expected<LazyTensorPtr> carryState(ConvOperands &in,
                                                const LazyTensorPtr &state) {
  LayoutAttr layout = in.spec.input.layout;
  if (llvm::Error error = checkExtents("state", AxisView(state, layout),
                                       {Batch, Channel}, in.input.extents))
    return error;
  int64_t fresh = in.input.extents[Width];
  unsigned dim =
      llvm::find(layout.getOrder(), Width) - layout.getOrder().begin();
  in.input = AxisView(concatenate(state, in.input.tensor, dim), layout);
  return makeStrided(in.input.tensor, state->getShape(),
                     getRowMajorStrides(in.input.tensor->getShape()),
                     fresh * in.input.strides[Width]);
}

llvm::Expected<SmallVector<LazyTensorPtr>>
reference::convolve(ConvOp op, function_ref<LazyTensorPtr(Value)> lookUp) {
  ConvOperands in = readOperands(op, lookUp);
  SmallVector<LazyTensorPtr> results(op.getNumResults());
  if (op.getState())
    if (llvm::Error error =
            carryState(in, lookUp(op.getState())).moveInto(results.back()))
      return error;
  llvm::Expected<Position> extents = getOutputExtents(in);
  if (!extents)
    return extents.takeError();
  std::optional<Epilogue> epilogue;
  if (!op.getEpilogue().empty())
    if (llvm::Error error =
            Epilogue::create(op.getEpilogue().front()).moveInto(epilogue))
      return error;

  auto shape = llvm::map_to_vector(getDimensionAxes(op.getOutputLayout()),
                                   [&](Axis axis) { return (*extents)[axis]; });
  dwconv_element_type type =
      toElementType(in.spec.outputElementType).value_or(DWCONV_F32);
  results.front() = std::make_shared<Convolution>(shape, type, std::move(in),
                                                  std::move(epilogue));
  return results;
}
