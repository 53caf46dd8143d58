// The interface that each back end implements. Sizes, ranges, alignments and
// limits are checked before any of it is called. Any thread may call anything.

#ifndef DWCONV_RUNTIME_BACKEND_H
#define DWCONV_RUNTIME_BACKEND_H

#include "Status.h"
#include "dwconv/Artifact/Artifact.h"

#include <array>

// The C API's handles are the empty bases of the classes below.
struct dwconv_device {};
struct dwconv_buffer {};
struct dwconv_texture {};

namespace mlir::dwconv::runtime {

class Device;

/// The base of whatever owns a driver's objects, and so cannot be copied.
class Object {
public:
  Object() = default;
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;
  virtual ~Object() = default;
};

class Buffer : public Object, public dwconv_buffer {
public:
  /// These move whole 4-byte words, from one up to kStagingBytes, and wait.
  virtual Status upload(uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual Status download(uint64_t offset, std::span<std::byte> bytes) = 0;

  /// Set by `allocateBuffer` and `adoptBuffer`.
  Device *owner = nullptr;
  uint64_t size = 0;
};

class Texture : public Object, public dwconv_texture {
public:
  /// These move every texel of a texture that is not empty, and wait.
  virtual Status upload(std::span<const std::byte> bytes) = 0;
  virtual Status download(std::span<std::byte> bytes) = 0;

  /// Set by `allocateTexture` and `adoptTexture`.
  Device *owner = nullptr;
  dwconv_texture_desc desc{};
};

/// A compiled kernel.
class Pipeline : public Object {
public:
  /// Lines of "name: value" from the driver, if it has any.
  std::string statistics;
};

/// A texture, or a range of a buffer: not empty, and a multiple of 4 bytes.
struct BoundResource {
  Texture *texture = nullptr;
  Buffer *buffer = nullptr;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// One dispatch with everything evaluated. What it points to outlives launches.
struct LaunchDesc {
  const artifact::KernelT *kernel = nullptr;
  Pipeline *pipeline = nullptr;
  /// Workgroups; none is zero.
  std::array<uint32_t, 3> grid{};
  /// One for each of the kernel's bindings.
  std::vector<BoundResource> resources;
  /// The bits of each of the kernel's parameters.
  std::vector<uint32_t> parameters;
  /// The parameters at their byte offsets. Empty if there are none, or if they
  /// are passed as arguments.
  std::vector<uint32_t> parameterBlock;
};

/// A dispatch that is bound, and ready to run any number of times.
class Launch : public Object {
public:
  explicit Launch(LaunchDesc desc) : desc(std::move(desc)) {}

  const LaunchDesc desc;
};

class Device : public Object, public dwconv_device {
public:
  virtual bool accepts(artifact::Language language) const = 0;
  /// Whether a dispatch may bind one buffer both read-only and writable.
  virtual bool canReadAndWriteOneBuffer() const { return true; }

  /// `size` is a multiple of 4, and at least 16.
  virtual Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &out) = 0;
  /// No extent is zero.
  virtual Status createTexture(const dwconv_texture_desc &desc,
                               std::unique_ptr<Texture> &out) = 0;
  /// `kernel` outlives the pipeline.
  virtual Status createPipeline(const artifact::KernelT &kernel,
                                std::unique_ptr<Pipeline> &out) = 0;
  virtual Status createLaunch(LaunchDesc desc, std::unique_ptr<Launch> &out) {
    out = std::make_unique<Launch>(std::move(desc));
    return DWCONV_OK;
  }

  /// Runs one or more launches in order, each seeing the writes of those before
  /// it, and waits. Writes the device's time to `nanoseconds` unless it is
  /// null.
  virtual Status run(std::span<Launch *const> launches,
                     uint64_t *nanoseconds) = 0;

  virtual Status savePipelineCache(std::vector<std::byte> &bytes) {
    return DWCONV_OK;
  }

  dwconv_device_info info{};
};

/// A back end's entry points. `list` gives the devices best first, and `open`
/// takes `options.index` as a position in that order.
struct Backend {
  Status (*list)(std::vector<dwconv_device_info> &infos);
  Status (*open)(const dwconv_device_options &options,
                 std::unique_ptr<Device> &out);
};

/// Each is defined in its own folder, if that is part of the build.
extern const Backend kVulkanBackend;
extern const Backend kMetalBackend;
extern const Backend kMslHostBackend;
extern const Backend kOpenCLBackend;
extern const Backend kWebGPUBackend;

/// lavapipe ends all of an invocation's loops after this many iterations.
inline constexpr uint32_t kLavapipeLoopIterations = 65535;

/// Bounds the host memory that a buffer's transfer pins. A guess.
inline constexpr size_t kStagingBytes = size_t{32} << 20;

/// Fails unless a back end with `count` devices has one at `index`.
Status checkDeviceIndex(dwconv_backend backend, size_t index, size_t count);

/// Fails unless `options` is a struct of this version's size or more.
template <typename Options>
Status checkStructSize(const Options *options) {
  if (options && options->struct_size >= sizeof(Options))
    return DWCONV_OK;
  return fail(DWCONV_INVALID_ARGUMENT, "expected a struct_size of at least ",
              sizeof(Options), ", got ", options ? options->struct_size : 0);
}

/// Copies `text` into a field of `dwconv_device_info`, cutting it to fit.
inline void setText(std::span<char> field, std::string_view text) {
  field[text.copy(field.data(), field.size() - 1)] = '\0';
}

constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_BACKEND_H
