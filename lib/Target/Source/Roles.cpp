// Finds a name for each value that has none, from what it is made of and used
// for.

#include "Roles.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::dwconv::source {

namespace {
/// The last words that mark a name as being about an axis, and its coordinate.
struct AxisWords {
  StringRef letter;
  StringRef extent;
  StringRef coordinate;
};
} // namespace

static constexpr std::array<AxisWords, 5> kAxes = {{
    {"n", "batch", "image"},
    {"c", "channels", "channel"},
    {"d", "depth", "plane"},
    {"h", "height", "row"},
    {"w", "width", "column"},
}};

static unsigned getAxes(StringRef name) {
  StringRef word = name.substr(name.rfind('_') + 1);
  for (auto [index, axis] : llvm::enumerate(kAxes))
    if (word == axis.letter || word == axis.extent)
      return 1U << index;
  return 0;
}

StringRef Roles::getGivenName(Value value) {
  auto named = dyn_cast<NameLoc>(value.getLoc());
  return named ? named.getName().getValue() : StringRef();
}

void Roles::inheritFromOperands(Operation *op) {
  unsigned inherited = 0;
  for (Value operand : op->getOperands())
    inherited |= roles.lookup(operand).axes;
  auto note = [&](Value value) {
    unsigned own = getAxes(getGivenName(value));
    roles[value].axes = own != 0 ? own : inherited;
  };
  llvm::for_each(op->getResults(), note);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    note(loop.getInductionVar());
}

void Roles::passToOperands(Operation *op) {
  if (getAccessUnit(op) || isa<LoadTexelOp, StoreTexelOp>(op)) {
    const Resource *resource = &signature.getResource(op->getOperand(0));
    for (OpOperand &operand : op->getOpOperands().drop_front()) {
      bool isPosition = isa<LoadTexelOp, StoreTexelOp>(op)
                            ? operand.get().getType().isInteger()
                            : operand.getOperandNumber() == 1;
      if (isPosition)
        roles[operand.get()].addressed = resource;
      else
        roles[operand.get()].isWritten = true;
    }
    return;
  }
  if (op->getNumResults() != 1)
    return;
  Role result = roles.lookup(op->getResult(0));
  for (Value operand : op->getOperands()) {
    Role &role = roles[operand];
    role.isCompared |= result.isCompared ||
                       isa<arith::CmpIOp, arith::MinUIOp, arith::MinSIOp,
                           arith::MaxSIOp, arith::DivUIOp, arith::RemUIOp>(op);
    role.isWritten |= result.isWritten;
    if (result.addressed)
      role.addressed = result.addressed;
  }
}

Roles::Roles(gpu::GPUFuncOp kernel, const Signature &signature)
    : signature(signature) {
  for (const KernelParameter &parameter : signature.interface.parameters)
    if (parameter.argument)
      roles[kernel.getArgument(*parameter.argument)].axes =
          getAxes(parameter.name);
  kernel.getBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { inheritFromOperands(op); });
  kernel->walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](Operation *op) { passToOperands(op); });
}

static std::string getStem(const Resource &resource) {
  return resource.binding ? resource.binding->name : resource.name;
}

std::string Roles::getName(Value value) const {
  if (StringRef given = getGivenName(value); !given.empty())
    return given.str();
  Operation *source = value.getDefiningOp();
  if (isa_and_present<ReadOp, LoadTexelOp>(source))
    return getStem(signature.getResource(source->getOperand(0))) + "_raw";

  Role role = roles.lookup(value);
  std::string coordinate;
  if (llvm::has_single_bit(role.axes))
    coordinate = kAxes[llvm::countr_zero(role.axes)].coordinate;
  Type element = getElementTypeOrSelf(value);
  if (element.isFloat())
    return role.isWritten ? "result" : "value";
  if (element.isInteger(1)) {
    if (coordinate.empty())
      return isa_and_present<arith::CmpFOp>(source) ? "flag" : "valid";
    return coordinate + "_inside";
  }
  bool isClamped =
      isa_and_present<arith::MinUIOp, arith::MinSIOp, arith::MaxSIOp>(source);
  if (role.isCompared || isClamped)
    return coordinate.empty() ? "index" : coordinate;
  if (role.addressed)
    return getStem(*role.addressed) + "_at";
  return role.isWritten ? "result" : "number";
}

} // namespace mlir::dwconv::source
