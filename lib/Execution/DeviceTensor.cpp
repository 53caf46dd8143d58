// Moves logical values to and from buffers, views and textures.

#include "DeviceTensor.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

/// The least poison on each side of a buffer's elements.
static constexpr uint64_t kGuardBytes = 256;

llvm::Expected<DeviceTensor> DeviceTensor::create(const Device &device,
                                                  const dwconv_value_info &info,
                                                  const dwconv_value_size &size,
                                                  std::mt19937_64 *random) {
  DeviceTensor tensor;
  tensor.type = info.element_type;
  tensor.shape.assign(size.shape, size.shape + size.rank);
  tensor.isView = info.is_view && info.storage == DWCONV_STORAGE_BUFFER;
  if (info.storage == DWCONV_STORAGE_SCALAR)
    return tensor;
  if (size.bytes > HostTensor::kMaxBytes)
    return formatError("expected a tensor of at most {0} bytes, got {1}",
                       HostTensor::kMaxBytes, size.bytes);
  if (llvm::Error error =
          StorageOrder::parse(info.layout, size.rank).moveInto(tensor.order))
    return error;
  if (llvm::Error error =
          info.storage == DWCONV_STORAGE_BUFFER
              ? tensor.allocateBuffer(device, tensor.isView ? random : nullptr)
              : tensor.allocateTexture(device, size.texture, random))
    return error;
  return tensor;
}

llvm::Error DeviceTensor::allocateBuffer(const Device &device,
                                         std::mt19937_64 *random) {
  // Gaps in multiples of 16 elements keep the fast variants in play.
  int64_t unit = random && (*random)() % 3 == 0 ? 16 : 1;
  auto drawGap = [&]() -> int64_t {
    return random && (*random)() % 2 == 0
               ? unit * static_cast<int64_t>(1 + ((*random)() % 3))
               : 0;
  };
  SmallVector<int64_t> physical = order.getPhysicalShape(shape);
  SmallVector<int64_t> parent = physical;
  // A channel block stays whole, and one other dimension is sliced.
  if (random && !order.dims.empty())
    parent[(*random)() % order.dims.size()] += drawGap();
  strides = getRowMajorStrides(parent);
  value.element_offset = drawGap();
  value.byte_offset = llvm::alignTo(
      kGuardBytes, std::max(device.getInfo().buffer_offset_alignment, 1U));
  int64_t elements = value.element_offset + llvm::product_of(parent);
  imageBytes = llvm::alignTo(
      value.byte_offset + (elements * getElementBytes(type)) + kGuardBytes, 4);

  dwconv_buffer *created = nullptr;
  dwconv_status status =
      dwconv_buffer_create(device.get(), imageBytes, &created);
  buffer.reset(created);
  return toError(status);
}

llvm::Error DeviceTensor::allocateTexture(const Device &device,
                                          dwconv_texture_desc desc,
                                          std::mt19937_64 *random) {
  const dwconv_device_info &limits = device.getInfo();
  uint32_t limit = desc.storage == DWCONV_STORAGE_TEXTURE_2D
                       ? limits.max_texture_2d
                       : limits.max_texture_3d;
  SmallVector<int64_t> physical = order.getPhysicalShape(shape);
  strides.assign(physical.size(), 1);
  size_t dim = physical.size() - 1;
  int64_t pitch = order.block;
  for (auto [rank, extent] : llvm::zip(order.coordinateRanks, desc.extent)) {
    int64_t stride = pitch;
    for (unsigned folded = 0; folded < rank; ++folded) {
      strides[--dim] = stride;
      stride *= physical[dim];
    }
    if (random && extent + 2 <= limit)
      extent += (*random)() % 3;
    pitch *= extent;
  }
  imageBytes = pitch * getElementBytes(type);

  dwconv_texture *created = nullptr;
  dwconv_status status = dwconv_texture_create(device.get(), &desc, &created);
  texture.reset(created);
  return toError(status);
}

dwconv_value DeviceTensor::describe() const {
  dwconv_value described = value;
  described.buffer = buffer.get();
  described.texture = texture.get();
  described.shape = shape.data();
  described.rank = shape.size();
  described.strides = isView ? strides.data() : nullptr;
  return described;
}

template <typename Visit>
void DeviceTensor::forEachRun(ArrayRef<int64_t> extents,
                              MutableArrayRef<uint8_t> image,
                              Visit visit) const {
  int64_t width = getElementBytes(type);
  int64_t start =
      static_cast<int64_t>(value.byte_offset / width) + value.element_offset;
  if (!order.blockedDim && strides == getRowMajorStrides(extents))
    return visit(image.slice(start * width, llvm::product_of(extents) * width));
  Placement(order, extents, strides, start).forEachOffset([&](int64_t offset) {
    visit(image.slice(offset * width, width));
  });
}

llvm::Error DeviceTensor::upload(ArrayRef<uint8_t> image) {
  return toError(
      buffer
          ? dwconv_buffer_upload(buffer.get(), 0, image.data(), image.size())
          : dwconv_texture_upload(texture.get(), image.data(), image.size()));
}

llvm::Error DeviceTensor::poison() {
  return upload(std::vector<uint8_t>(imageBytes, getPoisonByte(type)));
}

llvm::Error DeviceTensor::write(const HostTensor &contents) {
  if (!buffer && !texture) {
    value = describeHostTensor(contents);
    return llvm::Error::success();
  }
  std::vector<uint8_t> image(imageBytes, getPoisonByte(type));
  const uint8_t *next = contents.getBytes().data();
  forEachRun(shape, image, [&](MutableArrayRef<uint8_t> run) {
    std::copy_n(next, run.size(), run.data());
    next += run.size();
  });
  return upload(image);
}

/// Checks that the spare lanes in `image` are zero, and poisons them.
llvm::Error DeviceTensor::takeSpareLanes(MutableArrayRef<uint8_t> image) const {
  if (!order.blockedDim || shape[*order.blockedDim] % order.block == 0)
    return llvm::Error::success();
  unsigned dim = *order.blockedDim;
  SmallVector<int64_t> padded = shape;
  padded[dim] = static_cast<int64_t>(llvm::alignTo(shape[dim], order.block));
  int64_t inner = getRowMajorStrides(padded)[dim];
  int64_t index = 0;
  std::optional<int64_t> dirty;
  forEachRun(padded, image, [&](MutableArrayRef<uint8_t> lane) {
    if (index / inner % padded[dim] >= shape[dim]) {
      if (!dirty && llvm::any_of(lane, std::identity()))
        dirty = index;
      llvm::fill(lane, getPoisonByte(type));
    }
    ++index;
  });
  if (!dirty)
    return llvm::Error::success();
  SmallVector<int64_t> position = getRowMajorPosition(padded, *dirty);
  return formatError("expected zero in the spare lane at [{0}], got other bits",
                     llvm::iterator_range(position));
}

llvm::Expected<HostTensor> DeviceTensor::read() const {
  std::vector<uint8_t> image(imageBytes);
  if (llvm::Error error =
          toError(buffer ? dwconv_buffer_download(buffer.get(), 0, image.data(),
                                                  image.size())
                         : dwconv_texture_download(texture.get(), image.data(),
                                                   image.size())))
    return error;

  HostTensor contents(shape, type);
  uint8_t poison = getPoisonByte(type);
  uint8_t *next = contents.getBytes().data();
  forEachRun(shape, image, [&](MutableArrayRef<uint8_t> run) {
    next = llvm::copy(run, next);
    llvm::fill(run, poison);
  });
  if (llvm::Error error = takeSpareLanes(image))
    return error;
  size_t changed =
      llvm::toStringRef(image).find_first_not_of(static_cast<char>(poison));
  if (changed != StringRef::npos)
    return formatError("expected no write outside the tensor, got one at byte "
                       "{0} of its binding",
                       static_cast<int64_t>(changed - value.byte_offset));
  return contents;
}
