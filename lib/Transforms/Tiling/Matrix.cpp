// The matrix strategy: subgroups multiply the staged input by banded or block
// diagonal matrices of weights. MatrixPlan.h explains the arrangement.

#include "Epilogue.h"
#include "Grid.h"
#include "Staging.h"
#include "Window.h"
#include "dwconv/Dialect/KernelOps.h"
#include "dwconv/Transforms/Scheduling/MatrixPlan.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

/// Writes the work of one workgroup.
class MatrixEmitter {
public:
  MatrixEmitter(const Kernel &kernel, const MatrixPlan &plan,
                const Position &origin)
      : kernel(kernel), builder(kernel.builder), plan(plan),
        shape(kernel.target.getMatrix()), origin(origin),
        thread(getThreadId(kernel)) {}

  void run();

private:
  /// Where a subgroup's tile starts in each array.
  struct Offsets {
    Index input;
    Index table;
    Index sums;
  };

  bool isBand() const { return plan.columnAxis == Axis::Width; }
  Tensor addFlatArray(StringRef name, int64_t size);
  void fillFlat(const Tensor &array, int64_t count, int64_t run,
                function_ref<Value(Index)> getElement);
  void stageOperands();
  Value readTableEntry(Index entry);
  Value computeIndex(Index element);

  gpu::MMAMatrixType getMatrixType(int64_t rows, int64_t columns, Type element,
                                   StringRef role) {
    return gpu::MMAMatrixType::get({rows, columns}, element, role);
  }
  Value loadMatrix(Type type, const Tensor &array, Index offset,
                   int64_t rowStep);
  Offsets locateTile(Index number);
  void multiplyTile(const Offsets &start, Value indexMatrix);
  void multiplyTap(const Offsets &start, const Position &tap, Value indexMatrix,
                   MutableArrayRef<Value> accumulators);

  Value isAnyNotFinite(ArrayRef<Value> values);
  void finishTile(const Position &number);

  const Kernel &kernel;
  KernelBuilder &builder;
  const MatrixPlan &plan;
  MatrixShapeAttr shape;
  Position origin;
  Index thread;

  StagedInput staged;
  Tensor table;
  Tensor indices;
  Tensor sums;
};

} // namespace

/// A box that is one row of `count` elements.
static Box getRow(int64_t count) {
  Box row(1);
  row[Axis::Width] = count;
  return row;
}

Tensor MatrixEmitter::addFlatArray(StringRef name, int64_t size) {
  return addSharedTensor(builder, name, builder.getF16Type(), getRow(size),
                         Box(1), size);
}

/// Sets the first `count` elements of a flat array, `run` to a thread at a
/// time.
void MatrixEmitter::fillFlat(const Tensor &array, int64_t count, int64_t run,
                             function_ref<Value(Index)> getElement) {
  fillShared(kernel, thread, array, getRow(count / run), Axis::Width,
             [&](const Position &number) {
               SmallVector<Element> elements(run);
               for (auto [index, element] : llvm::enumerate(elements)) {
                 element.position[Axis::Width] =
                     number[Axis::Width] * run + static_cast<int64_t>(index);
                 element.lane = {getElement(element.position[Axis::Width])};
               }
               return elements;
             });
}

Value MatrixEmitter::readTableEntry(Index entry) {
  Index place = floorMod(entry, plan.tableLine);
  Index plane = floorDiv(entry, plan.tableLine);
  Reader::Request weight{
      takeDigits(plane, toPosition(plan.rowTaps), {Axis::Width, Axis::Height})};
  Position &position = weight.position;
  if (isBand()) {
    int64_t dilation = kernel.problem.window[Axis::Width].dilation;
    position[Axis::Channel] = origin[Axis::Channel] + plane;
    position[Axis::Width] = floorDiv(place + plan.tableStart, dilation);
    weight.mask = isMultiple(place + plan.tableStart, dilation) &
                  isWithin(position[Axis::Width], kernel.taps[Axis::Width]);
  } else {
    int64_t group = kernel.problem.multiplier;
    int64_t weights = shape.getN() * group;
    Index inBlock = floorMod(place, weights + 1);
    position[Axis::Channel] = origin[Axis::Channel] +
                              floorDiv(place, weights + 1) * shape.getN() +
                              floorDiv(inBlock, group);
    position[Axis::GroupInput] = floorMod(inBlock, group);
    weight.mask = isLess(inBlock, weights);
  }
  return Reader(builder, *kernel.filter, 1).read(weight).front();
}

/// Returns the table entry that an element of a right-hand matrix takes.
Value MatrixEmitter::computeIndex(Index element) {
  Index input = floorDiv(element, shape.getN());
  Index output = floorMod(element, shape.getN());
  Value entry;
  if (isBand()) {
    entry = builder.getValue(input + (shape.getN() - 1 - output) *
                                         kernel.window[Axis::Width].stride);
  } else {
    int64_t group = kernel.problem.multiplier;
    Index inGroup = input - floorDiv(output, group) * group;
    Value weight = builder.getValue(output * group + inGroup);
    entry = builder.select(isWithin(inGroup, group), weight,
                           builder.getValue(Index(shape.getN() * group)));
  }
  return arith::SIToFPOp::create(builder, builder.getF32Type(), entry);
}

void MatrixEmitter::stageOperands() {
  staged = stageInput(kernel, thread, plan.input, origin);
  table = addFlatArray("weights", plan.getTableSize());
  fillFlat(table, plan.getTableSize(), 1,
           [&](Index entry) { return readTableEntry(entry); });

  int64_t matrixSize = shape.getK() * shape.getN();
  indices = addFlatArray("indices", matrixSize);
  fillFlat(indices, matrixSize, 2,
           [&](Index element) { return computeIndex(element); });

  if (plan.trailingZeros > 0) {
    Tensor trailing = indices;
    trailing.name = "trailing";
    trailing.handle = staged.tensor.handle;
    Axis slowest = isBand() ? Axis::Channel : Axis::Batch;
    trailing.offset = plan.input.extents[slowest] * plan.input.strides[slowest];
    fillFlat(trailing, plan.trailingZeros, plan.input.unit[plan.columnAxis],
             [](Index) { return Value(); });
  }
  sums = addSharedTensor(builder, "sums", builder.getF32Type(), plan.sumExtents,
                         plan.sumStrides, plan.sumSize);
}

static Value toIndexType(KernelBuilder &builder, Index index) {
  return arith::IndexCastOp::create(builder, builder.getIndexType(),
                                    builder.getValue(index));
}

Value MatrixEmitter::loadMatrix(Type type, const Tensor &array, Index offset,
                                int64_t rowStep) {
  return gpu::SubgroupMmaLoadMatrixOp::create(
      builder, type, array.handle, toIndexType(builder, offset),
      builder.getIndexAttr(rowStep), /*transpose=*/UnitAttr());
}

MatrixEmitter::Offsets MatrixEmitter::locateTile(Index number) {
  Index column = floorMod(number, plan.columnTiles);
  number = floorDiv(number, plan.columnTiles);
  Index row = floorMod(number, plan.rowTiles) *
              (kernel.schedule.tile[Axis::Height] * shape.getM());
  Offsets start = {row * plan.inputRowStep + column * plan.inputTileStep,
                   column * plan.tableTileStep,
                   row * plan.sumRowStep +
                       column *
                           (kernel.schedule.tile[Axis::Width] * shape.getN())};
  if (!isBand())
    return start;
  Index plane = floorDiv(number, plan.rowTiles);
  Index inputPlane =
      floorDiv(origin[Axis::Channel] + plane, kernel.problem.multiplier) -
      staged.origin[Axis::Channel];
  return {start.input + inputPlane * plan.input.strides[Axis::Channel],
          plane * (getVolume(plan.rowTaps) * plan.tableLine),
          start.sums + plane * plan.sumStrides[Axis::Channel]};
}

void MatrixEmitter::multiplyTap(const Offsets &start, const Position &tap,
                                Value indexMatrix,
                                MutableArrayRef<Value> accumulators) {
  Index line = start.table + (tap[Axis::Height] * plan.rowTaps[Axis::Width] +
                              tap[Axis::Width]) *
                                 plan.tableLine;
  std::map<int64_t, Value> weights;
  for (const MatrixPlan::Product &product : plan.products)
    if (Value &matrix = weights[product.tableOffset]; !matrix)
      matrix = GatherMatrixOp::create(
          builder, indexMatrix.getType(), table.handle,
          builder.getValue(line + product.tableOffset), indexMatrix);

  Index shifted = start.input;
  for (Axis axis : kSpatialAxes)
    shifted = shifted + tap[axis] * kernel.window[axis].dilation *
                            plan.input.strides[axis];
  Type inputType =
      getMatrixType(shape.getM(), shape.getK(), builder.getF16Type(), "AOp");
  for (int64_t row : llvm::seq(kernel.schedule.tile[Axis::Height])) {
    std::map<int64_t, Value> inputs;
    for (const MatrixPlan::Product &product : plan.products) {
      Value &input = inputs[product.inputBlock];
      if (!input)
        input = loadMatrix(inputType, staged.tensor,
                           shifted + (row * shape.getM() * plan.inputRowStep +
                                      product.inputBlock * shape.getK()),
                           plan.inputRowStep);
      Value &sum = accumulators[row * kernel.schedule.tile[Axis::Width] +
                                product.outputBlock];
      sum = gpu::SubgroupMmaComputeOp::create(
          builder, sum.getType(), input, weights[product.tableOffset], sum,
          /*a_transpose=*/UnitAttr(), /*b_transpose=*/UnitAttr());
    }
  }
}

void MatrixEmitter::multiplyTile(const Offsets &start, Value indexMatrix) {
  Type f32 = builder.getF32Type();
  Value zero = gpu::SubgroupMmaConstantMatrixOp::create(
      builder, getMatrixType(shape.getM(), shape.getN(), f32, "COp"),
      builder.getZero(f32));
  SmallVector<Value> accumulators(getVolume(kernel.schedule.tile), zero);
  auto multiplyRows = [&](Index first, int64_t count) {
    Box taps = plan.rowTaps;
    taps[Axis::Height] = count;
    Position corner;
    corner[Axis::Height] = first;
    for (const Box &step : enumerateBox(taps))
      multiplyTap(start, corner + step, indexMatrix, accumulators);
  };
  int64_t rows = plan.rowTaps[Axis::Height];
  int64_t unroll = std::min(kernel.schedule.unroll[Axis::Height], rows);
  builder.loop("tap_h", 0, rows / unroll, 1, accumulators,
               [&](Index pass) { multiplyRows(pass * unroll, unroll); });
  multiplyRows(rows / unroll * unroll, rows % unroll);

  for (auto [place, sum] :
       llvm::zip_equal(enumerateBox(kernel.schedule.tile), accumulators)) {
    Index offset =
        start.sums + (place[Axis::Height] * shape.getM() * plan.sumRowStep +
                      place[Axis::Width] * shape.getN());
    gpu::SubgroupMmaStoreMatrixOp::create(
        builder, sum, sums.handle, toIndexType(builder, offset),
        builder.getIndexAttr(plan.sumRowStep), /*transpose=*/UnitAttr());
  }
}

/// Sums of f16 products are far from overflowing f32, so their total is finite
/// unless one of them is not. Bits are tested, which no math mode can fold
/// away.
Value MatrixEmitter::isAnyNotFinite(ArrayRef<Value> values) {
  Value total;
  for (Value value : values) {
    for (Lane lane : getLanes(value)) {
      Value scalar = joinLanes(builder, lane, builder.getF32Type());
      total = total ? arith::AddFOp::create(builder, total, scalar) : scalar;
    }
  }
  constexpr int64_t kExponentBits = 0x7f800000;
  Value mask = builder.getValue(Index(kExponentBits));
  Value bits = arith::BitcastOp::create(builder, builder.getI32Type(), total);
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                               arith::AndIOp::create(builder, bits, mask),
                               mask);
}

void MatrixEmitter::finishTile(const Position &number) {
  Tile local{getTileOrigin(number, plan.finishTile, Box(1)), plan.finishTile,
             Box(1), getColumnAxis(kernel.problem)};
  Tile tile = local;
  for (Axis axis : kAxes)
    tile.origin[axis] = origin[axis] + local.origin[axis];

  SmallVector<Value> values;
  Reader reader(builder, sums, tile.getLanes());
  for (const Position &row : local.getRows())
    values.append(reader.read(local.getElements(row)));
  Value isSpoiled = isAnyNotFinite(values);
  if (kernel.bias) {
    SmallVector<Value> bias = readBias(kernel, tile);
    for (auto [index, value] : llvm::enumerate(values))
      value = arith::AddFOp::create(builder, value, bias[index % bias.size()]);
  }

  // A matrix's zeros carry an infinity or a NaN to outputs whose windows do not
  // hold it. Those outputs are summed again, tap by tap.
  SmallVector<Position> rows = tile.getRows();
  int64_t rowSize = tile.getRowSize();
  auto sumAgain = [&] {
    SmallVector<Value> again(values.size());
    sumWindows(kernel, tile, Box(1), nullptr,
               [&](const Position &row, ArrayRef<Value> rowSums) {
                 llvm::copy(rowSums, again.begin() + (llvm::find(rows, row) -
                                                      rows.begin()) *
                                                         rowSize);
               });
    return again;
  };
  values = builder.ifThenElse(isSpoiled, sumAgain, values);

  ResultWriter writer(kernel, tile);
  for (auto [index, row] : llvm::enumerate(rows))
    writer.writeRow(row, ArrayRef(values).slice(index * rowSize, rowSize));
}

void MatrixEmitter::run() {
  stageOperands();
  gpu::BarrierOp::create(builder);

  // The driver chooses the subgroup size, so subgroups take tiles in turn.
  int64_t threads = kernel.schedule.threads;
  Index subgroup = builder.getId(
      gpu::SubgroupIdOp::create(builder, builder.getIndexType(), nullptr),
      threads, "subgroup");
  Index subgroups = builder.getId(
      gpu::NumSubgroupsOp::create(builder, builder.getIndexType(), nullptr),
      threads + 1, "subgroups");
  Value indexMatrix = loadMatrix(
      getMatrixType(shape.getK(), shape.getN(), builder.getF16Type(), "BOp"),
      indices, 0, shape.getN());
  builder.loop(
      "matrix_tile", subgroup, plan.planes * plan.rowTiles * plan.columnTiles,
      subgroups, {},
      [&](Index number) { multiplyTile(locateTile(number), indexMatrix); });
  gpu::BarrierOp::create(builder);

  Box counts = plan.getFinishCounts();
  builder.loop(
      "result_tile", thread, getVolume(counts), threads, {}, [&](Index id) {
        finishTile(splitId(builder, id, toPosition(counts),
                           getThreadOrder(kernel.output.layout), "tile"));
      });
}

Index tiling::emitMatrix(const Kernel &kernel) {
  MatrixPlan plan =
      planMatrix(kernel.problem, kernel.schedule, kernel.target.getMatrix());
  return forEachBox(kernel, plan.box, [&](const Position &origin) {
    MatrixEmitter(kernel, plan, origin).run();
  });
}
