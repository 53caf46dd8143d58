// Reads the input file, and multiplies its layers by the flags' values.

#include "Selection.h"
#include "CompileFlags.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Reference/Errors.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Splits at the commas that are outside a texture layout's parentheses.
static std::vector<std::string> splitLayouts(ArrayRef<std::string> layouts) {
  std::vector<std::string> names;
  for (const std::string &list : layouts) {
    names.emplace_back();
    for (char c : list) {
      if (c == ',' &&
          llvm::count(names.back(), '(') == llvm::count(names.back(), ')'))
        names.emplace_back();
      else
        names.back() += c;
    }
  }
  return names.empty() ? std::vector<std::string>{"nhwc"} : names;
}

/// Returns what a row starts as, for each type and layout.
static llvm::Expected<std::vector<Layer>>
getDefaults(const Selection &selection) {
  Layer layer;
  if (llvm::Error error =
          parseRunTimeValues(selection.runTime).moveInto(layer.runTime))
    return withContext("--run-time", std::move(error));
  std::vector<Layer> defaults;
  for (const std::string &type : selection.types.empty()
                                     ? std::vector<std::string>{"f16"}
                                     : selection.types) {
    if (llvm::Error error = parseLayerType(type).moveInto(layer.inputType))
      return withContext("--dtype", std::move(error));
    for (const std::string &layout : splitLayouts(selection.layouts)) {
      layer.inputLayout = layout;
      if (llvm::Error error = buildLayer(*createContext(), layer).takeError())
        return withContext("--layout", std::move(error));
      defaults.push_back(layer);
    }
  }
  return defaults;
}

/// Adds `layer` at each batch. A row that names its own type or layout comes
/// more than once.
static llvm::Error addAtEachBatch(std::vector<Layer> &layers, Layer layer,
                                  ArrayRef<std::string> batches) {
  auto add = [&] {
    if (!llvm::is_contained(layers, layer))
      layers.push_back(layer);
  };
  if (batches.empty())
    add();
  for (StringRef text : batches) {
    int32_t batch = 0;
    if (text != "large" && (text.getAsInteger(10, batch) || batch < 1))
      return formatError(
          "--batch: expected 'large' or a positive number, got '{0}'", text);
    layer.batch = text == "large" ? layer.largeBatch : batch;
    add();
  }
  return llvm::Error::success();
}

/// Keeps the layers or workloads that the filter matches.
template <typename Item>
static llvm::Expected<std::vector<Item>> applyFilter(const Selection &selection,
                                                     std::vector<Item> items) {
  llvm::Regex pattern(selection.filter.empty() ? "^" : selection.filter);
  if (std::string why; !pattern.isValid(why))
    return formatError(
        "--filter: expected a regular expression, got '{0}': {1}",
        selection.filter, why);
  llvm::erase_if(items, [&](const Item &item) {
    return !pattern.match(item.name) &&
           (item.family.empty() || !pattern.match(item.family));
  });
  if (items.empty())
    return formatError(
        "expected something to time in '{0}', got nothing{1}", selection.path,
        selection.filter.empty() ? "" : " that matches --filter");
  return items;
}

static llvm::Expected<std::vector<Layer>>
selectLayers(const Selection &selection, StringRef text) {
  llvm::Expected<std::vector<Layer>> defaults = getDefaults(selection);
  if (!defaults)
    return defaults.takeError();
  std::vector<Layer> layers;
  for (const Layer &start : *defaults) {
    llvm::Expected<std::vector<Layer>> rows =
        parseLayers(text, selection.path, start);
    if (!rows)
      return rows.takeError();
    for (const Layer &row : *rows)
      if (llvm::Error error = addAtEachBatch(layers, row, selection.batches))
        return error;
  }
  return applyFilter(selection, std::move(layers));
}

/// Layers that differ only in their given schedule share their tensors.
static std::vector<Workload> mergeLayers(std::vector<Layer> layers) {
  std::vector<Layer> distinct;
  std::vector<Workload> workloads;
  for (Layer &layer : layers) {
    Workload workload = getLayerWorkload(layer);
    std::string schedule = layer.schedule;
    layer.schedule = schedule.empty() ? "" : "given";
    size_t index = llvm::find(distinct, layer) - distinct.begin();
    if (index == distinct.size()) {
      distinct.push_back(layer);
      workloads.push_back(std::move(workload));
    } else {
      workloads[index].schedules.push_back(schedule);
    }
  }
  return workloads;
}

static llvm::Expected<std::vector<Workload>>
selectFunctions(const Selection &selection,
                std::unique_ptr<llvm::MemoryBuffer> file,
                const CompileOptions &options) {
  if (!selection.types.empty() || !selection.layouts.empty() ||
      !selection.batches.empty() || !selection.runTime.empty())
    return formatError("expected a CSV file for --dtype, --layout, --batch or "
                       "--run-time, got MLIR");
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, *context);
  OwningOpRef<ModuleOp> module =
      parseBuffer(std::move(file), sources, *context);
  if (!module || failed(prepare(*module, options)))
    return formatError("cannot time '{0}'", selection.path);
  llvm::Expected<std::vector<Workload>> workloads = getModuleWorkloads(*module);
  if (!workloads)
    return workloads;
  return applyFilter(selection, std::move(*workloads));
}

llvm::Expected<std::vector<Layer>> Selection::getLayers() const {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return selectLayers(*this, (*file)->getBuffer());
}

llvm::Expected<std::vector<Workload>>
Selection::getWorkloads(const CompileOptions &options) const {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  StringRef text = (*file)->getBuffer();
  if (StringRef(path).ends_with_insensitive(".mlir") || isBytecode(**file) ||
      text.contains("func.func"))
    return selectFunctions(*this, std::move(*file), options);
  llvm::Expected<std::vector<Layer>> layers = selectLayers(*this, text);
  if (!layers)
    return layers.takeError();
  return mergeLayers(std::move(*layers));
}
