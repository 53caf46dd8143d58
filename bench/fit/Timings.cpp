// Reads the trials of `dwconv-bench --tune`, and counts the work of each.

#include "Timings.h"
#include "Layers/CsvRows.h"
#include "dwconv/Layers/Builder.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace mlir;
using namespace mlir::dwconv;
using llvm::createStringError;

/// The first columns of a file of trials.
static constexpr std::array kColumns = {"name",      "batch",   "dtype",
                                        "layout",    "us",      "model_us",
                                        "registers", "schedule"};
enum Column { Name, Batch, ElementType, Layout, Time, Spelling = 7 };

static llvm::Expected<Problem>
describe(const CsvRow &row, ArrayRef<Layer> layers, MLIRContext &context) {
  const auto *named = llvm::find_if(layers, [&](const Layer &layer) {
    return layer.name == row.fields[Name];
  });
  if (named == layers.end())
    return createStringError("expected a layer of --layers, got '" +
                             row.fields[Name] + "'");
  Layer layer = *named;
  layer.inputLayout = row.fields[Layout];
  if (!llvm::to_integer(row.fields[Batch], layer.batch))
    return createStringError("expected a batch, got '" + row.fields[Batch] +
                             "'");
  if (llvm::Error error =
          parseLayerType(row.fields[ElementType]).moveInto(layer.inputType))
    return error;
  llvm::Expected<LayerFunction> built = buildLayer(context, layer);
  if (!built)
    return built.takeError();
  std::optional<Problem> problem = Problem::describe(built->conv);
  if (!problem || !problem->isStatic())
    return createStringError("expected a layer with no run-time sizes");
  return *problem;
}

static llvm::Expected<Timing>
readTiming(const CsvRow &row, const Problem &problem, TargetAttr target) {
  double time = 0;
  if (!llvm::to_float(row.fields[Time], time) || !std::isnormal(time) ||
      time < 0)
    return createStringError("expected a time, got '" + row.fields[Time] + "'");
  llvm::Expected<ScheduleAttr> attr =
      parseSchedule(*target.getContext(), row.fields[Spelling]);
  if (!attr)
    return attr.takeError();
  if (std::optional<std::string> fault =
          findScheduleFault(problem, *attr, target))
    return createStringError(*fault);
  Schedule schedule = Schedule::fromAttr(*attr);
  return Timing{schedule, row.fields[Spelling],
                countWork(problem, schedule, target, false), time};
}

static llvm::Expected<std::vector<CsvRow>> readRows(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  llvm::Expected<std::vector<CsvRow>> rows = splitCsv((*buffer)->getBuffer());
  if (rows && (rows->empty() || rows->front().fields.size() < kColumns.size() ||
               !std::equal(kColumns.begin(), kColumns.end(),
                           rows->front().fields.begin())))
    return createStringError("expected the header of dwconv-bench --trials");
  return rows;
}

llvm::Expected<std::vector<TimedLayer>>
dwconv::readTimings(StringRef path, ArrayRef<Layer> layers, TargetAttr target) {
  llvm::Expected<std::vector<CsvRow>> rows = readRows(path);
  if (!rows)
    return llvm::createFileError(path, rows.takeError());

  std::map<std::pair<std::string, std::string>, std::vector<CsvRow>> groups;
  for (CsvRow &row : llvm::drop_begin(*rows)) {
    row.fields.resize(kColumns.size());
    // A trial that was refused has no time.
    if (!row.fields[Time].empty())
      groups[{row.fields[Name],
              llvm::join(ArrayRef(row.fields).slice(Batch, 3), " ")}]
          .push_back(row);
  }

  std::vector<TimedLayer> timed;
  for (const auto &[key, trials] : groups) {
    llvm::Expected<Problem> problem =
        describe(trials.front(), layers, *target.getContext());
    if (!problem)
      return llvm::createFileError(path, trials.front().line,
                                   problem.takeError());
    TimedLayer &layer = timed.emplace_back(TimedLayer{key.first, key.second});
    for (const CsvRow &row : trials)
      if (llvm::Error error = readTiming(row, *problem, target)
                                  .moveInto(layer.timings.emplace_back()))
        return llvm::createFileError(path, row.line, std::move(error));
    std::ranges::sort(layer.timings, {}, &Timing::microseconds);
  }
  return timed;
}
