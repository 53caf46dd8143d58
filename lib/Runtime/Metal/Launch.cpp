// Compiles MSL kernels, and encodes their dispatches.

#include "Device.h"
#include "Support.h"

#include <algorithm>

namespace mlir::dwconv::runtime::metal {

using namespace artifact;

namespace {
struct MetalPipeline final : Pipeline {
  NS::SharedPtr<MTL::ComputePipelineState> state;
};
} // namespace

/// Null if `text` is not UTF-8.
static NS::String *toString(const std::string &text) {
  return NS::String::string(text.c_str(), NS::UTF8StringEncoding);
}

/// Metal aborts on an index past its tables of buffers and textures.
static Status checkIndices(const KernelT &kernel) {
  constexpr uint32_t kLastIndex = 30;
  uint32_t last = kernel.parameterPassing == ParameterPassing::UniformBlock
                      ? kernel.parameterNumber
                      : 0;
  for (const auto &binding : kernel.bindings)
    last = std::max(last, binding->number);
  if (kernel.parameterPassing == ParameterPassing::Arguments)
    for (const auto &parameter : kernel.parameters)
      last = std::max(last, parameter->location);
  return checkLimit(last, kLastIndex, "as a buffer or texture index");
}

static Status compile(MTL::Device &device, const KernelT &kernel,
                      NS::SharedPtr<MTL::Function> &out) {
  NS::String *source = toString({kernel.code.begin(), kernel.code.end()});
  NS::String *entry = toString(kernel.entry);
  if (!source || !entry)
    return fail(DWCONV_INVALID_ARTIFACT, "expected MSL in UTF-8");
  // The language version stays at its default, the newest that the system has.
  auto options = NS::TransferPtr(MTL::CompileOptions::alloc()->init());
  options->setFastMathEnabled(kernel.mathMode == MathMode::Fast);
  NS::Error *error = nullptr;
  auto library =
      NS::TransferPtr(device.newLibrary(source, options.get(), &error));
  if (!library)
    return fail(DWCONV_DRIVER_ERROR, "cannot compile MSL: ", describe(error));
  out = NS::TransferPtr(library->newFunction(entry));
  return out ? DWCONV_OK
             : fail(DWCONV_INVALID_ARTIFACT, "the source has no such kernel");
}

Status MetalDevice::createPipeline(const KernelT &kernel,
                                   std::unique_ptr<Pipeline> &out) {
  DWCONV_TRY(checkIndices(kernel));
  auto pool = makePool();
  NS::SharedPtr<MTL::Function> function;
  DWCONV_TRY(compile(*queue->device(), kernel, function));

  // Told the workgroup's size, the compiler keeps its registers within it.
  auto [x, y, z] = toArray(kernel.workgroupSize);
  NS::UInteger invocations = NS::UInteger{x} * y * z;
  auto descriptor =
      NS::TransferPtr(MTL::ComputePipelineDescriptor::alloc()->init());
  descriptor->setComputeFunction(function.get());
  descriptor->setMaxTotalThreadsPerThreadgroup(invocations);
  auto pipeline = std::make_unique<MetalPipeline>();
  NS::Error *error = nullptr;
  pipeline->state = NS::TransferPtr(queue->device()->newComputePipelineState(
      descriptor.get(), MTL::PipelineOptionNone, nullptr, &error));
  if (!pipeline->state)
    return fail(DWCONV_DRIVER_ERROR,
                "cannot compile a pipeline: ", describe(error));
  DWCONV_TRY(checkLimit(invocations,
                        pipeline->state->maxTotalThreadsPerThreadgroup(),
                        "invocations in this kernel's workgroup"));
  out = std::move(pipeline);
  return DWCONV_OK;
}

static void bind(MTL::ComputeCommandEncoder &encoder, const LaunchDesc &desc) {
  const KernelT &kernel = *desc.kernel;
  for (size_t i = 0; i < desc.resources.size(); ++i) {
    const BoundResource &bound = desc.resources[i];
    uint32_t index = kernel.bindings[i]->number;
    if (bound.buffer)
      encoder.setBuffer(static_cast<MetalBuffer *>(bound.buffer)->handle.get(),
                        bound.offset, index);
    else
      encoder.setTexture(
          static_cast<MetalTexture *>(bound.texture)->handle.get(), index);
  }
  if (std::span block(desc.parameterBlock); !block.empty())
    encoder.setBytes(block.data(), block.size_bytes(), kernel.parameterNumber);
  else
    for (size_t i = 0; i < desc.parameters.size(); ++i)
      encoder.setBytes(&desc.parameters[i], sizeof(uint32_t),
                       kernel.parameters[i]->location);
}

void encode(MTL::ComputeCommandEncoder &encoder,
            std::span<Launch *const> launches) {
  auto toSize = [](std::array<uint32_t, 3> xyz) {
    return MTL::Size(xyz[0], xyz[1], xyz[2]);
  };
  for (const Launch *launch : launches) {
    const LaunchDesc &desc = launch->desc;
    encoder.setComputePipelineState(
        static_cast<MetalPipeline *>(desc.pipeline)->state.get());
    bind(encoder, desc);
    encoder.dispatchThreadgroups(toSize(desc.grid),
                                 toSize(toArray(desc.kernel->workgroupSize)));
  }
}

} // namespace mlir::dwconv::runtime::metal
