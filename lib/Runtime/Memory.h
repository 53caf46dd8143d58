// Makes buffers and textures, with the checks that all back ends share.

#ifndef DWCONV_RUNTIME_MEMORY_H
#define DWCONV_RUNTIME_MEMORY_H

#include "Backend.h"

namespace mlir::dwconv::runtime {

/// The smallest buffer that a back end makes, and the bytes of an empty binding
/// that a kernel may read.
inline constexpr uint64_t kMinBufferBytes = 16;

Status allocateBuffer(Device &device, uint64_t size,
                      std::unique_ptr<Buffer> &out);
Status allocateTexture(Device &device, const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out);

/// These finish a back end's wrapper of its host's object, and give its handle.
Status adoptBuffer(Device &device, uint64_t size,
                   std::unique_ptr<Buffer> buffer, dwconv_buffer **out);
Status adoptTexture(Device &device, const dwconv_texture_desc &desc,
                    std::unique_ptr<Texture> texture, dwconv_texture **out);

/// Fails unless `device` belongs to `backend`.
Status checkBackend(const dwconv_device *device, dwconv_backend backend);

/// Fails unless the range lies inside `buffer`.
Status checkRange(const Buffer &buffer, uint64_t offset, uint64_t size);

/// Fails unless a device with these limits can hold such a texture.
Status checkTexture(const dwconv_device_info &info,
                    const dwconv_texture_desc &desc);

/// The bytes of one row, and of the whole, of a checked texture.
uint64_t rowBytes(const dwconv_texture_desc &desc);
uint64_t textureBytes(const dwconv_texture_desc &desc);

/// Such as "3D rgba16f texture of 8x8x2".
std::string describe(const dwconv_texture_desc &desc);

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_MEMORY_H
