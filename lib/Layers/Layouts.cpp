// Turns the names of a layer's layouts into attributes of the layer's rank.

#include "Parts.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Drops the axes that the layer lacks, and adds the ones that it needs before
/// the axes that they precede in logical order.
static LayoutAttr fitToLayer(LayoutAttr layout, const Layer &layer,
                             bool needsGroupInput) {
  // No axis shares a letter with the word "texture".
  std::string name = layout.getName();
  size_t height = name.find('h');
  if (height != std::string::npos && layer.rank == 3 &&
      !layout.has(Axis::Depth))
    name.insert(height, "d");
  if (height != std::string::npos && layer.rank == 1) {
    bool isAlone = !llvm::isAlpha(name[height + 1]) && height > 0 &&
                   !llvm::isAlpha(name[height - 1]);
    name.replace(height, 1, isAlone ? "_" : "");
  }
  if (needsGroupInput && !layout.has(Axis::GroupInput)) {
    bool channelsLast = layout.isPlain() && name.ends_with('c');
    size_t place = name.find_first_of(channelsLast ? "c" : "dhw");
    name.insert(std::min(place, name.size()), "i");
  }
  LayoutAttr fitted = LayoutAttr::fromName(layout.getContext(), name);
  return fitted ? fitted : layout;
}

static llvm::Expected<LayoutAttr> readLayout(MLIRContext &context,
                                             StringRef name) {
  std::string lower = name.lower();
  StringRef spelling = llvm::StringSwitch<StringRef>(lower)
                           .Case("c4", "nchw4")
                           .Case("texture2d", "texture(cw, nh)")
                           .Case("texture3d", "texture(w, h, nc)")
                           .Default(lower);
  if (LayoutAttr layout = LayoutAttr::fromName(&context, spelling))
    return layout;
  return formatError("expected a layout such as nhwc, nchw, c4, texture2d or "
                     "texture3d, got '{0}'",
                     name);
}

/// A filter whose contiguous axis is the input's, in the same kind of storage.
static std::string getSuitedFilter(LayoutAttr input) {
  if (input.isTexture())
    return "texture(hw, c)";
  if (!input.isPlain())
    return "chw" + std::to_string(input.getBlock());
  return input.getContiguousAxis() == Axis::Channel ? "hwc" : "chw";
}

static std::string getSuitedBias(LayoutAttr input) {
  if (input.isTexture())
    return "texture(c, _)";
  return input.isPlain() ? "c" : "c" + std::to_string(input.getBlock());
}

llvm::Expected<LayerLayouts> dwconv::resolveLayouts(MLIRContext &context,
                                                    const Layer &layer) {
  LayerLayouts layouts;
  auto read = [&](StringRef name, StringRef fallback, LayoutAttr &layout) {
    return readLayout(context, name.empty() ? fallback : name).moveInto(layout);
  };
  if (llvm::Error error = read(layer.inputLayout, "", layouts.input))
    return error;
  if (llvm::Error error =
          read(layer.outputLayout, layer.inputLayout, layouts.output))
    return error;
  if (llvm::Error error = read(layer.filterLayout,
                               getSuitedFilter(layouts.input), layouts.filter))
    return error;
  // Here `c4` is a layout's own spelling, not the short name.
  std::string bias = layer.biasLayout.empty() ? getSuitedBias(layouts.input)
                                              : layer.biasLayout;
  layouts.bias = LayoutAttr::fromName(&context, bias);
  if (!layouts.bias)
    return formatError("expected a bias layout such as c, got '{0}'", bias);

  layouts.input = fitToLayer(layouts.input, layer, false);
  layouts.output = fitToLayer(layouts.output, layer, false);
  layouts.filter =
      fitToLayer(layouts.filter, layer, layer.inputChannels != layer.groups);
  return layouts;
}
