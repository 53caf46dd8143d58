// Creates OpenCL buffers and images, and moves their bytes.

#include "Device.h"

namespace mlir::dwconv::runtime::opencl {

Status OpenCLDevice::createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) {
  auto buffer = std::make_unique<OpenCLBuffer>();
  DWCONV_TRY(create(buffer->owned, api.clReleaseMemObject, "create a buffer",
                    api.clCreateBuffer, context, CL_MEM_READ_WRITE, size,
                    nullptr));
  buffer->handle = buffer->owned.get();
  out = std::move(buffer);
  return DWCONV_OK;
}

Status OpenCLDevice::createTexture(const dwconv_texture_desc &desc,
                                   std::unique_ptr<Texture> &out) {
  bool is3D = desc.storage == DWCONV_STORAGE_TEXTURE_3D;
  cl_image_format format{CL_RGBA, CL_FLOAT};
  if (desc.format == DWCONV_FORMAT_RGBA16F)
    format.image_channel_data_type = CL_HALF_FLOAT;
  cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D,
                      .image_width = desc.extent[0],
                      .image_height = desc.extent[1],
                      .image_depth = desc.extent[2]};
  if (is3D)
    shape.image_type = CL_MEM_OBJECT_IMAGE3D;
  auto texture = std::make_unique<OpenCLTexture>();
  DWCONV_TRY(create(texture->owned, api.clReleaseMemObject, "create an image",
                    api.clCreateImage, context, CL_MEM_READ_WRITE, &format,
                    &shape, nullptr));
  texture->handle = texture->owned.get();
  out = std::move(texture);
  return DWCONV_OK;
}

Status OpenCLBuffer::upload(uint64_t offset, std::span<const std::byte> bytes) {
  auto &device = *static_cast<OpenCLDevice *>(owner);
  return check(device.api.clEnqueueWriteBuffer(
                   device.queue, handle, CL_TRUE, offset, bytes.size(),
                   bytes.data(), 0, nullptr, nullptr),
               "upload a buffer");
}

Status OpenCLBuffer::download(uint64_t offset, std::span<std::byte> bytes) {
  auto &device = *static_cast<OpenCLDevice *>(owner);
  return check(device.api.clEnqueueReadBuffer(
                   device.queue, handle, CL_TRUE, offset, bytes.size(),
                   bytes.data(), 0, nullptr, nullptr),
               "download a buffer");
}

/// Calls clEnqueueReadImage or clEnqueueWriteImage on all of `texture`.
template <typename Move, typename Byte>
static cl_int moveTexels(const OpenCLTexture &texture, Move Api::*move,
                         Byte *bytes) {
  auto &device = *static_cast<OpenCLDevice *>(texture.owner);
  const auto &extent = texture.desc.extent;
  std::array<size_t, 3> origin{};
  std::array<size_t, 3> region = {extent[0], extent[1], extent[2]};
  return (device.api.*move)(device.queue, texture.handle, CL_TRUE,
                            origin.data(), region.data(), 0, 0, bytes, 0,
                            nullptr, nullptr);
}

Status OpenCLTexture::upload(std::span<const std::byte> bytes) {
  return check(moveTexels(*this, &Api::clEnqueueWriteImage, bytes.data()),
               "upload an image");
}

Status OpenCLTexture::download(std::span<std::byte> bytes) {
  return check(moveTexels(*this, &Api::clEnqueueReadImage, bytes.data()),
               "download an image");
}

} // namespace mlir::dwconv::runtime::opencl
