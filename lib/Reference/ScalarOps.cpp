// Constants, comparisons, selects and casts, and epilogues made of any scalar
// op.

#include "ScalarOps.h"
#include "Intervals.h"
#include "dwconv/Reference/Errors.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

using Operands = ArrayRef<Estimate>;

static ScalarFunction getConstant(arith::ConstantOp op) {
  double value = 0;
  if (auto real = dyn_cast<FloatAttr>(op.getValue()))
    value = real.getValueAsDouble();
  else if (auto integer = dyn_cast<IntegerAttr>(op.getValue()))
    value = static_cast<double>(integer.getValue().getSExtValue());
  else
    return nullptr;
  return [value](Operands) { return Estimate::exactly(value); };
}

/// `holds` is asked about a pair of numbers for each way that `a` and `b` may
/// be ordered.
static Estimate compare(const Estimate &a, const Estimate &b,
                        function_ref<bool(double, double)> holds) {
  auto getBit = [&](double x, double y) { return holds(x, y) ? -1.0 : 0.0; };
  Estimate result = admitNothing(getBit(a.value, b.value));
  if (a.low < b.high)
    admit(result, getBit(0, 1));
  if (a.high > b.low)
    admit(result, getBit(1, 0));
  if (std::max(a.low, b.low) <= std::min(a.high, b.high))
    admit(result, getBit(0, 0));
  if (a.mayBeNaN || b.mayBeNaN)
    admit(result, getBit(0, std::numeric_limits<double>::quiet_NaN()));
  return result;
}

static ScalarFunction getFloatComparison(arith::CmpFOp op) {
  return [predicate = op.getPredicate()](Operands in) {
    return compare(in[0], in[1], [&](double x, double y) {
      return arith::applyCmpPredicate(predicate, APFloat(x), APFloat(y));
    });
  };
}

static ScalarFunction getIntegerComparison(arith::CmpIOp op) {
  arith::CmpIPredicate predicate = op.getPredicate();
  return [predicate, width = getWidth(op.getLhs().getType())](Operands in) {
    auto holds = [&](double x, double y) {
      return arith::applyCmpPredicate(predicate,
                                      APInt(64, static_cast<int64_t>(x)),
                                      APInt(64, static_cast<int64_t>(y)));
    };
    if (predicate < arith::CmpIPredicate::ult)
      return compare(in[0], in[1], holds);
    return compare(asUnsigned(in[0], width), asUnsigned(in[1], width), holds);
  };
}

static Estimate selectOperand(Operands in) {
  const Estimate &condition = in[0];
  Estimate result = admitNothing(in[condition.value != 0 ? 1 : 2].value);
  if (condition.low != 0)
    admit(result, in[1]);
  if (condition.high == 0)
    admit(result, in[2]);
  return result;
}

/// The result is unspecified for a number that the integer type lacks.
static ScalarFunction getFloatToInteger(unsigned width, bool isSigned) {
  return [=](Operands in) {
    Estimate whole =
        applyMonotonic(in[0], [](double x) { return std::trunc(x); });
    Estimate any = anyInteger(0, width);
    Estimate range = isSigned ? any : asUnsigned(any, width);
    if (range.admits(whole.value))
      any.value = static_cast<double>(
          wrapSigned(static_cast<int64_t>(whole.value), width));
    if (whole.mayBeNaN || whole.low < range.low || whole.high > range.high)
      return any;
    if (whole.high <= any.high)
      return whole;
    double span = range.high + 1;
    return whole.low > any.high
               ? Estimate{any.value, whole.low - span, whole.high - span}
               : any;
  };
}

static ScalarFunction getBitcast(arith::BitcastOp op) {
  if (op.getType() == op.getIn().getType())
    return [](Operands in) { return in[0]; };
  if (op.getType().isF32())
    return [](Operands in) {
      float real = std::bit_cast<float>(static_cast<int32_t>(in[0].value));
      return in[0].isExact() ? roundOutward(Estimate::exactly(real))
                             : Estimate::anything(real);
    };
  return [](Operands in) {
    // Estimates do not know the sign of a zero.
    double bits = std::bit_cast<int32_t>(static_cast<float>(in[0].value));
    return in[0].isExact() && in[0].low != 0 ? Estimate::exactly(bits)
                                             : anyInteger(bits, 32);
  };
}

llvm::Expected<ScalarFunction> reference::getScalarFunction(OpResult result) {
  Operation *op = result.getOwner();
  ScalarFunction function =
      llvm::TypeSwitch<Operation *, ScalarFunction>(op)
          .Case(getConstant)
          .Case(getFloatComparison)
          .Case(getIntegerComparison)
          .Case(getBitcast)
          .Case([](arith::SelectOp) { return selectOperand; })
          .Case<arith::FPToSIOp, arith::FPToUIOp>([&](auto cast) {
            return getFloatToInteger(getWidth(cast.getType()),
                                     isa<arith::FPToSIOp>(op));
          })
          .Case([](arith::SIToFPOp) {
            return [](Operands in) { return roundOutward(in[0]); };
          })
          .Case([](arith::UIToFPOp cast) {
            return [width = getWidth(cast.getIn().getType())](Operands in) {
              return roundOutward(asUnsigned(in[0], width));
            };
          })
          .Default([&](Operation *) {
            ScalarFunction real = getFloatFunction(result);
            return real ? real : getIntegerFunction(result);
          });
  if (!function)
    return formatError("expected an op that the reference knows, got '{0}'",
                       op->getName());
  return function;
}

llvm::Expected<Epilogue> Epilogue::create(Block &block) {
  Epilogue epilogue;
  DenseMap<Value, unsigned> slots;
  for (Value argument : block.getArguments())
    slots.try_emplace(argument, slots.size());
  for (Operation &op : block.without_terminator()) {
    for (OpResult result : op.getResults()) {
      llvm::Expected<ScalarFunction> function = getScalarFunction(result);
      if (!function)
        return function.takeError();
      epilogue.steps.push_back(
          {std::move(*function),
           llvm::map_to_vector<3>(op.getOperands(), [&](Value operand) {
             return slots.at(operand);
           })});
      slots.try_emplace(result, slots.size());
    }
  }
  epilogue.yielded = slots.at(block.getTerminator()->getOperand(0));
  return epilogue;
}

Estimate Epilogue::run(ArrayRef<Estimate> arguments) {
  values.assign(arguments);
  SmallVector<Estimate, 3> operands;
  for (const Step &step : steps) {
    operands.clear();
    for (unsigned slot : step.operands)
      operands.push_back(values[slot]);
    values.push_back(step.function(operands));
  }
  return values[yielded];
}
