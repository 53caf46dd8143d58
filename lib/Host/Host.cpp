// Runs a compiled module's layers through the runtime's C API. Each layer keeps
// its buffers and its prepared call for as long as its sizes stay the same.

#include "dwconv-c/Host.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace {

void printError(const char *message) {
  (void)std::fprintf(stderr, "dwconv: error: %s\n", message);
}

void (*errorHandler)(const char *) = printError;

[[noreturn]] void fail(const char *message) {
  errorHandler(message);
  // Other threads may be inside a driver, so nothing is torn down.
  (void)std::fflush(nullptr);
  std::_Exit(1);
}

void check(dwconv_status status) {
  if (status != DWCONV_OK)
    fail(dwconv_last_error());
}

template <auto Destroy>
struct Deleter {
  void operator()(auto *handle) const { Destroy(handle); }
};
template <typename Handle, auto Destroy>
using Owned = std::unique_ptr<Handle, Deleter<Destroy>>;

/// A strided memref, read from MLIR's descriptor.
class Memref {
public:
  Memref(int64_t rank, const void *descriptor, size_t elementBytes)
      : elementBytes(elementBytes) {
    struct Header {
      std::byte *allocated;
      std::byte *aligned;
      int64_t offset;
    };
    const auto *header = static_cast<const Header *>(descriptor);
    data =
        header->aligned + (header->offset * static_cast<int64_t>(elementBytes));
    shape = {reinterpret_cast<const int64_t *>(header + 1),
             static_cast<size_t>(rank)};
    strides = {shape.data() + rank, shape.size()};
  }

  std::byte *getData() const { return data; }
  std::span<const int64_t> getShape() const { return shape; }
  size_t countBytes(size_t firstDim = 0) const {
    auto inner = shape.subspan(firstDim);
    return std::reduce(inner.begin(), inner.end(), elementBytes,
                       std::multiplies<size_t>());
  }
  /// Whether the dimensions from `firstDim` on are row-major, with no gaps.
  bool isDense(size_t firstDim = 0) const {
    for (size_t dim = firstDim; dim < shape.size(); ++dim)
      if (shape[dim] > 1 && strides[dim] * elementBytes != countBytes(dim + 1))
        return false;
    return true;
  }
  /// Appends the elements to `bytes`, in row-major order.
  void gather(std::vector<std::byte> &bytes) const { gather(bytes, data, 0); }

private:
  void gather(std::vector<std::byte> &bytes, const std::byte *from,
              size_t dim) const {
    if (isDense(dim)) {
      bytes.insert(bytes.end(), from, from + countBytes(dim));
      return;
    }
    for (int64_t index = 0; index < shape[dim]; ++index)
      gather(bytes,
             from + (index * strides[dim] * static_cast<int64_t>(elementBytes)),
             dim + 1);
  }

  size_t elementBytes;
  std::byte *data = nullptr;
  std::span<const int64_t> shape;
  std::span<const int64_t> strides;
};

/// One function of an artifact.
class Layer {
public:
  Layer(dwconv_device *device, dwconv_program *program, size_t function)
      : device(device), program(program), function(function) {
    const dwconv_function_info *info =
        dwconv_program_function(program, function);
    if (!info)
      fail("expected the index of one of the artifact's functions");
    arguments.resize(info->argument_count);
    results.resize(info->result_count);
  }

  void begin() {
    mutex.lock();
    numPassed = 0;
    numTaken = 0;
  }
  void end() { mutex.unlock(); }
  void pass(int64_t integer, float real);
  void pass(const Memref &tensor);
  void take(const Memref &tensor);

private:
  struct Operand {
    Owned<dwconv_buffer, dwconv_buffer_destroy> buffer;
    std::vector<int64_t> shape;
    uint64_t bytes = 0;
    int64_t integer = 0;
    float real = 0;
  };

  void allocate(Operand &operand, std::span<const int64_t> shape,
                uint64_t bytes);
  static std::vector<dwconv_value> describe(std::span<const Operand> operands);
  void prepare();

  dwconv_device *device;
  dwconv_program *program;
  size_t function;
  std::mutex mutex;
  std::vector<Operand> arguments;
  std::vector<Operand> results;
  size_t numPassed = 0;
  size_t numTaken = 0;
  /// Null until it is prepared for the present arguments. It must go before
  /// the buffers that it binds, so it is declared last.
  Owned<dwconv_call, dwconv_call_destroy> call;
};

void Layer::allocate(Operand &operand, std::span<const int64_t> shape,
                     uint64_t bytes) {
  call.reset();
  operand.buffer.reset();
  dwconv_buffer *buffer = nullptr;
  check(dwconv_buffer_create(device, bytes, &buffer));
  operand.buffer.reset(buffer);
  operand.shape.assign(shape.begin(), shape.end());
  operand.bytes = bytes;
}

void Layer::pass(int64_t integer, float real) {
  Operand &operand = arguments[numPassed++];
  if (operand.integer != integer ||
      std::bit_cast<uint32_t>(operand.real) != std::bit_cast<uint32_t>(real))
    call.reset();
  operand.integer = integer;
  operand.real = real;
}

void Layer::pass(const Memref &tensor) {
  Operand &operand = arguments[numPassed++];
  if (!operand.buffer || !std::ranges::equal(operand.shape, tensor.getShape()))
    allocate(operand, tensor.getShape(), tensor.countBytes());
  std::vector<std::byte> gathered;
  if (!tensor.isDense())
    tensor.gather(gathered);
  check(dwconv_buffer_upload(
      operand.buffer.get(), 0,
      tensor.isDense() ? tensor.getData() : gathered.data(), operand.bytes));
}

std::vector<dwconv_value> Layer::describe(std::span<const Operand> operands) {
  std::vector<dwconv_value> values;
  for (const Operand &operand : operands)
    values.push_back({.buffer = operand.buffer.get(),
                      .shape = operand.shape.data(),
                      .rank = static_cast<uint32_t>(operand.shape.size()),
                      .integer = operand.integer,
                      .real = operand.real});
  return values;
}

void Layer::prepare() {
  std::vector<dwconv_value> inputs = describe(arguments);
  std::vector<dwconv_value_size> sizes(results.size());
  check(dwconv_program_measure(program, function, inputs.data(), inputs.size(),
                               nullptr, sizes.data()));
  for (size_t index = 0; index < results.size(); ++index)
    allocate(results[index], {sizes[index].shape, sizes[index].rank},
             sizes[index].bytes);
  std::vector<dwconv_value> outputs = describe(results);
  dwconv_call_desc desc = {.struct_size = sizeof(desc),
                           .function = function,
                           .arguments = inputs.data(),
                           .argument_count = inputs.size(),
                           .results = outputs.data(),
                           .result_count = outputs.size()};
  dwconv_call *prepared = nullptr;
  check(dwconv_call_prepare(program, &desc, &prepared));
  call.reset(prepared);
}

void Layer::take(const Memref &tensor) {
  if (numTaken == 0) {
    if (!call)
      prepare();
    dwconv_call *prepared = call.get();
    check(dwconv_device_run(device, &prepared, 1, nullptr));
  }
  Operand &result = results[numTaken++];
  if (!tensor.isDense() || !std::ranges::equal(result.shape, tensor.getShape()))
    fail("expected a dense memref in the shape of the layer's result");
  check(dwconv_buffer_download(result.buffer.get(), 0, tensor.getData(),
                               result.bytes));
}

/// The device, and what has been loaded on it. Members go in reverse order.
class Session {
public:
  /// Opens a device of its own if `device` is null.
  explicit Session(dwconv_device *device) : device(device) {}

  Layer &getLayer(int64_t key, const Memref &artifact, size_t function) {
    std::scoped_lock lock(mutex);
    if (!device) {
      check(dwconv_device_open(nullptr, &device));
      ownedDevice.reset(device);
    }
    auto &program = programs[key];
    if (!program) {
      dwconv_program *loaded = nullptr;
      check(dwconv_program_load(device, artifact.getData(),
                                artifact.countBytes(), &loaded));
      program.reset(loaded);
    }
    return layers.try_emplace({key, function}, device, program.get(), function)
        .first->second;
  }

private:
  std::mutex mutex;
  dwconv_device *device;
  Owned<dwconv_device, dwconv_device_destroy> ownedDevice;
  std::map<int64_t, Owned<dwconv_program, dwconv_program_destroy>> programs;
  std::map<std::pair<int64_t, size_t>, Layer> layers;
};

/// The session is not destroyed at exit, when its driver may already be gone.
Session *&getSession() {
  static auto *session = new Session(nullptr);
  return session;
}

Layer &getLayer(int64_t call) {
  return *std::bit_cast<Layer *>(static_cast<intptr_t>(call));
}

} // namespace

void dwconv_host_set_device(dwconv_device *device) {
  delete std::exchange(getSession(), new Session(device));
}

void dwconv_host_set_error_handler(void (*handler)(const char *message)) {
  errorHandler = handler ? handler : printError;
}

int64_t dwconv_host_begin(int64_t key, int64_t rank, const void *artifact,
                          int64_t function) {
  Layer &layer =
      getSession()->getLayer(key, Memref(rank, artifact, 1), function);
  layer.begin();
  return reinterpret_cast<intptr_t>(&layer);
}

void dwconv_host_pass_integer(int64_t call, int64_t value) {
  getLayer(call).pass(value, 0);
}
void dwconv_host_pass_real(int64_t call, float value) {
  getLayer(call).pass(0, value);
}
void dwconv_host_end(int64_t call) { getLayer(call).end(); }

#define DWCONV_HOST_DEFINE(type, bytes)                                        \
  void dwconv_host_pass_##type(int64_t call, int64_t rank,                     \
                               const void *descriptor) {                       \
    getLayer(call).pass(Memref(rank, descriptor, bytes));                      \
  }                                                                            \
  void dwconv_host_take_##type(int64_t call, int64_t rank,                     \
                               const void *descriptor) {                       \
    getLayer(call).take(Memref(rank, descriptor, bytes));                      \
  }
DWCONV_HOST_ELEMENT_TYPES(DWCONV_HOST_DEFINE)
