// Grows an epilogue over a convolution's users, in the order of their block.
//
// After each op, the run may end if no earlier value has a use left. So both
// sides of a diamond, such as `x * sigmoid(x)`, join or neither does.

#include "Consumers.h"
#include "Sizes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <map>

using namespace mlir;
using namespace mlir::dwconv;

/// One fewer than `dwconv-fit-bindings` may use, since it keeps room for two.
static constexpr int64_t kMaxTextures = 7;

namespace {

class Fuser {
public:
  Fuser(const Match &match, Epilogue &epilogue, const Positions &positions,
        bool hasTextures)
      : match(match), epilogue(epilogue), positions(positions),
        target(getTarget(match.op)),
        maxTextures(hasTextures ? kMaxTextures : 0) {}

  Fused run();

private:
  void add(const Fused &value);
  std::optional<Fused> absorb(Operation *op);
  std::optional<Fused> absorb(Operation *op, const Pointwise &pointwise);
  std::optional<Fused> absorb(tensor::ExtractSliceOp op);
  Epilogue::Scalar getElement(const Pointwise &op,
                              const Pointwise::Input &input, const Dims &loops);
  bool canEndAt(Value value);

  /// Records why the run cannot end after the current op.
  template <typename... Parts>
  std::nullopt_t refuse(const Parts &...parts) {
    reason.clear();
    llvm::raw_string_ostream stream(reason);
    ((stream << parts), ...);
    return std::nullopt;
  }

  const Match &match;
  Epilogue &epilogue;
  const Positions &positions;
  TargetAttr target;
  int64_t maxTextures;

  DenseMap<Value, Fused> values;
  /// The users still to visit, by position.
  std::map<size_t, Operation *> users;
  /// Uses of `values` by ops that have not been absorbed.
  int64_t openUses = 0;
  SmallVector<Crop, 1> crops;
  std::string reason;
};

} // namespace

/// Whether `use` needs the elements, and not only a size that can be had
/// without them.
static bool needsElements(OpOperand &use) {
  auto dim = dyn_cast<tensor::DimOp>(use.getOwner());
  return !dim || !dim.getConstantIndex() ||
         !canResolveSizes(use.get().getDefiningOp());
}

void Fuser::add(const Fused &value) {
  values[value.view.value] = value;
  for (OpOperand &use :
       llvm::make_filter_range(value.view.value.getUses(), needsElements)) {
    ++openUses;
    Operation *user = use.getOwner();
    if (user->getBlock() == match.op->getBlock() && positions.contains(user))
      users[positions.at(user)] = user;
  }
}

/// Whether two views of one tensor agree on where each element lies.
static bool agree(const View &lhs, const View &rhs) {
  return llvm::all_of_zip(lhs.dims, rhs.dims, [](const Dim &a, const Dim &b) {
    return a.axis == b.axis || (a.isUnit() && b.isUnit());
  });
}

Epilogue::Scalar Fuser::getElement(const Pointwise &op,
                                   const Pointwise::Input &input,
                                   const Dims &loops) {
  std::optional<View> view = viewOperand(loops, input.map, input.value);
  auto known = values.find(input.value);
  if (!view || (known != values.end() && !agree(*view, known->second.view))) {
    refuse("expected operands indexed by the result's axes, got ", input.map);
    return {};
  }
  if (known != values.end())
    return known->second.element;
  auto type = dyn_cast<ShapedType>(input.value.getType());
  if (op.broadcastsAtRunTime && type && !type.hasStaticShape()) {
    refuse("expected an operand whose broadcast is static, got ", type);
    return {};
  }
  Epilogue::Scalar element = epilogue.addOperand(*view);
  if (!element)
    refuse("expected operands that a kernel can take, got ",
           input.value.getType());
  return element;
}

std::optional<Fused> Fuser::absorb(Operation *op, const Pointwise &pointwise) {
  const Pointwise::Input *first =
      llvm::find_if(pointwise.inputs, [&](const Pointwise::Input &input) {
        return values.contains(input.value);
      });
  if (first == pointwise.inputs.end())
    return refuse();
  std::optional<Dims> loops =
      labelLoops(values.at(first->value).view, first->map, pointwise.unitLoops);
  std::optional<View> result =
      loops ? viewOperand(*loops, pointwise.resultMap, op->getResult(0))
            : std::nullopt;
  if (!loops || !result)
    return refuse("expected one result for each of the convolution's, got ",
                  op->getResult(0).getType());

  SmallVector<Epilogue::Scalar> elements;
  for (const Pointwise::Input &input : pointwise.inputs) {
    elements.push_back(getElement(pointwise, input, *loops));
    if (!elements.back())
      return std::nullopt;
  }
  Operation *culprit = op;
  Epilogue::Scalar element = epilogue.addBody(pointwise, elements, culprit);
  if (!element)
    return refuse("expected 'arith' and 'math' ops on at most 32 bits, got '",
                  culprit->getName(), "'");
  if (int64_t buffers = epilogue.countBuffers(target, maxTextures);
      buffers > target.getMaxBuffers())
    return refuse("expected a layer to bind at most the target's ",
                  target.getMaxBuffers(), " buffers, got ", buffers);
  return Fused{*result, element};
}

std::optional<Fused> Fuser::absorb(tensor::ExtractSliceOp op) {
  // No other value may go on in the coordinates from before the slice.
  if (openUses != 1 || !op.hasUnitStride() || !canResolveSizes(op))
    return refuse();
  Fused cropped = values.at(op.getSource());
  View whole = std::exchange(cropped.view, {op.getResult()});
  for (auto [index, dim] : llvm::enumerate(whole.dims)) {
    auto position = static_cast<int64_t>(index);
    cropped.view.dims.push_back(dim);
    if (isExtentOf(op.getMixedSizes()[index], whole.value, position))
      continue;
    if (!dim.axis || !llvm::is_contained(kSpatialAxes, *dim.axis) ||
        whole.isSplit(dim) || epilogue.readsAlong(*dim.axis) ||
        op.getStaticSizes()[index] == 0)
      return refuse();
    cropped.view.dims.back().extent = op.getStaticSizes()[index];
    crops.push_back({*dim.axis, op, position});
  }
  return cropped;
}

std::optional<Fused> Fuser::absorb(Operation *op) {
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return absorb(slice);
  if (isReshape(op)) {
    const Fused &source = values.at(op->getOperand(0));
    std::optional<View> view = viewAcross(op, source.view, op->getResult(0));
    return view ? std::optional(Fused{*view, source.element}) : refuse();
  }
  if (std::optional<Pointwise> pointwise = Pointwise::describe(op))
    return absorb(op, *pointwise);
  if (isa<tosa::RescaleOp>(op))
    return refuse("expected constant zero points, exact rounding and at most "
                  "32 bits, got "
                  "another form");
  if (isa<tosa::MulOp, tosa::NegateOp, tosa::TableOp>(op))
    return refuse(
        "expected arithmetic with constant parameters, got another form");
  return refuse();
}

bool Fuser::canEndAt(Value value) {
  Type type = getElementTypeOrSelf(value);
  if (openUses != llvm::count_if(value.getUses(), needsElements))
    refuse("expected the only use of its operand, got another use");
  else if (!isElementType(type))
    refuse("expected a result of f32, f16, bf16, i32, i16 or i8, got ", type);
  else
    return true;
  return false;
}

Fused Fuser::run() {
  Fused end{match.output, epilogue.getResult()};
  add(end);
  // The op that best explains why the run ends at `end`.
  Operation *left = nullptr;
  std::string cause;
  while (!users.empty()) {
    Operation *op = users.extract(users.begin()).mapped();
    std::optional<Fused> value = absorb(op);
    if (value) {
      openUses -= llvm::count_if(op->getOperands(),
                                 [&](Value v) { return values.contains(v); });
      add(*value);
    }
    if (value && canEndAt(value->view.value)) {
      end = {value->view, value->element, crops};
      left = nullptr;
      continue;
    }
    if (!reason.empty() && (!left || !value) && !isReshape(op)) {
      left = op;
      cause = reason;
    }
    if (!value)
      break;
  }
  if (left)
    leave(left) << cause;
  return end;
}

Fused mlir::dwconv::fuseConsumers(const Match &match, Epilogue &epilogue,
                                  const Positions &positions,
                                  bool hasTextures) {
  return Fuser(match, epilogue, positions, hasTextures).run();
}
