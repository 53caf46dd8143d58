// Numbers a kernel's bindings and lays out its parameters.

#ifndef DWCONV_TRANSFORMS_LEGALIZE_KERNELINTERFACE_H
#define DWCONV_TRANSFORMS_LEGALIZE_KERNELINTERFACE_H

#include "dwconv/Dialect/Dialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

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

/// Applies the kernel's `dwconv.abi`, and the defaults of its target's
/// language, to its signature. Emits an error if they do not fit together.
FailureOr<KernelInterface> getKernelInterface(gpu::GPUFuncOp kernel);

} // namespace mlir::dwconv

#endif // DWCONV_TRANSFORMS_LEGALIZE_KERNELINTERFACE_H
