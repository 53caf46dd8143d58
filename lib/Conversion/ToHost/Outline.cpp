// Finds the runs of dispatches that can stay on the device, and copies each
// into a function.

#include "Outline.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Whether `op`, or an op inside it, uses a result of `run`.
static bool needs(Operation &op, const Run &run) {
  return op
      .walk([&](Operation *nested) {
        return llvm::any_of(nested->getOperands(),
                            [&](Value operand) {
                              return run.contains(operand.getDefiningOp());
                            })
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

std::vector<Run> mlir::dwconv::findRuns(ModuleOp module) {
  llvm::SetVector<Block *> blocks;
  DenseMap<Operation *, size_t> positions;
  for (DispatchOp dispatch : getHostOps<DispatchOp>(module)) {
    blocks.insert(dispatch->getBlock());
    positions.try_emplace(dispatch, positions.size());
  }
  std::vector<Run> runs;
  for (Block *block : blocks) {
    Run run;
    for (Operation &op : *block) {
      if (isa<DispatchOp>(op))
        run.insert(&op);
      else if (!run.empty() && needs(op, run))
        runs.push_back(std::exchange(run, {}));
    }
    if (!run.empty())
      runs.push_back(std::move(run));
  }
  std::ranges::sort(runs, {},
                    [&](const Run &run) { return positions.at(run.front()); });
  return runs;
}

namespace {

/// Copies values into a function's body, on demand.
class Copier {
public:
  Copier(const Run &run, Outlined &outlined)
      : run(run), outlined(outlined),
        builder(OpBuilder::atBlockEnd(outlined.function->addEntryBlock())) {}

  Value copy(Value value);
  OpBuilder &getBuilder() { return builder; }

private:
  bool belongsInside(Value value) const {
    Operation *op = value.getDefiningOp();
    return run.contains(op) || isa<PackedType>(value.getType()) ||
           isa_and_present<arith::ConstantOp, tensor::EmptyOp>(op);
  }

  const Run &run;
  Outlined &outlined;
  OpBuilder builder;
  IRMapping copies;
};

} // namespace

Value Copier::copy(Value value) {
  if (copies.contains(value))
    return copies.lookup(value);
  if (belongsInside(value)) {
    Operation *op = value.getDefiningOp();
    for (Value operand : op->getOperands())
      copy(operand);
    builder.clone(*op, copies);
  } else {
    outlined.arguments.push_back(value);
    copies.map(value, builder.getBlock()->addArgument(value.getType(),
                                                      value.getLoc()));
  }
  return copies.lookup(value);
}

Outlined mlir::dwconv::outline(const Run &run, StringRef name) {
  Location loc = run.back()->getLoc();
  Outlined outlined{func::FuncOp::create(
      loc, name, FunctionType::get(loc.getContext(), {}, {}))};
  for (Operation *dispatch : run)
    for (OpResult result : dispatch->getResults())
      if (llvm::any_of(result.getUsers(),
                       [&](Operation *user) { return !run.contains(user); }))
        outlined.results.push_back(result);

  Copier copier(run, outlined);
  SmallVector<Value> returned = llvm::map_to_vector(
      outlined.results, [&](Value result) { return copier.copy(result); });
  func::ReturnOp::create(copier.getBuilder(), loc, returned);
  outlined.function->setType(copier.getBuilder().getFunctionType(
      outlined.function->front().getArgumentTypes(),
      ValueRange(returned).getTypes()));
  return outlined;
}
