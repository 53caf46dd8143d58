// Copies of a call's tensors on a device. A chain of calls takes them in turn,
// so that a large layer comes from memory and not from the cache.

#ifndef DWCONV_LIB_TUNING_ROTATION_H
#define DWCONV_LIB_TUNING_ROTATION_H

#include "dwconv/Execution/Device.h"
#include "dwconv/Reference/HostTensor.h"

namespace mlir::dwconv {

/// The calls in a timed chain, and so the most sets that one can use.
inline constexpr int64_t kChainLength = 40;

/// An argument, with its elements in the order that the device stores them.
struct StoredArgument {
  const HostTensor *logical;
  /// Empty if that order is the logical one.
  std::vector<uint8_t> packed;

  ArrayRef<uint8_t> getBytes() const {
    return packed.empty() ? logical->getBytes() : ArrayRef(packed);
  }
};

/// A run of one result's bytes. Both ends are multiples of 4, and a texture's
/// span is all of it.
struct Span {
  size_t result;
  uint64_t offset;
  uint64_t size;
};

/// Serves every program with the signature of the one that it was made for.
class Rotation {
public:
  /// `arguments` must outlive the rotation.
  static llvm::Expected<Rotation> create(const Program &program,
                                         ArrayRef<StoredArgument> arguments);

  /// Returns a call for each set of tensors.
  llvm::Expected<std::vector<Handle<dwconv_call>>>
  prepare(const Program &program) const;

  /// These reach the results of the first call.
  llvm::Error fill(const Span &span, uint8_t byte) const;
  llvm::Expected<std::vector<uint8_t>> read(const Span &span) const;

private:
  /// One argument or result in every set: a buffer that holds them all, a
  /// texture for each, or a scalar.
  struct Slot {
    dwconv_value value = {};
    uint64_t stride = 0;
    Handle<dwconv_buffer> buffer;
    std::vector<Handle<dwconv_texture>> textures;

    llvm::Error allocate(const Device &device, const dwconv_value_size &size,
                         int64_t sets);
    llvm::Error upload(ArrayRef<uint8_t> bytes, int64_t sets) const;
    dwconv_value describe(int64_t set) const;
  };

  int64_t sets = 1;
  size_t argumentCount = 0;
  /// The arguments, then the results.
  std::vector<Slot> slots;
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_TUNING_ROTATION_H
