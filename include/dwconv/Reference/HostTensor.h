// A tensor's logical values in host memory.

#ifndef DWCONV_REFERENCE_HOSTTENSOR_H
#define DWCONV_REFERENCE_HOSTTENSOR_H

#include "dwconv-c/Runtime.h"
#include "mlir/IR/Types.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir::dwconv {

/// The type as MLIR spells it, such as "f16".
StringRef getElementName(dwconv_element_type type);
int64_t getElementBytes(dwconv_element_type type);
bool isFloatElement(dwconv_element_type type);

/// These return nullopt for a type that dwconv lacks.
std::optional<dwconv_element_type> parseElementType(StringRef name);
std::optional<dwconv_element_type> toElementType(Type type);

/// Spells a shape and type as tensor flags do: `1x8x?x4xf16`, or `f32`.
std::string spellTensorType(ArrayRef<int64_t> shape, dwconv_element_type type);

/// Fails unless a tensor has the expected type, whose extents may be dynamic.
llvm::Error checkTensorType(ArrayRef<int64_t> expectedShape,
                            dwconv_element_type expectedType,
                            ArrayRef<int64_t> shape, dwconv_element_type type);

/// Fails if an extent is negative, or the size is past `HostTensor::kMaxBytes`.
llvm::Expected<int64_t> countTensorBytes(ArrayRef<int64_t> shape,
                                         dwconv_element_type type);

/// Elements in row-major order. The shape is that of the value's MLIR type, so
/// a packed tensor's is logical. A scalar has rank 0.
class HostTensor {
public:
  /// Holds zeros. The shape must be one that fits in memory.
  HostTensor(ArrayRef<int64_t> shape, dwconv_element_type type);

  /// Like the constructor, for a shape that a user chose: refuses one that is
  /// negative or past `kMaxBytes`.
  static llvm::Expected<HostTensor> create(ArrayRef<int64_t> shape,
                                           dwconv_element_type type);
  static HostTensor getScalar(double value, dwconv_element_type type);

  static constexpr int64_t kMaxBytes = int64_t{1} << 34;

  ArrayRef<int64_t> getShape() const { return shape; }
  dwconv_element_type getType() const { return type; }
  std::string getTypeName() const { return spellTensorType(shape, type); }
  /// The number of elements.
  int64_t size() const { return count; }

  ArrayRef<uint8_t> getBytes() const { return bytes; }
  MutableArrayRef<uint8_t> getBytes() { return bytes; }

  /// Integers are read as signed.
  double get(int64_t index) const;
  /// Floats round to the nearest even, and integers wrap.
  void set(int64_t index, double value);

private:
  SmallVector<int64_t> shape;
  dwconv_element_type type;
  int64_t count;
  std::vector<uint8_t> bytes;
};

} // namespace mlir::dwconv

#endif // DWCONV_REFERENCE_HOSTTENSOR_H
