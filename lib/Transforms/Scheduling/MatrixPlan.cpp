// How the matrix strategy turns a convolution into matrix products.

#include "dwconv/Transforms/Scheduling/MatrixPlan.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

std::optional<FragmentLayout>
mlir::dwconv::getFragmentLayout(TargetAttr target) {
  MatrixShapeAttr shape = target.getMatrix();
  auto isSquare = [&](int64_t side, int64_t threads) {
    return shape && shape.getM() == side && shape.getN() == side &&
           shape.getK() == side && target.getSubgroupSize() == threads &&
           target.getLanguage() == Language::SPIRV;
  };
  if (target.getFamily() == Family::NVIDIA && isSquare(16, 32))
    return FragmentLayout::Quads;
  if (target.getFamily() == Family::CPU && isSquare(8, 8))
    return FragmentLayout::Columns;
  return std::nullopt;
}

std::optional<std::string> mlir::dwconv::findMatrixFault(const Problem &problem,
                                                         TargetAttr target) {
  if (!getFragmentLayout(target))
    return "expected SPIR-V with NVIDIA's or lavapipe's matrices for the "
           "matrix strategy, got another target";
  if (!problem.filter || !problem.input.elementType.isF16() ||
      !problem.filter->elementType.isF16())
    return "expected an f16 input and filter for the matrix strategy, got "
           "another type";
  if (findStagingFault(problem) || problem.input.layout.has(Axis::Depth) ||
      problem.output.layout.isTexture() ||
      (problem.padMode == PadMode::Constant && !problem.padsWithZero))
    return "expected a static 1D or 2D window, no pad value and a result in a "
           "buffer for the matrix strategy, got another form";
  // Past this, nearly all of a band is zeros.
  constexpr int64_t kMaxSpan = 512;
  if (int64_t span =
          getInputSpan(problem, Axis::Width, target.getMatrix().getN());
      span > kMaxSpan)
    return "expected a matrix of outputs to span at most 512 inputs, got " +
           std::to_string(span);
  int64_t groupInputs = problem.getTaps()[Axis::GroupInput];
  if (groupInputs > 1 && (groupInputs != problem.multiplier ||
                          target.getMatrix().getK() % groupInputs != 0))
    return "expected square groups that tile a matrix for the matrix strategy, "
           "got " +
           std::to_string(groupInputs) + " inputs and " +
           std::to_string(problem.multiplier) + " outputs";
  return std::nullopt;
}

Axis mlir::dwconv::getMatrixAxis(const Problem &problem) {
  return problem.getTaps()[Axis::GroupInput] > 1 ? Axis::Channel : Axis::Width;
}

bool mlir::dwconv::interleavesMatrices(const Problem &problem,
                                       const Schedule &schedule,
                                       TargetAttr target) {
  return getFragmentLayout(target) == FragmentLayout::Quads &&
         getMatrixAxis(problem) == Axis::Channel &&
         kQuadRun % problem.multiplier == 0 &&
         schedule.tile[Axis::Channel] % (2 * target.getMatrix().getN()) == 0;
}

static MatrixProduct makeProduct(int64_t channel, int64_t input,
                                 int64_t weights, int64_t output) {
  MatrixProduct product;
  product.input[Axis::Channel] = product.weights[Axis::Channel] =
      product.output[Axis::Channel] = channel;
  product.input[Axis::Width] = input;
  product.weights[Axis::Width] = weights;
  product.output[Axis::Width] = output;
  return product;
}

/// Cuts the input into matrices from column `start`, and lists the products of
/// those that lie before column `end`.
static SmallVector<MatrixProduct> listBand(const Problem &problem,
                                           const Box &tile,
                                           MatrixShapeAttr shape, int64_t start,
                                           int64_t end) {
  const Window &window = problem.window[Axis::Width];
  int64_t width = problem.output.extents[Axis::Width];
  int64_t outputs = ShapedType::isDynamic(width)
                        ? tile[Axis::Width]
                        : std::min(tile[Axis::Width], width);
  SmallVector<MatrixProduct> products;
  for (int64_t output = 0; output < outputs; output += shape.getN()) {
    int64_t first = output * window.stride - window.low;
    int64_t last =
        std::min(first + getInputSpan(problem, Axis::Width,
                                      std::min(shape.getN(), outputs - output)),
                 end);
    for (int64_t input = start + std::max<int64_t>(first - start, 0) /
                                     shape.getK() * shape.getK();
         input < last; input += shape.getK())
      for (int64_t channel : llvm::seq(tile[Axis::Channel]))
        products.push_back(makeProduct(channel, input, input - first, output));
  }
  return products;
}

static SmallVector<MatrixProduct> listBandProducts(const Problem &problem,
                                                   const Box &tile,
                                                   MatrixShapeAttr shape) {
  int64_t lanes = getAdjacentAxis(problem.input) == Axis::Width
                      ? getLanes(problem.input, kQuadRun)
                      : 1;
  int64_t start = floorDiv(-problem.window[Axis::Width].low, lanes) * lanes;
  int64_t width = problem.input.extents[Axis::Width];
  int64_t outputs = problem.output.extents[Axis::Width];
  if (!ShapedType::isStaticShape({width, outputs}) ||
      tile[Axis::Width] < outputs || !problem.padsWithZero)
    return listBand(problem, tile, shape, start, kMaxCoordinate);
  // When one tile covers a row, the band can stop at the row's ends.
  SmallVector<MatrixProduct> shifted =
      listBand(problem, tile, shape, start, width);
  SmallVector<MatrixProduct> flush = listBand(problem, tile, shape, 0, width);
  return flush.size() <= shifted.size() ? flush : shifted;
}

SmallVector<MatrixProduct> mlir::dwconv::listMatrixProducts(
    const Problem &problem, const Schedule &schedule, MatrixShapeAttr shape) {
  SmallVector<MatrixProduct> products;
  const Window &window = problem.window[Axis::Width];
  if (getMatrixAxis(problem) == Axis::Width)
    products = listBandProducts(problem, schedule.tile, shape);
  else
    for (int64_t output : llvm::seq(schedule.tile[Axis::Width]))
      for (int64_t tap : llvm::seq(problem.getTaps()[Axis::Width]))
        for (int64_t channel = 0; channel < schedule.tile[Axis::Channel];
             channel += shape.getN())
          products.push_back(makeProduct(channel,
                                         output * window.stride +
                                             tap * window.dilation - window.low,
                                         tap, output));
  llvm::sort(products, [](const MatrixProduct &a, const MatrixProduct &b) {
    return std::tie(a.input, a.output) < std::tie(b.input, b.output);
  });
  return products;
}
