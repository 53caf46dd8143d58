// Files of layers read alike however they were saved, and bad ones say why.

#include "dwconv/Layers/Csv.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::dwconv;
using testing::HasSubstr;

static std::string getError(StringRef text) {
  return toString(parseLayers(text, "f.csv").takeError());
}

TEST(LayerCsv, ReadsTheBenchmark) {
  std::vector<Layer> layers =
      cantFail(readLayers(DWCONV_SOURCE_DIR "/bench/layers.csv"));
  ASSERT_EQ(layers.size(), 22U);
  const Layer &mamba = layers[18];
  EXPECT_EQ(mamba.name, "mamba-causal-k4");
  EXPECT_EQ(mamba.largeBatch, 8);
  EXPECT_EQ(mamba.activation, Activation::Silu);
  EXPECT_EQ(mamba.axes[Axis::Width], (LayerAxis{2048, 4, 1, 1, 3, 0}));
  EXPECT_EQ(mamba.countMultiplyAdds(), 1536.0 * 2048 * 4);
}

TEST(LayerCsv, SpreadsheetsChangeNothing) {
  std::vector<Layer> expected = cantFail(
      parseLayers("name,c_in,w,kw,activation\na b,8,9,3,relu\n", "f.csv"));
  std::string utf16 = "\xFF\xFE";
  for (char c :
       StringRef("name\tc_in\tw\tkw\tactivation\r\na b\t8\t9\t3\trelu"))
    utf16 += {c, '\0'};
  for (StringRef text : std::initializer_list<StringRef>{
           "\xEF\xBB\xBFname,c_in,w,kw,activation\r\na b,8,9,3,relu\r\n",
           "name,c_in,w,kw,activation\ra b,8,9,3,relu",
           "\n;;;;\nName;C_IN;W;KW;Activation\n;;;;\na b;8;9;3;ReLU\n\n",
           "sep=|\nname|c_in|w|kw|activation\na b|8|9|3|relu\n",
           "\"name\", \"kw\",c_in,w,activation,,\n\"a b\",3.0, 8 ,9,relu,,\n",
           "name,c_in,w,kw,activation,note\na b,8,9,3,relu,\"x,\n\"\"y\"\n",
           utf16})
    EXPECT_TRUE(cantFail(parseLayers(text, "f.csv")) == expected) << text.str();
}

TEST(LayerCsv, CellsOverrideDefaults) {
  std::vector<Layer> layers =
      cantFail(parseLayers("name,c_in,w,kw,dtype\na,8,9,3,\nb,8,9,3,i8\n",
                           "f.csv", {.inputType = LayerType::F16}));
  EXPECT_EQ(layers[0].inputType, LayerType::F16);
  EXPECT_EQ(layers[1].inputType, LayerType::I8);
  EXPECT_EQ(layers[0].rank, 1);
  EXPECT_EQ(layers[0].groups, 8);
}

TEST(LayerCsv, FaultsAreLocated) {
  auto withColumn = [](const std::string &name, const std::string &cell) {
    return getError("name,c_in,w,kw," + name + "\n\na,8,9,3," + cell + "\n");
  };
  EXPECT_THAT(getError(""), HasSubstr("got no layers"));
  EXPECT_THAT(getError({"PK\0\0", 4}), HasSubstr("got a binary file"));
  EXPECT_THAT(getError("a,b\n1,2"), HasSubstr("f.csv:1: expected a header"));
  EXPECT_THAT(getError("name,c_in,w,kw,h\na,8,9,3"),
              HasSubstr("f.csv:2: expected 5 cells, got 4"));
  EXPECT_THAT(withColumn("strid_w", "2"), HasSubstr("got 'strid_w'"));
  EXPECT_THAT(withColumn("w", "2"), HasSubstr("got 'w' again"));
  EXPECT_THAT(withColumn("h", "\"2"), HasSubstr(":3: expected a closing"));
  EXPECT_THAT(withColumn("h", "2,7"), HasSubstr("none above '7'"));
  EXPECT_EQ(withColumn("h", "1.000"),
            "f.csv:3: column 'h': expected a whole number, got '1.000'");
  EXPECT_THAT(withColumn("stride_w", "0"), HasSubstr("from 1 to 2147483647"));
  EXPECT_THAT(withColumn("groups", "3"), HasSubstr("3 groups to divide"));
  EXPECT_THAT(withColumn("dilation_w", "9"), HasSubstr("to fit the padded"));
  EXPECT_THAT(withColumn("kh", "3"), HasSubstr("in a layer of rank 1"));
  EXPECT_THAT(withColumn("rank", "4"), HasSubstr("a rank of 1, 2 or 3"));
  EXPECT_THAT(withColumn("output_pad_w", "1"), HasSubstr("transposed layer"));
  EXPECT_THAT(withColumn("filter_dtype", "i8"), HasSubstr("f32 with i8"));
  EXPECT_THAT(withColumn("activation", "swish"), HasSubstr("got 'swish'"));
  EXPECT_THAT(withColumn("dtype,activation", "i8,silu"), HasSubstr("got silu"));
  EXPECT_THAT(withColumn("dtype,pad_value", "u8,-1"), HasSubstr("u8 holds"));
  EXPECT_THAT(withColumn("run_time", "size"), HasSubstr("got 'size'"));
}

TEST(LayerCsv, PrintedLayersReadBack) {
  std::vector<Layer> layers =
      cantFail(readLayers(DWCONV_SOURCE_DIR "/bench/forms.csv"));
  layers[0].runTime = cantFail(parseRunTimeValues("nw, taps pads"));
  layers[0].padValue = -0.25;
  layers[0].schedule = "strategy = direct, threads = 64";
  std::string text;
  llvm::raw_string_ostream os(text);
  printLayers(os, layers);
  EXPECT_TRUE(cantFail(parseLayers(text, "f.csv")) == layers);
}

TEST(LayerCsv, TextStaysText) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printCsvRow(os, {"=1+1", "a,\"b\"", "1.5"});
  EXPECT_EQ(text, "'=1+1,\"a,\"\"b\"\"\",1.5\n");
}
