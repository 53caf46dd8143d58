// Reads the C API's structs, checking whatever the compiler would trust.

#include "Descriptions.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Reference/Errors.h"

using namespace mlir;
using namespace mlir::dwconv;

template <typename Struct>
static llvm::Error checkSize(const Struct &given) {
  if (given.struct_size == sizeof(Struct))
    return llvm::Error::success();
  return formatError("expected a struct_size of {0}, got {1}", sizeof(Struct),
                     given.struct_size);
}

template <typename Enum>
static llvm::Error checkEnum(StringRef name, const Enum &field, Enum last) {
  // C lets the field hold values that it would be undefined for C++ to load.
  auto value = llvm::bit_cast<uint32_t>(field);
  if (value <= last)
    return llvm::Error::success();
  return formatError("expected a {0} of at most {1}, got {2}", name,
                     uint32_t{last}, value);
}

llvm::Expected<CompileOptions>
dwconv::readOptions(const dwconv_compile_options *given) {
  CompileOptions options;
  if (!given)
    return options;
  if (llvm::Error error = checkSize(*given))
    return error;
  if (llvm::Error error = llvm::joinErrors(
          checkEnum("language", given->language, DWCONV_LANGUAGE_GLSL),
          checkEnum("packing", given->packing, DWCONV_PACKING_TEXTURE)))
    return error;
  options.profile = StringRef(given->profile);
  if (given->device)
    options.target = getDeviceTarget(*given->device);
  if (given->language != DWCONV_LANGUAGE_DEFAULT)
    options.language =
        symbolizeLanguage(given->language - DWCONV_LANGUAGE_SPIRV);
  options.packing = static_cast<Packing>(given->packing);
  options.tuningDatabase = StringRef(given->tuning_database);
  options.views = given->views;
  return options;
}

static int64_t orDefault(int64_t value, int64_t fallback) {
  return value == 0 ? fallback : value;
}

static void readExtents(const dwconv_conv_desc &conv, Layer &layer) {
  // A layer has a value even for an extent that it leaves to run time.
  auto readExtent = [&](Axis axis, int64_t extent, int64_t example) {
    layer.runTime.extents[axis] = extent == DWCONV_DYNAMIC;
    return extent == DWCONV_DYNAMIC ? example : extent;
  };
  layer.batch = orDefault(readExtent(Axis::Batch, conv.batch, 1), 1);
  layer.inputChannels = readExtent(Axis::Channel, conv.channels, 1);
  layer.outputChannels = orDefault(conv.output_channels, layer.inputChannels);
  layer.groups = orDefault(conv.groups, layer.inputChannels);
  layer.rank = conv.rank;
  for (auto [axis, given] :
       llvm::zip_first(layer.getSpatialAxes(), conv.axes)) {
    LayerAxis &read = layer.axes[axis];
    read = {.taps = given.taps,
            .stride = orDefault(given.stride, 1),
            .dilation = orDefault(given.dilation, 1),
            .low = given.pad_low,
            .high = given.pad_high,
            .outputPadding = given.output_padding};
    uint64_t roomy = llvm::SaturatingMultiplyAdd<uint64_t>(
        read.taps, read.dilation,
        llvm::SaturatingAdd<uint64_t>(llvm::AbsoluteValue(read.low),
                                      llvm::AbsoluteValue(read.high)));
    read.size = readExtent(axis, given.size, static_cast<int64_t>(roomy));
  }
}

template <typename Field>
static llvm::Error readType(const char *name, Field &field) {
  return name ? parseLayerType(name).moveInto(field) : llvm::Error::success();
}

llvm::Expected<Layer> dwconv::readLayer(const dwconv_conv_desc *given) {
  if (!given)
    return formatError("expected a convolution, got NULL");
  const dwconv_conv_desc &conv = *given;
  if (llvm::Error error = checkSize(conv))
    return error;
  if (llvm::Error error = llvm::joinErrors(
          checkEnum("pad_mode", conv.pad_mode, DWCONV_PAD_REFLECT),
          checkEnum("activation", conv.activation,
                    DWCONV_ACTIVATION_GELU_TANH)))
    return error;
  if (conv.rank < 1 || conv.rank > std::size(conv.axes))
    return formatError("expected a rank from 1 to 3, got {0}", conv.rank);
  if (conv.channels == DWCONV_DYNAMIC && (conv.output_channels || conv.groups))
    return formatError("expected no output_channels or groups with dynamic "
                       "channels, got {0} and {1}",
                       conv.output_channels, conv.groups);

  Layer layer;
  layer.name = conv.name ? conv.name : "conv";
  readExtents(conv, layer);
  layer.transposed = conv.transposed;
  layer.hasState = conv.has_state;
  layer.hasBias = conv.has_bias;
  layer.padMode = static_cast<PadMode>(conv.pad_mode);
  layer.activation = static_cast<Activation>(conv.activation);
  if (conv.input_layout)
    layer.inputLayout = conv.input_layout;
  layer.filterLayout = StringRef(conv.filter_layout);
  layer.biasLayout = StringRef(conv.bias_layout);
  layer.outputLayout = StringRef(conv.output_layout);
  layer.quantization = {conv.input_zero_point, conv.filter_zero_point,
                        conv.output_zero_point, !conv.per_tensor_scale};
  layer.schedule = StringRef(conv.schedule);
  if (llvm::Error error = llvm::joinErrors(
          readType(conv.input_type, layer.inputType),
          llvm::joinErrors(readType(conv.filter_type, layer.filterType),
                           readType(conv.output_type, layer.outputType))))
    return error;
  return layer;
}
