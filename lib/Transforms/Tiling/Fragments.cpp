// The elements of cooperative matrices that one thread holds.

#include "Fragments.h"
#include "dwconv/Dialect/KernelOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

Fragments::Fragments(KernelBuilder &builder, TargetAttr target)
    : builder(builder), side(target.getMatrix().getN()) {
  Index lane = builder.getId(
      gpu::LaneIdOp::create(builder, builder.getIndexType(), nullptr),
      target.getSubgroupSize(), "lane");
  if (getFragmentLayout(target) == FragmentLayout::Columns) {
    data = {.firstRow = 0,
            .rowStep = 1,
            .rows = 8,
            .firstColumn = lane,
            .columns = 1};
    weights = data;
    return;
  }
  // Thread t of quad q has the hardware's columns 2t, 2t+1, 2t+8 and 2t+9 of
  // rows q and q+8. We call those columns 4t to 4t+3, which renames the outputs
  // q and q+8 whose weights it holds.
  Index quad = floorDiv(lane, 4);
  Index run = floorMod(lane, 4) * 4;
  data = {.firstRow = quad,
          .rowStep = 8,
          .rows = 2,
          .firstColumn = run,
          .columns = 4};
  weights = {.firstRow = floorDiv(quad, 2) * 4 + floorMod(quad, 2),
             .rowStep = 2,
             .rows = 2,
             .firstColumn = run,
             .columns = 4};
}

Value Fragments::make(ArrayRef<Value> elements, Type elementType,
                      StringRef role) {
  return MakeMatrixOp::create(
      builder, gpu::MMAMatrixType::get({side, side}, elementType, role),
      elements);
}

Value Fragments::makeInput(ArrayRef<Value> elements) {
  return make(elements, builder.getF16Type(), "AOp");
}
Value Fragments::makeWeights(ArrayRef<Value> elements) {
  return make(elements, builder.getF16Type(), "BOp");
}
Value Fragments::makeSums(ArrayRef<Value> elements) {
  return make(elements, builder.getF32Type(), "COp");
}

Value Fragments::multiplyAdd(Value input, Value weights, Value sums) {
  return gpu::SubgroupMmaComputeOp::create(
      builder, sums.getType(), input, weights, sums,
      /*a_transpose=*/UnitAttr(), /*b_transpose=*/UnitAttr());
}

SmallVector<Value> Fragments::getSums(Value sums) {
  SmallVector<Value> elements(data.size());
  for (auto [index, element] : llvm::enumerate(elements))
    element = gpu::SubgroupMmaExtractThreadLocalOp::create(
        builder, builder.getF32Type(), sums,
        builder.getConstant(builder.getIndexAttr(static_cast<int64_t>(index))));
  return elements;
}

/// Multiplies a matrix of distinct numbers by one that shifts its columns left.
/// Every thread does this, so it is kept short.
Value Fragments::testLayout() {
  auto constant = [&](int64_t number) {
    return builder.getConstant(
        builder.getF32FloatAttr(static_cast<float>(number)));
  };
  auto numberAt = [&](Share::Place place) {
    return place.row * side + place.column + 1;
  };
  Index corner = numberAt(data.getPlace(0));
  Value first = arith::SIToFPOp::create(builder, builder.getF32Type(),
                                        builder.getValue(corner));
  SmallVector<Value> numbers, factors, expected;
  for (int64_t element : llvm::seq(data.size())) {
    Share::Place place = data.getPlace(element);
    Value number = arith::AddFOp::create(
        builder, first, constant((numberAt(place) - corner).getOffset()));
    numbers.push_back(number);
    expected.push_back(builder.select(
        isLess(place.column, side - 1),
        arith::AddFOp::create(builder, number, constant(1)), constant(0)));
    auto [output, input] = weights.getPlace(element);
    factors.push_back(builder.select(isWithin(input - output - 1, 1),
                                     constant(1), constant(0)));
  }
  Value input = makeInput(numbers);
  Value shift = makeWeights(factors);
  Value zeros = makeSums(SmallVector<Value>(data.size(), constant(0)));
  Value differs;
  for (auto [sum, wanted] :
       llvm::zip_equal(getSums(multiplyAdd(input, shift, zeros)), expected)) {
    Value wrong =
        arith::CmpFOp::create(builder, arith::CmpFPredicate::UNE, sum, wanted);
    differs = differs ? arith::OrIOp::create(builder, differs, wrong) : wrong;
  }
  return differs;
}
