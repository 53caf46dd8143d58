// Counts what one thread of a matrix kernel does.

#include "Footprint.h"
#include "ThreadWork.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct Accesses {
  double count;
  double lines;
};

/// The elements that a thread holds for one row of its tile.
struct RowElements {
  double inputs;
  double weights;
  double outputs;
};

} // namespace

static double countDistinct(ArrayRef<MatrixProduct> products,
                            Box MatrixProduct::*operand) {
  SmallVector<Box> places = llvm::map_to_vector(
      products, [&](const MatrixProduct &product) { return product.*operand; });
  llvm::sort(places);
  return double(llvm::unique(places) - places.begin());
}

static RowElements countRowElements(const Plan &plan,
                                    ArrayRef<MatrixProduct> products) {
  MatrixShapeAttr shape = plan.target.getMatrix();
  const Box &tile = plan.schedule.tile;
  double perMatrix = double(shape.getM() * shape.getK()) / kWarp;
  // The outputs that a multiplier makes of one channel share its matrices.
  int64_t sharers = getMatrixAxis(plan.problem) == Axis::Width
                        ? std::gcd(tile[Axis::Channel], plan.problem.multiplier)
                        : 1;
  return {countDistinct(products, &MatrixProduct::input) / double(sharers) *
              perMatrix,
          countDistinct(products, &MatrixProduct::weights) * perMatrix,
          double(getVolume(tile)) / double(tile[Axis::Height] * shape.getN()) *
              perMatrix};
}

/// What it takes a thread to move `elements` of tiles that lie `step` apart.
static Accesses countAccesses(const Plan &plan, const Operand &operand,
                              double elements, const Box &step) {
  // One access of a warp reaches runs of columns in half of its tiles.
  MatrixShapeAttr shape = plan.target.getMatrix();
  Box tiles = plan.schedule.block;
  for (Axis axis : {Axis::Batch, Axis::Height, Axis::Width})
    if (getVolume(tiles) == shape.getM() && tiles[axis] > 1)
      tiles[axis] /= 2;

  Axis adjacent = getAdjacentAxis(operand);
  bool isAlongRow = adjacent == getMatrixAxis(plan.problem);
  int64_t together =
      interleavesMatrices(plan.problem, plan.schedule, plan.target) ? 2 : 1;
  int64_t lanes = getLanes(operand, isAlongRow ? kQuadRun * together
                                               : plan.schedule.tile[adjacent]);
  auto bytes = double(operand.getElementBytes() *
                      (isAlongRow ? shape.getK() * together : lanes));
  double lines = std::min(kWarp, countLines(operand, tiles, step, bytes) *
                                     (isAlongRow ? 1 : kQuadRun));
  double count = elements / double(lanes);
  return {count, count * lines};
}

static double countLiveValues(const Plan &plan, const RowElements &row,
                              bool hasLoop) {
  int64_t height = plan.schedule.tile[Axis::Height];
  int64_t stride = plan.problem.window[Axis::Height].stride;
  int64_t sumRows =
      hasLoop ? height
              : std::min(height,
                         ceilDiv(getInputSpan(plan.problem, Axis::Height, 1),
                                 stride));
  int64_t weightRows = std::min(plan.unrolled[Axis::Height], height * stride);
  // Weights and inputs lie two to a register, and two input rows are in flight.
  return row.outputs * double(sumRows) + row.weights * double(weightRows) / 2 +
         row.inputs;
}

Workload mlir::dwconv::countMatrixWork(const Plan &plan) {
  const Problem &problem = plan.problem;
  const Box &tile = plan.schedule.tile;
  SmallVector<MatrixProduct> products =
      listMatrixProducts(problem, plan.schedule, plan.target.getMatrix());
  RowElements row = countRowElements(plan, products);
  AxisWork rows = plan.countAxis(Axis::Height);
  double inputs = row.inputs * rows.lines;
  double weights = row.weights * rows.taps;
  double outputs = row.outputs * double(tile[Axis::Height]);

  Box step = tile;
  for (Axis axis : kSpatialAxes)
    step[axis] *= problem.window[axis].stride;
  Accesses loads = countAccesses(plan, problem.input, inputs, step);
  Accesses stores = countAccesses(plan, problem.output, outputs, tile);
  // A band repeats a quarter of a thread's weights.
  double weightLoads =
      weights * (getMatrixAxis(problem) == Axis::Width ? 0.75 : 1);
  double packing = weights / 2 + std::max(0.0, loads.count - inputs / 2);

  Workload work{.liveValues = countLiveValues(plan, row, rows.passes > 1),
                .arithmetic = outputs * (plan.countEpilogue() + 0.25),
                .conversions = packing + outputs / 2,
                .indexing = 100,
                .loads = loads.count,
                .weightLoads = weightLoads,
                .maskedWords = inputs / 4 + weightLoads,
                .stores = stores.count,
                .matrixProducts = double(products.size()) * rows.products,
                .loadLines = loads.lines + weightLoads,
                .storeLines = stores.lines,
                .passes = rows.passes,
                .rows = rows.lines};
  double looped = 2 * (work.matrixProducts + work.loads + weightLoads) +
                  work.maskedWords + packing;
  work.codeSize = looped / std::max(rows.passes, 1.0) * plan.countPassCopies() +
                  work.arithmetic + outputs / 2 + 2 * work.stores +
                  work.indexing;
  return work;
}
