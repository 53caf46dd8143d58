// A libFuzzer target: loads each input as an artifact, and prepares and runs
// its functions on a device that only checks what the runtime promises its back
// ends.
//
// The header is rewritten to match, or the checksum would stop every mutation.

#include "Backend.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace mlir::dwconv;
using namespace mlir::dwconv::runtime;

namespace {

void require(bool condition) {
  if (!condition)
    std::abort();
}

struct NullBuffer final : Buffer {
  Status upload(uint64_t offset, std::span<const std::byte> bytes) override {
    require(offset + bytes.size() <= size);
    return DWCONV_OK;
  }
  Status download(uint64_t, std::span<std::byte>) override { return DWCONV_OK; }
};

struct NullTexture final : Texture {
  Status upload(std::span<const std::byte>) override { return DWCONV_OK; }
  Status download(std::span<std::byte>) override { return DWCONV_OK; }
};

struct NullDevice final : Device {
  NullDevice() {
    info = {.max_invocations = 128,
            .max_workgroup_size = {128, 128, 64},
            .max_workgroup_bytes = 16384,
            .max_grid = {65535, 65535, 65535},
            .max_texture_2d = 4096,
            .max_texture_3d = 256,
            .max_buffer_bytes = 1 << 30,
            .max_binding_bytes = 1 << 27,
            .buffer_offset_alignment = 256,
            .max_storage_buffers = 4,
            .max_push_constant_bytes = 128,
            .max_loop_iterations = 65535};
  }

  template <typename Made, typename Base>
  static Status make(std::unique_ptr<Base> &out) {
    out = std::make_unique<Made>();
    return DWCONV_OK;
  }
  bool accepts(artifact::Language) const override { return true; }
  Status createBuffer(uint64_t, std::unique_ptr<Buffer> &out) override {
    return make<NullBuffer>(out);
  }
  Status createTexture(const dwconv_texture_desc &,
                       std::unique_ptr<Texture> &out) override {
    return make<NullTexture>(out);
  }
  Status createPipeline(const artifact::KernelT &,
                        std::unique_ptr<Pipeline> &out) override {
    return make<Pipeline>(out);
  }

  Status run(std::span<Launch *const> launches, uint64_t *) override {
    for (const Launch *launch : launches) {
      const LaunchDesc &desc = launch->desc;
      require(desc.pipeline && std::ranges::min(desc.grid) > 0);
      for (size_t i = 0; i < desc.kernel->bindings.size(); ++i) {
        const BoundResource &bound = desc.resources.at(i);
        if (desc.kernel->bindings[i]->kind != artifact::StorageKind::Buffer)
          require(bound.texture);
        else
          require(bound.buffer && bound.size != 0 && bound.size % 4 == 0 &&
                  bound.offset % info.buffer_offset_alignment == 0 &&
                  bound.offset + bound.size <= bound.buffer->size);
      }
    }
    return DWCONV_OK;
  }
};

} // namespace

/// Gives memory to each of `values`, and keeps it in `owners`.
static void allocate(dwconv_device *device,
                     std::span<const dwconv_value_size> sizes,
                     std::span<dwconv_value> values,
                     std::vector<std::shared_ptr<void>> &owners) {
  for (size_t i = 0; i < values.size(); ++i) {
    dwconv_buffer_create(device, sizes[i].bytes, &values[i].buffer);
    dwconv_texture_create(device, &sizes[i].texture, &values[i].texture);
    owners.emplace_back(values[i].buffer, dwconv_buffer_destroy);
    owners.emplace_back(values[i].texture, dwconv_texture_destroy);
  }
}

static void runFunction(dwconv_device *device, dwconv_program *program,
                        size_t index) {
  const dwconv_function_info &function =
      *dwconv_program_function(program, index);
  std::vector<dwconv_value_info> declared(
      function.arguments, function.arguments + function.argument_count);
  std::vector<dwconv_value> arguments;
  for (dwconv_value_info &argument : declared) {
    std::ranges::replace(argument.shape, DWCONV_DYNAMIC, 5);
    arguments.push_back(
        {.shape = argument.shape, .rank = argument.rank, .integer = 2});
  }
  std::vector<dwconv_value> results(function.result_count);
  std::vector<dwconv_value_size> argumentSizes(arguments.size());
  std::vector<dwconv_value_size> resultSizes(results.size());
  if (dwconv_program_measure(program, index, arguments.data(), arguments.size(),
                             argumentSizes.data(),
                             resultSizes.data()) != DWCONV_OK)
    return;

  std::vector<std::shared_ptr<void>> owners;
  allocate(device, argumentSizes, arguments, owners);
  allocate(device, resultSizes, results, owners);
  dwconv_call_desc desc{sizeof(desc),     index,          arguments.data(),
                        arguments.size(), results.data(), results.size()};
  dwconv_call *call = nullptr;
  if (dwconv_call_prepare(program, &desc, &call) == DWCONV_OK)
    require(dwconv_device_run(device, &call, 1, nullptr) == DWCONV_OK);
  dwconv_call_destroy(call);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  constexpr size_t kSizeOffset = 8;
  constexpr size_t kHeaderBytes = 24;
  std::vector<uint8_t> bytes(data, data + size);
  if (size >= kHeaderBytes) {
    std::array<uint64_t, 2> fields = {
        size - kHeaderBytes,
        XXH64(data + kHeaderBytes, size - kHeaderBytes, 0)};
    std::memcpy(&bytes[kSizeOffset], fields.data(), sizeof(fields));
  }
  NullDevice device;
  dwconv_program *program = nullptr;
  if (dwconv_program_load(&device, bytes.data(), size, &program) != DWCONV_OK)
    return 0;
  for (size_t i = 0; i < dwconv_program_function_count(program); ++i)
    runFunction(&device, program, i);
  dwconv_program_destroy(program);
  return 0;
}
