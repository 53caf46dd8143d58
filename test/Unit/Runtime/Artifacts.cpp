// Builds the artifacts that the runtime's tests load.

#include "Artifacts.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace mlir::dwconv::test {

using namespace artifact;

constexpr uint32_t kScaleInvocations = 64;

static std::vector<uint8_t> readKernel(Language language,
                                       const std::string &name) {
  constexpr std::array kExtensions = {".spv", ".metal", ".wgsl", ".cl",
                                      ".comp"};
  // The variable lets the tests run away from the build tree.
  const char *moved = std::getenv("DWCONV_TEST_KERNELS");
  std::string folder = moved ? moved : DWCONV_TEST_KERNELS;
  std::ifstream file(folder + "/" + name +
                         kExtensions[static_cast<size_t>(language)],
                     std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

KernelT &Sample::addKernel(Flavor flavor, const std::string &name) {
  function.name = "f";
  KernelT &kernel = append(contents.kernels);
  kernel.language = flavor.language;
  kernel.entry = flavor.language == Language::SPIRV ? "main" : "run";
  kernel.code = readKernel(flavor.language, name);
  kernel.workgroupSize = {1, 1, 1};
  for (Access access : {Access::Read, Access::Write}) {
    BindingT &binding = append(kernel.bindings);
    binding.name = access == Access::Read ? "x" : "y";
    binding.number = kernel.bindings.size() - 1;
    binding.access = access;
  }
  return kernel;
}

ExprId Sample::addSymbol(const char *name) {
  function.symbols.emplace_back(name);
  return exprs.symbol(function.symbols.size() - 1);
}

StorageT Sample::floatBuffer(ExprId count) {
  return {.byteSize = exprs.binary(ExprOp::Mul, count, exprs.constant(4))};
}

void Sample::setVector(ValueT &value, ExprId count) {
  value.storage = std::make_unique<StorageT>(floatBuffer(count));
  value.layout = "w";
  value.shape = value.physicalShape = {count};
}

/// Adds the scaling kernel, the two arguments and the first result, and returns
/// the length of the vectors.
ExprId Sample::addScaleSignature(Flavor flavor) {
  KernelT &kernel = addKernel(flavor, "scale");
  bool hasSets =
      flavor.language != Language::OpenCL && flavor.language != Language::MSL;
  if (!hasSets && flavor.passing == ParameterPassing::UniformBlock)
    kernel.entry = "runBlock";
  kernel.workgroupSize = {kScaleInvocations, 1, 1};
  kernel.parameterPassing = flavor.passing;
  kernel.parameterSet = hasSets ? 2 : 0;
  kernel.parameterNumber = 2;
  for (const char *name : {"count", "offset", "stride", "factor"}) {
    uint32_t i = kernel.parameters.size();
    append(kernel.parameters) = {
        .name = name,
        .type = i == 3 ? ParameterType::F32 : ParameterType::I32,
        .location =
            flavor.passing == ParameterPassing::Arguments ? 2 + i : 4 * i};
  }
  ExprId count = addSymbol("n");
  setVector(append(function.arguments), count);
  append(function.arguments).name = "factor";
  setVector(append(function.results), count);
  return count;
}

VariantT &Sample::addDispatch() {
  VariantT &variant = append(append(function.dispatches).variants);
  variant.profile = "general";
  variant.guard = exprs.constant(1);
  return variant;
}

VariantT &Sample::addScale(Range from, Range to) {
  ExprId zero = exprs.constant(0);
  ExprId one = exprs.constant(1);
  VariantT &variant = addDispatch();
  variant.grid = {exprs.binary(ExprOp::CeilDiv, to.count,
                               exprs.constant(kScaleInvocations)),
                  one, one};
  variant.parameters = {{ParameterSource::Expression, to.count},
                        {ParameterSource::Expression, zero},
                        {ParameterSource::Expression, one},
                        {ParameterSource::Argument, 1}};
  for (Range range : {from, to})
    variant.resources.emplace_back(range.kind, range.index, zero,
                                   floatBuffer(range.count).byteSize);
  return variant;
}

std::unique_ptr<Sample> Sample::scale(Flavor flavor) {
  auto sample = std::make_unique<Sample>();
  ExprBuilder &exprs = sample->exprs;
  ExprId count = sample->addScaleSignature(flavor);
  ExprId offset = sample->addSymbol("offset");
  ExprId stride = sample->addSymbol("stride");
  sample->function.arguments[0]->view =
      std::make_unique<ViewT>(ViewT{.offset = offset, .strides = {stride}});

  ExprId one = exprs.constant(1);
  ExprId last = exprs.binary(
      ExprOp::Add, offset,
      exprs.binary(ExprOp::Mul, exprs.binary(ExprOp::Sub, count, one), stride));
  VariantT &variant = sample->addScale(
      {ResourceKind::Argument, 0, exprs.binary(ExprOp::Add, last, one)},
      {ResourceKind::Result, 0, count});
  variant.parameters[1] = {ParameterSource::Expression, offset};
  variant.parameters[2] = {ParameterSource::Expression, stride};
  return sample;
}

std::unique_ptr<Sample> Sample::chain(Flavor flavor) {
  auto sample = std::make_unique<Sample>();
  FunctionT &function = sample->function;
  ExprId count = sample->addScaleSignature(flavor);
  function.arguments[0]->unchanging = true;
  append(function.slots) = sample->floatBuffer(count);
  append(function.slots) = sample->floatBuffer(count);
  Range first{ResourceKind::Slot, 0, count};
  Range second{ResourceKind::Slot, 1, count};
  sample->addScale({ResourceKind::Argument, 0, count}, first);
  function.dispatches[0]->once = true;
  sample->addScale(first, second);
  sample->addScale(second, {ResourceKind::Result, 0, count});

  ExprId three = sample->exprs.constant(3);
  auto data = std::bit_cast<std::array<uint8_t, 12>>(std::array{1.F, 2.F, 3.F});
  ConstantT &constant = append(sample->contents.constants);
  constant.storage = std::make_unique<StorageT>(sample->floatBuffer(three));
  constant.data.assign(data.begin(), data.end());
  sample->setVector(append(function.results), three);
  sample->addScale({ResourceKind::Constant, 0, three},
                   {ResourceKind::Result, 1, three});
  return sample;
}

std::unique_ptr<Sample> Sample::stack(Flavor flavor) {
  auto sample = std::make_unique<Sample>();
  KernelT &kernel = sample->addKernel(flavor, "stack");
  auto setTexture = [&](ValueT &value, BindingT &binding, uint32_t depth) {
    binding.kind = depth == 1 ? StorageKind::Texture2D : StorageKind::Texture3D;
    binding.format =
        depth == 1 ? TextureFormat::RGBA16F : TextureFormat::RGBA32F;
    value.storage = std::make_unique<StorageT>(StorageT{
        .kind = binding.kind,
        .format = binding.format,
        .extent = {sample->exprs.constant(3), sample->exprs.constant(2),
                   sample->exprs.constant(depth)}});
  };
  setTexture(append(sample->function.arguments), *kernel.bindings[0], 1);
  setTexture(append(sample->function.results), *kernel.bindings[1], 4);
  VariantT &variant = sample->addDispatch();
  variant.grid = sample->function.results[0]->storage->extent;
  variant.resources = {{ResourceKind::Argument, 0, 0, 0},
                       {ResourceKind::Result, 0, 0, 0}};
  return sample;
}

} // namespace mlir::dwconv::test
