// What a tensor's memory holds: another tensor's elements, or a constant's.

#include "dwconv/Transforms/Packing/Values.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlir::dwconv;

bool dwconv::isAlias(Operation *op) {
  if (auto reshape = dyn_cast<tensor::ReshapeOp>(op))
    return reshape.getType().hasStaticShape();
  return isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
      op);
}

Value dwconv::stripAliases(Value value) {
  while (value.getDefiningOp() && isAlias(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

uint64_t dwconv::countElements(ArrayRef<int64_t> extents) {
  uint64_t count = 1;
  for (int64_t extent : llvm::make_filter_range(extents, ShapedType::isStatic))
    count = llvm::SaturatingMultiply<uint64_t>(count, extent);
  return count;
}

uint64_t dwconv::countBytes(ShapedType type) {
  return llvm::SaturatingMultiply<uint64_t>(countElements(type.getShape()),
                                            type.getElementTypeBitWidth() / 8);
}

FailureOr<std::vector<uint8_t>> dwconv::getConstantBytes(ElementsAttr value,
                                                         Location loc) {
  ShapedType type = value.getShapedType();
  uint64_t size = countBytes(type);
  if (size > kMaxConstantBytes)
    return emitError(loc) << "expected a constant of at most "
                          << kMaxConstantBytes << " bytes, got " << type;

  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value)) {
    // A splat stores one element.
    ArrayRef<char> stored = dense.getRawData();
    std::vector<uint8_t> bytes;
    bytes.reserve(size);
    while (bytes.size() < size)
      llvm::append_range(bytes, stored);
    return bytes;
  }
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  if (!resource)
    return emitError(loc)
           << "expected a 'dense' or 'dense_resource' constant, got " << value;
  ArrayRef<char> stored = resource.getData();
  if (stored.size() != size)
    return emitError(loc) << "expected " << size << " bytes in the resource '"
                          << resource.getRawHandle().getKey() << "', got "
                          << stored.size();
  return std::vector<uint8_t>(stored.begin(), stored.end());
}
