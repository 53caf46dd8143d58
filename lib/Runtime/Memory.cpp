// Checked allocation and transfer of buffers and textures, and their C API.

#include "Memory.h"

#include <algorithm>

namespace mlir::dwconv::runtime {

Status checkBackend(const dwconv_device *device, dwconv_backend backend) {
  dwconv_backend actual = dwconv_device_get_info(device)->backend;
  if (actual == backend)
    return DWCONV_OK;
  return fail(DWCONV_INVALID_ARGUMENT, "expected a device of the ",
              dwconv_backend_name(backend), " back end, got ",
              dwconv_backend_name(actual));
}

Status checkRange(const Buffer &buffer, uint64_t offset, uint64_t size) {
  if (offset <= buffer.size && size <= buffer.size - offset)
    return DWCONV_OK;
  return fail(DWCONV_INVALID_ARGUMENT, "expected a buffer that holds ", size,
              " bytes at offset ", offset, ", got one of ", buffer.size,
              " bytes");
}

Status checkTexture(const dwconv_device_info &info,
                    const dwconv_texture_desc &desc) {
  bool is3D = desc.storage == DWCONV_STORAGE_TEXTURE_3D;
  bool is2D = desc.storage == DWCONV_STORAGE_TEXTURE_2D && desc.extent[2] == 1;
  if (!(is2D || is3D) || desc.format > DWCONV_FORMAT_RGBA16F)
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected an rgba32f or rgba16f texture, 3D or 2D of depth 1");
  uint32_t limit = is3D ? info.max_texture_3d : info.max_texture_2d;
  if (limit == 0 || std::ranges::max(desc.extent) > limit)
    return fail(DWCONV_UNSUPPORTED, "expected at most ", limit,
                " texels along an axis, got a ", describe(desc));
  return DWCONV_OK;
}

uint64_t rowBytes(const dwconv_texture_desc &desc) {
  return uint64_t{desc.extent[0]} *
         byteWidth(static_cast<artifact::TextureFormat>(desc.format));
}

uint64_t textureBytes(const dwconv_texture_desc &desc) {
  return rowBytes(desc) * desc.extent[1] * desc.extent[2];
}

std::string describe(const dwconv_texture_desc &desc) {
  bool is3D = desc.storage == DWCONV_STORAGE_TEXTURE_3D;
  return concat(is3D ? "3D" : "2D",
                desc.format == DWCONV_FORMAT_RGBA16F ? " rgba16f" : " rgba32f",
                " texture of ", desc.extent[0], "x", desc.extent[1],
                is3D ? concat("x", desc.extent[2]) : "");
}

static Status checkAllocation(const Device &device, uint64_t size) {
  if (size <= device.info.max_buffer_bytes)
    return DWCONV_OK;
  return fail(DWCONV_UNSUPPORTED, "expected an allocation of at most ",
              device.info.max_buffer_bytes, " bytes, got ", size);
}

Status allocateBuffer(Device &device, uint64_t size,
                      std::unique_ptr<Buffer> &out) {
  DWCONV_TRY(checkAllocation(device, size));
  size = alignUp(size, 4);
  DWCONV_TRY(device.createBuffer(std::max(size, kMinBufferBytes), out));
  out->owner = &device;
  out->size = size;
  return DWCONV_OK;
}

Status allocateTexture(Device &device, const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) {
  DWCONV_TRY(checkTexture(device.info, desc));
  DWCONV_TRY(checkAllocation(device, textureBytes(desc)));
  dwconv_texture_desc backing = desc;
  if (textureBytes(desc) == 0)
    std::ranges::fill(backing.extent, 1);
  DWCONV_TRY(device.createTexture(backing, out));
  out->owner = &device;
  out->desc = desc;
  return DWCONV_OK;
}

Status adoptBuffer(Device &device, uint64_t size,
                   std::unique_ptr<Buffer> buffer, dwconv_buffer **out) {
  buffer->owner = &device;
  buffer->size = size - size % 4;
  *out = buffer.release();
  return DWCONV_OK;
}

Status adoptTexture(Device &device, const dwconv_texture_desc &desc,
                    std::unique_ptr<Texture> texture, dwconv_texture **out) {
  DWCONV_TRY(checkTexture(device.info, desc));
  texture->owner = &device;
  texture->desc = desc;
  *out = texture.release();
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime

using namespace mlir::dwconv::runtime;

dwconv_status dwconv_buffer_create(dwconv_device *device, uint64_t size,
                                   dwconv_buffer **out) {
  std::unique_ptr<Buffer> buffer;
  Status status = allocateBuffer(*static_cast<Device *>(device), size, buffer);
  *out = buffer.release();
  return status;
}

void dwconv_buffer_destroy(dwconv_buffer *buffer) {
  delete static_cast<Buffer *>(buffer);
}

/// Moves a range in the whole words that back ends take. A word that the range
/// covers in part is downloaded, and for an upload merged and written back.
template <typename Byte>
static Status transfer(Buffer &buffer, uint64_t offset, std::span<Byte> bytes) {
  constexpr bool kIsUpload = std::is_const_v<Byte>;
  DWCONV_TRY(checkRange(buffer, offset, bytes.size()));
  while (!bytes.empty()) {
    std::array<std::byte, 4> word{};
    size_t lead = offset % word.size();
    std::span piece = bytes.first(
        std::min(bytes.size() / word.size() * word.size(), kStagingBytes));
    bool isPartial = lead != 0 || piece.empty();
    if (isPartial) {
      piece = bytes.first(std::min(bytes.size(), word.size() - lead));
      DWCONV_TRY(buffer.download(offset - lead, word));
    }
    if constexpr (kIsUpload) {
      if (isPartial)
        std::ranges::copy(piece, &word[lead]);
      DWCONV_TRY(buffer.upload(offset - lead, isPartial ? word : piece));
    } else if (isPartial) {
      std::copy_n(&word[lead], piece.size(), piece.data());
    } else {
      DWCONV_TRY(buffer.download(offset, piece));
    }
    offset += piece.size();
    bytes = bytes.subspan(piece.size());
  }
  return DWCONV_OK;
}

dwconv_status dwconv_buffer_upload(dwconv_buffer *buffer, uint64_t offset,
                                   const void *bytes, size_t size) {
  return transfer(*static_cast<Buffer *>(buffer), offset,
                  std::span(static_cast<const std::byte *>(bytes), size));
}

dwconv_status dwconv_buffer_download(dwconv_buffer *buffer, uint64_t offset,
                                     void *bytes, size_t size) {
  return transfer(*static_cast<Buffer *>(buffer), offset,
                  std::span(static_cast<std::byte *>(bytes), size));
}

dwconv_status dwconv_texture_create(dwconv_device *device,
                                    const dwconv_texture_desc *desc,
                                    dwconv_texture **out) {
  std::unique_ptr<Texture> texture;
  Status status =
      allocateTexture(*static_cast<Device *>(device), *desc, texture);
  *out = texture.release();
  return status;
}

void dwconv_texture_destroy(dwconv_texture *texture) {
  delete static_cast<Texture *>(texture);
}

static Status checkWhole(const Texture &texture, size_t size) {
  if (size == textureBytes(texture.desc))
    return DWCONV_OK;
  return fail(DWCONV_INVALID_ARGUMENT, "expected ", textureBytes(texture.desc),
              " bytes for a ", describe(texture.desc), ", got ", size);
}

dwconv_status dwconv_texture_upload(dwconv_texture *texture, const void *bytes,
                                    size_t size) {
  auto &self = *static_cast<Texture *>(texture);
  DWCONV_TRY(checkWhole(self, size));
  if (size == 0)
    return DWCONV_OK;
  return self.upload({static_cast<const std::byte *>(bytes), size});
}

dwconv_status dwconv_texture_download(dwconv_texture *texture, void *bytes,
                                      size_t size) {
  auto &self = *static_cast<Texture *>(texture);
  DWCONV_TRY(checkWhole(self, size));
  if (size == 0)
    return DWCONV_OK;
  return self.download({static_cast<std::byte *>(bytes), size});
}
