// The columns of a file of layers.

#include "dwconv/Layers/Csv.h"
#include "CsvRows.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::dwconv;

static llvm::Error parseCell(StringRef cell, std::string &text) {
  text = cell;
  return llvm::Error::success();
}

template <std::signed_integral Int>
static llvm::Error parseCell(StringRef cell, Int &number) {
  // A spreadsheet may show a whole number as 3.0, but 1.000 may be a thousand.
  auto [digits, fraction] = cell.split('.');
  if (!llvm::is_contained({"", "0", "00"}, fraction) ||
      digits.getAsInteger(10, number))
    return formatError("expected a whole number, got '{0}'", cell);
  return llvm::Error::success();
}

static llvm::Error parseCell(StringRef cell, double &number) {
  std::string text = cell.str();
  llvm::replace(text, ',', '.');
  if (StringRef(text).getAsDouble(number))
    return formatError("expected a number, got '{0}'", cell);
  return llvm::Error::success();
}

static llvm::Error parseCell(StringRef cell, bool &flag) {
  std::string word = cell.lower();
  flag = llvm::is_contained({"1", "yes", "true"}, word);
  if (!flag && !llvm::is_contained({"0", "no", "false"}, word))
    return formatError("expected yes or no, got '{0}'", cell);
  return llvm::Error::success();
}

static llvm::Error parseCell(StringRef cell, LayerType &type) {
  return parseLayerType(cell).moveInto(type);
}

static llvm::Error parseCell(StringRef cell, Activation &activation) {
  return parseActivation(cell).moveInto(activation);
}

static llvm::Error parseCell(StringRef cell, PadMode &mode) {
  std::optional<PadMode> read = symbolizePadMode(cell.lower());
  if (!read)
    return formatError("expected constant, edge or reflect, got '{0}'", cell);
  mode = *read;
  return llvm::Error::success();
}

static llvm::Error parseCell(StringRef cell, RunTimeValues &values) {
  return parseRunTimeValues(cell).moveInto(values);
}

template <typename T>
static llvm::Error parseCell(StringRef cell, std::optional<T> &value) {
  return parseCell(cell, value.emplace());
}

static std::string spellCell(const std::string &text) { return text; }
static std::string spellCell(bool flag) { return flag ? "yes" : "no"; }
static std::string spellCell(std::signed_integral auto number) {
  return std::to_string(number);
}
static std::string spellCell(double number) {
  return llvm::to_string(llvm::format("%.9g", number));
}
static std::string spellCell(LayerType type) { return getName(type).str(); }
static std::string spellCell(Activation activation) {
  return getName(activation).str();
}
static std::string spellCell(PadMode mode) {
  return stringifyPadMode(mode).str();
}
static std::string spellCell(const RunTimeValues &values) {
  return spellRunTimeValues(values);
}

template <typename T>
static std::string spellCell(const std::optional<T> &value) {
  return value ? spellCell(*value) : "";
}

/// Calls `visit` with the name of each column and the field that it fills.
static void forEachColumn(Layer &layer, auto visit) {
  visit("name", layer.name);
  visit("family", layer.family);
  visit("batch", layer.batch);
  visit("large_batch", layer.largeBatch);
  visit("c_in", layer.inputChannels);
  visit("c_out", layer.outputChannels);
  visit("groups", layer.groups);
  visit("rank", layer.rank);
  for (auto [axis, low, high] : {std::tuple(Axis::Depth, "front", "back"),
                                 std::tuple(Axis::Height, "top", "bottom"),
                                 std::tuple(Axis::Width, "left", "right")}) {
    std::string letter = stringifyAxis(axis).str();
    LayerAxis &along = layer.axes[axis];
    visit(letter, along.size);
    visit("k" + letter, along.taps);
    visit("stride_" + letter, along.stride);
    visit("dilation_" + letter, along.dilation);
    visit(std::string("pad_") + low, along.low);
    visit(std::string("pad_") + high, along.high);
    visit("output_pad_" + letter, along.outputPadding);
  }
  visit("transposed", layer.transposed);
  visit("state", layer.hasState);
  visit("pad_mode", layer.padMode);
  visit("pad_value", layer.padValue);
  visit("dtype", layer.inputType);
  visit("filter_dtype", layer.filterType);
  visit("output_dtype", layer.outputType);
  visit("input_zero_point", layer.quantization.inputZeroPoint);
  visit("filter_zero_point", layer.quantization.filterZeroPoint);
  visit("output_zero_point", layer.quantization.outputZeroPoint);
  visit("per_channel", layer.quantization.perChannel);
  visit("layout", layer.inputLayout);
  visit("filter_layout", layer.filterLayout);
  visit("bias_layout", layer.biasLayout);
  visit("output_layout", layer.outputLayout);
  visit("bias", layer.hasBias);
  visit("activation", layer.activation);
  visit("run_time", layer.runTime);
  visit("schedule", layer.schedule);
}

static constexpr StringLiteral kRequiredColumns[] = {"name", "c_in", "w", "kw"};

static std::vector<std::string> getColumnNames() {
  std::vector<std::string> names;
  Layer layer;
  forEachColumn(layer,
                [&](StringRef name, auto &) { names.push_back(name.str()); });
  return names;
}

/// Puts the header's names in lower case, and checks them.
static llvm::Error readHeader(std::vector<std::string> &names) {
  std::vector<std::string> known = getColumnNames();
  known.emplace_back("note");
  for (std::string &name : names)
    name = StringRef(name).lower();
  for (StringRef name : kRequiredColumns)
    if (!llvm::is_contained(names, name))
      return formatError("expected a header with the column '{0}', got none",
                         name);
  for (const std::string &name : names) {
    if (name.empty())
      continue;
    // A misspelled column would otherwise change the layer without a word.
    if (!llvm::is_contained(known, name))
      return formatError("expected columns among {0}, got '{1}'",
                         llvm::join(known, ", "), name);
    if (llvm::count(names, name) > 1)
      return formatError("expected each column once, got '{0}' again", name);
  }
  return llvm::Error::success();
}

static llvm::Expected<Layer> readRow(ArrayRef<std::string> header,
                                     ArrayRef<std::string> fields,
                                     Layer layer) {
  llvm::StringMap<StringRef> cells;
  for (auto [index, field] : llvm::enumerate(fields)) {
    if (field.empty())
      continue;
    if (index >= header.size() || header[index].empty())
      return formatError("expected a column's name above each cell, got none "
                         "above '{0}'",
                         field);
    cells[header[index]] = field;
  }
  if (size_t named =
          llvm::count_if(header, [](StringRef name) { return !name.empty(); });
      fields.size() < named)
    return formatError("expected {0} cells, got {1}", named, fields.size());
  for (StringRef name : kRequiredColumns)
    if (!cells.contains(name))
      return formatError("column '{0}': expected a value, got none", name);

  std::string fault;
  forEachColumn(layer, [&](StringRef name, auto &field) {
    if (!fault.empty() || !cells.contains(name))
      return;
    if (llvm::Error error = parseCell(cells[name], field))
      fault = ("column '" + name + "': " + toString(std::move(error))).str();
  });
  if (!fault.empty())
    return llvm::createStringError(fault);

  if (!cells.contains("c_out"))
    layer.outputChannels = layer.inputChannels;
  if (!cells.contains("groups"))
    layer.groups = layer.inputChannels;
  if (!cells.contains("rank"))
    layer.rank = cells.contains("d") ? 3 : 1 + cells.contains("h");
  if (llvm::Error error = layer.verify())
    return error;
  return layer;
}

llvm::Expected<std::vector<Layer>>
dwconv::parseLayers(StringRef text, StringRef fileName, const Layer &defaults) {
  llvm::Expected<std::vector<CsvRow>> rows = splitCsv(text);
  if (!rows)
    return formatError("{0}:{1}", fileName, toString(rows.takeError()));
  if (rows->size() < 2)
    return formatError(
        "{0}: expected a header and a row for each layer, got no "
        "layers",
        fileName);
  auto locate = [&](const CsvRow &row, llvm::Error error) {
    return formatError("{0}:{1}: {2}", fileName, row.line,
                       toString(std::move(error)));
  };
  CsvRow &header = rows->front();
  if (llvm::Error error = readHeader(header.fields))
    return locate(header, std::move(error));
  std::vector<Layer> layers;
  for (const CsvRow &row : llvm::drop_begin(*rows))
    if (llvm::Error error = readRow(header.fields, row.fields, defaults)
                                .moveInto(layers.emplace_back()))
      return locate(row, std::move(error));
  return layers;
}

llvm::Expected<std::vector<Layer>> dwconv::readLayers(StringRef path,
                                                      const Layer &defaults) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return parseLayers((*file)->getBuffer(), path, defaults);
}

void dwconv::printLayers(raw_ostream &os, ArrayRef<Layer> layers) {
  printCsvRow(os, getColumnNames());
  for (Layer layer : layers) {
    std::vector<std::string> cells;
    forEachColumn(layer, [&](StringRef, auto &field) {
      cells.push_back(spellCell(field));
    });
    printCsvRow(os, cells);
  }
}
