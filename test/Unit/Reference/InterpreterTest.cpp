// Holds the reference to values and bounds that were worked out on paper.

#include "dwconv/Reference/Interpreter.h"
#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Execution/TensorSources.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::dwconv;
using testing::ElementsAre;

namespace {

class InterpreterTest : public testing::Test {
protected:
  InterpreterTest() {
    context.loadDialect<DWConvDialect, func::FuncDialect, math::MathDialect>();
  }

  llvm::Expected<SmallVector<LazyTensorPtr>> tryRun(StringRef source,
                                                    ArrayRef<StringRef> flags) {
    module = parseSourceString<ModuleOp>(source, &context);
    arguments.clear();
    for (StringRef flag : flags)
      arguments.push_back(llvm::cantFail(parseTensorFlag(flag)));
    return interpret(*module->getOps<func::FuncOp>().begin(), arguments);
  }

  /// Convolves one channel along `w`. `clauses` precede the arrow.
  std::vector<Estimate> convolveRow(StringRef input, StringRef filter,
                                    StringRef clauses, int64_t outputs,
                                    StringRef epilogue = "") {
    auto getType = [](StringRef flag) { return flag.split('=').first; };
    StringRef element = getType(input).rsplit('x').second;
    std::string source = llvm::formatv(
        R"(func.func @f(%in: tensor<{0}>, %w: tensor<{1}>) -> tensor<1x{3}x{4}> {{
             %e = tensor.empty() : tensor<1x{3}x{4}>
             %y = dwconv.conv input(%in : tensor<{0}> as cw) filter(%w : tensor<{1}> as cw)
                 outs(%e : tensor<1x{3}x{4}>) {2} -> tensor<1x{3}x{4}> as cw {5}
             return %y : tensor<1x{3}x{4}>
           })",
        getType(input), getType(filter), clauses, outputs,
        element == "i8" ? "i32" : element, epilogue);
    return getEstimates(
        *llvm::cantFail(tryRun(source, {input, filter})).front());
  }

  /// Convolves 1, 2, 3, 4 with a filter that writes each window as digits.
  std::vector<double> spellWindows(StringRef clauses, int64_t outputs) {
    return getValues(
        convolveRow("1x4xf32=1,2,3,4", "1x3xf32=100,10,1", clauses, outputs));
  }

  /// Returns what `ops` make of `%x`, which is within 3 ulps of `x`.
  Estimate applyEpilogue(StringRef x, StringRef ops) {
    return convolveRow(
               ("1x1xf32=" + x).str(), "1x1xf32=1", "", 1,
               ("{ ^bb0(%x: f32): " + ops + "\n dwconv.yield %r : f32 }").str())
        .front();
  }

  static std::vector<Estimate> getEstimates(LazyTensor &tensor) {
    std::vector<Estimate> estimates(tensor.size());
    for (auto [index, estimate] : llvm::enumerate(estimates))
      estimate = tensor.get(static_cast<int64_t>(index));
    return estimates;
  }

  static std::vector<double> getValues(ArrayRef<Estimate> estimates) {
    auto values = llvm::map_range(
        estimates, [](const Estimate &each) { return each.value; });
    return {values.begin(), values.end()};
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  SmallVector<HostTensor> arguments;
};

} // namespace

TEST_F(InterpreterTest, SlidesStridesAndDilates) {
  EXPECT_THAT(spellWindows("", 2), ElementsAre(123, 234));
  EXPECT_THAT(spellWindows("strides [2] low [1] high [2]", 3),
              ElementsAre(12, 234, 400));
  EXPECT_THAT(spellWindows("dilations [2] low [2] high [1]", 3),
              ElementsAre(13, 24, 130));
  EXPECT_THAT(spellWindows("low [-1] high [1]", 2), ElementsAre(234, 340));
}

TEST_F(InterpreterTest, PadsInEachMode) {
  EXPECT_THAT(spellWindows("low [1] high [1] {pad_value = 9.0 : f32}", 4),
              ElementsAre(912, 123, 234, 349));
  EXPECT_THAT(spellWindows("low [2] high [2] pad_mode edge", 6),
              ElementsAre(111, 112, 123, 234, 344, 444));
  EXPECT_THAT(spellWindows("low [2] high [2] pad_mode reflect", 6),
              ElementsAre(321, 212, 123, 234, 343, 432));
}

TEST_F(InterpreterTest, PadsAroundASpreadInputButNotWithinIt) {
  EXPECT_THAT(
      spellWindows(
          "low [1] high [1] input_dilations [2] {pad_value = 9.0 : f32}", 7),
      ElementsAre(910, 102, 20, 203, 30, 304, 49));
}

TEST_F(InterpreterTest, SubtractsZeroPointsExactly) {
  // The input is 10, 200 less 8, and the filter 3, -2 less 1.
  std::vector<Estimate> sums =
      convolveRow("1x2xi8=10,200", "1x2xi8=3,-2",
                  "low [1] {input_unsigned, input_zero_point = 8 : i32, "
                  "filter_zero_point = 1 : i32}",
                  2);
  EXPECT_THAT(getValues(sums), ElementsAre(-6, 4 - 576));
  EXPECT_TRUE(sums[1].isExact());
}

TEST_F(InterpreterTest, GroupsChannelsAcrossLayouts) {
  auto results =
      llvm::cantFail(tryRun(R"(
    func.func @f(%x: tensor<1x4xf32>, %w: tensor<4x2x1xf32>, %b: tensor<4xf32>) -> !dwconv.packed<4x1xf32, wc4> {
      %y = dwconv.conv input(%x : tensor<1x4xf32> as wc) filter(%w : tensor<4x2x1xf32> as ciw)
          bias(%b : tensor<4xf32> as c) {multiplier = 2} -> !dwconv.packed<4x1xf32, wc4>
      return %y : !dwconv.packed<4x1xf32, wc4>
    })",
                            {"1x4xf32=1,2,3,4", "4x2x1xf32=10,1,1,10,10,1,1,10",
                             "4xf32=100,200,300,400"}));
  EXPECT_THAT(getValues(getEstimates(*results[0])),
              ElementsAre(112, 221, 334, 443));
}

TEST_F(InterpreterTest, KeepsHeightWidthAndBatchApart) {
  auto results = llvm::cantFail(tryRun(
      R"(
    func.func @f(%x: tensor<2x2x3x1xf32>, %w: tensor<1x2x2xf32>) -> tensor<1x1x2x2xf32> {
      %e = tensor.empty() : tensor<1x1x2x2xf32>
      %y = dwconv.conv input(%x : tensor<2x2x3x1xf32> as nhwc) filter(%w : tensor<1x2x2xf32> as chw)
          outs(%e : tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32> as chwn
      return %y : tensor<1x1x2x2xf32>
    })",
      {"2x2x3x1xf32=1,2,3,4,5,6,9,8,7,6,5,4", "1x2x2xf32=1000,100,10,1"}));
  EXPECT_THAT(getValues(getEstimates(*results[0])),
              ElementsAre(1245, 9865, 2356, 8754));
}

TEST_F(InterpreterTest, CarriesState) {
  auto results =
      llvm::cantFail(tryRun(R"(
    func.func @f(%x: tensor<1x1xf32>, %w: tensor<1x3xf32>, %s: tensor<1x2xf32>) -> (tensor<1x1xf32>, tensor<1x2xf32>) {
      %y, %next = dwconv.conv input(%x : tensor<1x1xf32> as cw) filter(%w : tensor<1x3xf32> as cw)
          state(%s : tensor<1x2xf32>) outs(%x, %s : tensor<1x1xf32>, tensor<1x2xf32>)
          -> tensor<1x1xf32> as cw, tensor<1x2xf32>
      return %y, %next : tensor<1x1xf32>, tensor<1x2xf32>
    })",
                            {"1x1xf32=3", "1x3xf32=100,10,1", "1x2xf32=1,2"}));
  EXPECT_THAT(getValues(getEstimates(*results[0])), ElementsAre(123));
  EXPECT_THAT(getValues(getEstimates(*results[1])), ElementsAre(2, 3));
}

TEST_F(InterpreterTest, ReadsAPackedConstant) {
  auto results = llvm::cantFail(tryRun(R"(
    func.func @f() -> tensor<2x2xi8> {
      %p = dwconv.constant dense<[[[1, 2, 0, 0], [3, 4, 0, 0]]]> : tensor<1x2x4xi8> -> !dwconv.packed<2x2xi8, cw4>
      %u = dwconv.unpack %p : !dwconv.packed<2x2xi8, cw4> -> tensor<2x2xi8> as cw
      return %u : tensor<2x2xi8>
    })",
                                       {}));
  EXPECT_THAT(getValues(getEstimates(*results[0])), ElementsAre(1, 3, 2, 4));
}

TEST_F(InterpreterTest, BoundsASumByItsTermsAndTaps) {
  // Two taps whose sizes total 4: (2 + 2) * 2^-23 * 4.
  Estimate sum = convolveRow("1x2xf32=2.5,-1.5", "1x2xf32=1", "", 1).front();
  EXPECT_EQ(sum.low, 1 - 0x1p-19);
  EXPECT_EQ(sum.high, 1 + 0x1p-19);
}

TEST_F(InterpreterTest, AllowsOneRoundingButNotASumInHalves) {
  Estimate sum = convolveRow("1x2101xf16=1", "1x2101xf16=1", "", 1).front();
  EXPECT_EQ(sum.low, 2100);
  EXPECT_EQ(sum.high, 2102);
}

TEST_F(InterpreterTest, ConfinesNaNAndInfinityToTheirWindows) {
  std::vector<Estimate> sums =
      convolveRow("1x6xf32=1,1,inf,-inf,1,nan", "1x2xf32=1", "", 5);
  EXPECT_FALSE(sums[0].mayBeNaN);
  EXPECT_TRUE(sums[1].isExact() && sums[1].low == Estimate::kInfinity);
  EXPECT_TRUE(sums[2].mustBeNaN());
  EXPECT_TRUE(sums[3].isExact() && sums[3].low == -Estimate::kInfinity);
  EXPECT_TRUE(sums[4].mustBeNaN());
}

TEST_F(InterpreterTest, CarriesTheBoundThroughAnEpilogue) {
  // The operand's 3 ulps grow tenfold, and `exp` adds 3 + 2 * 10.
  Estimate power = applyEpilogue("10", "%r = math.exp %x : f32");
  EXPECT_NEAR(power.value, 22026.465795, 1e-6);
  EXPECT_NEAR((power.high / power.value - 1) * 0x1p23, 53, 1);

  Estimate whole = applyEpilogue("2", "%r = math.floor %x : f32");
  EXPECT_TRUE(whole.admits(1) && whole.admits(2));
  EXPECT_TRUE(applyEpilogue("2.5", "%r = math.floor %x : f32").isExact());
}

TEST_F(InterpreterTest, TakesBothSidesOfADoubtfulSelect) {
  StringRef step = R"(%one = arith.constant 1.0 : f32
                      %five = arith.constant 5.0 : f32
                      %above = arith.cmpf ogt, %x, %one : f32
                      %r = arith.select %above, %five, %one : f32)";
  EXPECT_TRUE(applyEpilogue("1", step).admits(5) &&
              applyEpilogue("1", step).admits(1));
  EXPECT_FALSE(applyEpilogue("1.001", step).admits(1));
  EXPECT_FALSE(applyEpilogue("nan", step).admits(5));
}

TEST_F(InterpreterTest, WrapsIntegersAtTheirOwnWidth) {
  Estimate result =
      applyEpilogue("100.5", R"(%byte = arith.fptosi %x : f32 to i8
                                              %twice = arith.addi %byte, %byte : i8
                                              %r = arith.sitofp %twice : i8 to f32)");
  EXPECT_TRUE(result.isExact());
  EXPECT_EQ(result.value, -56);
}

TEST_F(InterpreterTest, RefusesRunTimeValuesThatBreakARule) {
  StringRef source = R"(
    func.func @f(%x: tensor<?x4xf32>, %w: tensor<?x1xf32>, %stride: index) -> !dwconv.packed<?x?xf32, cw4> {
      %y = dwconv.conv input(%x : tensor<?x4xf32> as cw) filter(%w : tensor<?x1xf32> as cw)
          strides [%stride] -> !dwconv.packed<?x?xf32, cw4>
      return %y : !dwconv.packed<?x?xf32, cw4>
    })";
  auto getFault = [&](ArrayRef<StringRef> flags) {
    return toString(tryRun(source, flags).takeError());
  };
  EXPECT_EQ(getFault({"2x4xf32=1", "2x1xf32=1", "index=2"}), "");
  EXPECT_EQ(getFault({"2x4xf32=1", "3x1xf32=1", "index=2"}),
            "expected the input to have extent 3 along 'c', got 2");
  EXPECT_THAT(getFault({"2x4xf32=1", "2x1xf32=1", "index=0"}),
              testing::HasSubstr("expected a positive stride"));
  EXPECT_EQ(getFault({"2x5xf32=1", "2x1xf32=1", "index=2"}),
            "input 0: expected ?x4xf32, got 2x5xf32");
}
