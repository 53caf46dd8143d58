// Adopting another device's native objects. A device that the runtime opened
// plays the host, so that the test links no driver.

#include "Fixture.h"

#include "Vulkan/Resources.h"
#include "dwconv-c/RuntimeVulkan.h"
#ifdef DWCONV_HAS_OPENCL
#include "OpenCL/Device.h"
#include "dwconv-c/RuntimeOpenCL.h"
#endif
#ifdef DWCONV_HAS_WEBGPU
#include "WebGPU/Device.h"
#include "dwconv-c/RuntimeWebGPU.h"
#endif

namespace mlir::dwconv::test {
namespace {

using namespace runtime;
using artifact::Language;
using artifact::ParameterPassing;

constexpr dwconv_texture_desc kTexel = {
    DWCONV_STORAGE_TEXTURE_2D, DWCONV_FORMAT_RGBA32F, {1, 1, 1}};

class AdoptionTest : public Fixture {
protected:
  /// Opens the host's device and makes its memory.
  bool openHost(dwconv_backend backend) {
    open({.backend = backend});
    if (!device)
      return false;
    hostInput = vector({1, 2});
    hostOutput = vector({0, 0});
    hostTexture = texture(kTexel);
    EXPECT_OK(
        dwconv_texture_upload(hostTexture, Floats{5, 6, 7, 8}.data(), 16));
    return true;
  }

  /// Prepares output = input * 3 on the host's buffers, as `adoptBuffer` wraps
  /// them.
  template <typename Adopt>
  void prepareOnHostBuffers(Flavor flavor, Adopt adoptBuffer) {
    auto wrap = [&](const dwconv_value &value) {
      dwconv_buffer *adopted = nullptr;
      EXPECT_OK(adoptBuffer(value.buffer, &adopted));
      return vector(keep(adopted, dwconv_buffer_destroy), 2);
    };
    ASSERT_OK(prepare(load(*Sample::scale(flavor)),
                      {wrap(hostInput), {.real = 3}}, {wrap(hostOutput)}));
  }

  void expectHostTexels(dwconv_texture *adopted) {
    Floats texel(4);
    EXPECT_OK(dwconv_texture_download(keep(adopted, dwconv_texture_destroy),
                                      texel.data(), 16));
    EXPECT_EQ(texel, (Floats{5, 6, 7, 8}));
  }

  dwconv_value hostInput{};
  dwconv_value hostOutput{};
  dwconv_texture *hostTexture = nullptr;
  dwconv_texture *adoptedTexture = nullptr;
};

TEST_F(AdoptionTest, VulkanImage) {
  if (!openHost(DWCONV_BACKEND_VULKAN))
    return;
  auto &native = *static_cast<vulkan::VulkanTexture *>(hostTexture);
  ASSERT_OK(dwconv_vulkan_texture_adopt(device, native.image, native.view,
                                        native.layout, &kTexel,
                                        &adoptedTexture));
  expectHostTexels(adoptedTexture);
}

#ifdef DWCONV_HAS_OPENCL
TEST_F(AdoptionTest, OpenCL) {
  if (!openHost(DWCONV_BACKEND_OPENCL))
    return;
  ASSERT_OK(dwconv_opencl_device_adopt(
      static_cast<opencl::OpenCLDevice *>(device)->queue, &device));
  keep(device, dwconv_device_destroy);
  prepareOnHostBuffers(
      {Language::OpenCL, ParameterPassing::Arguments},
      [&](dwconv_buffer *host, dwconv_buffer **out) {
        return dwconv_opencl_buffer_adopt(
            device, static_cast<opencl::OpenCLBuffer *>(host)->handle, out);
      });
  EXPECT_THAT(
      dwconv_vulkan_call_record(call, {}),
      FailsWith(DWCONV_INVALID_ARGUMENT, "vulkan back end, got opencl"));
  ASSERT_OK(dwconv_opencl_call_enqueue(call));
  EXPECT_EQ(read(hostOutput), (Floats{3, 6}));

  cl_mem image = static_cast<opencl::OpenCLTexture *>(hostTexture)->handle;
  ASSERT_OK(
      dwconv_opencl_texture_adopt(device, image, &kTexel, &adoptedTexture));
  expectHostTexels(adoptedTexture);
}
#endif

#ifdef DWCONV_HAS_WEBGPU
TEST_F(AdoptionTest, WebGPU) {
  if (!openHost(DWCONV_BACKEND_WEBGPU))
    return;
  auto &host = *static_cast<webgpu::WebGPUDevice *>(device);
  ASSERT_OK(
      dwconv_webgpu_device_adopt(host.ownAdapter.get(), host.handle, &device));
  keep(device, dwconv_device_destroy);
  Flavor flavor{Language::WGSL, ParameterPassing::UniformBlock};
  prepareOnHostBuffers(flavor, [&](dwconv_buffer *own, dwconv_buffer **out) {
    return dwconv_webgpu_buffer_adopt(
        device, static_cast<webgpu::WebGPUBuffer *>(own)->handle, out);
  });
  ASSERT_OK(host.submit([&](WGPUCommandEncoder encoder) {
    auto pass =
        own(host.api.wgpuCommandEncoderBeginComputePass(encoder, nullptr),
            host.api.wgpuComputePassEncoderRelease);
    EXPECT_OK(dwconv_webgpu_call_encode(call, pass.get()));
    host.api.wgpuComputePassEncoderEnd(pass.get());
  }));
  EXPECT_EQ(read(hostOutput), (Floats{3, 6}));

  WGPUTexture image = static_cast<webgpu::WebGPUTexture *>(hostTexture)->handle;
  ASSERT_OK(
      dwconv_webgpu_texture_adopt(device, image, &kTexel, &adoptedTexture));
  expectHostTexels(adoptedTexture);
}
#endif

} // namespace
} // namespace mlir::dwconv::test
