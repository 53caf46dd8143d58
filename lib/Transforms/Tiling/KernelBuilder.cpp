// Writes the body of a kernel: its scopes, and the values of its indices.

#include "KernelBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

KernelBuilder::KernelBuilder(gpu::GPUFuncOp kernel)
    : ImplicitLocOpBuilder(UnknownLoc::get(kernel.getContext()),
                           kernel.getContext()),
      kernel(kernel) {
  setInsertionPointToEnd(&kernel.front());
}

Location KernelBuilder::named(const Twine &name) {
  return NameLoc::get(getStringAttr(name));
}

Value KernelBuilder::addSharedArray(StringRef name, Type elementType,
                                    int64_t size) {
  auto workgroup = getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  auto type = MemRefType::get({size}, elementType, MemRefLayoutAttrInterface(),
                              workgroup);
  return kernel.addWorkgroupAttribution(type, named(name));
}

Index KernelBuilder::getParameter(Value value, unsigned symbol,
                                  Interval range) {
  return arena.addLeaf({.kind = IndexNode::Kind::Leaf,
                        .range = range,
                        .value = value,
                        .symbol = symbol});
}

Index KernelBuilder::addLeaf(Value value, Interval range,
                             std::optional<Index> bound) {
  return arena.addLeaf({.kind = IndexNode::Kind::Leaf,
                        .range = range,
                        .bound = bound,
                        .value = value,
                        .depth = static_cast<unsigned>(scopes.size())});
}

Index KernelBuilder::getId(Value id, Index count, StringRef name) {
  Value value =
      arith::IndexCastOp::create(*this, named(name), getI32Type(), id);
  return addLeaf(value, {0, count.getRange().max - 1}, count);
}

Index KernelBuilder::assumeBelow(Index index, Index count, const Twine &name) {
  int64_t most = std::min(index.getRange().max, count.getRange().max - 1);
  if (most <= 0 || index.getConstant())
    return index.getConstant().value_or(0);
  Value value = getValue(index);
  if (isa<UnknownLoc>(value.getLoc()))
    value.setLoc(named(name));
  return addLeaf(value, {0, most}, count);
}

Value KernelBuilder::getConstant(TypedAttr value, int64_t lanes) {
  if (lanes > 1)
    value =
        DenseElementsAttr::get(VectorType::get(lanes, value.getType()), value);
  Value &constant = constants[value];
  if (!constant) {
    InsertionGuard guard(*this);
    if (lastConstant)
      setInsertionPointAfter(lastConstant);
    else
      setInsertionPointToStart(&kernel.front());
    lastConstant = arith::ConstantOp::create(*this, value);
    constant = lastConstant->getResult(0);
  }
  return constant;
}

Value KernelBuilder::getZero(Type type) {
  return getConstant(getZeroAttr(type));
}

Value KernelBuilder::getValue(Index index) {
  if (std::optional<int64_t> constant = index.getConstant())
    return getConstant(getI32IntegerAttr(static_cast<int32_t>(*constant)));
  return getValue(index.getSum(), index.getOffset());
}

Value KernelBuilder::getValue(Condition condition) {
  return condition.getNode() ? getValue(condition.getNode(), 0)
                             : getConstant(getBoolAttr(condition.isTrue()));
}

template <typename Op, typename... Args>
Value KernelBuilder::createAt(unsigned depth, Args... args) {
  InsertionGuard guard(*this);
  if (depth < scopes.size())
    setInsertionPoint(scopes[depth]);
  return Op::create(*this, args...);
}

Value KernelBuilder::getValue(const IndexNode *node, int64_t offset) {
  if (Value known = values.lookup({node, offset}))
    return known;
  Value value;
  if (offset == 0) {
    value = computeNode(*node);
  } else {
    // The constant comes last, where drivers fold it into the access.
    Value base = getValue(node, 0);
    value = createAt<arith::AddIOp>(node->depth, base, getValue(Index(offset)));
  }
  return values[{node, offset}] = value;
}

Value KernelBuilder::computeNode(const IndexNode &node) {
  using Kind = IndexNode::Kind;
  if (node.kind == Kind::Leaf)
    return node.value;
  if (node.terms.size() == 1) {
    auto [term, factor] = node.terms.front();
    Value value = getValue(term, 0);
    return factor == 1 ? value
                       : createAt<arith::MulIOp>(node.depth, value,
                                                 getValue(Index(factor)));
  }

  ArrayRef<IndexNode::Term> terms = node.terms;
  Value lhs =
      getValue(terms.empty() ? node.lhs : arena.getSum(terms.drop_back()));
  Value rhs = getValue(terms.empty() ? node.rhs : arena.getSum(terms.back()));
  switch (node.kind) {
  case Kind::Leaf:
  case Kind::Sum:
    return createAt<arith::AddIOp>(node.depth, lhs, rhs);
  case Kind::Product:
    return createAt<arith::MulIOp>(node.depth, lhs, rhs);
  case Kind::Quotient:
    return createAt<arith::DivUIOp>(node.depth, lhs, rhs);
  case Kind::Remainder:
    return createAt<arith::RemUIOp>(node.depth, lhs, rhs);
  case Kind::Min:
    return createAt<arith::MinSIOp>(node.depth, lhs, rhs);
  case Kind::UnsignedMin:
    return createAt<arith::MinUIOp>(node.depth, lhs, rhs);
  case Kind::Max:
    return createAt<arith::MaxSIOp>(node.depth, lhs, rhs);
  case Kind::Less:
    return createAt<arith::CmpIOp>(node.depth, arith::CmpIPredicate::slt, lhs,
                                   rhs);
  case Kind::UnsignedLess:
    return createAt<arith::CmpIOp>(node.depth, arith::CmpIPredicate::ult, lhs,
                                   rhs);
  case Kind::And:
    return createAt<arith::AndIOp>(node.depth, lhs, rhs);
  }
  llvm_unreachable("unknown kind of index");
}

Value KernelBuilder::select(Condition condition, Value ifTrue, Value ifFalse) {
  if (!condition.getNode() || ifTrue == ifFalse)
    return condition.isFalse() ? ifFalse : ifTrue;
  return arith::SelectOp::create(*this, getValue(condition), ifTrue, ifFalse);
}

void KernelBuilder::buildScope(Operation *op, Block *block,
                               function_ref<void()> body) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(block);
  scopes.push_back(op);
  body();
  scopes.pop_back();
}

void KernelBuilder::ifThen(Condition condition, function_ref<void()> body) {
  if (condition.isTrue())
    return body();
  if (!condition.isFalse())
    ifThen(getValue(condition), body);
}

void KernelBuilder::ifThen(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(*this, condition, /*withElseRegion=*/false);
  buildScope(branch, branch.thenBlock(), body);
}

void KernelBuilder::loop(StringRef name, Index begin, Index end,
                         MutableArrayRef<Value> carried,
                         function_ref<void(Index)> body) {
  Condition runs = isLess(begin, end);
  if (runs.isFalse())
    return;
  if (runs.isTrue() && isLess(begin + 1, end).isFalse())
    return body(begin);

  // Each call may create ops, so their order must not be left to the compiler.
  Value first = getValue(begin);
  Value last = getValue(end);
  Value stride = getValue(Index(1));
  auto op = scf::ForOp::create(*this, first, last, stride, carried);
  op.getInductionVar().setLoc(named(name));
  buildScope(op, op.getBody(), [&] {
    for (auto [value, argument] :
         llvm::zip_equal(carried, op.getRegionIterArgs())) {
      argument.setLoc(named("sum"));
      value = argument;
    }
    Interval range = {std::max<int64_t>(begin.getRange().min, 0),
                      end.getRange().max - 1};
    body(addLeaf(op.getInductionVar(), range, end));
    if (!carried.empty())
      scf::YieldOp::create(*this, carried);
  });
  llvm::copy(op.getResults(), carried.begin());
}
