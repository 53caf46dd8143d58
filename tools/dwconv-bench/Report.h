// Prints a benchmark's progress, and writes its CSV files as it goes.

#ifndef TOOLS_DWCONV_BENCH_REPORT_H
#define TOOLS_DWCONV_BENCH_REPORT_H

#include "dwconv/Tuning/Benchmark.h"

namespace mlir::dwconv {

/// Takes whole rows, each flushed so that a run that is cut short keeps them.
class CsvFile {
public:
  /// An empty path discards the rows, and `-` is standard output.
  llvm::Error open(StringRef path, ArrayRef<std::string> header);
  void write(ArrayRef<std::string> row);
  /// Fails if a row was not written.
  llvm::Error close();

private:
  std::string path;
  std::optional<llvm::raw_fd_ostream> os;
};

class Report : public BenchmarkListener {
public:
  Report(StringRef device, size_t expectedRows)
      : device(device), expectedRows(expectedRows) {}

  llvm::Error open(StringRef resultsPath, StringRef trialsPath);
  /// Fails if a result was wrong or missing, or a file was not written.
  llvm::Error close();

  void onTrial(const Workload &workload, const Trial &trial) override;
  void onMeasurement(const Workload &workload,
                     const Measurement &measurement) override;
  void onFailure(const Workload &workload, llvm::Error error) override;

private:
  std::string device;
  size_t expectedRows;
  CsvFile results;
  CsvFile trials;
  /// Standard error when a CSV file has taken standard output.
  raw_ostream *progress = &llvm::outs();

  /// What has come since the last row.
  struct {
    size_t trials = 0;
    bool hasWrong = false;
    bool hasRefused = false;
  } row;
  size_t rows = 0;
  size_t failures = 0;
  size_t wrongResults = 0;
};

} // namespace mlir::dwconv

#endif // TOOLS_DWCONV_BENCH_REPORT_H
