// Builds arithmetic inside a kernel, written as formulas.

#include "KernelBuilder.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::dwconv;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

KernelBuilder::KernelBuilder(gpu::GPUFuncOp kernel)
    : ImplicitLocOpBuilder(kernel.getLoc(), kernel.getContext()),
      kernel(kernel) {}

void KernelBuilder::rewriteBackward(function_ref<void(Operation *)> rewrite) {
  SmallVector<Operation *> ops;
  kernel->walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](Operation *op) { ops.push_back(op); });
  ops.pop_back(); // The kernel itself.
  for (Operation *op : ops) {
    if (isOpTriviallyDead(op)) {
      op->erase();
      continue;
    }
    moveBefore(op);
    rewrite(op);
  }
}

void KernelBuilder::eraseDeadOps() {
  constants.clear();
  kernel->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  });
}

void KernelBuilder::moveBefore(Operation *op) {
  setInsertionPoint(op);
  // A name belongs to the op's result, not to the steps that compute it.
  Location location = op->getLoc();
  while (auto named = dyn_cast<NameLoc>(location))
    location = named.getChildLoc();
  setLoc(location);
}

void KernelBuilder::moveAfter(Value value) {
  setInsertionPointAfterValue(value);
  // A terminator ends the search.
  setInsertionPoint(&*std::find_if_not(getInsertionPoint(), getBlock()->end(),
                                       llvm::IsaPred<arith::ConstantOp>));
}

void KernelBuilder::replace(Operation *op, ValueRange values) {
  for (Value value : values)
    if (Operation *source = value.getDefiningOp();
        source && !isa<NameLoc>(source->getLoc()))
      source->setLoc(op->getLoc());
  op->replaceAllUsesWith(values);
  op->erase();
}

Term KernelBuilder::term(Value value) { return {*this, value}; }

Value KernelBuilder::constant(Type type, double value) {
  Type element = getElementTypeOrSelf(type);
  TypedAttr scalar;
  if (isa<FloatType>(element))
    scalar = getFloatAttr(element, value);
  else
    scalar = getIntegerAttr(element,
                            APInt(element.getIntOrFloatBitWidth(),
                                  static_cast<int64_t>(value),
                                  /*isSigned=*/true, /*implicitTrunc=*/true));
  if (auto vector = dyn_cast<VectorType>(type))
    return constant(DenseElementsAttr::get(vector, scalar));
  return constant(scalar);
}

Value KernelBuilder::constant(TypedAttr value) {
  Value &cached = constants[value];
  if (!cached) {
    auto top = OpBuilder::atBlockBegin(&kernel.front());
    cached = arith::ConstantOp::create(top, kernel.getLoc(), value);
  }
  return cached;
}

SmallVector<Value> KernelBuilder::split(ValueRange values) {
  SmallVector<Value> lanes;
  for (Value value : values) {
    int64_t count = getLaneCount(value.getType());
    DenseElementsAttr elements;
    if (count == 1)
      lanes.push_back(value);
    else if (auto joined = value.getDefiningOp<vector::FromElementsOp>())
      llvm::append_range(lanes, joined.getElements());
    else if (matchPattern(value, m_Constant(&elements)))
      for (Attribute element : elements.getValues<Attribute>())
        lanes.push_back(constant(cast<TypedAttr>(element)));
    else
      for (int64_t lane = 0; lane < count; ++lane)
        lanes.push_back(vector::ExtractOp::create(*this, value, lane));
  }
  return lanes;
}

/// Returns the vector whose lanes `lanes` are, in order, if there is one.
static Value findWhole(ValueRange lanes) {
  Value whole;
  for (auto [index, lane] : llvm::enumerate(lanes)) {
    auto extract = lane.getDefiningOp<vector::ExtractOp>();
    if (!extract || (whole && extract.getSource() != whole) ||
        !llvm::equal(extract.getStaticPosition(),
                     std::array{static_cast<int64_t>(index)}))
      return {};
    whole = extract.getSource();
  }
  return getLaneCount(whole.getType()) == std::ssize(lanes) ? whole : Value();
}

Value KernelBuilder::join(ValueRange lanes) {
  if (lanes.size() == 1)
    return lanes.front();
  if (Value whole = findWhole(lanes))
    return whole;
  auto type = VectorType::get(std::ssize(lanes), lanes.front().getType());
  return vector::FromElementsOp::create(*this, type, lanes);
}

SmallVector<Value> KernelBuilder::regroup(ValueRange values, int64_t lanes) {
  if (getLaneCount(values.front().getType()) == lanes)
    return values;
  SmallVector<Value> scalars = split(values);
  SmallVector<Value> groups;
  for (ArrayRef<Value> rest = scalars; !rest.empty();
       rest = rest.drop_front(lanes))
    groups.push_back(join(rest.take_front(lanes)));
  return groups;
}

std::optional<double> dwconv::getSplatValue(Value value) {
  if (auto broadcast = value.getDefiningOp<vector::BroadcastOp>())
    return getSplatValue(broadcast.getSource());
  if (APFloat real(0.0F); matchPattern(value, m_ConstantFloat(&real)))
    return real.convertToDouble();
  if (APInt integer; matchPattern(value, m_ConstantInt(&integer)))
    return integer.signedRoundToDouble();
  return std::nullopt;
}

Term Term::like(Term other) const {
  if (other.value)
    return other;
  return {*builder, builder->constant(getType(), other.literal)};
}

Term Term::asBits() const {
  return convert<arith::BitcastOp>(builder->getI32Type());
}
Term Term::asFloat() const {
  return convert<arith::BitcastOp>(builder->getF32Type());
}
Term Term::toInteger() const {
  return convert<arith::FPToSIOp>(builder->getI32Type());
}
Term Term::toFloat() const {
  return convert<arith::SIToFPOp>(builder->getF32Type());
}

template <typename IntegerOpT, typename FloatOpT = IntegerOpT>
static Term combine(Term a, Term b) {
  a = b.orElse(a).like(a);
  return a.isFloat() ? a.apply<FloatOpT>(b) : a.apply<IntegerOpT>(b);
}

static Term compare(Term a, Term b, CmpIPredicate integer, CmpFPredicate real) {
  a = b.orElse(a).like(a);
  return a.isFloat() ? a.compare<arith::CmpFOp>(real, b)
                     : a.compare<arith::CmpIOp>(integer, b);
}

Term dwconv::operator+(Term a, Term b) {
  return combine<arith::AddIOp, arith::AddFOp>(a, b);
}
Term dwconv::operator-(Term a, Term b) {
  return combine<arith::SubIOp, arith::SubFOp>(a, b);
}
Term dwconv::operator*(Term a, Term b) {
  return combine<arith::MulIOp, arith::MulFOp>(a, b);
}
Term dwconv::operator/(Term a, Term b) {
  return combine<arith::DivSIOp, arith::DivFOp>(a, b);
}
Term dwconv::operator&(Term a, Term b) { return combine<arith::AndIOp>(a, b); }
Term dwconv::operator|(Term a, Term b) { return combine<arith::OrIOp>(a, b); }
Term dwconv::operator^(Term a, Term b) { return combine<arith::XOrIOp>(a, b); }
Term dwconv::operator<<(Term a, Term b) { return combine<arith::ShLIOp>(a, b); }
Term dwconv::operator>>(Term a, Term b) {
  return combine<arith::ShRUIOp>(a, b);
}
Term dwconv::shiftRightSigned(Term a, Term b) {
  return combine<arith::ShRSIOp>(a, b);
}

Term dwconv::operator<(Term a, Term b) {
  return compare(a, b, CmpIPredicate::slt, CmpFPredicate::OLT);
}
Term dwconv::operator<=(Term a, Term b) {
  return compare(a, b, CmpIPredicate::sle, CmpFPredicate::OLE);
}
Term dwconv::operator>(Term a, Term b) {
  return compare(a, b, CmpIPredicate::sgt, CmpFPredicate::OGT);
}
Term dwconv::operator>=(Term a, Term b) {
  return compare(a, b, CmpIPredicate::sge, CmpFPredicate::OGE);
}
Term dwconv::isEqual(Term a, Term b) {
  return compare(a, b, CmpIPredicate::eq, CmpFPredicate::OEQ);
}
Term dwconv::isUnequal(Term a, Term b) {
  return compare(a, b, CmpIPredicate::ne, CmpFPredicate::UNE);
}

Term dwconv::operator-(Term a) {
  return a.isFloat() ? a.apply<arith::NegFOp>() : 0 - a;
}
Term dwconv::operator~(Term a) { return a ^ -1; }

Term dwconv::select(Term condition, Term yes, Term no) {
  Term typed = yes.orElse(no);
  return condition.apply<arith::SelectOp>(typed.like(yes), typed.like(no));
}

Term dwconv::isNaN(Term x) {
  return (x.asBits() & 0x7fffffff)
      .compare<arith::CmpIOp>(CmpIPredicate::ugt, 0x7f800000);
}
