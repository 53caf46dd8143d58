// Allocates, fills and binds the sets of tensors that timing rotates through.

#include "Rotation.h"
#include "dwconv/Execution/Bindings.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Several times the largest GPU cache.
static constexpr uint64_t kRotationBytes = 300'000'000;
/// What PyTorch's allocator gives a tensor, and no less than Vulkan may ask.
static constexpr uint64_t kAlignment = 512;
/// Small tensors are uploaded many sets at a time, in about this much.
static constexpr uint64_t kUploadBytes = 8 << 20;

static uint64_t getStride(const Device &device, const dwconv_value_size &size) {
  return llvm::alignTo(
      std::max<uint64_t>(size.bytes, 1),
      std::max<uint64_t>(kAlignment, device.getInfo().buffer_offset_alignment));
}

static int64_t countSets(const Device &device,
                         ArrayRef<dwconv_value_size> sizes) {
  uint64_t bytes = 1;
  uint64_t most = kChainLength;
  for (const dwconv_value_size &size : sizes) {
    bytes += size.bytes;
    most = std::min(most, device.getInfo().max_buffer_bytes /
                              getStride(device, size));
  }
  return std::max<int64_t>(
      1, std::min(most, llvm::divideCeil(kRotationBytes, bytes)));
}

llvm::Error Rotation::Slot::allocate(const Device &device,
                                     const dwconv_value_size &size,
                                     int64_t sets) {
  if (size.texture.storage == DWCONV_STORAGE_BUFFER) {
    stride = getStride(device, size);
    dwconv_buffer *created = nullptr;
    dwconv_status status =
        dwconv_buffer_create(device.get(), stride * sets, &created);
    buffer.reset(created);
    return toError(status);
  }
  while (std::ssize(textures) < sets) {
    dwconv_texture *created = nullptr;
    if (llvm::Error error = toError(
            dwconv_texture_create(device.get(), &size.texture, &created)))
      return error;
    textures.emplace_back(created);
  }
  return llvm::Error::success();
}

llvm::Error Rotation::Slot::upload(ArrayRef<uint8_t> bytes,
                                   int64_t sets) const {
  for (const Handle<dwconv_texture> &texture : textures)
    if (llvm::Error error = toError(
            dwconv_texture_upload(texture.get(), bytes.data(), bytes.size())))
      return error;
  if (!buffer)
    return llvm::Error::success();

  int64_t batch = std::clamp<int64_t>(kUploadBytes / stride, 1, sets);
  std::vector<uint8_t> repeated;
  if (batch > 1 || bytes.size() % 4 != 0) {
    repeated.resize(batch * stride);
    for (int64_t set = 0; set < batch; ++set)
      llvm::copy(bytes, &repeated[set * stride]);
    bytes = repeated;
  }
  for (int64_t set = 0; set < sets; set += batch)
    if (llvm::Error error = toError(dwconv_buffer_upload(
            buffer.get(), set * stride, bytes.data(),
            std::min<uint64_t>(bytes.size(), (sets - set) * stride))))
      return error;
  return llvm::Error::success();
}

dwconv_value Rotation::Slot::describe(int64_t set) const {
  dwconv_value described = value;
  described.buffer = buffer.get();
  described.byte_offset = set * stride;
  described.texture = textures.empty() ? nullptr : textures[set].get();
  return described;
}

llvm::Expected<Rotation> Rotation::create(const Program &program,
                                          ArrayRef<StoredArgument> arguments) {
  const dwconv_function_info &function = program.getInfo();
  size_t count = arguments.size();
  std::vector<dwconv_value> values;
  for (const StoredArgument &argument : arguments)
    values.push_back(describeHostTensor(*argument.logical));
  std::vector<dwconv_value_size> sizes(count + function.result_count);
  if (llvm::Error error = toError(dwconv_program_measure(
          program.get(), program.getFunctionIndex(), values.data(), count,
          sizes.data(), sizes.data() + count)))
    return error;

  Rotation rotation;
  rotation.sets = countSets(program.getDevice(), sizes);
  rotation.argumentCount = count;
  rotation.slots.resize(sizes.size());
  for (auto [index, slot, size] : llvm::enumerate(rotation.slots, sizes)) {
    bool isArgument = index < count;
    if (isArgument)
      slot.value = values[index];
    if (isArgument &&
        function.arguments[index].storage == DWCONV_STORAGE_SCALAR)
      continue;
    if (llvm::Error error =
            slot.allocate(program.getDevice(), size, rotation.sets))
      return error;
    if (isArgument)
      if (llvm::Error error =
              slot.upload(arguments[index].getBytes(), rotation.sets))
        return error;
  }
  return rotation;
}

llvm::Expected<std::vector<Handle<dwconv_call>>>
Rotation::prepare(const Program &program) const {
  std::vector<Handle<dwconv_call>> calls;
  for (int64_t set = 0; set < sets; ++set) {
    SmallVector<dwconv_value, 8> values;
    for (const Slot &slot : slots)
      values.push_back(slot.describe(set));
    dwconv_call_desc desc = {.struct_size = sizeof(desc),
                             .function = program.getFunctionIndex(),
                             .arguments = values.data(),
                             .argument_count = argumentCount,
                             .results = values.data() + argumentCount,
                             .result_count = values.size() - argumentCount};
    dwconv_call *call = nullptr;
    if (llvm::Error error =
            toError(dwconv_call_prepare(program.get(), &desc, &call)))
      return error;
    calls.emplace_back(call);
  }
  return calls;
}

llvm::Error Rotation::fill(const Span &span, uint8_t byte) const {
  const Slot &slot = slots[argumentCount + span.result];
  std::vector<uint8_t> bytes(span.size, byte);
  return toError(slot.buffer
                     ? dwconv_buffer_upload(slot.buffer.get(), span.offset,
                                            bytes.data(), bytes.size())
                     : dwconv_texture_upload(slot.textures.front().get(),
                                             bytes.data(), bytes.size()));
}

llvm::Expected<std::vector<uint8_t>> Rotation::read(const Span &span) const {
  const Slot &slot = slots[argumentCount + span.result];
  std::vector<uint8_t> bytes(span.size);
  if (llvm::Error error = toError(
          slot.buffer ? dwconv_buffer_download(slot.buffer.get(), span.offset,
                                               bytes.data(), bytes.size())
                      : dwconv_texture_download(slot.textures.front().get(),
                                                bytes.data(), bytes.size())))
    return error;
  return bytes;
}
