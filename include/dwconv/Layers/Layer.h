// One layer of a network, in any form that `dwconv.conv` has, as plain data.

#ifndef DWCONV_LAYERS_LAYER_H
#define DWCONV_LAYERS_LAYER_H

#include "dwconv/Dialect/Layout.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace mlir::dwconv {

enum class LayerType { F32, F16, BF16, I8, U8 };

/// On integers, `Relu` and `Relu6` both clamp from the result's zero point to
/// the type's largest value, as quantizers arrange; the rest need floats.
enum class Activation {
  None,
  Relu,
  Relu6,
  Sigmoid,
  Silu,
  HardSwish,
  Gelu,
  GeluTanh
};

/// Names are lower case: "f16", "u8", "hardswish", "gelu_tanh".
StringRef getName(LayerType type);
StringRef getName(Activation activation);
llvm::Expected<LayerType> parseLayerType(StringRef name);
llvm::Expected<Activation> parseActivation(StringRef name);

bool isInteger(LayerType type);

/// The input and the window along one spatial axis.
struct LayerAxis {
  int64_t size = 1;
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t low = 0;
  int64_t high = 0;
  /// Positions that a transposed layer adds at the high end of its result.
  int64_t outputPadding = 0;

  /// The distance from the first tap to the last.
  int64_t getReach() const { return (taps - 1) * dilation; }
  bool operator==(const LayerAxis &) const = default;
};

/// What a layer's function leaves to run time.
struct RunTimeValues {
  /// The input's extents. The filter's and result's follow from them.
  PerAxis<bool> extents;
  bool taps = false;
  bool strides = false;
  bool dilations = false;
  bool pads = false;

  bool operator==(const RunTimeValues &) const = default;
};

/// Reads words such as "nhw strides": axes, `taps`, `strides`, `dilations` and
/// `pads`, between spaces or commas.
llvm::Expected<RunTimeValues> parseRunTimeValues(StringRef text);
std::string spellRunTimeValues(const RunTimeValues &values);

/// How i32 sums become 8-bit results: as TOSA's single-rounding `rescale`.
struct Quantization {
  int32_t inputZeroPoint = 0;
  int32_t filterZeroPoint = 0;
  int32_t outputZeroPoint = 0;
  /// Whether multiplier and shift are tensors, which cost two more buffers than
  /// scalars do.
  bool perChannel = true;

  bool operator==(const Quantization &) const = default;
};

struct Layer {
  std::string name = "layer";
  std::string family;

  int64_t batch = 1;
  /// The batch at which a benchmark fills a large GPU.
  int64_t largeBatch = 64;
  int64_t inputChannels = 1;
  int64_t outputChannels = 1;
  int64_t groups = 1;

  /// The spatial axes: 1 for w, 2 for h and w, 3 for d, h and w.
  int64_t rank = 2;
  PerAxis<LayerAxis> axes;
  /// Strides spread the input and pads crop the result, as in PyTorch's
  /// `conv_transpose`. The filter's taps run the other way than they do there.
  bool transposed = false;
  /// Takes the positions that precede the input, and returns the next ones.
  bool hasState = false;
  PadMode padMode = PadMode::Constant;
  /// Unset pads with zero, or with the input's zero point.
  std::optional<double> padValue;

  LayerType inputType = LayerType::F32;
  /// These default to the input's type. A float bias has the filter's type, and
  /// an integer one is i32.
  std::optional<LayerType> filterType;
  std::optional<LayerType> outputType;
  Quantization quantization;

  /// A layout's spelling, or `c4`, `texture2d` or `texture3d`. One with h and w
  /// serves every rank: it loses h in 1D, and gains d before h in 3D.
  std::string inputLayout = "nhwc";
  /// If empty, these take the layout that suits the input's. A filter's gains
  /// `i` before its spatial axes if groups need one.
  std::string filterLayout;
  std::string biasLayout;
  std::string outputLayout;

  bool hasBias = true;
  Activation activation = Activation::None;
  RunTimeValues runTime;
  /// The text of a `#dwconv.schedule`, or empty to leave the choice open.
  std::string schedule;

  bool operator==(const Layer &) const = default;

  /// Fails if the fields contradict each other or a size is out of range. The
  /// members below need a layer that passes.
  llvm::Error verify() const;

  ArrayRef<Axis> getSpatialAxes() const {
    return ArrayRef(kSpatialAxes).take_back(rank);
  }
  LayerType getFilterType() const { return filterType.value_or(inputType); }
  LayerType getOutputType() const { return outputType.value_or(inputType); }
  Box getInputExtents() const;
  Box getFilterExtents() const;
  Box getStateExtents() const;
  Box getOutputExtents() const;
  /// The products that the layer needs, none of them with an inserted zero.
  double countMultiplyAdds() const;
};

} // namespace mlir::dwconv

#endif // DWCONV_LAYERS_LAYER_H
