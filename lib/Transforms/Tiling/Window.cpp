// The unrolled multiply-adds of a tile in registers.

#include "Window.h"
#include "Epilogue.h"
#include "TapLoops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

/// A place in the input along one axis, and the pairs of a tile's outputs and
/// taps that read it.
struct Line {
  struct Use {
    int64_t output;
    int64_t tap;
  };
  Site site;
  SmallVector<Use> uses;
};

/// A row of the input, and the pairs of output rows and filter rows that read
/// it.
struct InputRow {
  struct Use {
    int64_t row;
    Box tap;
  };
  Site site;
  SmallVector<Use> uses;
};

class WindowSummer {
public:
  WindowSummer(const Kernel &kernel, const Tile &tile, const Box &unroll,
               const StagedInput *staged);
  void run();

private:
  void emitPass(const Taps &taps, bool isLastPass);

  SmallVector<Line> findLines(Axis axis, const Taps &taps) const;
  SmallVector<InputRow> findInputRows(const Taps &taps) const;
  SmallVector<Index> getInputChannels(const Taps &taps) const;
  SmallVector<Value> readWeights(Reader &filter, const Taps &taps, Position tap,
                                 ArrayRef<Line> columns) const;
  void addProducts(MutableArrayRef<Value> row, ArrayRef<Line> columns,
                   ArrayRef<Value> inputs, ArrayRef<Value> weights);
  Value multiplyAdd(Value input, Value weight, Value sum);
  MutableArrayRef<Value> getRow(int64_t row) {
    return MutableArrayRef(sums).slice(row * tile.getRowSize(),
                                       tile.getRowSize());
  }
  void finishRow(int64_t row);

  const Kernel &kernel;
  KernelBuilder &builder;
  const Tile &tile;
  const Box &unroll;
  const StagedInput *staged;
  ResultWriter writer;

  /// The axes across rows, slowest first.
  SmallVector<Axis> rowAxes;
  SmallVector<Position> rows;
  SmallVector<bool> finished;
  SmallVector<Value> sums;
};

} // namespace

WindowSummer::WindowSummer(const Kernel &kernel, const Tile &tile,
                           const Box &unroll, const StagedInput *staged)
    : kernel(kernel), builder(kernel.builder), tile(tile), unroll(unroll),
      staged(staged), writer(kernel, tile.getLanes()), rows(tile.getRows()),
      finished(rows.size()) {
  for (Axis axis : kAxes)
    if (axis != Axis::Channel && axis != tile.columnAxis)
      rowAxes.push_back(axis);
}

void WindowSummer::run() {
  SmallVector<Value> bias(
      tile.getRowSize(),
      builder.getZero(getLanesType(kernel.getSumType(), tile.getLanes())));
  if (kernel.bias)
    bias = Reader(builder, *kernel.bias, tile.getLanes())
               .read(tile.getElements(tile.origin));
  for (size_t count = rows.size(); count > 0; --count)
    sums.append(bias);
  forEachPass(kernel, tile, unroll, sums,
              [&](const Taps &taps, bool isLast) { emitPass(taps, isLast); });
  for (int64_t row : llvm::seq(std::ssize(rows)))
    finishRow(row);
}

void WindowSummer::finishRow(int64_t row) {
  if (!std::exchange(finished[row], true))
    writer.write(tile.getElements(rows[row]), getRow(row));
}

SmallVector<Line> WindowSummer::findLines(Axis axis, const Taps &taps) const {
  bool hasTaps = llvm::is_contained(kSpatialAxes, axis);
  bool paddingIsZero = kernel.problem.padsWithZero && !kernel.state;
  SmallVector<Line> lines;
  std::map<Index, size_t> numbers;
  for (int64_t output : llvm::seq(tile.size[axis])) {
    if (isLess(tile.getCoordinate(axis, output), kernel.output.extents[axis])
            .isFalse())
      continue;
    for (int64_t tap : llvm::seq<int64_t>(hasTaps ? taps.count[axis] : 1)) {
      Index coordinate =
          kernel.getInputCoordinate(axis, tile.getCoordinate(axis, output),
                                    hasTaps ? taps.first[axis] + tap : 0);
      Site site = Site::along(kernel, axis, coordinate);
      if (paddingIsZero && (site.onElement & site.interior).isFalse())
        continue;
      auto [number, isNew] = numbers.try_emplace(coordinate, lines.size());
      if (isNew)
        lines.push_back({site, {}});
      lines[number->second].uses.push_back({output, tap});
    }
  }
  return lines;
}

SmallVector<InputRow> WindowSummer::findInputRows(const Taps &taps) const {
  SmallVector<InputRow> inputRows = {{Site(), {{0, Box(0)}}}};
  for (Axis axis : rowAxes) {
    SmallVector<Line> lines = findLines(axis, taps);
    SmallVector<InputRow> extended;
    for (const InputRow &outer : inputRows) {
      for (const Line &line : lines) {
        InputRow &row = extended.emplace_back(InputRow{outer.site, {}});
        row.site.merge(line.site, axis);
        for (InputRow::Use use : outer.uses) {
          for (Line::Use along : line.uses) {
            use.tap[axis] = along.tap;
            row.uses.push_back(
                {use.row * tile.size[axis] + along.output, use.tap});
          }
        }
      }
    }
    inputRows = std::move(extended);
  }
  return inputRows;
}

/// The input channel of each of the tile's channels, for each tap along `i`.
SmallVector<Index> WindowSummer::getInputChannels(const Taps &taps) const {
  SmallVector<Index> channels;
  for (int64_t tap : llvm::seq(taps.count[Axis::GroupInput])) {
    for (int64_t channel : llvm::seq(tile.size[Axis::Channel])) {
      Index group = floorDiv(tile.getCoordinate(Axis::Channel, channel),
                             kernel.problem.multiplier);
      channels.push_back(group * kernel.taps[Axis::GroupInput] +
                         taps.first[Axis::GroupInput] + tap);
    }
  }
  return channels;
}

/// Reads a filter row, ordered by column and then as `getInputChannels` is.
SmallVector<Value> WindowSummer::readWeights(Reader &filter, const Taps &taps,
                                             Position tap,
                                             ArrayRef<Line> columns) const {
  SmallVector<bool> used(taps.count[tile.columnAxis]);
  for (const Line &column : columns)
    for (Line::Use use : column.uses)
      used[use.tap] = true;

  SmallVector<Reader::Request> requests;
  for (int64_t column : llvm::seq(std::ssize(used))) {
    tap[tile.columnAxis] = taps.first[tile.columnAxis] + column;
    for (int64_t input : llvm::seq(taps.count[Axis::GroupInput])) {
      tap[Axis::GroupInput] = taps.first[Axis::GroupInput] + input;
      for (int64_t channel : llvm::seq(tile.size[Axis::Channel])) {
        tap[Axis::Channel] = tile.getCoordinate(Axis::Channel, channel);
        requests.push_back({tap, used[column]});
      }
    }
  }
  SmallVector<Value> weights = filter.read(requests);
  for (Value &weight : weights)
    weight = subtractZeroPoint(builder, weight, kernel.problem.filterZeroPoint);
  return weights;
}

Value WindowSummer::multiplyAdd(Value input, Value weight, Value sum) {
  Location loc = builder.named("sum");
  if (kernel.getSumType().isFloat())
    return math::FmaOp::create(builder, loc, input, weight, sum);
  return arith::AddIOp::create(builder, loc, sum,
                               arith::MulIOp::create(builder, input, weight));
}

/// Adds one input row times one filter row to one row of sums. With no weights,
/// the inputs are copied.
void WindowSummer::addProducts(MutableArrayRef<Value> row,
                               ArrayRef<Line> columns, ArrayRef<Value> inputs,
                               ArrayRef<Value> weights) {
  int64_t vectors = tile.getNumVectors();
  int64_t perColumn = std::ssize(inputs) / std::ssize(columns);
  for (auto [column, line] : llvm::enumerate(columns)) {
    for (int64_t index : llvm::seq(perColumn)) {
      Value input = inputs[column * perColumn + index];
      for (Line::Use use : line.uses) {
        Value &sum = row[use.output * vectors + index % vectors];
        sum =
            weights.empty()
                ? input
                : multiplyAdd(input, weights[use.tap * perColumn + index], sum);
      }
    }
  }
}

void WindowSummer::emitPass(const Taps &taps, bool isLastPass) {
  SmallVector<Line> columns = findLines(tile.columnAxis, taps);
  if (columns.empty())
    return;
  SmallVector<InputRow> inputRows = findInputRows(taps);
  SmallVector<int64_t> usesLeft(rows.size());
  for (const InputRow &inputRow : inputRows)
    for (const InputRow::Use &use : inputRow.uses)
      ++usesLeft[use.row];

  SmallVector<Index> channels = getInputChannels(taps);
  InputReader input(kernel, tile.getLanes(), staged);
  std::optional<Reader> filter;
  if (kernel.filter)
    filter.emplace(builder, *kernel.filter, tile.getLanes());
  std::map<Box, SmallVector<Value>> filterRows;
  for (const InputRow &inputRow : inputRows) {
    SmallVector<Site> sites;
    for (const Line &column : columns) {
      Site site = inputRow.site;
      site.merge(column.site, tile.columnAxis);
      for (Index channel : channels) {
        site.position[Axis::Channel] = channel;
        sites.push_back(site);
      }
    }
    SmallVector<Value> inputs = input.read(sites);
    for (const InputRow::Use &use : inputRow.uses) {
      SmallVector<Value> &weights = filterRows[use.tap];
      if (filter && weights.empty())
        weights = readWeights(*filter, taps, taps.first + use.tap, columns);
      addProducts(getRow(use.row), columns, inputs, weights);
      if (--usesLeft[use.row] == 0 && isLastPass)
        finishRow(use.row);
    }
  }
}

void tiling::computeTile(const Kernel &kernel, const Tile &tile,
                         const Box &unroll, const StagedInput *staged) {
  WindowSummer(kernel, tile, unroll, staged).run();
}
