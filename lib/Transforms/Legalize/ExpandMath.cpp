// Expands arith, math and vector ops to the primitives that every target has.

#include "Elementary.h"
#include "dwconv/Transforms/Legalize/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

namespace mlir::dwconv {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "dwconv/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using arith::CmpFPredicate;

/// Whether `x` is a constant other than NaN.
static bool isKnownNumber(Term x) {
  std::optional<double> value = getSplatValue(x);
  return value && !std::isnan(*value);
}

namespace {
enum class Extreme : uint8_t { Smaller, Larger };
enum class NaNs : uint8_t { Propagate, Ignore };
} // namespace

/// A minimum or maximum. Against a constant it is a compare and a select.
template <Extreme Wanted, NaNs Rule>
static Term pick(Term a, Term b) {
  if (isKnownNumber(a))
    std::swap(a, b);
  bool isLarger = Wanted == Extreme::Larger;
  if constexpr (Rule == NaNs::Propagate) {
    Term takeB = isLarger ? a <= b : a >= b;
    // Unless it was asked to keep NaNs, a driver turns this into an instruction
    // that drops them.
    if (!getTarget(a.getBuilder().getBlock()->getParentOp())
             .has(Feature::PreserveNaN))
      takeB = takeB & ~isNaN(a);
    return select(isKnownNumber(b) ? takeB : takeB | isNaN(b), b, a);
  } else {
    Term takeA = isLarger ? a > b : a < b;
    return select(isKnownNumber(b) ? takeA : takeA | isNaN(b), a, b);
  }
}

/// Returns the comparison, or nothing if `predicate` is a primitive.
static std::optional<Term> expandComparison(CmpFPredicate predicate, Term a,
                                            Term b) {
  switch (predicate) {
  case CmpFPredicate::ONE:
    return (a < b) | (a > b);
  case CmpFPredicate::UEQ:
    return ~((a < b) | (a > b));
  case CmpFPredicate::UGT:
    return ~(a <= b);
  case CmpFPredicate::UGE:
    return ~(a < b);
  case CmpFPredicate::ULT:
    return ~(a >= b);
  case CmpFPredicate::ULE:
    return ~(a > b);
  case CmpFPredicate::UNO:
    return isNaN(a) | isNaN(b);
  case CmpFPredicate::ORD:
    return ~(isNaN(a) | isNaN(b));
  case CmpFPredicate::AlwaysTrue:
  case CmpFPredicate::AlwaysFalse:
    return (a < b).like(predicate == CmpFPredicate::AlwaysTrue ? 1 : 0);
  default:
    return std::nullopt;
  }
}

// Vulkan leaves the remainder of a negative number undefined.
static Term signedRemainder(Term a, Term b) { return a - a / b * b; }

static Term floorDivide(Term a, Term b) {
  Term quotient = a / b;
  return select(isUnequal(quotient * b, a) & ((a ^ b) < 0), quotient - 1,
                quotient);
}

static Term ceilDivide(Term a, Term b) {
  Term quotient = a / b;
  return select(isUnequal(quotient * b, a) & ((a ^ b) >= 0), quotient + 1,
                quotient);
}

static Term ceilDivideUnsigned(Term a, Term b) {
  return select(isEqual(a, 0), 0, (a - 1).apply<arith::DivUIOp>(b) + 1);
}

static Term countLeadingZeros(Term x) {
  for (int shift = 1; shift < 32; shift *= 2)
    x = x | (x >> shift);
  return (~x).apply<math::CtPopOp>();
}

static Term countTrailingZeros(Term x) {
  return (~x & (x - 1)).apply<math::CtPopOp>();
}

static Term integerPower(Term base, Term n) {
  Term product = base.like(1);
  Term square = base;
  for (int bit = 0; bit < 31; ++bit) {
    product = select(isEqual(n & (1 << bit), 0), product, product * square);
    square = square * square;
  }
  // Of the negative powers, only those of 1 and -1 do not round to zero.
  return select((n >= 0) | isEqual(base, 1) | isEqual(base, -1), product, 0);
}

/// The high word of a product, from the products of 16-bit halves.
static Term multiplyHigh(Term a, Term b, bool isSigned) {
  Term aLow = a & 0xffff;
  Term bLow = b & 0xffff;
  auto high = [&](Term x) {
    return isSigned ? shiftRightSigned(x, 16) : x >> 16;
  };
  Term aHigh = high(a);
  Term bHigh = high(b);
  Term first = aHigh * bLow + ((aLow * bLow) >> 16);
  Term second = aLow * bHigh + (first & 0xffff);
  return aHigh * bHigh + high(first) + high(second);
}

/// Returns `x` if `value` is `1 + OpT(x)`, or else null.
template <typename OpT>
static Value matchOnePlus(Value value) {
  auto sum = value.getDefiningOp<arith::AddFOp>();
  if (!sum)
    return {};
  for (auto [one, other] : {std::pair<Value, Value>(sum.getLhs(), sum.getRhs()),
                            {sum.getRhs(), sum.getLhs()}})
    if (auto inner = other.getDefiningOp<OpT>();
        inner && getSplatValue(one) == 1.0)
      return inner.getOperand();
  return {};
}

namespace {

/// The results that replace an op, or none to keep it.
using Expansion = SmallVector<Value, 4>;

class Expander {
public:
  explicit Expander(gpu::GPUFuncOp kernel) : kernel(kernel), builder(kernel) {
    addFloatRules();
    addIntegerRules();
    addCompoundRules();
    addVectorRules();
  }

  void run();

private:
  template <typename OpT, typename Function>
  void add(Function function) {
    rules[TypeID::get<OpT>()] = [function](Operation *op) {
      return function(cast<OpT>(op));
    };
  }
  template <typename OpT>
  void addUnary(Term (*function)(Term)) {
    add<OpT>([this, function](Operation *op) -> Expansion {
      return {function(operand(op, 0))};
    });
  }
  template <typename OpT>
  void addBinary(Term (*function)(Term, Term)) {
    add<OpT>([this, function](Operation *op) -> Expansion {
      return {function(operand(op, 0), operand(op, 1))};
    });
  }
  Term operand(Operation *op, unsigned index) {
    return builder.term(op->getOperand(index));
  }
  void addFloatRules();
  void addIntegerRules();
  void addCompoundRules();
  void addVectorRules();

  gpu::GPUFuncOp kernel;
  KernelBuilder builder;
  DenseMap<TypeID, std::function<Expansion(Operation *)>> rules;
};

struct ExpandMathPass : dwconv::impl::ExpandMathPassBase<ExpandMathPass> {
  void runOnOperation() override {
    for (auto kernel : getOperation().getOps<gpu::GPUFuncOp>())
      Expander(kernel).run();
  }
};

} // namespace

void Expander::addFloatRules() {
  using enum Extreme;
  addBinary<arith::MinimumFOp>(pick<Smaller, NaNs::Propagate>);
  addBinary<arith::MaximumFOp>(pick<Larger, NaNs::Propagate>);
  addBinary<arith::MinNumFOp>(pick<Smaller, NaNs::Ignore>);
  addBinary<arith::MaxNumFOp>(pick<Larger, NaNs::Ignore>);
  addBinary<arith::RemFOp>(elementary::fmod);
  addBinary<math::CopySignOp>(elementary::copysign);
  addBinary<math::PowFOp>(elementary::pow);
  addBinary<math::FPowIOp>(elementary::pown);
  addBinary<math::Atan2Op>(elementary::atan2);
  addUnary<math::CeilOp>([](Term x) { return -(-x).apply<math::FloorOp>(); });
  addUnary<math::TruncOp>(elementary::trunc);
  addUnary<math::RoundOp>(elementary::round);
  addUnary<math::ExpOp>(elementary::exp);
  addUnary<math::ExpM1Op>(elementary::expm1);
  addUnary<math::Log2Op>(elementary::log2);
  addUnary<math::Log10Op>(elementary::log10);
  addUnary<math::CbrtOp>(elementary::cbrt);
  addUnary<math::SinhOp>(elementary::sinh);
  addUnary<math::CoshOp>(elementary::cosh);
  addUnary<math::TanhOp>(elementary::tanh);
  addUnary<math::AsinhOp>(elementary::asinh);
  addUnary<math::AcoshOp>(elementary::acosh);
  addUnary<math::AtanhOp>(elementary::atanh);
  addUnary<math::ErfOp>(elementary::erf);
  addUnary<math::ErfcOp>(elementary::erfc);
  addUnary<math::SinOp>([](Term x) { return elementary::sincos(x).sin; });
  addUnary<math::CosOp>([](Term x) { return elementary::sincos(x).cos; });
  addUnary<math::TanOp>(elementary::tan);
  addUnary<math::AsinOp>(elementary::asin);
  addUnary<math::AcosOp>(elementary::acos);
  addUnary<math::AtanOp>(elementary::atan);
  addUnary<math::IsNaNOp>(isNaN);
  addUnary<math::IsFiniteOp>(elementary::isfinite);
  addUnary<math::IsInfOp>(
      [](Term x) { return ~(elementary::isfinite(x) | isNaN(x)); });
  addUnary<math::IsNormalOp>([](Term x) {
    return elementary::isfinite(x) & (elementary::abs(x) >= 0x1p-126);
  });
}

void Expander::addIntegerRules() {
  addBinary<arith::RemSIOp>(signedRemainder);
  addBinary<arith::FloorDivSIOp>(floorDivide);
  addBinary<arith::CeilDivSIOp>(ceilDivide);
  addBinary<arith::CeilDivUIOp>(ceilDivideUnsigned);
  addBinary<math::IPowIOp>(integerPower);
  addUnary<math::AbsIOp>([](Term x) { return select(x < 0, -x, x); });
  addUnary<math::CountLeadingZerosOp>(countLeadingZeros);
  addUnary<math::CountTrailingZerosOp>(countTrailingZeros);
  add<arith::AddUIExtendedOp>([this](Operation *op) -> Expansion {
    Term sum = operand(op, 0) + operand(op, 1);
    return {sum, sum.compare<arith::CmpIOp>(arith::CmpIPredicate::ult,
                                            operand(op, 0))};
  });
}

void Expander::addCompoundRules() {
  add<arith::AddFOp>([this](arith::AddFOp op) -> Expansion {
    if (Value x = matchOnePlus<math::TanhOp>(op))
      return {elementary::onePlusTanh(builder.term(x))};
    if (Value x = matchOnePlus<math::ErfOp>(op))
      return {elementary::onePlusErf(builder.term(x))};
    return {};
  });
  add<math::LogOp>([this](math::LogOp op) -> Expansion {
    if (Value x = matchOnePlus<math::ExpOp>(op.getOperand()))
      return {elementary::softplus(builder.term(x))};
    return {elementary::log(operand(op, 0))};
  });
  add<math::Log1pOp>([this](math::Log1pOp op) -> Expansion {
    if (auto exp = op.getOperand().getDefiningOp<math::ExpOp>())
      return {elementary::softplus(operand(exp, 0))};
    return {elementary::log1p(operand(op, 0))};
  });
  add<math::SincosOp>([this](Operation *op) -> Expansion {
    auto [sin, cos] = elementary::sincos(operand(op, 0));
    return {sin, cos};
  });
  add<math::ClampFOp>([this](Operation *op) -> Expansion {
    return {pick<Extreme::Larger, NaNs::Propagate>(
        pick<Extreme::Smaller, NaNs::Propagate>(operand(op, 0), operand(op, 2)),
        operand(op, 1))};
  });
  add<arith::CmpFOp>([this](arith::CmpFOp op) -> Expansion {
    if (std::optional<Term> result =
            expandComparison(op.getPredicate(), operand(op, 0), operand(op, 1)))
      return {*result};
    return {};
  });
}

void Expander::addVectorRules() {
  add<vector::FMAOp>([this](Operation *op) -> Expansion {
    return {operand(op, 0).apply<math::FmaOp>(operand(op, 1), operand(op, 2))};
  });
  add<vector::ToElementsOp>([this](Operation *op) -> Expansion {
    return builder.split(op->getOperands());
  });
  add<vector::ShuffleOp>([this](vector::ShuffleOp op) -> Expansion {
    SmallVector<Value> lanes = builder.split(op->getOperands());
    // Any lane will do for one that is poison.
    return {builder.join(llvm::map_to_vector(op.getMask(), [&](int64_t lane) {
      return lanes[std::max<int64_t>(lane, 0)];
    }))};
  });
  add<vector::InsertOp>([this](vector::InsertOp op) -> Expansion {
    ArrayRef<int64_t> position = op.getStaticPosition();
    if (position.size() != 1 || position.front() < 0)
      return {};
    SmallVector<Value> lanes = builder.split(op.getDest());
    lanes[position.front()] = op.getValueToStore();
    return {builder.join(lanes)};
  });
}

// Going backward shows each rule its operands as they were written.
void Expander::run() {
  builder.rewriteBackward([&](Operation *op) {
    auto rule = rules.find(op->getName().getTypeID());
    if (rule == rules.end())
      return;
    if (Expansion values = rule->second(op); !values.empty())
      builder.replace(op, values);
  });

  // WGSL has no wide product. This comes last, because expansions use them.
  if (getTarget(kernel).getLanguage() == Language::WGSL)
    kernel.walk([&](Operation *op) {
      if (!isa<arith::MulSIExtendedOp, arith::MulUIExtendedOp>(op))
        return;
      builder.moveBefore(op);
      Term a = operand(op, 0);
      Term b = operand(op, 1);
      builder.replace(
          op, Expansion{a * b,
                        multiplyHigh(a, b, isa<arith::MulSIExtendedOp>(op))});
    });
  builder.eraseDeadOps();
}
