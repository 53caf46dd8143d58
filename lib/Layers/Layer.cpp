// The names, extents and rules of a layer.

#include "dwconv/Layers/Layer.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

static constexpr StringLiteral kTypeNames[] = {"f32", "f16", "bf16", "i8",
                                               "u8"};
static constexpr StringLiteral kActivationNames[] = {
    "none", "relu",      "relu6", "sigmoid",
    "silu", "hardswish", "gelu",  "gelu_tanh"};

static constexpr std::pair<StringLiteral, bool RunTimeValues::*>
    kRunTimeFlags[] = {{"taps", &RunTimeValues::taps},
                       {"strides", &RunTimeValues::strides},
                       {"dilations", &RunTimeValues::dilations},
                       {"pads", &RunTimeValues::pads}};

/// Keeps the product of any two of a layer's numbers within 64 bits.
static constexpr int64_t kMaxCount = std::numeric_limits<int32_t>::max();

template <typename Enum>
static llvm::Expected<Enum> parseName(ArrayRef<StringLiteral> names,
                                      StringRef name) {
  for (auto [index, known] : llvm::enumerate(names))
    if (name.equals_insensitive(known))
      return static_cast<Enum>(index);
  return formatError("expected one of {0}, got '{1}'", llvm::join(names, ", "),
                     name);
}

StringRef dwconv::getName(LayerType type) {
  return kTypeNames[llvm::to_underlying(type)];
}

StringRef dwconv::getName(Activation activation) {
  return kActivationNames[llvm::to_underlying(activation)];
}

llvm::Expected<LayerType> dwconv::parseLayerType(StringRef name) {
  return parseName<LayerType>(kTypeNames, name);
}

llvm::Expected<Activation> dwconv::parseActivation(StringRef name) {
  return parseName<Activation>(kActivationNames, name);
}

llvm::Expected<RunTimeValues> dwconv::parseRunTimeValues(StringRef text) {
  RunTimeValues values;
  std::string lower = text.lower();
  SmallVector<StringRef> words;
  llvm::SplitString(lower, words, " ,");
  for (StringRef word : words) {
    const auto *flag = llvm::find_if(
        kRunTimeFlags, [&](const auto &entry) { return entry.first == word; });
    if (flag != std::end(kRunTimeFlags)) {
      values.*flag->second = true;
      continue;
    }
    if (word.find_first_not_of("ncdhw") != StringRef::npos)
      return formatError(
          "expected axes such as nhw, or taps, strides, dilations "
          "or pads, got '{0}'",
          word);
    for (const char &letter : word)
      values.extents[*symbolizeAxis(StringRef(&letter, 1))] = true;
  }
  return values;
}

std::string dwconv::spellRunTimeValues(const RunTimeValues &values) {
  std::string text;
  for (Axis axis : kAxes)
    if (values.extents[axis])
      text += stringifyAxis(axis);
  for (auto [name, flag] : kRunTimeFlags)
    if (values.*flag)
      text += " " + name.str();
  return StringRef(text).ltrim().str();
}

bool dwconv::isInteger(LayerType type) {
  return type == LayerType::I8 || type == LayerType::U8;
}

Box Layer::getInputExtents() const {
  Box extents(1);
  extents[Axis::Batch] = batch;
  extents[Axis::Channel] = inputChannels;
  for (Axis axis : getSpatialAxes())
    extents[axis] = axes[axis].size;
  return extents;
}

Box Layer::getFilterExtents() const {
  Box extents(1);
  extents[Axis::Channel] = outputChannels;
  extents[Axis::GroupInput] = inputChannels / groups;
  for (Axis axis : getSpatialAxes())
    extents[axis] = axes[axis].taps;
  return extents;
}

Box Layer::getStateExtents() const {
  Box extents = getInputExtents();
  extents[Axis::Width] = axes[Axis::Width].getReach();
  return extents;
}

Box Layer::getOutputExtents() const {
  Box extents = getInputExtents();
  extents[Axis::Channel] = outputChannels;
  if (hasState)
    return extents;
  for (Axis axis : getSpatialAxes()) {
    const LayerAxis &along = axes[axis];
    int64_t slack = along.low + along.high - along.getReach();
    extents[axis] =
        1 + (transposed
                 ? (along.size - 1) * along.stride - slack + along.outputPadding
                 : floorDiv(along.size - 1 + slack, along.stride));
  }
  return extents;
}

double Layer::countMultiplyAdds() const {
  Box positions = transposed ? getInputExtents() : getOutputExtents();
  positions[Axis::Channel] = 1;
  Box filter = getFilterExtents();
  double count = 1;
  for (int64_t extent : llvm::concat<const int64_t>(std::as_const(positions),
                                                    std::as_const(filter)))
    count *= static_cast<double>(extent);
  return count;
}

static llvm::Error verifyRanges(const Layer &layer) {
  struct Count {
    std::string name;
    int64_t value;
    int64_t least;
  };
  SmallVector<Count> counts = {{"the batch", layer.batch, 0},
                               {"the large batch", layer.largeBatch, 0},
                               {"the input channels", layer.inputChannels, 1},
                               {"the output channels", layer.outputChannels, 1},
                               {"the groups", layer.groups, 1}};
  for (Axis axis : kSpatialAxes) {
    const LayerAxis &along = layer.axes[axis];
    std::string suffix = (" along '" + stringifyAxis(axis) + "'").str();
    if (!llvm::is_contained(layer.getSpatialAxes(), axis) &&
        along != LayerAxis())
      return formatError(
          "expected no size or window{0} in a layer of rank {1}, "
          "got one",
          suffix, layer.rank);
    counts.append({{"the size" + suffix, along.size, 0},
                   {"the taps" + suffix, along.taps, 1},
                   {"the stride" + suffix, along.stride, 1},
                   {"the dilation" + suffix, along.dilation, 1},
                   {"the low pad" + suffix, along.low, -kMaxCount},
                   {"the high pad" + suffix, along.high, -kMaxCount},
                   {"the output pad" + suffix, along.outputPadding, 0}});
  }
  for (const Count &count : counts)
    if (count.value < count.least || count.value > kMaxCount)
      return formatError("expected {0} to be from {1} to {2}, got {3}",
                         count.name, count.least, kMaxCount, count.value);
  return llvm::Error::success();
}

static llvm::Error verifyWindow(const Layer &layer) {
  Box output = layer.getOutputExtents();
  for (Axis axis : layer.getSpatialAxes()) {
    const LayerAxis &along = layer.axes[axis];
    if (along.outputPadding != 0 && !layer.transposed)
      return formatError("expected an output pad on a transposed layer alone, "
                         "got {0}",
                         along.outputPadding);
    if (output[axis] < 0 && along.size != 0)
      return formatError("expected the window along '{0}' to fit the padded "
                         "input, got {1} taps on {2} positions",
                         stringifyAxis(axis), along.taps, along.size);
  }
  return llvm::Error::success();
}

static llvm::Error verifyTypes(const Layer &layer) {
  bool quantized = isInteger(layer.inputType);
  for (LayerType type : {layer.getFilterType(), layer.getOutputType()})
    if (isInteger(type) != quantized)
      return formatError(
          "expected all floats or all integers, got {0} with {1}",
          getName(layer.inputType), getName(type));
  if (quantized && !llvm::is_contained(
                       {Activation::None, Activation::Relu, Activation::Relu6},
                       layer.activation))
    return formatError("expected none, relu or relu6 on integers, got {0}",
                       getName(layer.activation));
  if (!quantized)
    return llvm::Error::success();
  const Quantization &points = layer.quantization;
  using Value = std::pair<LayerType, double>;
  for (auto [type, value] :
       {Value(layer.inputType, points.inputZeroPoint),
        Value(layer.getFilterType(), points.filterZeroPoint),
        Value(layer.getOutputType(), points.outputZeroPoint),
        Value(layer.inputType, layer.padValue.value_or(0))}) {
    double least = type == LayerType::U8 ? 0 : -128;
    if (value != std::trunc(value) || value < least || value > least + 255)
      return formatError("expected a zero point or pad value that {0} holds, "
                         "got {1}",
                         getName(type), value);
  }
  return llvm::Error::success();
}

llvm::Error Layer::verify() const {
  if (name.empty())
    return formatError("expected a name, got none");
  if (rank < 1 || rank > 3)
    return formatError("expected a rank of 1, 2 or 3, got {0}", rank);
  if (llvm::Error error = verifyRanges(*this))
    return error;
  if (inputChannels % groups != 0 || outputChannels % groups != 0)
    return formatError("expected {0} groups to divide the channels, got {1} in "
                       "and {2} out",
                       groups, inputChannels, outputChannels);
  if (llvm::Error error = verifyWindow(*this))
    return error;
  return verifyTypes(*this);
}
