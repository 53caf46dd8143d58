// The ops that legalization leaves in kernels.

#include "dwconv/Dialect/LegalOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

#define GET_OP_CLASSES
#include "dwconv/Dialect/LegalOps.cpp.inc"

void DWConvDialect::registerLegalOps() {
  addOperations<
#define GET_OP_LIST
#include "dwconv/Dialect/LegalOps.cpp.inc"
      >();
}

int64_t dwconv::getLaneCount(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Type dwconv::getLanesType(Type element, int64_t lanes) {
  return lanes == 1 ? element : VectorType::get(lanes, element);
}

int64_t dwconv::getByteSize(Type type) {
  return getLaneCount(type) *
         getElementTypeOrSelf(type).getIntOrFloatBitWidth() / 8;
}

Type dwconv::getRegisterType(Type unit) {
  return getLanesType(getWideType(getElementTypeOrSelf(unit)),
                      getLaneCount(unit));
}

bool dwconv::isShared(Value buffer) {
  return gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(
      cast<MemRefType>(buffer.getType()));
}

int64_t dwconv::getUnitCount(Value array, Type unit) {
  auto type = cast<MemRefType>(array.getType());
  return llvm::divideCeilSigned(type.getNumElements() *
                                    getByteSize(type.getElementType()),
                                getByteSize(unit));
}

bool dwconv::usesMatrices(Operation *op) {
  auto stopAtMatrix = [](Operation *each) {
    return llvm::any_of(each->getResultTypes(),
                        llvm::IsaPred<gpu::MMAMatrixType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->walk(stopAtMatrix).wasInterrupted();
}

InFlightDiagnostic dwconv::emitIllegalOp(Operation *op) {
  return emitError(op->getLoc())
         << "expected an op of legal kernel IR, got '" << op->getName() << "'";
}

Type dwconv::getAccessUnit(Operation *op) {
  return TypeSwitch<Operation *, Type>(op)
      .Case<ReadOp, WriteOp>([](auto access) { return access.getUnit(); })
      .Case([](WriteBitsOp write) { return write.getValue().getType(); })
      .Default(Type());
}

static LogicalResult verifyValueType(Operation *op, Type expected, Type type) {
  if (type != expected)
    return op->emitOpError()
           << "expected a value of type " << expected << ", got " << type;
  return success();
}

LogicalResult ReadOp::verify() {
  return verifyValueType(*this, getRegisterType(getUnit()), getType());
}

LogicalResult WriteOp::verify() {
  return verifyValueType(*this, getRegisterType(getUnit()),
                         getValue().getType());
}

LogicalResult UnpackHalvesOp::verify() {
  int64_t expected = getType().getNumElements() / 2;
  if (std::ssize(getWords()) != expected)
    return emitOpError() << "expected " << expected << " words, got "
                         << getWords().size();
  return success();
}
