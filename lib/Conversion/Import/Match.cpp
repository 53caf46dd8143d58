// The checks and the remark that all kinds of convolution share.

#include "Match.h"

using namespace mlir;
using namespace mlir::dwconv;

InFlightDiagnostic mlir::dwconv::leave(Operation *op) {
  // A remark on the op itself would print it, and number its whole function.
  return emitRemark(op->getLoc()) << op->getName() << " is left to the host: ";
}

LogicalResult mlir::dwconv::checkTypes(Operation *op, Value input, Value filter,
                                       Type sum) {
  for (Type type :
       llvm::concat<Type>(SmallVector<Type>(op->getOperandTypes()),
                          SmallVector<Type>(op->getResultTypes()))) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (isa<ShapedType>(type) && (!tensor || tensor.getEncoding()))
      return leave(op) << "expected ranked tensors with no encoding, got "
                       << type;
  }
  for (Type type :
       {getElementTypeOrSelf(input), getElementTypeOrSelf(filter), sum}) {
    if (!isElementType(type))
      return leave(op) << "expected f32, f16, bf16, i32, i16 or i8, got "
                       << type;
    if (type.isFloat() != sum.isFloat())
      return leave(op) << "expected all floats or all integers, got " << type
                       << " summed as " << sum;
  }
  if (llvm::is_contained(cast<ShapedType>(filter.getType()).getShape(), 0))
    return leave(op) << "expected a filter with elements, got "
                     << filter.getType();
  return success();
}
