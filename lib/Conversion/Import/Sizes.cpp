// Turns the arithmetic on dynamic extents into affine expressions.

#include "Sizes.h"
#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

/// A scalar, or with `dim` an extent of a tensor.
struct Symbol {
  Value value;
  std::optional<int64_t> dim;

  bool operator==(const Symbol &) const = default;
};

/// Writes sizes as affine expressions of what it cannot see through.
class SizeAnalysis {
public:
  /// A `shallow` analysis sees through tensors but through no arithmetic.
  SizeAnalysis(MLIRContext *context, bool shallow)
      : builder(context), shallow(shallow) {}

  AffineExpr getScalar(OpFoldResult size);
  AffineExpr getExtent(Value tensor, int64_t dim);
  ArrayRef<Symbol> getSymbols() const { return symbols; }

private:
  AffineExpr getSymbol(Symbol symbol);
  AffineExpr getArithmetic(Operation *op);
  AffineExpr getProducedExtent(OpResult tensor, int64_t dim);

  Builder builder;
  bool shallow;
  /// Ops left to look through. It keeps the work for one layer from growing
  /// with the layers before it.
  int budget = 256;
  SmallVector<Symbol> symbols;
};

} // namespace

AffineExpr SizeAnalysis::getSymbol(Symbol symbol) {
  if (!llvm::is_contained(symbols, symbol))
    symbols.push_back(symbol);
  return builder.getAffineSymbolExpr(llvm::find(symbols, symbol) -
                                     symbols.begin());
}

AffineExpr SizeAnalysis::getArithmetic(Operation *op) {
  auto operand = [&](unsigned index) {
    return getScalar(op->getOperand(index));
  };
  auto isWide = [](Type type) { return type.isIndex() || type.isInteger(64); };
  if (!llvm::all_of(op->getResultTypes(), isWide))
    return {};
  return TypeSwitch<Operation *, AffineExpr>(op)
      .Case([&](tensor::DimOp dim) {
        std::optional<int64_t> index = dim.getConstantIndex();
        return index ? getExtent(dim.getSource(), *index) : nullptr;
      })
      .Case([&](affine::AffineApplyOp apply) {
        AffineMap map = apply.getMap();
        SmallVector<AffineExpr> exprs = llvm::map_to_vector(
            apply.getOperands(), [&](Value value) { return getScalar(value); });
        return map.getResult(0).replaceDimsAndSymbols(
            ArrayRef(exprs).take_front(map.getNumDims()),
            ArrayRef(exprs).drop_front(map.getNumDims()));
      })
      .Case([&](arith::IndexCastOp) { return operand(0); })
      .Case([&](arith::AddIOp) { return operand(0) + operand(1); })
      .Case([&](arith::SubIOp) { return operand(0) - operand(1); })
      .Case([&](arith::MulIOp) { return operand(0) * operand(1); })
      // These agree on sizes, which are not negative.
      .Case<arith::FloorDivSIOp, arith::DivSIOp, arith::DivUIOp>(
          [&](auto) { return operand(0).floorDiv(operand(1)); })
      .Case<arith::CeilDivSIOp, arith::CeilDivUIOp>(
          [&](auto) { return operand(0).ceilDiv(operand(1)); })
      .Default(AffineExpr());
}

AffineExpr SizeAnalysis::getScalar(OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return builder.getAffineConstantExpr(*constant);
  auto value = cast<Value>(size);
  Operation *op = value.getDefiningOp();
  AffineExpr expr =
      op && !shallow && budget-- > 0 ? getArithmetic(op) : nullptr;
  return expr ? expr : getSymbol({value});
}

AffineExpr SizeAnalysis::getProducedExtent(OpResult tensor, int64_t dim) {
  return TypeSwitch<Operation *, AffineExpr>(tensor.getOwner())
      .Case([&](tensor::EmptyOp op) {
        return getScalar(op.getMixedSizes()[dim]);
      })
      .Case([&](tensor::CastOp op) { return getExtent(op.getSource(), dim); })
      .Case([&](tensor::PadOp op) {
        return getExtent(op.getSource(), dim) +
               getScalar(op.getMixedLowPad()[dim]) +
               getScalar(op.getMixedHighPad()[dim]);
      })
      .Case([&](tensor::ExpandShapeOp op) {
        return getScalar(op.getMixedOutputShape()[dim]);
      })
      .Case([&](tensor::ExtractSliceOp op) {
        return canResolveSizes(op) ? getScalar(op.getMixedSizes()[dim])
                                   : nullptr;
      })
      .Case([&](tensor::CollapseShapeOp op) {
        AffineExpr product = builder.getAffineConstantExpr(1);
        ReassociationIndices parts = op.getReassociationIndices()[dim];
        for (int64_t part : parts)
          product = product * getExtent(op.getSrc(), part);
        return product;
      })
      .Case([&](DestinationStyleOpInterface op) {
        return getExtent(op.getTiedOpOperand(tensor)->get(), dim);
      })
      .Default(AffineExpr());
}

AffineExpr SizeAnalysis::getExtent(Value tensor, int64_t dim) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || dim < 0 || dim >= type.getRank())
    return getSymbol({tensor, dim});
  if (!type.isDynamicDim(dim))
    return builder.getAffineConstantExpr(type.getDimSize(dim));
  auto result = dyn_cast<OpResult>(tensor);
  AffineExpr expr =
      result && budget-- > 0 ? getProducedExtent(result, dim) : nullptr;
  return expr ? expr : getSymbol({tensor, dim});
}

bool mlir::dwconv::canResolveSizes(Operation *op) {
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return slice.getType().getRank() == slice.getSourceType().getRank();
  return isa<tensor::EmptyOp, tensor::CastOp, tensor::PadOp,
             tensor::ExpandShapeOp, tensor::CollapseShapeOp,
             DestinationStyleOpInterface>(op);
}

OpFoldResult mlir::dwconv::resolveSize(OpBuilder &builder, Location loc,
                                       Value tensor, int64_t dim) {
  SizeAnalysis analysis(builder.getContext(), /*shallow=*/true);
  AffineExpr expr = analysis.getExtent(tensor, dim);
  SmallVector<OpFoldResult> operands;
  for (const Symbol &symbol : analysis.getSymbols())
    operands.push_back(symbol.dim ? tensor::DimOp::create(
                                        builder, loc, symbol.value, *symbol.dim)
                                        .getResult()
                                  : symbol.value);
  return affine::makeComposedFoldedAffineApply(
      builder, loc, AffineMap::get(0, operands.size(), expr), operands);
}

bool mlir::dwconv::isProvablyBelow(AffineExpr expr,
                                   ArrayRef<OpFoldResult> operands,
                                   int64_t bound) {
  SizeAnalysis analysis(expr.getContext(), /*shallow=*/false);
  expr = expr.replaceSymbols(llvm::map_to_vector(
      operands, [&](OpFoldResult size) { return analysis.getScalar(size); }));
  unsigned numSymbols = analysis.getSymbols().size();
  expr = simplifyAffineExpr(expr, 0, numSymbols);
  if (!expr.isPureAffine())
    return false;

  // Look for symbols that make the expression reach the bound.
  FlatLinearConstraints system(/*numDims=*/1, numSymbols);
  if (failed(system.addBound(presburger::BoundType::EQ, 0,
                             AffineMap::get(1, numSymbols, expr))))
    return false;
  system.addBound(presburger::BoundType::LB, 0, bound);
  return system.isIntegerEmpty();
}

bool mlir::dwconv::isExtentOf(OpFoldResult size, Value tensor, int64_t dim) {
  SizeAnalysis analysis(tensor.getContext(), /*shallow=*/false);
  AffineExpr extent = analysis.getExtent(tensor, dim);
  AffineExpr difference = extent - analysis.getScalar(size);
  return simplifyAffineExpr(difference, 0, analysis.getSymbols().size()) == 0;
}
