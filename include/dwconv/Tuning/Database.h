// The schedules that tuning found, by target and problem, kept as JSON.

#ifndef DWCONV_TUNING_DATABASE_H
#define DWCONV_TUNING_DATABASE_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace mlir::dwconv {

struct TunedSchedule {
  /// As `spellSchedule` writes it.
  std::string schedule;
  /// What its function took, for people to read.
  double microseconds = 0;
};

class TuningDatabase {
public:
  static constexpr int64_t kVersion = 1;

  /// Refuses a newer version by its number.
  static llvm::Expected<TuningDatabase> parse(StringRef json);
  static llvm::Expected<TuningDatabase> read(StringRef path);
  /// Equal databases give equal text.
  void print(raw_ostream &os) const;

  /// Adds this database's entries to the file, which is created if need be and
  /// replaced whole or not at all. Processes may do so at the same time.
  llvm::Error mergeInto(StringRef path) const;

  /// `problem` is a `Problem::getKey()`. Returns null if there is no entry.
  const TunedSchedule *find(StringRef target, StringRef problem) const;
  void set(StringRef target, StringRef problem, TunedSchedule tuned);

private:
  std::map<std::string, std::map<std::string, TunedSchedule>> targets;
};

} // namespace mlir::dwconv

#endif // DWCONV_TUNING_DATABASE_H
