// The matrix strategy: a subgroup multiplies several tiles at once by banded or
// block diagonal matrices of weights. MatrixPlan.h explains the arrangement.

#include "Epilogue.h"
#include "Fragments.h"
#include "Grid.h"
#include "TapLoops.h"
#include "Window.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

/// Writes the work of one subgroup.
class MatrixEmitter {
public:
  MatrixEmitter(const Kernel &kernel, const Position &origin);
  void run();

private:
  bool isBand() const { return columnAxis == Axis::Width; }
  Position getTileOrigin(Index row) const;
  Index getColumn(Index start, Index column) const;
  /// The outputs that this thread holds of the matrix at `offset` in the tile.
  SmallVector<Reader::Request> getOutputs(const Box &offset) const;
  Value &getSums(int64_t row, const Box &output);

  SmallVector<Site> getSites(Index row, const Box &offset) const;
  std::map<Box, Value> readInputs(InputReader &reader, Index row);
  Value readWeights(Reader &reader, Index row, const Box &offset);
  void emitPass(const Taps &taps, bool isLast);
  void finishRow(int64_t row);
  void sumAgain();

  const Kernel &kernel;
  KernelBuilder &builder;
  const Box &tile;
  Position origin;
  Axis columnAxis;
  Fragments fragments;
  SmallVector<MatrixProduct> products;
  /// The offset of each matrix of sums in a row of the tile.
  SmallVector<Box> outputs;

  SmallVector<Value> sums;
  SmallVector<bool> finished;
  ResultWriter writer;
  /// A total of sums that is finite only if all of them are.
  Value sentinel;
};

} // namespace

MatrixEmitter::MatrixEmitter(const Kernel &kernel, const Position &origin)
    : kernel(kernel), builder(kernel.builder), tile(kernel.schedule.tile),
      origin(origin), columnAxis(getMatrixAxis(kernel.problem)),
      fragments(builder, kernel.target),
      products(listMatrixProducts(kernel.problem, kernel.schedule,
                                  kernel.target.getMatrix())),
      finished(tile[Axis::Height]), writer(kernel, 1),
      sentinel(builder.getZero(builder.getF32Type())) {
  Box row = tile;
  row[Axis::Height] = 1;
  outputs = llvm::filter_to_vector(enumerateBox(row), [&](const Box &offset) {
    return offset[columnAxis] % kernel.target.getMatrix().getN() == 0;
  });
}

Position MatrixEmitter::getTileOrigin(Index row) const {
  Position number =
      takeDigits(row, toPosition(kernel.schedule.block),
                 {Axis::Width, Axis::Height, Axis::Batch, Axis::Depth});
  Position position = origin;
  for (Axis axis : kAxes)
    position[axis] = position[axis] + number[axis] * tile[axis];
  return position;
}

/// Returns where in the tile a column of the matrix at `start` lies.
Index MatrixEmitter::getColumn(Index start, Index column) const {
  int64_t side = kernel.target.getMatrix().getN();
  int64_t run = fragments.getDataShare().columns;
  if (!interleavesMatrices(kernel.problem, kernel.schedule, kernel.target))
    return start + column;
  Index inPair = floorMod(floorDiv(start, side), 2);
  return start - inPair * side + (floorDiv(column, run) * 2 + inPair) * run +
         floorMod(column, run);
}

SmallVector<Reader::Request>
MatrixEmitter::getOutputs(const Box &offset) const {
  const Share &share = fragments.getDataShare();
  SmallVector<Reader::Request> requests;
  for (int64_t number : llvm::seq(share.size())) {
    auto [row, column] = share.getPlace(number);
    Position &position = requests.emplace_back().position =
        getTileOrigin(row) + offset;
    position[columnAxis] = position[columnAxis] - offset[columnAxis] +
                           getColumn(offset[columnAxis], column);
  }
  return requests;
}

Value &MatrixEmitter::getSums(int64_t row, const Box &output) {
  return sums[row * std::ssize(outputs) +
              (llvm::find(outputs, output) - outputs.begin())];
}

/// `row` counts from the first input row of each tile.
SmallVector<Site> MatrixEmitter::getSites(Index row, const Box &offset) const {
  const Share &share = fragments.getDataShare();
  SmallVector<Site> sites;
  for (int64_t number : llvm::seq(share.size())) {
    auto [tileNumber, column] = share.getPlace(number);
    Position position = getTileOrigin(tileNumber);
    Index &channel = position[Axis::Channel];
    channel = channel + offset[Axis::Channel];
    if (isBand())
      channel = floorDiv(channel, kernel.problem.multiplier);
    position[Axis::Height] =
        kernel.getInputCoordinate(Axis::Height, position[Axis::Height], 0) +
        row;
    position[Axis::Width] =
        position[Axis::Width] * kernel.window[Axis::Width].stride +
        offset[Axis::Width];
    position[columnAxis] = position[columnAxis] - offset[columnAxis] +
                           getColumn(offset[columnAxis], column);
    sites.push_back({position});
  }
  return sites;
}

/// Reads a row's matrices at once, so that adjacent channels share their loads.
/// Those that are all padding are left null.
std::map<Box, Value> MatrixEmitter::readInputs(InputReader &reader, Index row) {
  std::map<Box, Value> inputs;
  for (const MatrixProduct &product : products)
    inputs.try_emplace(product.input);
  SmallVector<Site> sites;
  for (const Box &offset : llvm::make_first_range(inputs))
    sites.append(getSites(row, offset));
  SmallVector<Value> elements = reader.read(sites);
  ArrayRef<Value> rest = elements;
  int64_t size = fragments.getDataShare().size();
  for (Value &matrix : llvm::make_second_range(inputs)) {
    if (llvm::count(rest.take_front(size),
                    builder.getZero(builder.getF32Type())) != size)
      matrix = fragments.makeInput(rest.take_front(size));
    rest = rest.drop_front(size);
  }
  return inputs;
}

Value MatrixEmitter::readWeights(Reader &reader, Index row, const Box &offset) {
  const Share &share = fragments.getWeightShare();
  SmallVector<Reader::Request> requests(share.size());
  for (auto [number, request] : llvm::enumerate(requests)) {
    auto [output, input] = share.getPlace(static_cast<int64_t>(number));
    Position &position = request.position = toPosition(offset);
    position[Axis::Channel] = position[Axis::Channel] + origin[Axis::Channel];
    position[Axis::Height] = row;
    if (isBand()) {
      const Window &window = kernel.problem.window[Axis::Width];
      Index place = position[Axis::Width] + input - output * window.stride;
      position[Axis::Width] = floorDiv(place, window.dilation);
      request.mask = isMultiple(place, window.dilation);
    } else {
      int64_t group = kernel.problem.multiplier;
      position[Axis::Channel] =
          origin[Axis::Channel] + getColumn(offset[Axis::Channel], output);
      position[Axis::GroupInput] = floorMod(input, group);
      request.mask =
          isWithin(floorDiv(input, group) - floorDiv(output, group), 1);
    }
  }
  return fragments.makeWeights(reader.read(requests));
}

void MatrixEmitter::emitPass(const Taps &taps, bool isLast) {
  const Window &window = kernel.problem.window[Axis::Height];
  int64_t lastTap = taps.count[Axis::Height] - 1;
  // The output row and the tap of each use of each input row.
  std::map<int64_t, SmallVector<std::pair<int64_t, int64_t>>> inputRows;
  for (int64_t row : llvm::seq(tile[Axis::Height]))
    for (int64_t tap : llvm::seq(lastTap + 1))
      inputRows[row * window.stride + tap * window.dilation].emplace_back(row,
                                                                          tap);

  InputReader input(kernel, 1);
  Reader filter(builder, *kernel.filter, 1, kernel.getZeroOutside());
  std::map<std::pair<int64_t, Box>, Value> weights;
  for (const auto &[inputRow, uses] : inputRows) {
    Index coordinate = taps.first[Axis::Height] * window.dilation + inputRow;

    std::map<Box, Value> inputs = readInputs(input, coordinate);
    for (const MatrixProduct &product : products) {
      Value matrix = inputs[product.input];
      if (!matrix)
        continue;
      for (auto [row, tap] : uses) {
        Value &band = weights[{tap, product.weights}];
        if (!band)
          band = readWeights(filter, taps.first[Axis::Height] + tap,
                             product.weights);
        Value &sum = getSums(row, product.output);
        sum = fragments.multiplyAdd(matrix, band, sum);
      }
    }
    for (auto [row, tap] : uses)
      if (isLast && tap == lastTap)
        finishRow(row);
  }
}

void MatrixEmitter::finishRow(int64_t row) {
  if (std::exchange(finished[row], true))
    return;
  SmallVector<Reader::Request> positions;
  SmallVector<Value> values;
  for (Box output : outputs) {
    SmallVector<Value> elements = fragments.getSums(getSums(row, output));
    // An input that is not finite spoils its whole row of the product.
    for (size_t index = 0; index < elements.size();
         index += fragments.getDataShare().columns)
      sentinel = arith::AddFOp::create(builder, sentinel, elements[index]);
    output[Axis::Height] = row;
    positions.append(getOutputs(output));
    values.append(elements);
  }
  writer.write(positions, values);
}

/// Computes this thread's outputs tap by tap, over what it has already stored.
void MatrixEmitter::sumAgain() {
  const Share &share = fragments.getDataShare();
  Box matrices = tile;
  matrices[columnAxis] /= kernel.target.getMatrix().getN();
  builder.loop(
      "again", 0, getVolume(matrices) * share.size(), {}, [&](Index number) {
        auto [row, column] = share.getPlace(floorMod(number, share.size()));
        number = floorDiv(number, share.size());
        Position offset = takeDigits(number, toPosition(matrices), kAxes);
        offset[columnAxis] = getColumn(
            offset[columnAxis] * kernel.target.getMatrix().getN(), column);
        Tile single{getTileOrigin(row)};
        for (Axis axis : kAxes)
          single.origin[axis] = single.origin[axis] + offset[axis];
        computeTile(kernel, single, Box(1), nullptr);
      });
}

void MatrixEmitter::run() {
  std::optional<Reader> bias;
  if (kernel.bias)
    bias.emplace(builder, *kernel.bias, 1);
  SmallVector<Value> zeros(fragments.getDataShare().size(), sentinel);
  SmallVector<Value> firstRow =
      llvm::map_to_vector(outputs, [&](const Box &output) {
        return fragments.makeSums(bias ? bias->read(getOutputs(output))
                                       : zeros);
      });
  for (int64_t row = 0; row < tile[Axis::Height]; ++row)
    sums.append(firstRow);

  // Loop bounds come from the whole block, since its threads must keep in step.
  Box unroll = kernel.problem.getTaps();
  unroll[Axis::Height] = kernel.schedule.unroll[Axis::Height];
  forEachPass(kernel, Tile{origin, getStagedBox(kernel.schedule)}, unroll, sums,
              [&](const Taps &taps, bool isLast) { emitPass(taps, isLast); });
  for (int64_t row : llvm::seq(tile[Axis::Height]))
    finishRow(row);

  // A matrix's zeros carry an infinity or a NaN to outputs whose windows do not
  // hold it. The test is on bits, which no math mode can fold away.
  constexpr int64_t kExponentBits = 0x7f800000;
  Value mask = builder.getValue(Index(kExponentBits));
  Value bits =
      arith::BitcastOp::create(builder, builder.getI32Type(), sentinel);
  Value isSpoiled =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                            arith::AndIOp::create(builder, bits, mask), mask);
  builder.ifThen(
      arith::OrIOp::create(builder, isSpoiled, fragments.testLayout())
          .getResult(),
      [&] { sumAgain(); });
}

Index tiling::emitMatrix(const Kernel &kernel) {
  int64_t subgroups = kernel.schedule.threads / kernel.target.getSubgroupSize();
  auto getSubgroup = [&] {
    KernelBuilder &builder = kernel.builder;
    return builder.getId(
        gpu::SubgroupIdOp::create(builder, builder.getIndexType(), nullptr),
        subgroups, "subgroup");
  };
  return forEachBox(
      kernel, getStagedBox(kernel.schedule), subgroups, getSubgroup,
      [&](const Position &origin) { MatrixEmitter(kernel, origin).run(); });
}
