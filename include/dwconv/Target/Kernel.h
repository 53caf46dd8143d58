// Turns kernel IR into code for a driver, and says how to call that code.

#ifndef DWCONV_TARGET_KERNEL_H
#define DWCONV_TARGET_KERNEL_H

#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Dialect/TargetSpec.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/PassManager.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace mlir::dwconv {

enum class KernelAccess : uint8_t { Read, Write, ReadWrite };

/// A buffer or texture that a kernel takes.
struct KernelBinding {
  std::string name;
  /// The index of the `gpu.func`'s argument.
  unsigned argument = 0;
  /// The binding number in set 0; in MSL the buffer or texture index; in OpenCL
  /// the argument index.
  uint32_t number = 0;
  /// Null for a buffer.
  TextureType texture;
  KernelAccess access = KernelAccess::Read;
};

/// A 32-bit scalar that a kernel takes.
struct KernelParameter {
  std::string name;
  /// The index of the `gpu.func`'s argument. A slot that only the ABI names has
  /// none: it is padding, and may be given any value.
  std::optional<unsigned> argument;
  bool isFloat = false;
  /// The byte offset in the block, or the argument (in MSL, buffer) index.
  uint32_t location = 0;
};

/// How to call a kernel: its signature under the target's and the ABI's rules.
struct KernelInterface {
  std::string entry;
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  /// In the order of the `gpu.func`'s arguments.
  std::vector<KernelBinding> bindings;
  ParameterMode parameterMode = ParameterMode::PushConstants;
  /// Where a uniform block is bound, as in `KernelBinding::number`.
  uint32_t parameterNumber = 0;
  /// In order of location.
  std::vector<KernelParameter> parameters;
};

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
