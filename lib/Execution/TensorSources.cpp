// Random tensors, and the tensor syntax of the command line.

#include "dwconv/Execution/TensorSources.h"
#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Execution/Npy.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <random>

using namespace mlir;
using namespace mlir::dwconv;

void mlir::dwconv::fillRandom(HostTensor &tensor, uint64_t seed) {
  // Converting is slow, so a large tensor copies runs from a pool of values.
  constexpr int64_t kPoolSize = 1 << 16;
  constexpr int64_t kRunSize = 61;
  std::mt19937_64 random(seed);
  int64_t pooled = std::min(tensor.size(), kPoolSize);
  for (int64_t index = 0; index < pooled; ++index) {
    auto bits = static_cast<int32_t>(random());
    tensor.set(index,
               isFloatElement(tensor.getType()) ? bits * 0x1p-31 : bits >> 24);
  }
  int64_t width = getElementBytes(tensor.getType());
  uint8_t *bytes = tensor.getBytes().data();
  for (int64_t index = pooled; index < tensor.size(); index += kRunSize)
    std::copy_n(bytes + (random() % (kPoolSize - kRunSize) * width),
                std::min(kRunSize, tensor.size() - index) * width,
                bytes + (index * width));
}

llvm::Expected<SmallVector<HostTensor>>
mlir::dwconv::makeRandomArguments(func::FuncOp function, uint64_t seed) {
  SmallVector<HostTensor> arguments;
  std::mt19937_64 random(seed);
  for (Type type : function.getArgumentTypes()) {
    RankedTensorType logical;
    if (isa<RankedTensorType, PackedType>(type))
      logical = getLogicalType(type);
    std::optional<dwconv_element_type> element =
        toElementType(logical ? logical.getElementType() : type);
    if (!element || type.isIndex() || (logical && !logical.hasStaticShape()))
      return formatError("expected arguments that can be random, got {0}",
                         type);
    llvm::Expected<HostTensor> tensor = HostTensor::create(
        logical ? logical.getShape() : ArrayRef<int64_t>(), *element);
    if (!tensor)
      return tensor.takeError();
    fillRandom(*tensor, random());
    arguments.push_back(std::move(*tensor));
  }
  return arguments;
}

static llvm::Expected<HostTensor> parseTensorType(StringRef text) {
  SmallVector<int64_t> shape;
  StringRef rest = text;
  while (!rest.empty() && llvm::isDigit(rest.front()))
    if (rest.consumeInteger(10, shape.emplace_back()) ||
        !rest.consume_front("x"))
      return formatError("expected a shape such as 1x8x8x4xf32, got '{0}'",
                         text);
  std::optional<dwconv_element_type> type = parseElementType(rest);
  if (!type)
    return formatError(
        "expected the type f32, f16, bf16, i32, i16, i8 or index, got '{0}'",
        rest);
  return HostTensor::create(shape, *type);
}

static llvm::Expected<double> parseNumber(StringRef text,
                                          dwconv_element_type type) {
  if (isFloatElement(type)) {
    double real = 0;
    if (text.empty() || !llvm::to_float(text, real))
      return formatError("expected a number, got '{0}'", text);
    return real;
  }
  // An integer may be written as signed or as unsigned. A double holds 53 bits.
  unsigned bits = std::min<unsigned>(8 * getElementBytes(type), 53);
  int64_t integer = 0;
  if (text.getAsInteger(10, integer) ||
      !(llvm::isIntN(bits, integer) || llvm::isUIntN(bits, integer)))
    return formatError("expected an integer of {0} bits, got '{1}'", bits,
                       text);
  return static_cast<double>(integer);
}

llvm::Expected<HostTensor> mlir::dwconv::parseTensorFlag(StringRef flag,
                                                         uint64_t seed) {
  if (flag.consume_front("@") || flag == "-")
    return readNpyFile(flag);
  if (!flag.contains('='))
    return formatError("expected @FILE.npy or SHAPExTYPE=VALUES, got '{0}'",
                       flag);
  auto [type, contents] = flag.split('=');
  llvm::Expected<HostTensor> tensor = parseTensorType(type.trim());
  if (!tensor)
    return tensor;
  if (contents == "random") {
    fillRandom(*tensor, seed);
    return tensor;
  }

  SmallVector<double> values;
  for (StringRef text : llvm::split(contents, ','))
    if (llvm::Error error = parseNumber(text.trim(), tensor->getType())
                                .moveInto(values.emplace_back()))
      return error;
  if (values.size() != 1 && std::ssize(values) != tensor->size())
    return formatError("expected 1 or {0} values, got {1}", tensor->size(),
                       values.size());
  for (int64_t index = 0; index < tensor->size(); ++index)
    tensor->set(index, values[values.size() == 1 ? 0 : index]);
  return tensor;
}

std::string mlir::dwconv::spellTensorFlag(const HostTensor &tensor) {
  constexpr int64_t kMaxValues = 1024;
  std::string text = tensor.getTypeName() + "=";
  llvm::raw_string_ostream os(text);
  const char *format = isFloatElement(tensor.getType()) ? "%.9g" : "%.0f";
  llvm::interleave(
      llvm::seq(std::min(tensor.size(), kMaxValues)), os,
      [&](int64_t index) { os << llvm::format(format, tensor.get(index)); },
      ",");
  return tensor.size() > kMaxValues ? text + ",..." : text;
}
