// Finds, describes and opens Metal devices, and commits their command buffers.

#include "Device.h"

#include <algorithm>

namespace mlir::dwconv::runtime::metal {

std::string describe(const NS::Error *error) {
  return error ? error->localizedDescription()->utf8String()
               : "no reason was given";
}

/// Limits that Metal does not report are from Apple's Metal feature set tables.
static dwconv_device_info describe(MTL::Device &device) {
  MTL::Size threads = device.maxThreadsPerThreadgroup();
  auto narrow = [](NS::UInteger value) { return static_cast<uint32_t>(value); };
  bool hasLargeTextures = device.supportsFamily(MTL::GPUFamilyApple3) ||
                          device.supportsFamily(MTL::GPUFamilyMac2);
  dwconv_device_info info{
      .backend = DWCONV_BACKEND_METAL,
      .features = DWCONV_FEATURE_STORAGE16 | DWCONV_FEATURE_STORAGE8 |
                  DWCONV_FEATURE_FLOAT16 | DWCONV_FEATURE_PRESERVE_NAN,
      .max_invocations = narrow(threads.width),
      .max_workgroup_size = {narrow(threads.width), narrow(threads.height),
                             narrow(threads.depth)},
      .max_workgroup_bytes = narrow(device.maxThreadgroupMemoryLength()),
      // Metal has no limit, but kernels hold a global index in 32 signed bits.
      .max_grid = {narrow(INT32_MAX / threads.width),
                   narrow(INT32_MAX / threads.height),
                   narrow(INT32_MAX / threads.depth)},
      .max_texture_2d = hasLargeTextures ? 16384U : 8192U,
      .max_texture_3d = 2048,
      .max_buffer_bytes = device.maxBufferLength() & ~3ULL,
      .max_binding_bytes = device.maxBufferLength() & ~3ULL,
      // That of the widest type that a kernel loads from device memory.
      .buffer_offset_alignment = 16,
      // One of Metal's 31 buffer indices is left for the parameter block.
      .max_storage_buffers = 30};
  if (device.supportsFamily(MTL::GPUFamilyApple1)) {
    info.vendor_id = 0x106b;
    info.subgroup_size = 32;
  }
  setText(info.name, device.name()->utf8String());
  setText(info.driver_version, NS::ProcessInfo::processInfo()
                                   ->operatingSystemVersionString()
                                   ->utf8String());
  return info;
}

MetalDevice::MetalDevice(NS::SharedPtr<MTL::CommandQueue> commandQueue)
    : queue(std::move(commandQueue)) {
  auto pool = makePool();
  info = describe(*queue->device());
}

static Status translate(const NS::Error *error) {
  Status status = DWCONV_DRIVER_ERROR;
  NS::UInteger code = error ? error->code() : 0;
  if (code == MTL::CommandBufferErrorOutOfMemory)
    status = DWCONV_OUT_OF_MEMORY;
  if (code == MTL::CommandBufferErrorDeviceRemoved ||
      code == MTL::CommandBufferErrorAccessRevoked)
    status = DWCONV_DEVICE_LOST;
  return fail(status, "cannot run commands: ", describe(error));
}

Status
MetalDevice::submit(const std::function<void(MTL::CommandBuffer &)> &fill,
                    uint64_t *nanoseconds) const {
  auto pool = makePool();
  MTL::CommandBuffer *commands = queue->commandBuffer();
  if (!commands)
    return fail(DWCONV_OUT_OF_MEMORY, "cannot create a command buffer");
  fill(*commands);
  commands->commit();
  commands->waitUntilCompleted();
  if (commands->status() != MTL::CommandBufferStatusCompleted)
    return translate(commands->error());
  if (nanoseconds)
    *nanoseconds = static_cast<uint64_t>(
        (commands->GPUEndTime() - commands->GPUStartTime()) * 1e9);
  return DWCONV_OK;
}

Status MetalDevice::run(std::span<Launch *const> launches,
                        uint64_t *nanoseconds) {
  auto fill = [&](MTL::CommandBuffer &commands) {
    MTL::ComputeCommandEncoder *encoder = commands.computeCommandEncoder();
    encode(*encoder, launches);
    encoder->endEncoding();
  };
  return submit(fill, nanoseconds);
}

/// The system's devices, with low-power ones last.
static std::vector<NS::SharedPtr<MTL::Device>> findDevices() {
  std::vector<NS::SharedPtr<MTL::Device>> devices;
  // Only macOS has the list before iOS 18, and only the list works in a
  // command-line program that does not link Core Graphics.
  NS::SharedPtr<NS::Array> all = NS::TransferPtr(MTL::CopyAllDevices());
  if (!all) {
    if (MTL::Device *only = MTL::CreateSystemDefaultDevice())
      devices.push_back(NS::TransferPtr(only));
    return devices;
  }
  for (NS::UInteger i = 0; i < all->count(); ++i)
    devices.push_back(NS::RetainPtr(all->object<MTL::Device>(i)));
#if TARGET_OS_OSX
  std::ranges::partition(
      devices, [](const auto &device) { return !device->isLowPower(); });
#endif
  return devices;
}

static Status listDevices(std::vector<dwconv_device_info> &infos) {
  auto pool = makePool();
  for (const auto &device : findDevices())
    infos.push_back(describe(*device.get()));
  return DWCONV_OK;
}

static Status openDevice(const dwconv_device_options &options,
                         std::unique_ptr<Device> &out) {
  auto pool = makePool();
  std::vector devices = findDevices();
  DWCONV_TRY(
      checkDeviceIndex(DWCONV_BACKEND_METAL, options.index, devices.size()));
  auto queue = NS::TransferPtr(devices[options.index]->newCommandQueue());
  if (!queue)
    return fail(DWCONV_DRIVER_ERROR, "cannot create a command queue");
  out = std::make_unique<MetalDevice>(std::move(queue));
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::metal

namespace mlir::dwconv::runtime {
const Backend kMetalBackend = {metal::listDevices, metal::openDevice};
} // namespace mlir::dwconv::runtime
