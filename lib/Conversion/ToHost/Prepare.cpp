// Lowers the ops around dispatches that every host evaluates itself.

#include "Prepare.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::dwconv;

Value mlir::dwconv::buildCondition(ImplicitLocOpBuilder &builder,
                                   IntegerSet set, ValueRange symbols) {
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value all = arith::ConstantIntOp::create(builder, 1, 1);
  for (auto [constraint, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags())) {
    Value value = affine::expandAffineExpr(builder, builder.getLoc(),
                                           constraint, {}, symbols);
    Value holds = builder.createOrFold<arith::CmpIOp>(
        isEquality ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge,
        value, zero);
    all = builder.createOrFold<arith::AndIOp>(holds, all);
  }
  return all;
}

/// Checks that no packed tensor, which has no memref, would reach the host.
static LogicalResult checkOp(Operation *op) {
  if (isa<ConvOp, PackOp, UnpackOp>(op))
    return emitError(op->getLoc())
           << "expected the dispatches that 'dwconv-pipeline' leaves, got '"
           << op->getName() << "'";
  auto refuse =
      [](Value tensor, Location loc) {
        return emitError(loc)
               << "expected packed tensors only between dispatches, got "
               << tensor.getType();
      };
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (BlockArgument argument : block.getArguments())
        if (isa<PackedType>(argument.getType()))
          return refuse(argument, argument.getLoc());
  for (Value result : op->getResults()) {
    if (!isa<PackedType>(result.getType()))
      continue;
    if (!isa<ConstantOp, DispatchOp, EmptyOp>(op))
      return refuse(result, op->getLoc());
    // A user in another block could come before its producer in the text.
    Block *block = op->getBlock();
    for (Operation *user : result.getUsers())
      if (!isa<DimOp, DispatchOp>(user) ||
          !(block->isEntryBlock() || block->findAncestorOpInBlock(*user)))
        return refuse(result, user->getLoc());
  }
  return success();
}

Value mlir::dwconv::getFirstDestination(Value tensor) {
  while (auto dispatch = tensor.getDefiningOp<DispatchOp>())
    tensor = dispatch.getOuts()[cast<OpResult>(tensor).getResultNumber()];
  return tensor;
}

LogicalResult mlir::dwconv::prepareForHost(ModuleOp module) {
  SmallVector<Operation *> ops = getHostOps<Operation *>(module);
  if (!llvm::all_of(ops, [](Operation *op) { return succeeded(checkOp(op)); }))
    return failure();
  IRRewriter rewriter(module.getContext());
  for (Operation *op : ops) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (auto dim = dyn_cast<tensor::DimOp>(op)) {
      dim.getSourceMutable().assign(getFirstDestination(dim.getSource()));
    } else if (auto dim = dyn_cast<DimOp>(op)) {
      rewriter.replaceOp(
          dim, builder.createOrFold<DimOp>(dim.getType(),
                                           getFirstDestination(dim.getSource()),
                                           dim.getIndex()));
    } else if (auto rule = dyn_cast<RequireOp>(op)) {
      cf::AssertOp::create(
          builder,
          buildCondition(builder, rule.getCondition(), rule.getSizes()),
          rule.getMessage());
      rule.erase();
    }
  }
  return success();
}
