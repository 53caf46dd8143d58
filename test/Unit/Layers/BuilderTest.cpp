// Each form of layer becomes a function of the expected type.

#include "dwconv/Layers/Builder.h"
#include "dwconv/Layers/Csv.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::dwconv;
using testing::HasSubstr;

/// Returns the function of a layer of 6 channels and 3 taps on 9 positions with
/// more columns, or else the error.
static std::string build(const std::string &columns, const std::string &cells) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  Layer layer = cantFail(parseLayers(
      "name,c_in,w,kw," + columns + "\nf,6,9,3," + cells, "f.csv"))[0];
  llvm::Expected<LayerFunction> built = buildLayer(context, layer);
  if (!built)
    return toString(built.takeError());
  Box extents = getExtents(built->conv.getOutput().getType(),
                           built->conv.getOutputLayout());
  for (auto [actual, expected] : llvm::zip(extents, layer.getOutputExtents()))
    EXPECT_TRUE(actual == expected || ShapedType::isDynamic(actual));
  std::string text = llvm::formatv("{0}\n", built->function.getFunctionType());
  llvm::raw_string_ostream os(text);
  built->module->print(os, OpPrintingFlags().useLocalScope());
  return text;
}

TEST(LayerBuilder, LayoutsFollowTheRank) {
  EXPECT_THAT(build("layout", "nhwc"),
              HasSubstr("(tensor<1x9x6xf32>, tensor<3x6xf32>, tensor<6xf32>) "
                        "-> tensor<1x7x6xf32>"));
  EXPECT_THAT(build("layout,d,h,kh", "nchw,4,5,2"),
              HasSubstr("(tensor<1x6x4x5x9xf32>, tensor<6x1x2x3xf32>"));
  EXPECT_THAT(build("layout", "texture3d"), HasSubstr("texture(w, _, nc)"));
  EXPECT_THAT(build("layout,h", "c4,2"), HasSubstr("<6x1x3xf32, chw4>"));
}

TEST(LayerBuilder, GroupsGiveTheFilterAnAxis) {
  EXPECT_THAT(build("h,groups,c_out", "2,3,12"),
              HasSubstr("tensor<1x3x2x12xf32> as hwic"));
  EXPECT_THAT(build("h,groups,layout", "2,3,nchw"), HasSubstr("as cihw"));
  EXPECT_THAT(build("h,groups,layout", "2,3,texture2d"),
              HasSubstr("texture(ihw, c)"));
}

TEST(LayerBuilder, TransposedSpreadsTheInput) {
  EXPECT_THAT(build("transposed,stride_w,pad_left,pad_right,output_pad_w",
                    "yes,2,1,1,1"),
              HasSubstr("low [1] high [2] input_dilations [2] -> "
                        "tensor<1x18x6xf32>"));
}

TEST(LayerBuilder, StateIsAnArgumentAndAResult) {
  EXPECT_THAT(build("state,bias", "yes,no"),
              HasSubstr("tensor<1x2x6xf32>) -> (tensor<1x9x6xf32>, "
                        "tensor<1x2x6xf32>)"));
}

TEST(LayerBuilder, IntegersTakeAMultiplierAndShift) {
  EXPECT_THAT(build("dtype", "i8"),
              HasSubstr("tensor<6xi32>, tensor<6xi32>, "
                        "tensor<6xi8>) -> tensor<1x7x6xi8>"));
  EXPECT_THAT(build("dtype,per_channel", "u8,no"),
              HasSubstr("tensor<6xi32>, i32, i32) ->"));
}

TEST(LayerBuilder, RunTimeValuesAreDynamic) {
  EXPECT_THAT(build("run_time", "nw strides pads"),
              HasSubstr("(tensor<?x?x6xf32>, tensor<3x6xf32>, tensor<6xf32>, "
                        "index, index, index) -> tensor<?x?x6xf32>"));
  EXPECT_THAT(build("run_time,layout", "c taps,c4"),
              HasSubstr("!dwconv.packed<?x?xf32, cw4>"));
}

TEST(LayerBuilder, ActivationsAreEpilogues) {
  for (auto [name, op] :
       {std::pair("relu", "maximumf"), std::pair("relu6", "minimumf"),
        std::pair("sigmoid", "math.exp"), std::pair("silu", "math.exp"),
        std::pair("hardswish", "minimumf"), std::pair("gelu", "math.erf"),
        std::pair("gelu_tanh", "math.tanh")})
    EXPECT_THAT(build("activation", name), HasSubstr(op));
}

TEST(LayerBuilder, SchedulesReadBack) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  StringRef text = "strategy = direct, threads = 64, tile = <c = 4>";
  EXPECT_EQ(spellSchedule(cantFail(parseSchedule(context, text))), text);
}

TEST(LayerBuilder, FaultsAreErrors) {
  EXPECT_THAT(build("layout", "abc"), HasSubstr("got 'abc'"));
  EXPECT_THAT(build("layout,h", "nwc,2"), HasSubstr("with 'h', got nwc"));
  EXPECT_THAT(build("schedule", "fast"), HasSubstr("a schedule, got 'fast'"));
  EXPECT_THAT(build("state,stride_w", "yes,2"), HasSubstr("expected 'state'"));
  EXPECT_THAT(build("state,layout", "yes,c4"), HasSubstr("with state, got c4"));
}
