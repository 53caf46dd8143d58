// Adds kernels and constants to an artifact, each once.

#include "Tables.h"
#include "dwconv/Transforms/Packing/Values.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;

/// Converts between a compiler's enum and the artifact's, which number their
/// cases alike.
template <auto From, auto To>
static decltype(To) convert(decltype(From) value) {
  static_assert(llvm::to_underlying(From) == llvm::to_underlying(To));
  return static_cast<decltype(To)>(value);
}

static void describe(const KernelBinding &binding, artifact::BindingT &table) {
  table.name = binding.name;
  table.number = binding.number;
  table.access = convert<KernelAccess::ReadWrite, artifact::Access::ReadWrite>(
      binding.access);
  if (!binding.texture)
    return;
  table.kind = binding.texture.getRank() == 2
                   ? artifact::StorageKind::Texture2D
                   : artifact::StorageKind::Texture3D;
  if (binding.texture.getElementType().isF16())
    table.format = artifact::TextureFormat::RGBA16F;
}

static void describe(const EmittedKernel &kernel, artifact::KernelT &table) {
  table.entry = kernel.entry;
  table.language =
      convert<Language::GLSL, artifact::Language::GLSL>(kernel.language);
  table.languageVersion = kernel.languageVersion;
  table.code.assign(kernel.code.begin(), kernel.code.end());
  table.mathMode =
      kernel.fastMath ? artifact::MathMode::Fast : artifact::MathMode::Precise;
  auto [x, y, z] = kernel.workgroupSize;
  table.workgroupSize = {x, y, z};
  table.workgroupBytes = kernel.workgroupBytes;
  table.features =
      convert<Feature::Matrix, artifact::Feature::CooperativeMatrix>(
          kernel.features);
  table.subgroupSize = kernel.subgroupSize;
  if (kernel.matrix)
    table.matrixShape =
        artifact::Dim3(kernel.matrix->m, kernel.matrix->n, kernel.matrix->k);
  for (const KernelBinding &binding : kernel.bindings)
    describe(binding, artifact::append(table.bindings));
  table.parameterPassing =
      convert<ParameterMode::Arguments, artifact::ParameterPassing::Arguments>(
          kernel.parameterMode);
  table.parameterNumber = kernel.parameterNumber;
  for (const KernelParameter &parameter : kernel.parameters) {
    artifact::ParameterT &added = artifact::append(table.parameters);
    added.name = parameter.name;
    added.type = parameter.isFloat ? artifact::ParameterType::F32
                                   : artifact::ParameterType::I32;
    added.location = parameter.location;
  }
}

FailureOr<const Tables::Kernel *> Tables::addKernel(gpu::GPUFuncOp kernel) {
  if (auto found = kernels.find(kernel); found != kernels.end())
    return &found->second;
  FailureOr<EmittedKernel> emitted = emitKernel(kernel);
  if (failed(emitted))
    return failure();
  artifact::KernelT table;
  describe(*emitted, table);
  flatbuffers::FlatBufferBuilder packed;
  packed.Finish(artifact::Kernel::Pack(packed, &table));
  auto [entry, isNew] = kernelIndices.try_emplace(
      llvm::toStringRef({packed.GetBufferPointer(), packed.GetSize()}),
      artifact.kernels.size());
  if (isNew)
    artifact::append(artifact.kernels) = std::move(table);
  return &(kernels[kernel] = {entry->second, KernelInterface(*emitted)});
}

FailureOr<uint32_t> Tables::addConstant(ElementsAttr value, const Shape &shape,
                                        Location loc) {
  auto [entry, isNew] =
      constants.try_emplace({value, shape.type}, artifact.constants.size());
  if (!isNew)
    return entry->second;
  FailureOr<std::vector<uint8_t>> bytes = getConstantBytes(value, loc);
  if (failed(bytes))
    return failure();
  constantBytes += std::ssize(*bytes);
  if (constantBytes > kMaxConstantBytes)
    return emitError(loc) << "expected at most " << kMaxConstantBytes
                          << " bytes of constants, got " << constantBytes;
  artifact::ConstantT &added = artifact::append(artifact.constants);
  added.storage = std::make_unique<artifact::StorageT>(shape.getStorage());
  added.data = std::move(*bytes);
  return entry->second;
}
