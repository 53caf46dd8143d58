// Reading artifacts: whole ones round-trip, and all others are refused.

#include "dwconv/Artifact/Artifact.h"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

namespace mlir::dwconv::artifact {
namespace {

using testing::HasSubstr;

/// A file of format version 1, which every later version must open.
std::vector<uint8_t> frozenBytes() {
  std::ifstream file(DWCONV_SOURCE_DIR "/test/Runtime/Inputs/version1.dwk",
                     std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string refusal(std::span<const uint8_t> bytes) {
  std::string error;
  return deserialize(bytes, error) ? "" : error;
}

ArtifactT frozen() {
  std::string error;
  std::unique_ptr<ArtifactT> artifact = deserialize(frozenBytes(), error);
  EXPECT_EQ(error, "");
  return artifact ? *artifact : ArtifactT();
}

TEST(File, RoundTripsAtAnyAlignment) {
  std::vector<uint8_t> bytes = serialize(frozen());
  std::vector<uint8_t> shifted = {0};
  shifted.insert(shifted.end(), bytes.begin(), bytes.end());
  std::string error;
  std::unique_ptr<ArtifactT> again =
      deserialize(std::span(shifted).subspan(1), error);
  ASSERT_TRUE(again) << error;
  EXPECT_EQ(serialize(*again), bytes);
}

TEST(File, RefusesEveryCutAndEveryFlippedBit) {
  std::vector<uint8_t> bytes = frozenBytes();
  ASSERT_EQ(refusal(bytes), "");
  for (size_t i = 0; i < bytes.size(); ++i) {
    ASSERT_NE(refusal(std::span(bytes).first(i)), "") << i;
    for (int bit = 0; bit < 8; ++bit) {
      bytes[i] ^= 1 << bit;
      ASSERT_NE(refusal(bytes), "") << i;
      bytes[i] ^= 1 << bit;
    }
  }
}

TEST(File, NamesWhatIsWrongWithIt) {
  std::vector<uint8_t> bytes = frozenBytes();
  EXPECT_THAT(refusal({}), HasSubstr("expected a dwconv artifact"));
  EXPECT_THAT(refusal(std::span(bytes).first(100)), HasSubstr("cut short"));
  bytes.back() ^= 1;
  EXPECT_THAT(refusal(bytes), HasSubstr("checksum"));
  bytes[4] = 99;
  EXPECT_THAT(refusal(bytes),
              HasSubstr("got version 99; it may come from a newer"));
}

/// The parts of the frozen artifact that the faults below are planted in.
struct Parts {
  ArtifactT all = frozen();
  KernelT &kernel = *all.kernels.at(0);
  FunctionT &function = *all.functions.at(0);
  VariantT &variant = *function.dispatches.at(0)->variants.at(0);
};

struct Fault {
  const char *message;
  void (*plant)(Parts &parts);
};

TEST(File, RefusesInconsistentContents) {
  std::initializer_list<Fault> faults = {
      {"an operand below 0",
       [](Parts &p) { p.all.expressions[0] = {ExprOp::Add, 0, 0, 0}; }},
      {"kernel 0: expected an entry name and code",
       [](Parts &p) { p.kernel.code.clear(); }},
      {"whole SPIR-V words", [](Parts &p) { p.kernel.code.pop_back(); }},
      {"workgroup extents", [](Parts &p) { p.kernel.workgroupSize = {}; }},
      {"binding 1: expected a set below 4, got 4",
       [](Parts &p) { p.kernel.bindings[1]->set = 4; }},
      {"binding numbers to differ",
       [](Parts &p) { p.kernel.bindings[1]->number = 0; }},
      {"aligned to 4", [](Parts &p) { p.kernel.parameters[0]->location = 2; }},
      {"push constants only",
       [](Parts &p) { p.kernel.language = Language::WGSL; }},
      {"data that fills",
       [](Parts &p) { p.all.constants[0]->data.pop_back(); }},
      {"results to be tensors", [](Parts &p) { append(p.function.results); }},
      {"a rank below 9",
       [](Parts &p) { p.function.results[0]->shape.resize(9); }},
      {"one stride for each",
       [](Parts &p) {
         p.function.results[0]->view = std::make_unique<ViewT>();
       }},
      {"at least one variant", [](Parts &p) { append(p.function.dispatches); }},
      {"function 0: dispatch 0: variant 0: expected a kernel below 1",
       [](Parts &p) { p.variant.kernel = 1; }},
      {"an expression below", [](Parts &p) { p.variant.guard = 1000; }},
      {"one resource for each",
       [](Parts &p) { p.variant.resources.pop_back(); }},
      {"one value for each", [](Parts &p) { p.variant.parameters.pop_back(); }},
      {"a resource of its binding's kind",
       [](Parts &p) { p.function.slots.clear(); }},
      {"a scalar argument of",
       [](Parts &p) {
         p.variant.parameters[0] = {ParameterSource::Argument, 1};
       }},
  };
  for (const Fault &fault : faults) {
    Parts parts;
    fault.plant(parts);
    EXPECT_THAT(refusal(serialize(parts.all)), HasSubstr(fault.message));
  }
}

} // namespace
} // namespace mlir::dwconv::artifact
