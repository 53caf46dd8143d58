// Host tensors: their elements, their files and flags, and their comparison.

#include "dwconv/Execution/Compare.h"
#include "dwconv/Execution/Npy.h"
#include "dwconv/Execution/TensorSources.h"
#include "llvm/ADT/APFloat.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace mlir::dwconv;
using namespace std::string_literals;
using testing::HasSubstr;

/// Spells a tensor as a flag, or gives the error's message.
static std::string spell(llvm::Expected<HostTensor> tensor) {
  return tensor ? spellTensorFlag(*tensor) : toString(tensor.takeError());
}

static std::string makeNpy(char version, const std::string &header,
                           const std::string &data) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length.front() = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

TEST(HostTensorTest, ConvertsHalvesAsLLVMDoes) {
  for (auto [type, semantics] :
       {std::pair(DWCONV_F16, &llvm::APFloat::IEEEhalf()),
        std::pair(DWCONV_BF16, &llvm::APFloat::BFloat())}) {
    HostTensor half({}, type);
    // These bits take in ties, subnormals, overflow and infinity.
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 0x3000) {
      llvm::APFloat expected(std::bit_cast<float>(static_cast<uint32_t>(bits)));
      half.set(0, expected.convertToFloat());
      bool isInexact = false;
      expected.convert(*semantics, llvm::APFloat::rmNearestTiesToEven,
                       &isInexact);
      ASSERT_THAT(half.get(0),
                  testing::NanSensitiveDoubleEq(expected.convertToDouble()))
          << bits;
    }
  }
}

TEST(NpyTest, ReadsEveryVersionOrderAndByteOrder) {
  for (char version : {1, 2, 3})
    EXPECT_EQ(spell(parseNpy(makeNpy(
                  version,
                  "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n",
                  "\x01\xff"))),
              "2xi8=1,-1");
  EXPECT_EQ(spell(parseNpy(makeNpy(
                1, "{'descr': '|i1', 'fortran_order': True, 'shape': (2, 3), }",
                "\1\4\2\5\3\6"))),
            "2x3xi8=1,2,3,4,5,6");
  EXPECT_EQ(spell(parseNpy(makeNpy(
                1, R"({"shape":(),"fortran_order":False,"descr":">f4"})",
                "\x3f\xc0\0\0"s))),
            "f32=1.5");
  EXPECT_EQ(
      spell(parseNpy(makeNpy(
          1, "{'descr': '<f2', 'fortran_order': False, 'shape': (0L, 3L), }",
          ""))),
      "0x3xf16=");
}

TEST(NpyTest, WritesWhatNumPyDoesAndRefusesEveryCut) {
  std::string file;
  llvm::raw_string_ostream os(file);
  printNpy(llvm::cantFail(parseTensorFlag("2xf16=1,-2")), os);
  std::string header =
      "{'descr': '<f2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(file, makeNpy(1, header + '\n', "\0\x3c\0\xc0"s));
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_THAT(spell(parseNpy(file.substr(0, size))),
                testing::StartsWith("expected"))
        << size;
}

TEST(NpyTest, NamesWhatItCannotRead) {
  EXPECT_THAT(spell(parseNpy(makeNpy(4, "", ""))),
              HasSubstr("version 1, 2 or 3, got 4"));
  EXPECT_THAT(spell(parseNpy("PK\3\4")), HasSubstr(".npz"));
  EXPECT_THAT(
      spell(parseNpy(makeNpy(
          1, "{'descr': '<f8', 'fortran_order': False, 'shape': ()}", ""))),
      HasSubstr("float64"));
  EXPECT_THAT(spell(parseNpy(makeNpy(1, "{'descr': '<f4', 'shape': ()}", ""))),
              HasSubstr("fortran_order"));
  EXPECT_THAT(
      spell(parseNpy(makeNpy(
          1, "{'descr': '<f4', 'fortran_order': False, 'shape': 3}", ""))),
      HasSubstr("a tuple"));
  EXPECT_THAT(spell(parseNpy(makeNpy(1,
                                     "{'descr': '<f4', 'fortran_order': False, "
                                     "'shape': (4294967296, 4294967296)}",
                                     ""))),
              HasSubstr("at most"));
}

TEST(TensorFlagTest, ReadsSplatsListsAndScalars) {
  EXPECT_EQ(spell(parseTensorFlag("1x2xbf16=0.5")), "1x2xbf16=0.5,0.5");
  EXPECT_EQ(spell(parseTensorFlag("3xi8=-128, 127, 255")), "3xi8=-128,127,-1");
  EXPECT_EQ(spell(parseTensorFlag("index=-3")), "index=-3");
  EXPECT_EQ(spell(parseTensorFlag("4xf32=random", 1)),
            spell(parseTensorFlag("4xf32=random", 1)));
  EXPECT_NE(spell(parseTensorFlag("4xf32=random", 1)),
            spell(parseTensorFlag("4xf32=random", 2)));
}

TEST(TensorFlagTest, NamesWhatItCannotRead) {
  EXPECT_THAT(spell(parseTensorFlag("x.npy")), HasSubstr("expected @FILE.npy"));
  EXPECT_THAT(spell(parseTensorFlag("2x2=1")), HasSubstr("expected a shape"));
  EXPECT_THAT(spell(parseTensorFlag("2xf64=1")), HasSubstr("got 'f64'"));
  EXPECT_EQ(spell(parseTensorFlag("2xf32=")), "expected a number, got ''");
  EXPECT_EQ(spell(parseTensorFlag("2xi8=256")),
            "expected an integer of 8 bits, got '256'");
  EXPECT_EQ(spell(parseTensorFlag("3xf32=1,2")),
            "expected 1 or 3 values, got 2");
  EXPECT_THAT(spell(parseTensorFlag("99999x99999x99999xf32=0")),
              HasSubstr("at most 17179869184 bytes"));
}

TEST(CompareTest, FindsAnUnwrittenElementWhileSampling) {
  HostTensor actual({300, 300}, DWCONV_F16);
  LazyTensorPtr expected = expectNear(actual, std::nullopt);
  EXPECT_LE(
      llvm::cantFail(compareResults(actual, expected, 10)).elementsCompared,
      10);
  llvm::fill(actual.getBytes().slice(2 * (100 * 300 + 7), 2), 0xff);
  EXPECT_THAT(toString(compareResults(actual, expected, 10).takeError()),
              HasSubstr("at [100, 7]: expected 0, got -nan"));
}
