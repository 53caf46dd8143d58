// How the matrix strategy turns a box of a convolution into matrix products.

#include "dwconv/Transforms/Scheduling/MatrixPlan.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

/// The f16 elements in 16 bytes, which is how a matrix's rows must be aligned.
static constexpr int64_t kRowAlignment = 8;

static int64_t roundUp(int64_t value, int64_t step) {
  return ceilDiv(value, step) * step;
}

/// Returns an odd multiple of the alignment, so that the rows of a matrix fall
/// in different banks of workgroup memory.
static int64_t getPitch(int64_t columns) {
  return (ceilDiv(columns, kRowAlignment) | 1) * kRowAlignment;
}

std::optional<std::string> mlir::dwconv::findMatrixFault(const Problem &problem,
                                                         TargetAttr target) {
  MatrixShapeAttr shape = target.getMatrix();
  if (!shape || target.getLanguage() != Language::SPIRV)
    return "expected a SPIR-V target with the 'matrix' feature for the matrix "
           "strategy, got one without";
  if (!problem.filter || !problem.input.elementType.isF16() ||
      !problem.filter->elementType.isF16())
    return "expected an f16 input and filter for the matrix strategy, got "
           "another type";
  if (!problem.isStatic() || problem.input.layout.has(Axis::Depth) ||
      (problem.padMode == PadMode::Constant && !problem.padsWithZero))
    return "expected static 1D or 2D shapes and no pad value for the matrix "
           "strategy, got another form";
  // Indices travel as f16, which counts exactly to 2048.
  constexpr int64_t kMaxStride = 16;
  if (problem.window[Axis::Width].stride > kMaxStride)
    return "expected a stride of at most 16 for the matrix strategy, got " +
           std::to_string(problem.window[Axis::Width].stride);
  int64_t groupInputs = problem.getTaps()[Axis::GroupInput];
  if (groupInputs > 1 &&
      (groupInputs != problem.multiplier || shape.getN() != shape.getK() ||
       shape.getK() % groupInputs != 0))
    return "expected square groups that tile a matrix for the matrix strategy, "
           "got " +
           std::to_string(groupInputs) + " inputs and " +
           std::to_string(problem.multiplier) + " outputs";
  return std::nullopt;
}

/// Lists the products of a band whose first input column is `start`, among the
/// first `inputs` columns from there. Table offsets are places in the filter
/// row.
static SmallVector<MatrixPlan::Product>
listBandProducts(const Problem &problem, MatrixShapeAttr shape, int64_t outputs,
                 int64_t start, int64_t inputs) {
  const Window &window = problem.window[Axis::Width];
  SmallVector<MatrixPlan::Product> products;
  for (int64_t block : llvm::seq(ceilDiv(outputs, shape.getN()))) {
    int64_t first = block * shape.getN() * window.stride - window.low - start;
    int64_t width = std::min(shape.getN(), outputs - block * shape.getN());
    int64_t end =
        std::min(first + getInputSpan(problem, Axis::Width, width), inputs);
    for (int64_t input = std::max<int64_t>(first, 0) / shape.getK();
         input * shape.getK() < end; ++input)
      products.push_back(
          {input, block,
           input * shape.getK() - first - (shape.getN() - 1) * window.stride});
  }
  return products;
}

/// Returns the count of staged columns.
static int64_t planBandColumns(MatrixPlan &plan, const Problem &problem,
                               int64_t tileWidth, MatrixShapeAttr shape) {
  const Window &window = problem.window[Axis::Width];
  int64_t &start = plan.input.start[Axis::Width];
  int64_t outputs = std::min(tileWidth, plan.box[Axis::Width]);
  // When one tile covers a row, the band can stop at the row's ends, and
  // padding need not be staged.
  bool trims =
      outputs >= problem.output.extents[Axis::Width] && problem.padsWithZero;
  int64_t width = problem.input.extents[Axis::Width];
  plan.products = listBandProducts(problem, shape, outputs, start,
                                   trims ? width - start : kMaxElements);
  if (trims) {
    SmallVector<MatrixPlan::Product> trimmed =
        listBandProducts(problem, shape, outputs, 0, width);
    if (trimmed.size() <= plan.products.size()) {
      plan.products = trimmed;
      start = 0;
    }
  }

  int64_t inputBlocks = 1;
  int64_t lastOffset = plan.tableStart =
      plan.products.empty() ? 0 : plan.products.front().tableOffset;
  for (const MatrixPlan::Product &product : plan.products) {
    inputBlocks = std::max(inputBlocks, product.inputBlock + 1);
    plan.tableStart = std::min(plan.tableStart, product.tableOffset);
    lastOffset = std::max(lastOffset, product.tableOffset);
  }
  for (MatrixPlan::Product &product : plan.products)
    product.tableOffset -= plan.tableStart;
  plan.tableLine = lastOffset - plan.tableStart + shape.getK() +
                   (shape.getN() - 1) * window.stride;
  plan.planes = plan.box[Axis::Channel];
  plan.inputTileStep = tileWidth * window.stride;
  return (plan.columnTiles - 1) * plan.inputTileStep +
         inputBlocks * shape.getK();
}

/// Returns the count of staged columns.
static int64_t planGroupColumns(MatrixPlan &plan, const Problem &problem,
                                int64_t tileWidth, MatrixShapeAttr shape) {
  // Each block of channels has its weights, and then a zero.
  int64_t entries = shape.getN() * problem.multiplier + 1;
  int64_t blocks = tileWidth / shape.getN();
  for (int64_t block : llvm::seq(blocks))
    plan.products.push_back({block, block, block * entries});
  plan.rowTaps[Axis::Width] = problem.getTaps()[Axis::Width];
  plan.inputTileStep = tileWidth;
  plan.tableTileStep = blocks * entries;
  plan.tableLine = plan.columnTiles * plan.tableTileStep;
  return plan.columnTiles * tileWidth;
}

/// Lays the rows out, and returns how many lie from the first output to the
/// last.
static int64_t planRows(MatrixPlan &plan, const Problem &problem,
                        ArrayRef<Axis> rowAxes) {
  StagingPlan &input = plan.input;
  input.strides[plan.columnAxis] = plan.sumStrides[plan.columnAxis] = 1;
  input.size = getPitch(input.extents[plan.columnAxis]);
  plan.inputRowStep = input.size * problem.window[rowAxes.front()].stride;
  plan.sumRowStep = getPitch(plan.sumExtents[plan.columnAxis]);
  int64_t rows = 1;
  for (Axis axis : rowAxes) {
    const Window &window = problem.window[axis];
    int64_t span = getInputSpan(problem, axis, plan.box[axis]);
    int64_t &extent = input.extents[axis] = span;
    input.start[axis] = -window.low;
    if (plan.box[axis] == problem.output.extents[axis] &&
        problem.padsWithZero && window.low > 0)
      extent = std::min(span, std::max(problem.input.extents[axis] + window.low,
                                       span - window.low));
    extent = roundUp(std::max(extent, plan.box[axis] * window.stride),
                     window.stride);
    plan.trailingZeros += std::max<int64_t>(span - extent, 0) * input.size;
    int64_t rowStride = input.size * window.stride / plan.inputRowStep;
    rows += (plan.box[axis] - 1) * rowStride;
    plan.sumStrides[axis] = rowStride * plan.sumRowStep;
    input.strides[axis] = input.size;
    input.size *= extent;
  }
  return rows;
}

static Box chooseFinishTile(const Problem &problem, const Box &box) {
  Box tile(1);
  Axis adjacent = getAdjacentAxis(problem.output);
  bool whole = box[adjacent] == problem.output.extents[adjacent] &&
               problem.output.layout.isPlain();
  tile[adjacent] =
      getLanes(problem.output,
               whole ? kRowAlignment : std::gcd(box[adjacent], kRowAlignment));
  // Narrow stores stay side by side across threads, and share their indexing.
  if (adjacent != Axis::Batch)
    tile[Axis::Batch] = std::gcd(
        box[Axis::Batch], std::max<int64_t>(kRowAlignment / tile[adjacent], 1));
  return tile;
}

MatrixPlan mlir::dwconv::planMatrix(const Problem &problem,
                                    const Schedule &schedule,
                                    MatrixShapeAttr shape) {
  bool isGrouped = problem.getTaps()[Axis::GroupInput] > 1;
  MatrixPlan plan{.columnAxis = isGrouped ? Axis::Channel : Axis::Width,
                  .box = schedule.block};
  for (Axis axis : {Axis::Batch, Axis::Depth, Axis::Height, Axis::Width})
    plan.box[axis] =
        std::clamp<int64_t>(problem.output.extents[axis], 1, plan.box[axis]);
  plan.input = planStaging(problem, plan.box);
  plan.input.elementType = problem.input.elementType;
  plan.rowTaps[Axis::Height] = problem.getTaps()[Axis::Height];

  int64_t tileWidth = schedule.tile[Axis::Width] * shape.getN();
  plan.columnTiles = ceilDiv(plan.box[plan.columnAxis], tileWidth);
  plan.sumExtents = plan.box;
  plan.sumExtents[plan.columnAxis] = plan.columnTiles * tileWidth;
  StagingPlan &input = plan.input;
  input.extents[plan.columnAxis] =
      (isGrouped ? planGroupColumns : planBandColumns)(plan, problem, tileWidth,
                                                       shape);

  SmallVector<Axis> rowAxes = {Axis::Width, Axis::Height, Axis::Batch};
  int64_t rows =
      planRows(plan, problem, ArrayRef(rowAxes).drop_front(isGrouped ? 0 : 1));
  int64_t tileHeight = schedule.tile[Axis::Height] * shape.getM();
  plan.rowTiles = ceilDiv(rows, tileHeight);
  plan.sumSize = plan.rowTiles * tileHeight * plan.sumRowStep;
  // The last tile's spare rows read past their plane. Their sums are dropped.
  int64_t reach = plan.rowTiles * tileHeight * plan.inputRowStep;
  for (Axis axis : kSpatialAxes)
    reach += (plan.rowTaps[axis] - 1) * problem.window[axis].dilation *
             input.strides[axis];
  int64_t planeSize = input.size;
  input.size = std::max(reach, planeSize + plan.trailingZeros);
  if (!isGrouped) {
    input.strides[Axis::Channel] = planeSize;
    input.size += (input.extents[Axis::Channel] - 1) * planeSize;
    plan.sumStrides[Axis::Channel] = plan.sumSize;
    plan.sumSize *= plan.planes;
  }

  // A thread copies whole accesses on both sides, or a word on the staged side
  // where the copy transposes.
  Axis adjacent = getAdjacentAxis(problem.input);
  input.unit = Box(1);
  input.unit[adjacent] =
      std::gcd(input.extents[adjacent], getMaxLanes(problem.input));
  input.unit[plan.columnAxis] = adjacent == plan.columnAxis ? kRowAlignment : 2;
  plan.finishTile = chooseFinishTile(problem, plan.box);
  return plan;
}

int64_t MatrixPlan::getSharedBytes(MatrixShapeAttr shape) const {
  int64_t halves =
      roundUp(getTableSize(), kRowAlignment) + shape.getK() * shape.getN();
  return input.getBytes() + halves * 2 + sumSize * 4;
}

Box MatrixPlan::getFinishCounts() const {
  Box counts;
  for (Axis axis : kAxes)
    counts[axis] = ceilDiv(box[axis], finishTile[axis]);
  return counts;
}
