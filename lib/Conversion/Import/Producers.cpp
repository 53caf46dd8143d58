// Follows a tensor back through the ops that only move or widen its elements.

#include "Producers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// What a tensor is a copy of.
struct Source {
  View view;
  /// The scalar op that the copy applies, if any.
  std::optional<OperationName> cast;

  template <typename Op>
  bool castsBy() const {
    return cast && cast->getStringRef() == Op::getOperationName();
  }
};

} // namespace

static std::optional<Source> findSource(const View &view) {
  Operation *op = view.value.getDefiningOp();
  if (op && isReshape(op)) {
    std::optional<View> source = viewAcross(op, view, op->getOperand(0));
    return source ? std::optional(Source{*source}) : std::nullopt;
  }
  std::optional<Pointwise> copy = Pointwise::describe(op);
  if (!copy || llvm::range_size(copy->getOps()) > 1)
    return std::nullopt;

  Source source;
  Value element = copy->yielded;
  for (Operation &scalar : copy->getOps()) {
    if (!isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(scalar) ||
        scalar.getResult(0) != element)
      return std::nullopt;
    source.cast = scalar.getName();
    element = scalar.getOperand(0);
  }
  const Pointwise::Input *input = copy->findInput(element);
  if (!input) {
    // A generic that yields a value from around it is a fill.
    source.view = {element};
    return source;
  }
  std::optional<Dims> loops =
      labelLoops(view, copy->resultMap, copy->unitLoops);
  std::optional<View> operand =
      loops ? viewOperand(*loops, input->map, input->value) : std::nullopt;
  if (!operand)
    return std::nullopt;
  source.view = *operand;
  return source;
}

View mlir::dwconv::traceOperand(View view, bool &isUnsigned) {
  while (std::optional<Source> source = findSource(view)) {
    auto type = dyn_cast<RankedTensorType>(source->view.value.getType());
    bool broadcasts = llvm::any_of(kAxes, [&](Axis axis) {
      return source->view.getExtent(axis) == 1 && view.getExtent(axis) != 1;
    });
    if (!type || !isElementType(type.getElementType()) || broadcasts ||
        (isUnsigned && source->castsBy<arith::ExtSIOp>()))
      break;
    isUnsigned |= source->castsBy<arith::ExtUIOp>();
    view = source->view;
  }
  return view;
}

View mlir::dwconv::traceExtra(View view, Evaluator &evaluator) {
  while (std::optional<Source> source = findSource(view)) {
    Value value = source->view.value;
    Type type = getElementTypeOrSelf(value);
    bool fits = isa<TensorType>(value.getType())
                    ? isElementType(type)
                    : type.isF32() || type.isSignlessInteger(32);
    if ((source->cast && !source->castsBy<arith::ExtFOp>()) ||
        !(fits || evaluator.evaluateUniform(value)))
      break;
    view = source->view;
  }
  return view;
}
