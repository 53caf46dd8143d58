// The lines and CSV rows of dwconv-bench.

#include "Report.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::dwconv;

llvm::Error CsvFile::open(StringRef filePath, ArrayRef<std::string> header) {
  path = filePath;
  std::error_code code;
  if (!path.empty())
    os.emplace(path, code);
  if (code) {
    os.reset();
    return llvm::createFileError(path, code);
  }
  write(header);
  return llvm::Error::success();
}

void CsvFile::write(ArrayRef<std::string> row) {
  if (!os)
    return;
  printCsvRow(*os, row);
  os->flush();
}

llvm::Error CsvFile::close() {
  if (!os || !os->has_error())
    return llvm::Error::success();
  std::error_code code = os->error();
  os->clear_error();
  return llvm::createFileError(path, code);
}

static std::string spell(std::optional<double> number) {
  return number ? llvm::formatv("{0:f3}", *number).str() : "";
}

static std::string spell(const Workload &workload) {
  return llvm::formatv("{0} batch {1} {2} {3}", workload.name, workload.batch,
                       workload.type, workload.layout);
}

static std::string spell(Trial::Verdict verdict) {
  constexpr StringLiteral kNames[] = {"timed", "screened", "refused", "wrong"};
  return kNames[llvm::to_underlying(verdict)].str();
}

/// NVIDIA's driver says "Register Count", and AMD's "VGPRs".
static std::string findRegisters(StringRef statistics) {
  for (StringRef line : llvm::split(statistics, '\n'))
    if (line.consume_front("Register Count: ") || line.consume_front("VGPRs: "))
      return line.str();
  return {};
}

llvm::Error Report::open(StringRef resultsPath, StringRef trialsPath) {
  if (resultsPath == "-" || trialsPath == "-")
    progress = &llvm::errs();
  if (llvm::Error error = results.open(
          resultsPath, {"name", "batch", "dtype", "layout", "us", "schedule",
                        "family", "untuned_us", "candidates", "bytes",
                        "multiply_adds", "registers", "device"}))
    return error;
  *progress << "device: " << device << '\n';
  progress->flush();
  return trials.open(trialsPath,
                     {"name", "batch", "dtype", "layout", "us", "model_us",
                      "registers", "schedule", "rank", "verdict", "compile_s",
                      "statistics", "fault"});
}

llvm::Error Report::close() {
  llvm::Error error = llvm::joinErrors(results.close(), trials.close());
  if (error || failures + wrongResults == 0)
    return error;
  return formatError("{0} of {1} rows have no time, and {2} kernels gave wrong "
                     "results",
                     failures, rows, wrongResults);
}

void Report::onTrial(const Workload &workload, const Trial &trial) {
  ++row.trials;
  trials.write(
      {workload.name, std::to_string(workload.batch), workload.type,
       workload.layout, trial.isValid() ? spell(trial.microseconds) : "",
       spell(trial.estimatedMicroseconds), findRegisters(trial.statistics),
       trial.schedule, std::to_string(trial.rank), spell(trial.verdict),
       spell(trial.compileSeconds),
       llvm::join(llvm::split(StringRef(trial.statistics).trim(), '\n'), "; "),
       trial.fault});
  if (trial.isValid())
    return;
  bool isWrong = trial.verdict == Trial::Verdict::Wrong;
  wrongResults += isWrong;
  // The file of trials has the rest.
  if (std::exchange(isWrong ? row.hasWrong : row.hasRefused, true))
    return;
  (isWrong ? llvm::WithColor::error() : llvm::WithColor::warning())
      << spell(workload) << (isWrong ? ": WRONG RESULT under <" : ": refused <")
      << trial.schedule << ">: " << trial.fault << '\n';
}

void Report::onMeasurement(const Workload &workload,
                           const Measurement &measurement) {
  const Trial &trial = measurement.trial;
  size_t tried = std::exchange(row, {}).trials;
  results.write({workload.name, std::to_string(workload.batch), workload.type,
                 workload.layout, spell(trial.microseconds), trial.schedule,
                 workload.family, spell(measurement.untunedMicroseconds),
                 std::to_string(tried), std::to_string(measurement.bytes),
                 workload.multiplyAdds > 0
                     ? std::to_string(std::llround(workload.multiplyAdds))
                     : "",
                 findRegisters(trial.statistics), device});

  *progress << llvm::formatv(
      "[{0}/{1}] {2,-42} {3,10:f2} us {4,7:f1} GB/s", ++rows, expectedRows,
      spell(workload), trial.microseconds,
      static_cast<double>(measurement.bytes) / 1e3 / trial.microseconds);
  if (measurement.untunedMicroseconds)
    *progress << llvm::formatv("  (best of {0}; untuned {1:f2})", tried,
                               *measurement.untunedMicroseconds);
  *progress << "  " << trial.schedule << '\n';
  progress->flush();
}

void Report::onFailure(const Workload &workload, llvm::Error error) {
  ++rows;
  ++failures;
  row = {};
  llvm::WithColor::error() << spell(workload) << ": "
                           << toString(std::move(error)) << '\n';
}
