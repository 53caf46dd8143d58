// The memory accesses that tiling writes into kernels.

#include "dwconv/Dialect/KernelOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::dwconv;

#define GET_OP_CLASSES
#include "dwconv/Dialect/KernelOps.cpp.inc"

void DWConvDialect::registerKernelOps() {
  addOperations<
#define GET_OP_LIST
#include "dwconv/Dialect/KernelOps.cpp.inc"
      >();
}

static int64_t countElements(TypeRange types) {
  int64_t count = 0;
  for (Type type : types) {
    auto vector = dyn_cast<VectorType>(type);
    count += vector ? vector.getNumElements() : 1;
  }
  return count;
}

static LogicalResult verifyAccess(Operation *op, MemRefType buffer,
                                  TypeRange types) {
  Type wide = getWideType(buffer.getElementType());
  if (types.empty() || !llvm::all_equal(types) ||
      getElementTypeOrSelf(types.front()) != wide)
    return op->emitOpError() << "expected values of one type made of " << wide
                             << ", got (" << types << ")";
  int64_t count = countElements(types);
  if (!llvm::isPowerOf2_64(count) ||
      count * buffer.getElementTypeBitWidth() > kMaxAccessBytes * 8)
    return op->emitOpError() << "expected a power of two of elements within "
                             << kMaxAccessBytes << " bytes, got " << count;
  return success();
}

int64_t LoadOp::getNumElements() {
  return countElements(getValues().getTypes());
}
int64_t StoreOp::getNumElements() {
  return countElements(getValues().getTypes());
}
LogicalResult LoadOp::verify() {
  return verifyAccess(*this, getBuffer().getType(), getValues().getTypes());
}
LogicalResult StoreOp::verify() {
  return verifyAccess(*this, getBuffer().getType(), getValues().getTypes());
}

template <typename Op>
static LogicalResult verifyTexelAccess(Op op) {
  unsigned rank = op.getTexture().getType().getRank();
  if (op.getCoordinates().size() != rank)
    return op.emitOpError() << "expected " << rank << " coordinates, got "
                            << op.getCoordinates().size();
  return success();
}

LogicalResult LoadTexelOp::verify() { return verifyTexelAccess(*this); }
LogicalResult StoreTexelOp::verify() { return verifyTexelAccess(*this); }
