// Sets the dialect up, and checks its attributes on other dialects' ops.

#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Dialect/Ops.h"
#include "dwconv/Dialect/TargetSpec.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::dwconv;

#include "dwconv/Dialect/Dialect.cpp.inc"

namespace {

struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Keeps printed ops short by naming their longest attributes.
struct Aliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attr, raw_ostream &os) const final {
    if (!isa<TargetAttr>(attr))
      return AliasResult::NoAlias;
    os << "target";
    return AliasResult::OverridableAlias;
  }
};

} // namespace

void DWConvDialect::initialize() {
  registerAttributes();
  registerTypes();
  registerTensorOps();
  registerDispatchOps();
  registerKernelOps();
  registerLegalOps();
  addInterfaces<Aliases, Inliner>();
}

Operation *DWConvDialect::materializeConstant(OpBuilder &builder,
                                              Attribute value, Type type,
                                              Location loc) {
  if (isa<PackedType>(type))
    return ConstantOp::create(builder, loc, type, cast<ElementsAttr>(value));
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

template <typename Expected>
static LogicalResult expectKind(Operation *op, NamedAttribute attr,
                                StringRef kind) {
  if (isa<Expected>(attr.getValue()))
    return success();
  return op->emitError() << "expected " << attr.getName() << " to be " << kind
                         << ", got " << attr.getValue();
}

static LogicalResult refuseUnknown(Operation *op, NamedAttribute attr) {
  return op->emitError()
         << "expected an attribute that dwconv defines here, got "
         << attr.getName();
}

LogicalResult DWConvDialect::verifyOperationAttribute(Operation *op,
                                                      NamedAttribute attr) {
  if (attr.getName() == TargetAttrHelper::getNameStr())
    return expectKind<TargetAttr>(op, attr, "a #dwconv.target");
  if (attr.getName() == AbiAttrHelper::getNameStr())
    return expectKind<AbiAttr>(op, attr, "a #dwconv.abi");
  if (attr.getName() == SummaryAttrHelper::getNameStr())
    return expectKind<ArrayAttr>(op, attr, "an array of strings");
  return refuseUnknown(op, attr);
}

/// Checks an attribute that both arguments and results may have.
static LogicalResult verifyBoundaryAttribute(Operation *op, Type type,
                                             NamedAttribute attr) {
  if (attr.getName() == DWConvDialect::kViewAttrName) {
    auto packed = dyn_cast<PackedType>(type);
    if (packed ? packed.getLayout().isTexture() : !isa<RankedTensorType>(type))
      return op->emitError()
             << "expected a view to be a tensor in a buffer, got " << type;
    return expectKind<UnitAttr>(op, attr, "a unit attribute");
  }
  if (attr.getName() != DWConvDialect::kLayoutAttrName)
    return refuseUnknown(op, attr);
  auto layout = dyn_cast<LayoutAttr>(attr.getValue());
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!layout || !layout.isPlain() || !tensor ||
      tensor.getShape().size() != layout.getOrder().size())
    return op->emitError()
           << "expected a plain layout with an axis for each dimension of "
           << type << ", got " << attr.getValue();
  return success();
}

LogicalResult DWConvDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                      unsigned index,
                                                      NamedAttribute attr) {
  if (attr.getName() == kNameAttrName)
    return expectKind<StringAttr>(op, attr, "a string");
  if (attr.getName() == kUnchangingAttrName ||
      attr.getName() == kWrittenAttrName)
    return expectKind<UnitAttr>(op, attr, "a unit attribute");
  return verifyBoundaryAttribute(
      op, cast<FunctionOpInterface>(op).getArgumentTypes()[index], attr);
}

LogicalResult DWConvDialect::verifyRegionResultAttribute(Operation *op,
                                                         unsigned,
                                                         unsigned index,
                                                         NamedAttribute attr) {
  return verifyBoundaryAttribute(
      op, cast<FunctionOpInterface>(op).getResultTypes()[index], attr);
}

TargetAttr mlir::dwconv::getTarget(Operation *op) {
  for (Operation *scope = op; scope; scope = scope->getParentOp())
    if (auto target = scope->getAttrOfType<TargetAttr>(
            DWConvDialect::TargetAttrHelper::getNameStr()))
      return target;
  return TargetSpec().toAttr(op->getContext());
}
