// One argument or result on a device, with the poison around it.

#ifndef DWCONV_LIB_EXECUTION_DEVICETENSOR_H
#define DWCONV_LIB_EXECUTION_DEVICETENSOR_H

#include "dwconv/Execution/Bindings.h"
#include "dwconv/Reference/Placement.h"

#include <random>

namespace mlir::dwconv {

class DeviceTensor {
public:
  /// Allocates memory. With `random`, a view or a texture is not dense.
  static llvm::Expected<DeviceTensor> create(const Device &device,
                                             const dwconv_value_info &info,
                                             const dwconv_value_size &size,
                                             std::mt19937_64 *random);

  /// Describes the value to the runtime. Valid until this object moves.
  dwconv_value describe() const;

  /// Stores `contents`, and poison everywhere else.
  llvm::Error write(const HostTensor &contents);
  llvm::Error poison();
  /// Fails if poison around the elements is gone, or a spare lane is not zero.
  llvm::Expected<HostTensor> read() const;

private:
  llvm::Error allocateBuffer(const Device &device, std::mt19937_64 *random);
  llvm::Error allocateTexture(const Device &device, dwconv_texture_desc desc,
                              std::mt19937_64 *random);
  llvm::Error upload(ArrayRef<uint8_t> image);
  llvm::Error takeSpareLanes(MutableArrayRef<uint8_t> image) const;

  /// Calls `visit` with each run of bytes in `image` that holds elements of a
  /// tensor of `extents`, in the order of the elements.
  template <typename Visit>
  void forEachRun(ArrayRef<int64_t> extents, MutableArrayRef<uint8_t> image,
                  Visit visit) const;

  dwconv_element_type type = DWCONV_F32;
  SmallVector<int64_t> shape;
  StorageOrder order;
  /// One for each physical dimension.
  SmallVector<int64_t> strides;
  bool isView = false;
  /// The size of the buffer or texture, poison included.
  uint64_t imageBytes = 0;

  Handle<dwconv_buffer> buffer;
  Handle<dwconv_texture> texture;
  /// The offsets, or a scalar's value.
  dwconv_value value = {};
};

} // namespace mlir::dwconv

#endif // DWCONV_LIB_EXECUTION_DEVICETENSOR_H
