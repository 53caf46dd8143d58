// Creates WebGPU buffers and textures, and moves their bytes.

#include "Device.h"
#include "Memory.h"

#include <algorithm>
#include <bit>

namespace mlir::dwconv::runtime::webgpu {

constexpr uint64_t kRowAlignment = 256;

Status WebGPUDevice::createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) {
  auto buffer = std::make_unique<WebGPUBuffer>();
  DWCONV_TRY(allocate(size,
                      WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                          WGPUBufferUsage_CopyDst,
                      buffer->owned));
  buffer->handle = buffer->owned.get();
  out = std::move(buffer);
  return DWCONV_OK;
}

Status WebGPUBuffer::upload(uint64_t offset, std::span<const std::byte> bytes) {
  auto &device = *static_cast<WebGPUDevice *>(owner);
  return device.submit([&](WGPUCommandEncoder) {
    device.api.wgpuQueueWriteBuffer(device.queue.get(), handle, offset,
                                    bytes.data(), bytes.size());
  });
}

Status WebGPUBuffer::download(uint64_t offset, std::span<std::byte> bytes) {
  auto &device = *static_cast<WebGPUDevice *>(owner);
  return device.readBack(
      bytes.size(),
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        device.api.wgpuCommandEncoderCopyBufferToBuffer(
            encoder, handle, offset, staging, 0, bytes.size());
      },
      [&](const std::byte *staged) {
        std::copy_n(staged, bytes.size(), bytes.data());
      });
}

Status WebGPUDevice::createTexture(const dwconv_texture_desc &desc,
                                   std::unique_ptr<Texture> &out) {
  WGPUTextureDescriptor descriptor{
      .usage = WGPUTextureUsage_TextureBinding |
               WGPUTextureUsage_StorageBinding | WGPUTextureUsage_CopySrc |
               WGPUTextureUsage_CopyDst,
      .dimension = desc.storage == DWCONV_STORAGE_TEXTURE_3D
                       ? WGPUTextureDimension_3D
                       : WGPUTextureDimension_2D,
      .size = std::bit_cast<WGPUExtent3D>(desc.extent),
      .format = toWebGPU(static_cast<artifact::TextureFormat>(desc.format)),
      .mipLevelCount = 1,
      .sampleCount = 1};
  auto texture = std::make_unique<WebGPUTexture>();
  DWCONV_TRY(checked("create a texture", [&] {
    texture->owned = own(api.wgpuDeviceCreateTexture(handle, &descriptor),
                         api.wgpuTextureRelease);
  }));
  DWCONV_TRY(texture->use(*this, texture->owned.get()));
  out = std::move(texture);
  return DWCONV_OK;
}

Status WebGPUTexture::use(WebGPUDevice &device, WGPUTexture texture) {
  handle = texture;
  return device.checked("create a texture view", [&] {
    view = own(device.api.wgpuTextureCreateView(handle, nullptr),
               device.api.wgpuTextureViewRelease);
  });
}

Status WebGPUTexture::upload(std::span<const std::byte> bytes) {
  auto &device = *static_cast<WebGPUDevice *>(owner);
  WGPUTexelCopyTextureInfo whole{.texture = handle,
                                 .aspect = WGPUTextureAspect_All};
  WGPUTexelCopyBufferLayout layout{0, static_cast<uint32_t>(rowBytes(desc)),
                                   desc.extent[1]};
  auto extent = std::bit_cast<WGPUExtent3D>(desc.extent);
  return device.submit([&](WGPUCommandEncoder) {
    device.api.wgpuQueueWriteTexture(device.queue.get(), &whole, bytes.data(),
                                     bytes.size(), &layout, &extent);
  });
}

Status WebGPUTexture::download(std::span<std::byte> bytes) {
  auto &device = *static_cast<WebGPUDevice *>(owner);
  uint64_t row = rowBytes(desc);
  uint64_t rows = bytes.size() / row;
  uint32_t pitch = alignUp(row, kRowAlignment);
  return device.readBack(
      rows * pitch,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        WGPUTexelCopyTextureInfo whole{.texture = handle,
                                       .aspect = WGPUTextureAspect_All};
        WGPUTexelCopyBufferInfo target{{0, pitch, desc.extent[1]}, staging};
        auto extent = std::bit_cast<WGPUExtent3D>(desc.extent);
        device.api.wgpuCommandEncoderCopyTextureToBuffer(encoder, &whole,
                                                         &target, &extent);
      },
      [&](const std::byte *staged) {
        for (uint64_t i = 0; i < rows; ++i)
          std::copy_n(staged + i * pitch, row, &bytes[i * row]);
      });
}

} // namespace mlir::dwconv::runtime::webgpu
