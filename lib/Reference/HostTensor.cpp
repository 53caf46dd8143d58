// Element types, and the tensor that stores them on the host.

#include "dwconv/Reference/HostTensor.h"
#include "Elements.h"
#include "dwconv/Reference/Errors.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

namespace {

struct ElementInfo {
  StringLiteral name;
  int64_t bytes;
};

} // namespace

/// In the order of `dwconv_element_type`.
static constexpr std::array<ElementInfo, 7> kElements = {{{"f32", 4},
                                                          {"f16", 2},
                                                          {"bf16", 2},
                                                          {"i32", 4},
                                                          {"i16", 2},
                                                          {"i8", 1},
                                                          {"index", 8}}};

StringRef mlir::dwconv::getElementName(dwconv_element_type type) {
  return kElements[type].name;
}

int64_t mlir::dwconv::getElementBytes(dwconv_element_type type) {
  return kElements[type].bytes;
}

bool mlir::dwconv::isFloatElement(dwconv_element_type type) {
  return type == DWCONV_F32 || type == DWCONV_F16 || type == DWCONV_BF16;
}

std::optional<dwconv_element_type>
mlir::dwconv::parseElementType(StringRef name) {
  for (auto [index, element] : llvm::enumerate(kElements))
    if (element.name == name)
      return static_cast<dwconv_element_type>(index);
  return std::nullopt;
}

std::optional<dwconv_element_type> mlir::dwconv::toElementType(Type type) {
  if (type.isInteger())
    return parseElementType("i" + std::to_string(type.getIntOrFloatBitWidth()));
  return parseElementType(llvm::formatv("{0}", type).str());
}

std::string mlir::dwconv::spellTensorType(ArrayRef<int64_t> shape,
                                          dwconv_element_type type) {
  std::string text;
  for (int64_t extent : shape)
    text +=
        (ShapedType::isDynamic(extent) ? "?" : std::to_string(extent)) + "x";
  return text + getElementName(type).str();
}

llvm::Error mlir::dwconv::checkTensorType(ArrayRef<int64_t> expectedShape,
                                          dwconv_element_type expectedType,
                                          ArrayRef<int64_t> shape,
                                          dwconv_element_type type) {
  auto fits = [](int64_t expected, int64_t extent) {
    return extent >= 0 &&
           (ShapedType::isDynamic(expected) || expected == extent);
  };
  if (type == expectedType && std::ranges::equal(expectedShape, shape, fits))
    return llvm::Error::success();
  return formatError("expected {0}, got {1}",
                     spellTensorType(expectedShape, expectedType),
                     spellTensorType(shape, type));
}

llvm::Expected<int64_t>
mlir::dwconv::countTensorBytes(ArrayRef<int64_t> shape,
                               dwconv_element_type type) {
  // An empty tensor's other extents count too, so that its strides stay small.
  int64_t bytes = getElementBytes(type);
  for (int64_t extent : shape)
    if (extent < 0 ||
        llvm::MulOverflow(bytes, std::max<int64_t>(extent, 1), bytes) ||
        bytes > HostTensor::kMaxBytes)
      return formatError(
          "expected a static tensor of at most {0} bytes, got {1}",
          HostTensor::kMaxBytes, spellTensorType(shape, type));
  return llvm::is_contained(shape, 0) ? 0 : bytes;
}

HostTensor::HostTensor(ArrayRef<int64_t> shape, dwconv_element_type type)
    : shape(shape), type(type), count(llvm::product_of(shape)),
      bytes(count * getElementBytes(type)) {}

llvm::Expected<HostTensor> HostTensor::create(ArrayRef<int64_t> shape,
                                              dwconv_element_type type) {
  if (llvm::Error error = countTensorBytes(shape, type).takeError())
    return error;
  return HostTensor(shape, type);
}

HostTensor HostTensor::getScalar(double value, dwconv_element_type type) {
  HostTensor scalar({}, type);
  scalar.set(0, value);
  return scalar;
}

double HostTensor::get(int64_t index) const {
  return loadElement(bytes.data(), type, index);
}

/// Returns the bits of `value` as an element of `type`.
static uint64_t encode(double value, dwconv_element_type type) {
  if (!isFloatElement(type))
    return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value) : 0;
  auto rounded =
      static_cast<float>(roundToNearest(value, getFloatFormat(type)));
  if (type != DWCONV_F16)
    return std::bit_cast<uint32_t>(rounded) >> (type == DWCONV_BF16 ? 16 : 0);
  // The inverse of `decodeHalf`.
  auto bits = std::bit_cast<uint32_t>(rounded * 0x1p-112F);
  return (bits >> 16 & 0x8000) | (bits >> 13 & 0x7fff);
}

void HostTensor::set(int64_t index, double value) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bits = encode(value, type);
  int64_t width = getElementBytes(type);
  std::memcpy(&bytes[index * width], &bits, width);
}
