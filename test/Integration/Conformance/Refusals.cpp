// Reads the list of expected refusals, and holds outcomes against it.

#include "Runner.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;

llvm::Expected<Refusals> Refusals::parse(StringRef text) {
  Refusals refusals;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.trim().empty() || line.starts_with("#"))
      continue;
    auto [verb, rest] = llvm::getToken(line);
    auto [names, message] = llvm::getToken(rest);
    if ((verb != "must" && verb != "may") || message.trim().empty())
      return formatError(
          "expected 'must' or 'may', a pattern and a message, got '{0}'", line);
    llvm::Expected<llvm::GlobPattern> pattern =
        llvm::GlobPattern::create(names, kMaxAlternatives);
    if (!pattern)
      return pattern.takeError();
    refusals.rules.push_back(
        {verb == "must", std::move(*pattern), message.trim()});
  }
  return refusals;
}

void Refusals::judge(StringRef name, Outcome &outcome) const {
  if (outcome.kind == Outcome::Kind::Failed)
    return;
  bool isRefused = outcome.kind == Outcome::Kind::Refused;
  bool isListed = llvm::any_of(rules, [&](const Rule &rule) {
    return rule.names.match(name) &&
           (isRefused ? StringRef(outcome.message).contains(rule.message)
                      : rule.isRequired);
  });
  if (isRefused == isListed)
    return;
  outcome.kind = Outcome::Kind::Failed;
  outcome.message = isRefused ? "refused: " + outcome.message
                              : "expected a refusal, got a result";
}
