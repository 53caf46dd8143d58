// Prints the statements of a kernel, and decides which values get a variable.

#include "Body.h"
#include "Expressions.h"
#include "Roles.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dwconv::source {

/// A longer expression gets a variable, which keeps lines readable.
static constexpr size_t kMaxInlineLength = 48;

/// Whether `value` has one use, and that in its own block. Then no loop repeats
/// the use, and the value is dead after it.
static bool isUsedOnceNearby(Value value) {
  return value.hasOneUse() &&
         value.user_begin()->getBlock() == value.getParentBlock();
}

/// Whether `value` is a running total, which its one user can update in place.
static bool isRunningTotal(Value value) {
  if (!isUsedOnceNearby(value))
    return false;
  OpOperand &use = *value.use_begin();
  if (auto loop = dyn_cast<scf::ForOp>(use.getOwner()))
    return !!loop.getTiedLoopResult(&use);
  auto fma = dyn_cast<math::FmaOp>(use.getOwner());
  return fma && &fma.getCMutable() == &use;
}

/// Whether `value` is clearer in a variable than as `expr` wherever it is used.
static bool needsVariable(Value value, const Expr &expr,
                          ArrayRef<Expr> operands) {
  if (expr.constant || value.use_empty())
    return false;
  if (!Roles::getGivenName(value).empty() || isRunningTotal(value) ||
      expr.text.size() > kMaxInlineLength)
    return true;
  Operation *source = value.getDefiningOp();
  if (isa<vector::ExtractOp, vector::BroadcastOp>(source) &&
      operands.front().precedence == Precedence::Primary &&
      operands.front().text.find('(') == std::string::npos)
    return false;
  // `params.input_width - 1` says more than a name could, and costs nothing.
  if (expr.isParametric && expr.text.find_first_of("/%") == std::string::npos &&
      llvm::count(expr.text, ' ') <= 2)
    return false;
  return !isUsedOnceNearby(value);
}

static bool mentions(StringRef text, StringRef name) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  while (!text.empty()) {
    text = text.drop_until(isLetter);
    StringRef word = text.take_while(isLetter);
    if (word == name)
      return true;
    text = text.drop_front(word.size());
  }
  return false;
}

namespace {

class BodyPrinter {
public:
  BodyPrinter(gpu::GPUFuncOp kernel, const Signature &signature, Syntax &syntax,
              NameTable &names, raw_ostream &os)
      : signature(signature), syntax(syntax), names(names),
        roles(kernel, signature), os(os) {}

  LogicalResult printKernel(gpu::GPUFuncOp kernel);

private:
  const Expr &get(Value value) { return values.at(value); }
  Expr get(Value value, Kind kind) { return syntax.cast(get(value), kind); }
  SmallVector<Expr, 4> get(ValueRange range, Kind kind) {
    return llvm::map_to_vector<4>(range,
                                  [&](Value each) { return get(each, kind); });
  }
  raw_ostream &line() { return os.indent(2 * depth); }

  Expr makeVariable(Value value, SourceType type) {
    return {names.claim(roles.getName(value)), type};
  }
  Expr define(Value value, const Expr &initial, bool isMutable);
  void assignAll(ArrayRef<Expr> variables, ValueRange sources);
  Expr getUnit(Operation *access, Value index);

  /// Prints a block, whose terminator's operands go to `variables`.
  LogicalResult printBlock(Block &block, ArrayRef<Expr> variables);
  LogicalResult printOp(Operation *op);
  LogicalResult printComputation(Operation *op);
  LogicalResult printLoop(scf::ForOp loop);
  LogicalResult printBranch(scf::IfOp branch);
  void print(ReadOp op);
  void print(WriteOp op);
  void print(WriteBitsOp op);
  void print(LoadTexelOp op);
  void print(StoreTexelOp op);
  void print(gpu::BarrierOp) { line() << syntax.words.barrier << ";\n"; }

  const Signature &signature;
  Syntax &syntax;
  NameTable &names;
  Roles roles;
  raw_ostream &os;
  unsigned depth = 0;
  DenseMap<Value, Expr> values;
};

} // namespace

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

/// Declares a variable for `value`, and returns it.
Expr BodyPrinter::define(Value value, const Expr &initial, bool isMutable) {
  Expr variable = makeVariable(value, initial.type);
  variable.isData = initial.isData;
  variable.isMutable = isMutable;
  line() << syntax.declare(variable) << " = " << initial.text << ";\n";
  return variable;
}

/// Assigns all the variables as if at the same moment.
void BodyPrinter::assignAll(ArrayRef<Expr> variables, ValueRange sources) {
  SmallVector<std::pair<StringRef, std::string>> assignments;
  for (auto [variable, source] : llvm::zip_equal(variables, sources)) {
    Expr value = get(source, variable.type.kind);
    if (value.text == variable.text)
      continue;
    if (llvm::any_of(assignments, [&](const auto &earlier) {
          return mentions(value.text, earlier.first);
        }))
      value = define(source, value, /*isMutable=*/false);
    assignments.emplace_back(variable.text, value.text);
  }
  for (auto &[variable, value] : assignments)
    line() << variable << " = " << value << ";\n";
}

LogicalResult BodyPrinter::printComputation(Operation *op) {
  SmallVector<Expr, 4> operands;
  for (Value operand : op->getOperands()) {
    auto found = values.find(operand);
    if (found == values.end())
      return emitIllegalOp(op);
    operands.push_back(found->second);
  }
  SmallVector<Expr, 1> results = spellResults(op, operands, syntax);
  if (results.empty())
    return emitIllegalOp(op);

  auto fma = dyn_cast<math::FmaOp>(op);
  if (fma && operands.back().isMutable && isRunningTotal(fma.getC())) {
    line() << operands.back().text << " = " << results.front().text << ";\n";
    values[fma] = operands.back();
    return success();
  }

  bool isData = llvm::any_of(operands, [](const Expr &x) { return x.isData; });
  bool isParametric =
      !operands.empty() && llvm::all_of(operands, [](const Expr &x) {
        return x.isParametric || x.constant;
      });
  for (auto [value, expr] : llvm::zip_equal(op->getResults(), results)) {
    expr.isData = isData;
    expr.isMutable = false;
    expr.isParametric = isParametric;
    values[value] = needsVariable(value, expr, operands)
                        ? define(value, expr, isRunningTotal(value))
                        : expr;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Expr BodyPrinter::getUnit(Operation *access, Value index) {
  const View &view = signature.getView(access);
  return {view.name + "[" + get(index).text + "]", view.type};
}

// A read always gets a variable: inside `?:` it would become a branch, and in a
// later statement it might pass a barrier.
void BodyPrinter::print(ReadOp op) {
  const Resource &buffer = signature.getResource(op.getBuffer());
  Expr value = syntax.cast(syntax.read(buffer, getUnit(op, op.getIndex())),
                           SourceType::get(op.getType(), Kind::Uint).kind);
  value.isData = true;
  values[op] = define(op, value, isRunningTotal(op));
}

void BodyPrinter::print(WriteOp op) {
  Expr unit = getUnit(op, op.getIndex());
  Expr value = get(op.getValue(),
                   SourceType::get(op.getValue().getType(), Kind::Uint).kind);
  line() << syntax.write(signature.getResource(op.getBuffer()), unit,
                         syntax.cast(value, unit.type.kind))
         << ";\n";
}

void BodyPrinter::print(WriteBitsOp op) {
  Expr word = syntax.passToAtomic(getUnit(op, op.getIndex()));
  const Vocabulary &words = syntax.words;
  line()
      << call(words.atomicAnd, {word, get(op.getKeep(), Kind::Uint)}, {}).text
      << ";\n";
  line()
      << call(words.atomicOr, {word, get(op.getValue(), Kind::Uint)}, {}).text
      << ";\n";
}

void BodyPrinter::print(LoadTexelOp op) {
  Expr texel = syntax.loadTexel({signature.getResource(op.getTexture()).name},
                                get(op.getCoordinates(), Kind::Int));
  texel.isData = true;
  values[op] = define(op, texel, isRunningTotal(op));
}

void BodyPrinter::print(StoreTexelOp op) {
  line() << syntax.storeTexel({signature.getResource(op.getTexture()).name},
                              get(op.getCoordinates(), Kind::Int),
                              get(op.getValue()))
         << ";\n";
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

LogicalResult BodyPrinter::printLoop(scf::ForOp loop) {
  SmallVector<Expr> carried;
  for (auto [initial, argument, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    Expr variable = get(initial);
    if (!variable.isMutable || !isRunningTotal(initial))
      variable = define(Roles::getGivenName(argument).empty() ? Value(result)
                                                              : argument,
                        variable, /*isMutable=*/true);
    variable.isData = true;
    values[argument] = variable;
    values[result] = variable;
    carried.push_back(variable);
  }

  Kind kind = loop.getUnsignedCmp() ? Kind::Uint : Kind::Int;
  Expr counter = makeVariable(loop.getInductionVar(), {kind});
  values[loop.getInductionVar()] = counter;
  counter.isMutable = true;
  line() << "for (" << syntax.declare(counter) << " = "
         << get(loop.getLowerBound(), kind).text << "; "
         << syntax.compare(counter, "<", get(loop.getUpperBound(), kind)).text
         << "; " << counter.text;
  std::string step = get(loop.getStep(), kind).text;
  os << (step == "1" ? "++" : " += " + step) << ") {\n";
  LogicalResult printed = printBlock(*loop.getBody(), carried);
  line() << "}\n";
  return printed;
}

LogicalResult BodyPrinter::printBranch(scf::IfOp branch) {
  SmallVector<Expr> results;
  for (Value result : branch.getResults()) {
    Expr variable =
        makeVariable(result, SourceType::get(result.getType(), Kind::Int));
    variable.isData = variable.isMutable = true;
    line() << syntax.declare(variable) << ";\n";
    results.push_back(values[result] = variable);
  }
  line() << "if (" << get(branch.getCondition()).text << ") {\n";
  if (failed(printBlock(*branch.thenBlock(), results)))
    return failure();
  if (syntax.words.barriersEndBranches &&
      !branch.thenBlock()->getOps<gpu::BarrierOp>().empty())
    line() << "  " << syntax.words.barrier << ";\n";
  if (Block *otherwise = branch.elseBlock()) {
    line() << "} else {\n";
    if (failed(printBlock(*otherwise, results)))
      return failure();
  }
  line() << "}\n";
  return success();
}

LogicalResult BodyPrinter::printOp(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<ReadOp, WriteOp, WriteBitsOp, LoadTexelOp, StoreTexelOp,
            gpu::BarrierOp>([&](auto access) {
        print(access);
        return success();
      })
      .Case([&](scf::ForOp loop) { return printLoop(loop); })
      .Case([&](scf::IfOp branch) { return printBranch(branch); })
      .Default([&](Operation *other) { return printComputation(other); });
}

LogicalResult BodyPrinter::printBlock(Block &block, ArrayRef<Expr> variables) {
  ++depth;
  for (Operation &op : block.without_terminator())
    if (failed(printOp(&op)))
      return failure();
  assignAll(variables, block.getTerminator()->getOperands());
  --depth;
  return success();
}

LogicalResult BodyPrinter::printKernel(gpu::GPUFuncOp kernel) {
  for (const Parameter &parameter : signature.parameters) {
    if (!parameter.slot->argument)
      continue;
    Expr value{(signature.hasBlock() ? "params." : "") + parameter.name,
               parameter.type};
    value.isParametric = true;
    value.isData = parameter.slot->name.starts_with("scalar");
    values[kernel.getArgument(*parameter.slot->argument)] = value;
  }
  return printBlock(kernel.front(), {});
}

LogicalResult printBody(gpu::GPUFuncOp kernel, const Signature &signature,
                        Syntax &syntax, NameTable &names, raw_ostream &os) {
  return BodyPrinter(kernel, signature, syntax, names, os).printKernel(kernel);
}

} // namespace mlir::dwconv::source
