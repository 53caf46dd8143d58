// The ops that tiling leaves in a convolution's place.

#include "dwconv/Dialect/DispatchOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace mlir::dwconv;

#define GET_OP_CLASSES
#include "dwconv/Dialect/DispatchOps.cpp.inc"

void DWConvDialect::registerDispatchOps() {
  addOperations<
#define GET_OP_LIST
#include "dwconv/Dialect/DispatchOps.cpp.inc"
      >();
}

unsigned mlir::dwconv::getNumViewSymbols(Type type) {
  return 1 + getLogicalType(type).getRank();
}

bool mlir::dwconv::isView(Value value) {
  auto function =
      dyn_cast<FunctionOpInterface>(value.getParentRegion()->getParentOp());
  if (!function)
    return false;
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner()->isEntryBlock() &&
           function.getArgAttr(argument.getArgNumber(),
                               DWConvDialect::kViewAttrName);
  return llvm::any_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return user->hasTrait<OpTrait::ReturnLike>() &&
           user->getParentOp() == function &&
           function.getResultAttr(use.getOperandNumber(),
                                  DWConvDialect::kViewAttrName);
  });
}

unsigned DispatchOp::getNumSymbols() {
  unsigned count = getSizes().size();
  for (int64_t binding : getViews().value_or(ArrayRef<int64_t>()))
    count += getNumViewSymbols(getBindings()[binding].getType());
  return count;
}

LogicalResult DispatchOp::verify() {
  auto numBindings = static_cast<int64_t>(getBindings().size());
  for (int64_t binding : getViews().value_or(ArrayRef<int64_t>()))
    if (binding < 0 || binding >= numBindings)
      return emitOpError() << "expected a view's binding below " << numBindings
                           << ", got " << binding;
  if (std::optional<ArrayRef<int64_t>> ranges = getRanges();
      ranges &&
      (std::ssize(*ranges) != 2 * numBindings ||
       llvm::any_of(*ranges, [](int64_t bytes) { return bytes < 0; })))
    return emitOpError() << "expected an offset and a size for each of "
                         << numBindings << " bindings, got " << getRangesAttr();
  if (getVariants().empty())
    return emitOpError() << "expected at least one variant, got none";

  unsigned numSymbols = getNumSymbols();
  for (VariantAttr variant : getVariants().getAsRange<VariantAttr>()) {
    AffineMap grid = variant.getGrid().getValue();
    if (grid.getNumResults() != 3 || grid.getNumDims() != 0 ||
        grid.getNumSymbols() != numSymbols)
      return emitOpError() << "expected a grid of 3 results over " << numSymbols
                           << " symbols, got " << variant.getGrid();
    IntegerSetAttr guard = variant.getGuard();
    if (guard && (guard.getValue().getNumDims() != 0 ||
                  guard.getValue().getNumSymbols() != numSymbols))
      return emitOpError() << "expected a guard over " << numSymbols
                           << " symbols, got " << guard;
  }
  return success();
}

LogicalResult DispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  size_t expected =
      getBindings().size() + getNumSymbols() + getScalars().size();
  for (VariantAttr variant : getVariants().getAsRange<VariantAttr>()) {
    auto kernel = symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
        *this, variant.getKernel());
    if (!kernel || !kernel.isKernel())
      return emitOpError() << "expected the name of a kernel, got "
                           << variant.getKernel();
    if (kernel.getNumArguments() != expected)
      return emitOpError() << "expected " << variant.getKernel() << " to take "
                           << expected << " arguments, got "
                           << kernel.getNumArguments();
  }
  return success();
}

LogicalResult RequireOp::verify() {
  IntegerSet condition = getCondition();
  if (condition.getNumDims() != 0 ||
      condition.getNumSymbols() != getSizes().size())
    return emitOpError() << "expected a condition over " << getSizes().size()
                         << " symbols, got " << getConditionAttr();
  return success();
}
