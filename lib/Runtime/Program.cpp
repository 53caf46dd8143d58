// Loads and describes programs, and builds their pipelines and constants.

#include "Program.h"

#include "Memory.h"
#include "Support.h"

namespace mlir::dwconv::runtime {

using namespace artifact;

// The C API's enumerations are casts of the artifact's.
static_assert(DWCONV_MAX_RANK == kMaxRank);
static_assert(DWCONV_INDEX == static_cast<int>(ElementType::MAX));
static_assert(DWCONV_STORAGE_TEXTURE_3D == static_cast<int>(StorageKind::MAX));
static_assert(DWCONV_FORMAT_RGBA16F == static_cast<int>(TextureFormat::MAX));
static_assert(DWCONV_FEATURE_COOPERATIVE_MATRIX ==
              static_cast<int>(Feature::CooperativeMatrix));

Status Allocation::allocate(Device &device, const StorageSize &size) {
  return size.isBuffer() ? allocateBuffer(device, size.bytes, buffer)
                         : allocateTexture(device, size.texture, texture);
}

Program::Program(Device &device, std::unique_ptr<ArtifactT> verified)
    : device(device), contents(std::move(verified)),
      staticValues(evaluate(contents->expressions, {})),
      pipelines(contents->kernels.size()),
      constants(contents->constants.size()) {
  for (const auto &function : contents->functions)
    descriptions.push_back(describe(*function));
}

dwconv_value_info Program::describe(const ValueT &value) const {
  dwconv_value_info info{
      .name = value.name.c_str(),
      .layout = value.layout.c_str(),
      .element_type = static_cast<dwconv_element_type>(value.elementType),
      .storage = value.storage
                     ? static_cast<dwconv_storage>(value.storage->kind)
                     : DWCONV_STORAGE_SCALAR,
      .is_view = value.view != nullptr,
      .is_unchanging = value.unchanging};
  for (ExprId extent : value.shape)
    info.shape[info.rank++] = staticValues[extent].value_or(DWCONV_DYNAMIC);
  return info;
}

dwconv_variant_info Program::describe(const VariantT &variant) const {
  const KernelT &kernel = *contents->kernels[variant.kernel];
  return {.profile = variant.profile.c_str(),
          .entry = kernel.entry.c_str(),
          .kernel = variant.kernel,
          .features = static_cast<uint32_t>(kernel.features),
          .is_supported = checkSupport(device, kernel) == DWCONV_OK};
}

Program::Description Program::describe(const FunctionT &function) const {
  Description result;
  for (const auto &argument : function.arguments)
    result.arguments.push_back(describe(*argument));
  for (const auto &value : function.results)
    result.results.push_back(describe(*value));
  for (const auto &dispatch : function.dispatches) {
    auto &variants = result.variants.emplace_back();
    for (const auto &variant : dispatch->variants)
      variants.push_back(describe(*variant));
    result.dispatches.push_back({dispatch->name.c_str(), dispatch->once,
                                 variants.size(), variants.data()});
  }
  // Moving a vector keeps its elements in place, so these pointers stay valid.
  result.info = {function.name.c_str(),   result.arguments.size(),
                 result.arguments.data(), result.results.size(),
                 result.results.data(),   result.dispatches.size(),
                 result.dispatches.data()};
  return result;
}

Status Program::getFunction(size_t index, const FunctionT *&out) const {
  if (index >= contents->functions.size())
    return fail(DWCONV_INVALID_ARGUMENT, "expected a function index below ",
                contents->functions.size(), ", got ", index);
  out = contents->functions[index].get();
  return DWCONV_OK;
}

Status Program::getPipeline(uint32_t kernel, Pipeline *&out) {
  const KernelT &code = *contents->kernels[kernel];
  std::scoped_lock lock(mutex);
  if (!pipelines[kernel])
    DWCONV_TRY(within(device.createPipeline(code, pipelines[kernel]),
                      "kernel '", code.entry, "'"));
  out = pipelines[kernel].get();
  return DWCONV_OK;
}

Status Program::getConstant(uint32_t constant, BoundResource &out) {
  std::scoped_lock lock(mutex);
  if (!constants[constant].buffer && !constants[constant].texture) {
    const ConstantT &source = *contents->constants[constant];
    const std::vector<uint8_t> &data = source.data;
    StorageSize size;
    DWCONV_TRY(measure(*source.storage, staticValues, size));
    Allocation memory;
    DWCONV_TRY(memory.allocate(device, size));
    DWCONV_TRY(size.isBuffer()
                   ? dwconv_buffer_upload(memory.buffer.get(), 0, data.data(),
                                          data.size())
                   : dwconv_texture_upload(memory.texture.get(), data.data(),
                                           data.size()));
    constants[constant] = std::move(memory);
  }
  out = constants[constant].whole();
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime

using namespace mlir::dwconv;
using namespace mlir::dwconv::runtime;

dwconv_status dwconv_program_load(dwconv_device *device, const void *bytes,
                                  size_t size, dwconv_program **out) {
  *out = nullptr;
  std::string error;
  std::unique_ptr<artifact::ArtifactT> contents =
      artifact::deserialize({static_cast<const uint8_t *>(bytes), size}, error);
  if (!contents)
    return fail(DWCONV_INVALID_ARTIFACT, error);
  *out = new Program(*static_cast<Device *>(device), std::move(contents));
  return DWCONV_OK;
}

void dwconv_program_destroy(dwconv_program *program) {
  delete static_cast<Program *>(program);
}

dwconv_status dwconv_program_build(dwconv_program *program) {
  auto &self = *static_cast<Program *>(program);
  Pipeline *pipeline = nullptr;
  for (uint32_t i = 0; i < self.contents->kernels.size(); ++i)
    if (checkSupport(self.device, *self.contents->kernels[i]) == DWCONV_OK)
      DWCONV_TRY(self.getPipeline(i, pipeline));
  return DWCONV_OK;
}

size_t dwconv_program_function_count(const dwconv_program *program) {
  return static_cast<const Program *>(program)->contents->functions.size();
}

const dwconv_function_info *
dwconv_program_function(const dwconv_program *program, size_t function) {
  if (function >= dwconv_program_function_count(program))
    return nullptr;
  return &static_cast<const Program *>(program)->getInfo(function);
}

dwconv_status dwconv_program_find_function(const dwconv_program *program,
                                           const char *name, size_t *function) {
  const auto &all = static_cast<const Program *>(program)->contents->functions;
  std::string names;
  for (size_t i = 0; i < all.size(); ++i) {
    if (name ? all[i]->name == name : all.size() == 1) {
      *function = i;
      return DWCONV_OK;
    }
    names += concat(i == 0 ? "'" : ", '", all[i]->name, "'");
  }
  return fail(DWCONV_INVALID_ARGUMENT, "expected a function's name (",
              all.empty() ? "there are none" : names, "), got ",
              name ? concat("'", name, "'") : "none");
}

dwconv_status dwconv_program_kernel_statistics(dwconv_program *program,
                                               uint32_t kernel,
                                               const char **text) {
  *text = nullptr;
  auto &self = *static_cast<Program *>(program);
  const auto &kernels = self.contents->kernels;
  if (kernel >= kernels.size())
    return fail(DWCONV_INVALID_ARGUMENT, "expected a kernel index below ",
                kernels.size(), ", got ", kernel);
  DWCONV_TRY(checkSupport(self.device, *kernels[kernel]));
  Pipeline *pipeline = nullptr;
  DWCONV_TRY(self.getPipeline(kernel, pipeline));
  *text = pipeline->statistics.c_str();
  return DWCONV_OK;
}

// NOLINTBEGIN(readability-identifier-naming): the C API's parameter names.
dwconv_status dwconv_program_measure(const dwconv_program *program,
                                     size_t function,
                                     const dwconv_value *arguments,
                                     size_t argument_count,
                                     dwconv_value_size *argument_sizes,
                                     dwconv_value_size *result_sizes) {
  const auto &self = *static_cast<const Program *>(program);
  const artifact::FunctionT *callee = nullptr;
  DWCONV_TRY(self.getFunction(function, callee));
  std::vector<dwconv_value> results(callee->results.size());
  Sizes sizes;
  DWCONV_TRY(sizes.solve(*self.contents, *callee, {arguments, argument_count},
                         results));
  for (const Operand &operand : sizes.operands) {
    if (dwconv_value_size *out =
            operand.isResult ? result_sizes : argument_sizes)
      out[operand.position] = operand.size;
  }
  return DWCONV_OK;
}
// NOLINTEND(readability-identifier-naming)
