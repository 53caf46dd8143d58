// The pass that turns scheduled ops into kernels and dispatches.

#include "Launch.h"
#include "Signature.h"
#include "dwconv/Dialect/DispatchOps.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "dwconv/Transforms/Scheduling/Slices.h"
#include "dwconv/Transforms/Tiling/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_TILE
#include "dwconv/Transforms/Tiling/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

/// The kernels of one problem.
struct Variants {
  ArrayAttr list;
  /// The workgroups of the last, general variant.
  AffineExpr workgroups;
};

/// Builds the kernels of a module, each distinct one once.
class KernelLibrary {
public:
  Variants get(Operation *op, const Problem &problem);

private:
  Variants build(Operation *op, const Problem &problem);
  std::string takeName(Operation *op, SymbolTable &symbols);

  SymbolTableCollection symbolTables;
  llvm::StringMap<unsigned> nameCounts;
  llvm::StringMap<Variants> known;
};

struct TilePass : dwconv::impl::TileBase<TilePass> {
  void runOnOperation() override;
};

} // namespace

/// Returns text that is equal for two ops exactly when their kernels are.
static std::string getKernelKey(Operation *op, const Problem &problem) {
  std::string key = problem.getKey();
  llvm::raw_string_ostream os(key);
  os << SymbolTable::getNearestSymbolTable(op)
     << op->getAttrDictionary().getAsOpaquePointer();
  for (const Operand *operand : problem.getOperands()) {
    os << ' ' << operand->offset << ' ';
    llvm::interleaveComma(operand->wholeExtents.value_or(Box()), os);
  }
  DenseMap<Value, unsigned> numbers;
  auto number = [&](ValueRange values) {
    for (Value value : values)
      os << ' ' << numbers.try_emplace(value, numbers.size()).first->second
         << value.getType().getAsOpaquePointer();
  };
  for (Type type : op->getOperandTypes())
    os << type.isIntOrFloat();
  for (Region &epilogue : op->getRegions()) {
    number(epilogue.getArguments());
    for (Operation &step : epilogue.getOps()) {
      os << ' ' << step.getName().getAsOpaquePointer()
         << step.getAttrDictionary().getAsOpaquePointer();
      number(step.getOperands());
      number(step.getResults());
    }
  }
  return key;
}

Variants KernelLibrary::get(Operation *op, const Problem &problem) {
  auto [entry, isNew] = known.try_emplace(getKernelKey(op, problem));
  if (isNew)
    entry->second = build(op, problem);
  return entry->second;
}

std::string KernelLibrary::takeName(Operation *op, SymbolTable &symbols) {
  StringRef stem = op->getName().stripDialect();
  std::string name;
  do
    name = (stem + "_" + Twine(nameCounts[stem]++)).str();
  while (symbols.lookup(name));
  return name;
}

Variants KernelLibrary::build(Operation *op, const Problem &problem) {
  MLIRContext *context = op->getContext();
  SymbolTable &symbols =
      symbolTables.getSymbolTable(SymbolTable::getNearestSymbolTable(op));
  SmallVector<Attribute> variants;
  BuiltKernel kernel;
  // A kernel that found nothing to assume is already the general one.
  for (Assume assume = Assume::Alignment; variants.empty() || kernel.guard;
       assume = Assume::Nothing) {
    std::string name = takeName(op, symbols);
    kernel = buildKernel(op, problem, name, assume);
    auto symbol =
        FlatSymbolRefAttr::get(symbols.insert(kernel.module.release()));
    variants.push_back(VariantAttr::get(
        context, SymbolRefAttr::get(symbol.getAttr(), symbol),
        AffineMapAttr::get(kernel.grid),
        kernel.guard ? IntegerSetAttr::get(kernel.guard) : nullptr));
  }
  return {ArrayAttr::get(context, variants), kernel.workgroups};
}

static DenseI64ArrayAttr getListOrNull(Builder &builder,
                                       ArrayRef<int64_t> list) {
  return list.empty() ? nullptr : builder.getDenseI64ArrayAttr(list);
}

static void replaceByDispatches(Operation *op, const Problem &problem,
                                KernelLibrary &kernels) {
  SmallVector<int64_t> views;
  for (auto [binding, operand] : llvm::enumerate(problem.getOperands()))
    if (operand->isView)
      views.push_back(static_cast<int64_t>(binding));

  IRRewriter rewriter(op);
  SmallVector<Slice, 1> slices = planSlices(problem, getTarget(op));
  Launch launch =
      prepareLaunch(rewriter, op, problem,
                    kernels.get(op, slices.front().problem).workgroups);
  for (const Slice &slice : slices) {
    auto dispatch = DispatchOp::create(
        rewriter, op->getLoc(), op->getResultTypes(),
        kernels.get(op, slice.problem).list, launch.ins, launch.outs,
        launch.sizes, launch.scalars, getListOrNull(rewriter, views),
        getListOrNull(rewriter, slice.ranges));
    launch.outs = dispatch.getResults();
  }
  rewriter.replaceOp(op, launch.outs);
}

void TilePass::runOnOperation() {
  SmallVector<std::pair<Operation *, Problem>, 0> work;
  WalkResult checked = getOperation().walk([&](Operation *op) -> WalkResult {
    std::optional<Problem> problem = Problem::describe(op);
    if (!problem)
      return WalkResult::advance();
    work.emplace_back(op, *problem);
    return verifySchedule(op, *problem);
  });
  if (checked.wasInterrupted())
    return signalPassFailure();

  KernelLibrary kernels;
  for (auto &[op, problem] : work)
    replaceByDispatches(op, problem, kernels);
}
