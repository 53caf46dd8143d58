// Creates Metal buffers and textures in private storage, and blits their bytes
// through shared buffers.

#include "Device.h"
#include "Memory.h"

#include <cstring>

namespace mlir::dwconv::runtime::metal {

static Status allocate(const MetalDevice &device, uint64_t size,
                       MTL::ResourceOptions options,
                       NS::SharedPtr<MTL::Buffer> &out) {
  auto pool = makePool();
  out = NS::TransferPtr(device.queue->device()->newBuffer(size, options));
  return out ? DWCONV_OK
             : fail(DWCONV_OUT_OF_MEMORY, "cannot allocate ", size,
                    " bytes: out of device memory");
}

Status MetalDevice::createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) {
  auto buffer = std::make_unique<MetalBuffer>();
  DWCONV_TRY(
      allocate(*this, size, MTL::ResourceStorageModePrivate, buffer->handle));
  out = std::move(buffer);
  return DWCONV_OK;
}

Status MetalDevice::createTexture(const dwconv_texture_desc &desc,
                                  std::unique_ptr<Texture> &out) {
  auto pool = makePool();
  auto descriptor = NS::TransferPtr(MTL::TextureDescriptor::alloc()->init());
  descriptor->setTextureType(desc.storage == DWCONV_STORAGE_TEXTURE_3D
                                 ? MTL::TextureType3D
                                 : MTL::TextureType2D);
  descriptor->setPixelFormat(desc.format == DWCONV_FORMAT_RGBA16F
                                 ? MTL::PixelFormatRGBA16Float
                                 : MTL::PixelFormatRGBA32Float);
  descriptor->setWidth(desc.extent[0]);
  descriptor->setHeight(desc.extent[1]);
  descriptor->setDepth(desc.extent[2]);
  descriptor->setStorageMode(MTL::StorageModePrivate);
  descriptor->setUsage(MTL::TextureUsageShaderRead |
                       MTL::TextureUsageShaderWrite);
  auto texture = std::make_unique<MetalTexture>();
  texture->handle =
      NS::TransferPtr(queue->device()->newTexture(descriptor.get()));
  if (!texture->handle)
    return fail(DWCONV_OUT_OF_MEMORY, "cannot allocate a ",
                runtime::describe(desc), ": out of device memory");
  out = std::move(texture);
  return DWCONV_OK;
}

/// Uploads or downloads `bytes`, as they are const or not, through a staging
/// buffer that `blit` copies from or to.
template <typename Byte, typename Blit>
static Status transfer(Device *owner, std::span<Byte> bytes, Blit blit) {
  auto &device = *static_cast<MetalDevice *>(owner);
  NS::SharedPtr<MTL::Buffer> staging;
  DWCONV_TRY(
      allocate(device, bytes.size(), MTL::ResourceStorageModeShared, staging));
  if constexpr (std::is_const_v<Byte>)
    std::memcpy(staging->contents(), bytes.data(), bytes.size());
  DWCONV_TRY(device.submit([&](MTL::CommandBuffer &commands) {
    MTL::BlitCommandEncoder *encoder = commands.blitCommandEncoder();
    blit(*encoder, staging.get());
    encoder->endEncoding();
  }));
  if constexpr (!std::is_const_v<Byte>)
    std::memcpy(bytes.data(), staging->contents(), bytes.size());
  return DWCONV_OK;
}

Status MetalBuffer::upload(uint64_t offset, std::span<const std::byte> bytes) {
  return transfer(owner, bytes, [&](auto &encoder, MTL::Buffer *staging) {
    encoder.copyFromBuffer(staging, 0, handle.get(), offset, bytes.size());
  });
}

Status MetalBuffer::download(uint64_t offset, std::span<std::byte> bytes) {
  return transfer(owner, bytes, [&](auto &encoder, MTL::Buffer *staging) {
    encoder.copyFromBuffer(handle.get(), offset, staging, 0, bytes.size());
  });
}

static MTL::Size toSize(const dwconv_texture_desc &desc) {
  return {desc.extent[0], desc.extent[1], desc.extent[2]};
}

/// The bytes from one layer to the next, which Metal wants zero for one layer.
static uint64_t layerBytes(const dwconv_texture_desc &desc) {
  return desc.extent[2] == 1 ? 0 : rowBytes(desc) * desc.extent[1];
}

Status MetalTexture::upload(std::span<const std::byte> bytes) {
  return transfer(owner, bytes, [&](auto &encoder, MTL::Buffer *staging) {
    encoder.copyFromBuffer(staging, 0, rowBytes(desc), layerBytes(desc),
                           toSize(desc), handle.get(), 0, 0,
                           MTL::Origin(0, 0, 0));
  });
}

Status MetalTexture::download(std::span<std::byte> bytes) {
  return transfer(owner, bytes, [&](auto &encoder, MTL::Buffer *staging) {
    encoder.copyFromTexture(handle.get(), 0, 0, MTL::Origin(0, 0, 0),
                            toSize(desc), staging, 0, rowBytes(desc),
                            layerBytes(desc));
  });
}

} // namespace mlir::dwconv::runtime::metal
