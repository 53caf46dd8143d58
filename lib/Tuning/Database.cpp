// Reads, merges and writes tuning databases.

#include "dwconv/Tuning/Database.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LockFileManager.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace json = llvm::json;

static constexpr StringLiteral kFormat = "dwconv-tuning";

namespace mlir::dwconv {
static bool fromJSON(const json::Value &value, TunedSchedule &tuned,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("schedule", tuned.schedule) &&
         mapper.mapOptional("us", tuned.microseconds);
}
} // namespace mlir::dwconv

/// LLVM's parser recurses, so deep nesting would overflow the stack.
static llvm::Error checkNesting(StringRef text) {
  constexpr int kMaxDepth = 32;
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    inString ^= c == '"';
    if (inString)
      at += c == '\\';
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth > kMaxDepth)
      return formatError("expected JSON at most {0} levels deep, got more",
                         kMaxDepth);
  }
  return llvm::Error::success();
}

llvm::Expected<TuningDatabase> TuningDatabase::parse(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  if (llvm::Error error = checkNesting(text))
    return error;
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return formatError("expected JSON, got other text: {0}",
                       toString(value.takeError()));
  const json::Object *object = value->getAsObject();
  if (!object || object->getString("format") != kFormat)
    return formatError("expected the format '{0}', got other JSON", kFormat);

  TuningDatabase database;
  json::Path::Root root("database");
  json::ObjectMapper mapper(*value, root);
  int64_t version = 0;
  if (!mapper.map("version", version))
    return root.getError();
  if (version != kVersion)
    return formatError("expected a tuning database of version {0}, got version "
                       "{1}",
                       kVersion, version);
  if (!mapper.map("targets", database.targets))
    return root.getError();
  return database;
}

llvm::Expected<TuningDatabase> TuningDatabase::read(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  llvm::Expected<TuningDatabase> database = parse((*file)->getBuffer());
  if (!database)
    return llvm::createFileError(path, database.takeError());
  return database;
}

static void printEntry(json::OStream &json, const TunedSchedule &tuned) {
  json.attribute("schedule", tuned.schedule);
  json.attributeBegin("us");
  json.rawValue(llvm::formatv("{0:f3}", tuned.microseconds).str());
  json.attributeEnd();
}

void TuningDatabase::print(raw_ostream &os) const {
  json::OStream json(os, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("format", kFormat);
    json.attribute("version", kVersion);
    json.attributeObject("targets", [&] {
      for (const auto &target : targets)
        json.attributeObject(target.first, [&] {
          for (const auto &entry : target.second)
            json.attributeObject(entry.first,
                                 [&] { printEntry(json, entry.second); });
        });
    });
  });
  os << '\n';
}

/// Writing through a link keeps the link.
static std::string followLinks(StringRef path) {
  SmallString<128> real;
  return llvm::sys::fs::real_path(path, real) ? path.str() : real.str().str();
}

llvm::Error TuningDatabase::mergeInto(StringRef path) const {
  constexpr std::chrono::seconds kPatience(30);
  std::string file = followLinks(path);
  std::optional<llvm::LockFileManager> lock;
  while (true) {
    llvm::Expected<bool> isOurs = lock.emplace(file).tryLock();
    if (!isOurs)
      return llvm::createFileError(path, isOurs.takeError());
    if (*isOurs)
      break;
    if (lock->waitForUnlockFor(kPatience) == llvm::WaitForUnlockResult::Timeout)
      return formatError("expected '{0}.lock' to go within {1}, but it stayed",
                         file, kPatience);
  }

  TuningDatabase merged;
  if (llvm::sys::fs::exists(file))
    if (llvm::Error error = read(path).moveInto(merged))
      return error;
  for (const auto &[target, problems] : targets)
    for (const auto &[problem, tuned] : problems)
      merged.set(target, problem, tuned);
  return llvm::writeToOutput(file, [&](raw_ostream &os) {
    merged.print(os);
    return llvm::Error::success();
  });
}

/// A driver may name its device in any encoding, and JSON holds UTF-8 alone.
static std::string toKey(StringRef name) {
  return json::isUTF8(name) ? name.str() : json::fixUTF8(name);
}

const TunedSchedule *TuningDatabase::find(StringRef target,
                                          StringRef problem) const {
  auto problems = targets.find(toKey(target));
  if (problems == targets.end())
    return nullptr;
  auto entry = problems->second.find(problem.str());
  return entry == problems->second.end() ? nullptr : &entry->second;
}

void TuningDatabase::set(StringRef target, StringRef problem,
                         TunedSchedule tuned) {
  targets[toKey(target)][problem.str()] = std::move(tuned);
}
