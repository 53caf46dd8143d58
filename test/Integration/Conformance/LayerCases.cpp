// The cases that a CSV file of layers gives.

#include "Case.h"
#include "dwconv/Layers/Arguments.h"
#include "dwconv/Layers/Csv.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;

namespace {

struct Layouts {
  StringLiteral name;
  StringLiteral input;
  /// Empty for the one that suits the input.
  StringLiteral filter = "";
};

} // namespace

static constexpr std::array<Layouts, 9> kLayouts = {
    {{"nhwc", "nhwc"},
     {"nchw", "nchw"},
     {"nhwc-chw", "nhwc", "chw"},
     {"nchw-hwc", "nchw", "hwc"},
     {"nchw4", "nchw4"},
     {"cnhw4", "cnhw4"},
     {"nchw8", "nchw8"},
     {"texture2d", "texture2d"},
     {"texture3d", "texture3d"}}};

static llvm::Expected<Case> buildCase(MLIRContext &context, const Layer &layer,
                                      const TargetSpec &target,
                                      uint64_t scheduleSeed) {
  llvm::Expected<LayerFunction> built = buildLayer(context, layer);
  if (!built)
    return built.takeError();
  llvm::Expected<SmallVector<HostTensor>> arguments =
      makeLayerArguments(built->arguments);
  if (!arguments)
    return arguments.takeError();
  Case result{.module = std::move(built->module),
              .options = {.target = target, .packing = Packing::None},
              .scheduleSeed = scheduleSeed};
  result.calls.emplace_back(std::move(*arguments));
  return result;
}

llvm::Expected<std::vector<Recipe>>
conformance::getLayerRecipes(StringRef path, uint64_t scheduleSeed) {
  llvm::Expected<std::vector<Layer>> layers = readLayers(path);
  if (!layers)
    return layers.takeError();
  std::vector<Recipe> recipes;
  for (Layer layer : *layers) {
    for (const Layouts &layouts : kLayouts) {
      for (LayerType type : {LayerType::F32, LayerType::F16}) {
        layer.inputType = type;
        layer.inputLayout = layouts.input;
        layer.filterLayout = layouts.filter;
        std::string name = llvm::formatv("{0}/{1}/{2}", layer.name,
                                         layouts.name, getName(type));
        uint64_t seed =
            scheduleSeed ? scheduleSeed ^ llvm::xxh3_64bits(name) : 0;
        recipes.push_back(
            {name,
             llvm::formatv("--layers={0} --draw-schedules={1} --filter={2}",
                           path, scheduleSeed, name),
             [layer, seed](MLIRContext &context, const TargetSpec &target) {
               return buildCase(context, layer, target, seed);
             }});
      }
    }
  }
  return recipes;
}
