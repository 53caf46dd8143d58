// The .npy format: a magic string, a Python dictionary, and the elements.

#include "dwconv/Execution/Npy.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Reference/Placement.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct Header {
  SmallVector<int64_t> shape;
  dwconv_element_type type = DWCONV_F32;
  bool isBigEndian = false;
  bool isFortranOrder = false;
};

} // namespace

static constexpr StringLiteral kMagic = "\x93NUMPY";
/// NumPy's own limit.
static constexpr size_t kMaxRank = 64;
/// In the order of `dwconv_element_type`.
static constexpr std::array<StringLiteral, 7> kTypeCodes = {
    "f4", "f2", "V2", "i4", "i2", "i1", "i8"};

/// Returns the text from the value of `key` onward; empty if there is none.
static StringRef findValue(StringRef dictionary, StringRef key) {
  StringRef rest = dictionary.split(key).second.ltrim("'\" \t");
  return rest.consume_front(":") ? rest.ltrim() : StringRef();
}

static llvm::Error parseType(StringRef text, Header &header) {
  StringRef name = text.ltrim("'\"").take_until(
      [](char c) { return c == '\'' || c == '"'; });
  header.isBigEndian = name.starts_with(">");
  std::string code = name.ltrim("<>|=").str();
  if (code.starts_with('u'))
    code.front() = 'i';
  const auto *found = llvm::find(kTypeCodes, code);
  if (found == kTypeCodes.end())
    return formatError(
        "expected float32, float16, bfloat16 or integer elements, got '{0}'",
        code == "f8" ? "float64" : name);
  header.type = static_cast<dwconv_element_type>(found - kTypeCodes.begin());
  return llvm::Error::success();
}

static llvm::Error parseShape(StringRef text, Header &header) {
  StringRef rest = text;
  bool isTuple = rest.consume_front("(");
  while (isTuple && !(rest = rest.ltrim()).starts_with(")")) {
    isTuple = !rest.consumeInteger(10, header.shape.emplace_back()) &&
              header.shape.size() <= kMaxRank;
    // Python 2 wrote an L after each extent.
    rest = rest.ltrim("L ");
    isTuple &= rest.consume_front(",") || rest.starts_with(")");
  }
  if (!isTuple)
    return formatError("expected a tuple of extents as the shape, got '{0}'",
                       text.take_front(40).rtrim());
  return llvm::Error::success();
}

static llvm::Expected<Header> parseHeader(StringRef dictionary) {
  Header header;
  StringRef order = findValue(dictionary, "fortran_order");
  header.isFortranOrder = order.starts_with("True");
  if (!header.isFortranOrder && !order.starts_with("False"))
    return formatError("expected True or False as 'fortran_order', got '{0}'",
                       order.take_while(llvm::isAlnum));
  if (llvm::Error error = parseType(findValue(dictionary, "descr"), header))
    return error;
  if (llvm::Error error = parseShape(findValue(dictionary, "shape"), header))
    return error;
  return header;
}

static llvm::Expected<HostTensor> readElements(const Header &header,
                                               StringRef data) {
  llvm::Expected<int64_t> expected =
      countTensorBytes(header.shape, header.type);
  if (!expected)
    return expected.takeError();
  if (*expected != std::ssize(data))
    return formatError("expected {0} bytes of {1}, got {2}", *expected,
                       spellTensorType(header.shape, header.type), data.size());
  HostTensor tensor(header.shape, header.type);
  StorageOrder order{
      .dims = llvm::to_vector(llvm::seq<unsigned>(header.shape.size()))};
  if (header.isFortranOrder)
    std::ranges::reverse(order.dims);
  int64_t width = getElementBytes(header.type);
  uint8_t *next = tensor.getBytes().data();
  Placement(order, header.shape,
            getRowMajorStrides(order.getPhysicalShape(header.shape)))
      .forEachOffset([&](int64_t offset) {
        StringRef element = data.substr(offset * width, width);
        next = header.isBigEndian ? llvm::copy(llvm::reverse(element), next)
                                  : llvm::copy(element, next);
      });
  return tensor;
}

llvm::Expected<HostTensor> mlir::dwconv::parseNpy(StringRef contents) {
  if (!contents.consume_front(kMagic))
    return formatError("expected a .npy file, got {0}",
                       contents.starts_with("PK")
                           ? "a zip archive (.npz or .pt)"
                           : "other contents");
  llvm::DataExtractor file(contents, /*IsLittleEndian=*/true,
                           /*AddressSize=*/0);
  llvm::DataExtractor::Cursor cursor(0);
  unsigned version = file.getU8(cursor);
  file.skip(cursor, 1);
  uint64_t length = file.getUnsigned(cursor, version == 1 ? 2 : 4);
  StringRef dictionary = file.getBytes(cursor, length);
  bool isCut = llvm::errorToBool(cursor.takeError());
  if (!contents.empty() && (version < 1 || version > 3))
    return formatError("expected .npy version 1, 2 or 3, got {0}", version);
  if (isCut)
    return formatError("expected a whole header, got the end of the file");
  llvm::Expected<Header> header = parseHeader(dictionary);
  if (!header)
    return header.takeError();
  return readElements(*header, contents.drop_front(cursor.tell()));
}

void mlir::dwconv::printNpy(const HostTensor &tensor, raw_ostream &os) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kPrefixBytes = kMagic.size() + 4;
  ArrayRef<int64_t> shape = tensor.getShape();
  std::string header = llvm::formatv(
      "{{'descr': '<{0}', 'fortran_order': False, 'shape': ({1}{2}), }",
      kTypeCodes[tensor.getType()], llvm::iterator_range(shape),
      shape.size() == 1 ? "," : "");
  header.resize(llvm::alignTo(kPrefixBytes + header.size() + 1, kAlignment) -
                    kPrefixBytes,
                ' ');
  header.back() = '\n';
  os << kMagic << '\x01' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header << llvm::toStringRef(tensor.getBytes());
}

llvm::Expected<HostTensor> mlir::dwconv::readNpyFile(StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  llvm::Expected<HostTensor> tensor = parseNpy((*file)->getBuffer());
  if (!tensor)
    return llvm::createFileError(path, tensor.takeError());
  return tensor;
}

llvm::Error mlir::dwconv::writeNpyFile(const HostTensor &tensor,
                                       StringRef path) {
  return llvm::writeToOutput(path, [&](raw_ostream &os) {
    printNpy(tensor, os);
    return llvm::Error::success();
  });
}
