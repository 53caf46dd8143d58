// The msl-host back end, which runs unedited MSL on the CPU. It checks a
// kernel's indexing and arithmetic where there is no Metal; it is not fast.

#include "Executable.h"
#include "Memory.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>

namespace mlir::dwconv::runtime::mslhost {

/// The position in the list of the device that uses sanitizers.
static constexpr uint32_t kSanitizedIndex = 1;

namespace {

/// Zeroed memory, whose allocation may fail without an exception.
class Bytes {
public:
  Status allocate(uint64_t size) {
    owner.reset(static_cast<std::byte *>(std::calloc(size, 1)));
    if (!owner)
      return fail(DWCONV_OUT_OF_MEMORY, "cannot allocate ", size, " bytes");
    all = {owner.get(), size};
    return DWCONV_OK;
  }
  Status write(uint64_t offset, std::span<const std::byte> bytes) const {
    std::ranges::copy(bytes, all.subspan(offset).begin());
    return DWCONV_OK;
  }
  Status read(uint64_t offset, std::span<std::byte> bytes) const {
    std::ranges::copy(all.subspan(offset, bytes.size()), bytes.begin());
    return DWCONV_OK;
  }

  std::span<std::byte> all;

private:
  std::unique_ptr<std::byte, decltype(&std::free)> owner{nullptr, std::free};
};

struct HostBuffer final : Buffer {
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override {
    return memory.write(offset, bytes);
  }
  Status download(uint64_t offset, std::span<std::byte> bytes) override {
    return memory.read(offset, bytes);
  }

  Bytes memory;
};

struct HostTexture final : Texture {
  Status upload(std::span<const std::byte> bytes) override {
    return memory.write(0, bytes);
  }
  Status download(std::span<std::byte> bytes) override {
    return memory.read(0, bytes);
  }

  Bytes memory;
};

class HostDevice final : public Device {
public:
  explicit HostDevice(bool sanitize) : sanitize(sanitize) {}

  bool accepts(artifact::Language language) const override {
    return language == artifact::Language::MSL;
  }
  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) override {
    return create<HostBuffer>(size, out);
  }
  Status createTexture(const dwconv_texture_desc &desc,
                       std::unique_ptr<Texture> &out) override {
    return create<HostTexture>(textureBytes(desc), out);
  }
  Status createPipeline(const artifact::KernelT &kernel,
                        std::unique_ptr<Pipeline> &out) override {
    auto executable = std::make_unique<Executable>();
    DWCONV_TRY(executable->compile(kernel, sanitize));
    out = std::move(executable);
    return DWCONV_OK;
  }
  Status run(std::span<Launch *const> launches, uint64_t *nanoseconds) override;

private:
  template <typename Concrete, typename Base>
  static Status create(uint64_t size, std::unique_ptr<Base> &out) {
    auto resource = std::make_unique<Concrete>();
    DWCONV_TRY(resource->memory.allocate(size));
    out = std::move(resource);
    return DWCONV_OK;
  }

  bool sanitize;
  std::mutex running;
};

} // namespace

static Memory getMemory(const BoundResource &resource) {
  if (resource.buffer)
    return {static_cast<HostBuffer *>(resource.buffer)
                ->memory.all.subspan(resource.offset, resource.size)};
  auto &texture = *static_cast<HostTexture *>(resource.texture);
  auto [width, height, depth] = texture.desc.extent;
  return {texture.memory.all, {width, height, depth}};
}

/// Takes a copy, since a kernel is handed its parameters as writable memory.
static Status runLaunch(LaunchDesc desc) {
  auto &executable = *static_cast<Executable *>(desc.pipeline);
  std::vector<Memory> memories;
  for (Argument argument : executable.getArguments()) {
    if (argument.source == Argument::Source::Binding)
      memories.push_back(getMemory(desc.resources[argument.index]));
    else
      memories.push_back({std::as_writable_bytes(
          argument.source == Argument::Source::Parameter
              ? std::span(desc.parameters).subspan(argument.index, 1)
              : std::span(desc.parameterBlock))});
  }
  return executable.run(desc.grid, memories);
}

Status HostDevice::run(std::span<Launch *const> launches,
                       uint64_t *nanoseconds) {
  std::lock_guard lock(running);
  auto start = std::chrono::steady_clock::now();
  for (Launch *launch : launches)
    DWCONV_TRY(runLaunch(launch->desc));
  if (nanoseconds)
    *nanoseconds =
        std::chrono::nanoseconds(std::chrono::steady_clock::now() - start)
            .count();
  return DWCONV_OK;
}

/// The limits of workgroups, textures and bindings are those of Apple's GPUs.
static dwconv_device_info describe(bool sanitize) {
  dwconv_device_info info{
      .backend = DWCONV_BACKEND_MSL_HOST,
      .is_cpu = true,
      .features = DWCONV_FEATURE_STORAGE16 | DWCONV_FEATURE_STORAGE8 |
                  DWCONV_FEATURE_FLOAT16 | DWCONV_FEATURE_PRESERVE_NAN,
      .max_invocations = 1024,
      .max_workgroup_size = {1024, 1024, 1024},
      .max_workgroup_bytes = 32 << 10,
      .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
      .max_texture_2d = 16384,
      .max_texture_3d = 2048,
      .max_buffer_bytes = 1 << 30,
      .max_binding_bytes = 1 << 30,
      .buffer_offset_alignment = 16,
      .max_storage_buffers = 30};
  setText(info.name,
          sanitize ? "MSL on the CPU, with sanitizers" : "MSL on the CPU");
  setText(info.driver_version, "1");
  return info;
}

static Status listDevices(std::vector<dwconv_device_info> &infos) {
  if (!hasCompiler())
    return fail(DWCONV_UNAVAILABLE, "cannot find clang++, which compiles MSL");
  infos = {describe(/*sanitize=*/false), describe(/*sanitize=*/true)};
  return DWCONV_OK;
}

static Status openDevice(const dwconv_device_options &options,
                         std::unique_ptr<Device> &out) {
  std::vector<dwconv_device_info> infos;
  DWCONV_TRY(listDevices(infos));
  DWCONV_TRY(
      checkDeviceIndex(DWCONV_BACKEND_MSL_HOST, options.index, infos.size()));
  out = std::make_unique<HostDevice>(options.index == kSanitizedIndex);
  out->info = infos[options.index];
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::mslhost

namespace mlir::dwconv::runtime {
const Backend kMslHostBackend = {mslhost::listDevices, mslhost::openDevice};
} // namespace mlir::dwconv::runtime
