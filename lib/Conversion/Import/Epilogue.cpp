// Translates scalar code into an epilogue: 16-bit floats widen to f32, and the
// casts between floats vanish.

#include "Epilogue.h"
#include "Producers.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Returns the type that stands for `type` in an epilogue, or null.
static Type getEpilogueType(Type type) {
  if (isElementType(type))
    return type.isFloat() ? getWideType(type) : type;
  return type.isSignlessInteger(1) ? type : nullptr;
}

/// Whether `view` holds nothing to add: zeros, or no defined value.
static bool addsNothing(const View &view, Evaluator &evaluator) {
  TypedAttr uniform = evaluator.evaluateUniform(view.value);
  return view.value.getDefiningOp<tensor::EmptyOp>() ||
         (uniform && (matchPattern(uniform, m_Zero()) ||
                      matchPattern(uniform, m_AnyZeroFloat())));
}

Epilogue::Epilogue(const Match &match, Evaluator &evaluator)
    : match(match), evaluator(evaluator),
      scalarBuilder(match.op->getLoc(), match.op->getContext()) {
  scalarBuilder.setInsertionPointToEnd(&block);
  Type type = getElementTypeOrSelf(match.output.value);
  Value sum = block.addArgument(getWideType(type), match.op->getLoc());
  if (type.isInteger() && type != sum.getType())
    sum = arith::TruncIOp::create(scalarBuilder, type, sum);
  if (!addsNothing(traceExtra(match.addend, evaluator), evaluator)) {
    Value addend = materialize(addOperand(match.addend));
    sum = type.isFloat()
              ? arith::AddFOp::create(scalarBuilder, sum, addend).getResult()
              : arith::AddIOp::create(scalarBuilder, sum, addend).getResult();
  }
  result = sum;
}

Value Epilogue::materialize(Scalar scalar) {
  if (auto value = dyn_cast<Value>(scalar))
    return value;
  auto constant = cast<TypedAttr>(cast<Attribute>(scalar));
  Type type = getEpilogueType(constant.getType());
  if (!type)
    return {};
  if (auto number = dyn_cast<FloatAttr>(constant))
    constant = FloatAttr::get(type, number.getValueAsDouble());
  return arith::ConstantOp::create(scalarBuilder, constant);
}

Epilogue::Scalar Epilogue::addOperand(const View &view) {
  View source = traceExtra(view, evaluator);
  if (TypedAttr uniform = evaluator.evaluateUniform(source.value)) {
    // The trace may have passed a cast.
    if (auto number = dyn_cast<FloatAttr>(uniform))
      return FloatAttr::get(getElementTypeOrSelf(view.value),
                            number.getValueAsDouble());
    return uniform;
  }
  Type type = getElementTypeOrSelf(source.value);
  if (!isElementType(type) ||
      !isElementType(getElementTypeOrSelf(view.value)) ||
      (type == source.value.getType() && type != getWideType(type)))
    return {};
  if (!llvm::is_contained(operands, source)) {
    operands.push_back(source);
    block.addArgument(getEpilogueType(type), source.value.getLoc());
  }
  return block.getArgument(llvm::find(operands, source) - operands.begin() + 1);
}

Epilogue::Scalar Epilogue::lookup(Value value,
                                  const DenseMap<Value, Scalar> &scalars) {
  if (Scalar known = scalars.lookup(value))
    return known;
  return value.getType().isIntOrIndexOrFloat() ? addOperand({value}) : nullptr;
}

LogicalResult Epilogue::addOp(Operation &op, DenseMap<Value, Scalar> &scalars) {
  if (!isa_and_present<arith::ArithDialect, math::MathDialect>(op.getDialect()))
    return failure();
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    scalars[constant] = constant.getValue();
    return success(isa<IntegerAttr, FloatAttr>(constant.getValue()));
  }
  SmallVector<Scalar> inputs = llvm::map_to_vector(
      op.getOperands(), [&](Value value) { return lookup(value, scalars); });
  if (llvm::is_contained(inputs, Scalar()))
    return failure();
  if (llvm::all_of(inputs, llvm::IsaPred<Attribute>)) {
    SmallVector<Attribute> constants =
        llvm::map_to_vector(inputs, llvm::CastTo<Attribute>);
    if (TypedAttr folded = evaluator.fold(&op, constants)) {
      scalars[op.getResult(0)] = folded;
      return success();
    }
  }

  SmallVector<Value> values = llvm::map_to_vector(
      inputs, [&](Scalar input) { return materialize(input); });
  SmallVector<Type> types =
      llvm::map_to_vector(op.getResultTypes(), getEpilogueType);
  auto narrow = dyn_cast<arith::TruncFOp>(op);
  if (llvm::is_contained(values, nullptr) ||
      llvm::is_contained(types, nullptr) ||
      (narrow && narrow.getRoundingmode()) ||
      (isa<arith::BitcastOp>(op) &&
       op.getResult(0).getType().getIntOrFloatBitWidth() != 32))
    return failure();
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    scalars[op.getResult(0)] = values.front();
  else
    for (auto [from, to] : llvm::zip_equal(
             op.getResults(),
             clone(scalarBuilder, &op, types, values)->getResults()))
      scalars[from] = to;
  return success();
}

Epilogue::Scalar Epilogue::addBody(const Pointwise &op, ArrayRef<Scalar> inputs,
                                   Operation *&culprit) {
  DenseMap<Value, Scalar> scalars;
  for (auto [input, scalar] : llvm::zip_equal(op.inputs, inputs))
    scalars[input.element] = scalar;
  for (Operation &scalar : op.getOps()) {
    if (failed(addOp(scalar, scalars))) {
      culprit = &scalar;
      return {};
    }
  }
  return lookup(op.yielded, scalars);
}

int64_t Epilogue::countTextures(const View &view, ConvOperand::Role role,
                                TargetAttr target) const {
  Type type = getElementTypeOrSelf(view.value);
  bool isInteger = type.isInteger();
  if (!llvm::is_contained(view.getAxes(), Axis::Channel) ||
      (isInteger &&
       (role == ConvOperand::Role::Filter || !evaluator.evaluate(view.value))))
    return 0;
  Footprint footprint{Box(1), getLayout(view),
                      isInteger ? Float32Type::get(type.getContext()) : type};
  for (Axis axis : kAxes)
    footprint.extents[axis] = view.getExtent(axis);
  std::string fault;
  if (!findTextureLayout(footprint, role, target, fault))
    return 0;
  // An i32 is split over two textures.
  return type.isInteger(32) ? 2 : 1;
}

int64_t Epilogue::countBuffers(TargetAttr target, int64_t maxTextures) const {
  int64_t buffers = 2; // The input and the output.
  auto place = [&](const View &view, ConvOperand::Role role) {
    int64_t textures = countTextures(view, role, target);
    if (textures != 0 && textures <= maxTextures)
      maxTextures -= textures;
    else if (isa<TensorType>(view.value.getType()))
      ++buffers;
  };
  for (const View &operand : operands)
    place(operand, ConvOperand::Role::Extra);
  place(match.filter, ConvOperand::Role::Filter);
  return buffers;
}

/// Returns `value` and all that it is computed from.
static llvm::SetVector<Value> findLive(Value value) {
  llvm::SetVector<Value> live;
  live.insert(value);
  for (size_t next = 0; next < live.size(); ++next)
    if (Operation *op = live[next].getDefiningOp())
      live.insert_range(op->getOperands());
  return live;
}

static bool isLive(Operation *op, const llvm::SetVector<Value> &live) {
  return llvm::any_of(op->getResults(),
                      [&](Value result) { return live.contains(result); });
}

/// Finds the per-channel operand that is added to the sum before all else.
BlockArgument Epilogue::findBias(const llvm::SetVector<Value> &live) {
  auto getOnlyUser = [&](Value value) -> Operation * {
    auto users = llvm::make_filter_range(
        value.getUsers(), [&](Operation *user) { return isLive(user, live); });
    return llvm::hasSingleElement(users) ? *users.begin() : nullptr;
  };
  Value sum = block.getArgument(0);
  Operation *add = getOnlyUser(sum);
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(add))
    return {};
  auto term = dyn_cast<BlockArgument>(
      add->getOperand(add->getOperand(0) == sum ? 1 : 0));
  if (!term || getOnlyUser(term) != add)
    return {};
  const View &view = operands[term.getArgNumber() - 1];
  return view.getAxes() == ArrayRef(Axis::Channel) ? term : nullptr;
}

ConvOp Epilogue::build(OpBuilder &builder, Location loc, ConvSpec spec,
                       Scalar yielded) {
  Value last = materialize(yielded);
  llvm::SetVector<Value> live = findLive(last);
  BlockArgument bias = findBias(live);
  SmallVector<Value> arguments = {block.getArgument(0)};
  for (auto [view, element] :
       llvm::zip_equal(operands, block.getArguments().drop_front())) {
    if (!live.contains(element))
      continue;
    // A full-size operand keeps its unit axes, and so needs no reshape.
    bool isFull = element != bias && view.getAxes().size() > 1 &&
                  view.getAxes().size() == match.output.getAxes().size();
    LayoutAttr layout = getLayout(view, isFull ? match.axes : ArrayRef<Axis>());
    LaidValue operand = layOut(builder, loc, view, layout, evaluator);
    if (element == bias) {
      spec.bias = operand;
    } else {
      spec.extras.push_back(operand);
      arguments.push_back(element);
    }
  }

  auto conv = ConvOp::create(builder, loc, spec);
  Block *body = conv.addEpilogueBlock();
  auto bodyBuilder = OpBuilder::atBlockEnd(body);
  IRMapping mapping;
  mapping.map(arguments, body->getArguments());
  for (Operation &op : block) {
    if (bias && llvm::is_contained(op.getOperands(), bias))
      mapping.map(op.getResult(0), body->getArgument(0));
    else if (isLive(&op, live))
      bodyBuilder.clone(op, mapping);
  }
  if (mapping.lookup(last) == body->getArgument(0))
    body->erase();
  else
    YieldOp::create(bodyBuilder, loc, mapping.lookup(last));
  return conv;
}

LaidValue mlir::dwconv::layOut(OpBuilder &builder, Location loc, View view,
                               LayoutAttr layout, Evaluator &evaluator) {
  auto elements =
      dyn_cast_if_present<DenseElementsAttr>(evaluator.evaluate(view.value));
  if (!elements)
    return reshapeToLayout(builder, loc, view, layout);
  SmallVector<int64_t> shape = llvm::map_to_vector(
      layout.getOrder(), [&](Axis axis) { return view.getExtent(axis); });
  elements = elements.reshape(elements.getType().clone(shape));
  auto original = view.value.getDefiningOp<arith::ConstantOp>();
  if (original && original.getValue() == elements)
    return {original, layout};
  return {arith::ConstantOp::create(builder, loc, elements), layout};
}
