// Turns kernel IR into code for a driver, and says how to call that code.

#include "dwconv/Target/Kernel.h"
#include "Source/Printer.h"
#include "dwconv/Conversion/ToSPIRV/Passes.h"
#include "dwconv/Dialect/LegalOps.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "llvm/Support/EndianStream.h"

using namespace mlir;
using namespace mlir::dwconv;

void dwconv::buildKernelPipeline(OpPassManager &modulePm) {
  OpPassManager &pm = modulePm.nest<gpu::GPUModuleOp>();
  // Each pass builds only ops that the earlier ones would leave alone.
  pm.addPass(createWidenIntegersPass());
  pm.addPass(createExpandMathPass());
  pm.addPass(createLegalizeMemoryPass());
  pm.addPass(createConvertToSPIRVPass());
}

static Feature getFeature(spirv::Capability capability) {
  switch (capability) {
  case spirv::Capability::StorageBuffer16BitAccess:
    return Feature::Storage16;
  case spirv::Capability::StorageBuffer8BitAccess:
    return Feature::Storage8;
  case spirv::Capability::Float16:
    return Feature::Float16;
  case spirv::Capability::SignedZeroInfNanPreserve:
    return Feature::PreserveNaN;
  case spirv::Capability::CooperativeMatrixKHR:
    return Feature::Matrix;
  default:
    return Feature::None;
  }
}

static LogicalResult serialize(gpu::GPUFuncOp kernel, EmittedKernel &result) {
  spirv::ModuleOp module = getSPIRVModule(kernel);
  if (!module)
    return emitError(kernel.getLoc())
           << "expected a kernel that has been converted to SPIR-V";
  SmallVector<uint32_t, 0> words;
  if (failed(spirv::serialize(module, words)))
    return failure();
  llvm::raw_string_ostream stream(result.code);
  llvm::support::endian::write_array(stream, ArrayRef(words),
                                     llvm::endianness::little);

  spirv::VerCapExtAttr needs = module.getVceTripleAttr();
  result.languageVersion = stringifyVersion(needs.getVersion()).ltrim('v');
  for (spirv::Capability capability : needs.getCapabilities())
    result.features = result.features | getFeature(capability);
  return success();
}

/// Counts each array up to the widest unit, as WebGPU's limit does.
static uint32_t getWorkgroupBytes(gpu::GPUFuncOp kernel) {
  Type widest = VectorType::get(4, Float32Type::get(kernel.getContext()));
  int64_t units = 0;
  for (Value array : kernel.getWorkgroupAttributions())
    units += getUnitCount(array, widest);
  return static_cast<uint32_t>(units * getByteSize(widest));
}

FailureOr<EmittedKernel> dwconv::emitKernel(gpu::GPUFuncOp kernel) {
  FailureOr<KernelInterface> interface = getKernelInterface(kernel);
  if (failed(interface))
    return failure();
  TargetSpec target = TargetSpec::fromAttr(getTarget(kernel));
  EmittedKernel result{std::move(*interface), target.language};
  result.workgroupBytes = getWorkgroupBytes(kernel);
  if (failed(target.language == Language::SPIRV
                 ? serialize(kernel, result)
                 : source::printKernel(kernel, result)))
    return failure();
  if (bitEnumContainsAll(result.features, Feature::Matrix)) {
    result.subgroupSize = static_cast<uint32_t>(target.subgroupSize);
    result.matrix = target.matrix;
  }
  return result;
}
