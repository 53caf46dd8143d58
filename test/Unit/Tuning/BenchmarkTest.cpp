// A kernel that is wrong or does not compile is reported, and never wins.

#include "dwconv/Tuning/Benchmark.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "mlir/Pass/PassInstrumentation.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::dwconv;
using testing::HasSubstr;
using Verdict = Trial::Verdict;

namespace {

/// Shows each convolution that already has a schedule to `plant`, which may put
/// a fault in it. The reference has seen the convolution before.
class Saboteur : public PassInstrumentation {
public:
  explicit Saboteur(std::function<void(ConvOp)> plant)
      : plant(std::move(plant)) {}

  void runBeforePass(Pass *pass, Operation *root) override {
    if (pass->getArgument() == "dwconv-tile")
      root->walk(plant);
  }

private:
  std::function<void(ConvOp)> plant;
};

class BenchmarkTest : public testing::Test, public BenchmarkListener {
protected:
  void SetUp() override {
    if (llvm::Error error =
            Device::open({.backend = DWCONV_BACKEND_VULKAN}).moveInto(device))
      GTEST_SKIP() << toString(std::move(error));
    layer.axes[Axis::Height] = {.size = 6, .taps = 3, .low = 1, .high = 1};
    layer.axes[Axis::Width] = layer.axes[Axis::Height];
  }

  void run(const std::function<void(ConvOp)> &plant) {
    options.compile.configurePasses = [&](PassManager &passes) {
      passes.addInstrumentation(std::make_unique<Saboteur>(plant));
      return success();
    };
    ASSERT_EQ(toString(runBenchmark(*device, getLayerWorkload(layer), options,
                                    *this)),
              "");
  }

  void onTrial(const Workload &, const Trial &trial) override {
    trials.push_back(trial);
  }
  void onMeasurement(const Workload &, const Measurement &result) override {
    measurements.push_back(result);
  }
  void onFailure(const Workload &, llvm::Error error) override {
    failure = toString(std::move(error));
  }

  size_t count(Verdict verdict) const {
    return llvm::count_if(
        trials, [&](const Trial &trial) { return trial.verdict == verdict; });
  }

  std::optional<Device> device;
  Layer layer{.inputChannels = 8, .outputChannels = 8, .groups = 8};
  BenchmarkOptions options{
      .tune = true, .candidates = 4, .seconds = 1000, .jobs = 1};
  std::vector<Trial> trials;
  std::vector<Measurement> measurements;
  std::string failure;
};

} // namespace

/// Only outputs at the border change.
static void padWithOnes(ConvOp conv) {
  conv.setPadValueAttr(Builder(conv).getF32FloatAttr(1));
}

TEST_F(BenchmarkTest, TheOnlyRightCandidateWins) {
  size_t built = 0;
  run([&](ConvOp conv) {
    if (size_t rank = built++; rank == 1)
      conv.removeScheduleAttr();
    else if (rank != 2)
      padWithOnes(conv);
  });
  EXPECT_EQ(count(Verdict::Wrong), 2U);
  EXPECT_EQ(count(Verdict::Refused), 1U);
  ASSERT_EQ(measurements.size(), 1U);
  EXPECT_EQ(measurements[0].trial.rank, 2U);
  EXPECT_EQ(measurements[0].untunedMicroseconds, std::nullopt);
}

TEST_F(BenchmarkTest, NoWrongCandidateWins) {
  run(padWithOnes);
  EXPECT_EQ(count(Verdict::Wrong), 4U);
  EXPECT_TRUE(measurements.empty());
  EXPECT_THAT(failure, HasSubstr("a schedule that compiles and is right"));
}

TEST_F(BenchmarkTest, ALargeResultIsCheckedAtItsBorders) {
  layer.axes[Axis::Height].size = layer.axes[Axis::Width].size = 250;
  layer.inputLayout = "c4";
  options.tune = false;
  run(padWithOnes);
  ASSERT_EQ(count(Verdict::Wrong), 1U);
  EXPECT_THAT(trials[0].fault, HasSubstr("result 0 at [0, 0, 0, 0]: expected"));
  EXPECT_TRUE(measurements.empty());
}

TEST_F(BenchmarkTest, TheHeaterLeavesResultsAlone) {
  options.tune = false;
  options.keepWarm = true;
  run([](ConvOp) {});
  EXPECT_EQ(count(Verdict::Timed), 1U);
  EXPECT_EQ(failure, "");
}
