// Puts a call's tensors on a device so that a faulty kernel shows: results
// start poisoned, and poison fills spare lanes and surrounds every tensor.

#ifndef DWCONV_EXECUTION_BINDINGS_H
#define DWCONV_EXECUTION_BINDINGS_H

#include "dwconv/Execution/Device.h"
#include "dwconv/Reference/HostTensor.h"

namespace mlir::dwconv {

class DeviceTensor;

/// The byte that poison repeats: NaN in floats, and a large value in integers.
inline uint8_t getPoisonByte(dwconv_element_type type) {
  return isFloatElement(type) ? 0xff : 0x5b;
}

/// Returns the first element from `start` on whose bytes are all poison.
std::optional<int64_t> findPoisonedElement(const HostTensor &tensor,
                                           int64_t start = 0);

/// Describes the shape of `tensor`, and its value if it is a scalar.
dwconv_value describeHostTensor(const HostTensor &tensor);

struct BindingOptions {
  /// If not zero, seeds a random offset and strides for each view, and spare
  /// texels for each texture. Otherwise tensors are dense.
  uint64_t viewSeed = 0;
};

/// The memory of a call's arguments and results. It serves any program with the
/// same signature on the same device.
class Bindings {
public:
  /// Checks `arguments` against the program's, and uploads them.
  static llvm::Expected<Bindings> create(const Program &program,
                                         ArrayRef<HostTensor> arguments,
                                         BindingOptions options = {});
  Bindings(Bindings &&) noexcept;
  Bindings &operator=(Bindings &&) noexcept;
  ~Bindings();

  /// Prepares a call, for `Device::run`. `variants` is empty, or forces one
  /// for each dispatch.
  llvm::Expected<Handle<dwconv_call>>
  prepare(const Program &program, ArrayRef<uint32_t> variants = {}) const;

  /// Poisons the results again, as they are at first.
  llvm::Error poisonResults();

  /// Downloads the results. Fails if a byte around one has changed, or if one
  /// of its spare lanes is not zero.
  llvm::Expected<SmallVector<HostTensor>> readResults() const;

private:
  Bindings();

  std::vector<DeviceTensor> arguments;
  std::vector<DeviceTensor> results;
};

/// Binds `arguments`, runs the program once and reads its results.
llvm::Expected<SmallVector<HostTensor>>
runProgram(const Program &program, ArrayRef<HostTensor> arguments,
           BindingOptions options = {});

} // namespace mlir::dwconv

#endif // DWCONV_EXECUTION_BINDINGS_H
