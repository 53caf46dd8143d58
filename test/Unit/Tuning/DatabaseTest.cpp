// Tuning databases keep every writer's entries, and refuse what they cannot
// read.

#include "dwconv/Tuning/Database.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

#include <thread>

using namespace mlir;
using namespace mlir::dwconv;
using testing::HasSubstr;

static std::string getError(StringRef text) {
  return toString(TuningDatabase::parse(text).takeError());
}

TEST(TuningDatabase, ReadsBack) {
  TuningDatabase database;
  database.set("a \"GPU\" \xff", "problem", {"schedule", 1.5});
  std::string text = "\xEF\xBB\xBF";
  llvm::raw_string_ostream os(text);
  database.print(os);
  TuningDatabase read = cantFail(TuningDatabase::parse(text));
  const TunedSchedule *tuned = read.find("a \"GPU\" \xff", "problem");
  ASSERT_NE(tuned, nullptr);
  EXPECT_EQ(tuned->schedule, "schedule");
  EXPECT_EQ(tuned->microseconds, 1.5);
  EXPECT_EQ(read.find("another", "problem"), nullptr);
}

TEST(TuningDatabase, FaultsAreErrors) {
  std::string start = R"({"format": "dwconv-tuning", "version": )";
  EXPECT_THAT(getError(start), HasSubstr("expected JSON"));
  EXPECT_THAT(getError("[]"), HasSubstr("expected the format 'dwconv-tuning'"));
  EXPECT_THAT(getError(start + "2}"), HasSubstr("version 1, got version 2"));
  EXPECT_THAT(
      getError(start + R"(1, "targets": {"t": {"p": {"schedule": 3}}}})"),
      HasSubstr("expected string at database.targets.t.p.schedule"));
  EXPECT_THAT(getError(std::string(1 << 20, '[')), HasSubstr("levels deep"));
}

TEST(TuningDatabase, WritersAtOnceLoseNothing) {
  SmallString<128> path;
  ASSERT_FALSE(
      llvm::sys::fs::getPotentiallyUniqueTempFileName("tuning", "json", path));
  llvm::FileRemover remover(path);
  constexpr int kWriters = 4;
  std::vector<std::thread> writers(kWriters);
  for (int writer = 0; writer < kWriters; ++writer)
    writers[writer] = std::thread([&path, writer] {
      TuningDatabase own;
      own.set("target", std::to_string(writer), {"schedule"});
      EXPECT_EQ(toString(own.mergeInto(path)), "");
    });
  for (std::thread &writer : writers)
    writer.join();
  TuningDatabase merged = cantFail(TuningDatabase::read(path));
  for (int writer = 0; writer < kWriters; ++writer)
    EXPECT_NE(merged.find("target", std::to_string(writer)), nullptr);
}
