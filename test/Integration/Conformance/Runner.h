// Runs cases on a device, and keeps count of what became of them.

#ifndef TEST_INTEGRATION_CONFORMANCE_RUNNER_H
#define TEST_INTEGRATION_CONFORMANCE_RUNNER_H

#include "Case.h"
#include "dwconv/Execution/Device.h"
#include "llvm/Support/GlobPattern.h"

#include <set>

namespace mlir::dwconv::conformance {

/// The most names that the braces of one pattern may spell.
inline constexpr size_t kMaxAlternatives = 1000;

struct RunOptions {
  TargetSpec target;
  /// The validator that every SPIR-V module goes through; empty for none.
  std::string spirvValidator;
  /// As in `compareResults`.
  int64_t samples = 0;
};

struct Outcome {
  enum class Kind : uint8_t { Passed, Refused, Failed };

  Kind kind = Kind::Failed;
  std::string message;
  /// The module with its target and schedules, ready for `dwconv-compile`.
  std::string ir;
  /// What the case has, such as "strategy direct", for the counts.
  std::set<std::string> traits;
};

/// Any number of threads may share the device.
Outcome runCase(const Recipe &recipe, const Device &device,
                const RunOptions &options);

/// The cases that the compiler or the runtime must or may refuse, and how.
class Refusals {
public:
  /// `text` must outlive the result.
  static llvm::Expected<Refusals> parse(StringRef text);

  /// Fails a refusal that is not listed, and a pass that is listed as one.
  void judge(StringRef name, Outcome &outcome) const;

private:
  struct Rule {
    bool isRequired;
    llvm::GlobPattern names;
    StringRef message;
  };

  std::vector<Rule> rules;
};

} // namespace mlir::dwconv::conformance

#endif // TEST_INTEGRATION_CONFORMANCE_RUNNER_H
