// Turns kernel IR into code for a driver, and says how to call that code.

#ifndef DWCONV_TARGET_KERNEL_H
#define DWCONV_TARGET_KERNEL_H

#include "dwconv/Dialect/TargetSpec.h"
#include "dwconv/Transforms/Legalize/KernelInterface.h"
#include "mlir/Pass/PassManager.h"

#include <optional>
#include <string>

namespace mlir::dwconv {

/// A kernel as a driver takes it.
struct EmittedKernel : KernelInterface {
  Language language = Language::SPIRV;
  /// Such as "1.3" for SPIR-V, "450" for GLSL or "1.2" for OpenCL C.
  std::string languageVersion;
  /// Little-endian SPIR-V words, or source text.
  std::string code;
  /// Whether the driver's compiler may assume that all values are finite.
  bool fastMath = false;
  uint32_t workgroupBytes = 0;
  /// Those of the target's features that the code needs.
  Feature features = Feature::None;
  /// The subgroup size that the code assumes, or zero for any.
  uint32_t subgroupSize = 0;
  /// Present exactly when `features` has `Feature::Matrix`.
  std::optional<MatrixShape> matrix;
};

/// Adds the passes that prepare each `gpu.module` of a module for `emitKernel`.
/// Every `gpu.func` keeps its signature. For a SPIR-V target its body moves to
/// a `spirv.module` beside it.
void buildKernelPipeline(OpPassManager &modulePm);

/// Writes a kernel that has been through `buildKernelPipeline` in the language
/// of its target, or emits an error. Changes no IR, so several threads may call
/// it at once.
FailureOr<EmittedKernel> emitKernel(gpu::GPUFuncOp kernel);

} // namespace mlir::dwconv

#endif // DWCONV_TARGET_KERNEL_H
