// Tests the compiler's C API, in a process that holds another MLIR.

#include "dwconv-c/Compiler.h"
#include "dwconv/Artifact/Artifact.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

#include <thread>

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

namespace {

struct Outcome {
  dwconv_status status;
  std::string messages;
  std::string artifact;
  std::vector<std::string> names;
  std::vector<std::string> contents;
};

Outcome take(dwconv_status status, dwconv_compilation *compilation) {
  auto read = [](const dwconv_file *file) {
    return std::string(static_cast<const char *>(file->data), file->size);
  };
  Outcome outcome{status, dwconv_compilation_messages(compilation)};
  if (const dwconv_file *file = dwconv_compilation_artifact(compilation))
    outcome.artifact = read(file);
  while (const dwconv_file *file =
             dwconv_compilation_file(compilation, outcome.names.size())) {
    outcome.names.emplace_back(file->name);
    outcome.contents.push_back(read(file));
  }
  dwconv_compilation_destroy(compilation);
  return outcome;
}

Outcome compile(const dwconv_conv_desc &conv,
                const dwconv_compile_options *options = nullptr) {
  dwconv_compilation *compilation = nullptr;
  dwconv_status status = dwconv_compile_conv(&conv, options, &compilation);
  return take(status, compilation);
}

Outcome compileText(std::string_view text) {
  dwconv_compilation *compilation = nullptr;
  dwconv_status status =
      dwconv_compile_ir(text.data(), text.size(), nullptr, &compilation);
  return take(status, compilation);
}

dwconv_conv_desc getConv() {
  return {.struct_size = sizeof(dwconv_conv_desc),
          .channels = 8,
          .rank = 2,
          .axes = {{.size = 9, .taps = 3}, {.size = 9, .taps = 3}}};
}

TEST(CompilerC, GivesKernelSource) {
  dwconv_compile_options options{.struct_size = sizeof options,
                                 .language = DWCONV_LANGUAGE_MSL};
  Outcome outcome = compile(getConv(), &options);
  ASSERT_EQ(outcome.status, DWCONV_OK) << outcome.messages;
  ASSERT_THAT(outcome.names,
              ElementsAre(EndsWith(".metal"), "launch.h", "manifest.json"));
  EXPECT_THAT(outcome.contents[0], HasSubstr("kernel void"));
}

TEST(CompilerC, LeavesExtentsToRunTime) {
  dwconv_conv_desc conv = getConv();
  conv.batch = conv.channels = conv.axes[1].size = DWCONV_DYNAMIC;
  Outcome outcome = compile(conv);
  ASSERT_EQ(outcome.status, DWCONV_OK) << outcome.messages;
  for (const char *symbol : {"arg0_dim0", "arg0_dim2", "arg0_dim3"})
    EXPECT_THAT(outcome.contents.back(), HasSubstr(symbol));
  EXPECT_THAT(outcome.contents.back(), Not(HasSubstr("arg0_dim1")));
}

TEST(CompilerC, NamesTheVendorOfEachProfile) {
  dwconv_compile_options options{.struct_size = sizeof options,
                                 .profile = "all"};
  Outcome outcome = compile(getConv(), &options);
  std::string fault;
  auto artifact = mlir::dwconv::artifact::deserialize(
      llvm::arrayRefFromStringRef(outcome.artifact), fault);
  ASSERT_TRUE(artifact) << outcome.messages << fault;
  std::vector<uint32_t> vendors;
  for (const auto &variant : artifact->functions[0]->dispatches[0]->variants)
    vendors.push_back(variant->vendorId);
  EXPECT_THAT(vendors, ElementsAre(0x10de, 0x1002, 0x106b, 0x5143, 0x13b5, 0));
}

TEST(CompilerC, FillsInADeviceThatStatesLittle) {
  dwconv_device_info device{.backend = DWCONV_BACKEND_WEBGPU};
  dwconv_compile_options options{.struct_size = sizeof options,
                                 .device = &device};
  Outcome outcome = compile(getConv(), &options);
  ASSERT_EQ(outcome.status, DWCONV_OK) << outcome.messages;
  EXPECT_THAT(outcome.names[0], EndsWith(".wgsl"));
}

TEST(CompilerC, CompilesIRThatIsNotTerminated) {
  std::string_view text = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {"
                          "return %x : tensor<4xf32> }garbage";
  Outcome outcome = compileText(text.substr(0, text.find("garbage")));
  EXPECT_EQ(outcome.status, DWCONV_OK) << outcome.messages;
  EXPECT_FALSE(outcome.artifact.empty());
}

TEST(CompilerC, LocatesErrorsAndPrintsNothing) {
  testing::internal::CaptureStderr();
  Outcome outcome = compileText("\n  nonsense");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(outcome.status, DWCONV_INVALID_ARGUMENT);
  EXPECT_THAT(outcome.messages, testing::StartsWith("2:3: error: "));
  EXPECT_TRUE(outcome.artifact.empty() && outcome.names.empty());
}

TEST(CompilerC, RefusesBadDescriptions) {
  using Edit = void (*)(dwconv_conv_desc &);
  const std::vector<std::pair<Edit, const char *>> cases = {
      {[](auto &conv) { conv.struct_size = 8; }, "struct_size"},
      {[](auto &conv) { conv.rank = 4; }, "rank from 1 to 3, got 4"},
      {[](auto &conv) { conv.channels = 0; }, "got 0"},
      {[](auto &conv) { conv.groups = 3; }, "3"},
      {[](auto &conv) { conv.axes[0].taps = -1; }, "got -1"},
      {[](auto &conv) { conv.input_type = "f64"; }, "f64"},
      {[](auto &conv) { conv.input_layout = "xyz"; }, "xyz"},
      {[](auto &conv) { conv.schedule = "fast"; }, "schedule"},
      {[](auto &conv) { std::memset(&conv.activation, 1, 4); }, "activation"},
      {[](auto &conv) { conv.channels = DWCONV_DYNAMIC, conv.groups = 2; },
       "dynamic channels"}};
  for (auto [edit, expected] : cases) {
    dwconv_conv_desc conv = getConv();
    edit(conv);
    Outcome outcome = compile(conv);
    EXPECT_EQ(outcome.status, DWCONV_INVALID_ARGUMENT) << expected;
    EXPECT_THAT(outcome.messages, HasSubstr(expected));
  }
}

TEST(CompilerC, RefusesNull) {
  dwconv_compilation *compilation = nullptr;
  dwconv_status status = dwconv_compile_conv(nullptr, nullptr, &compilation);
  EXPECT_THAT(take(status, compilation).messages, HasSubstr("got NULL"));
  status = dwconv_compile_ir(nullptr, 1, nullptr, &compilation);
  EXPECT_THAT(take(status, compilation).messages, HasSubstr("got NULL"));
  EXPECT_EQ(dwconv_compile_ir("", 0, nullptr, nullptr),
            DWCONV_INVALID_ARGUMENT);
}

TEST(CompilerC, ThreadsAgreeBesideAnotherMLIR) {
  mlir::MLIRContext other;
  mlir::Type before = mlir::Builder(&other).getIntegerType(7);
  std::array<std::string, 8> artifacts;
  {
    std::vector<std::jthread> threads;
    threads.reserve(artifacts.size());
    for (std::string &artifact : artifacts)
      threads.emplace_back([&] { artifact = compile(getConv()).artifact; });
  }
  ASSERT_FALSE(artifacts[0].empty());
  EXPECT_THAT(artifacts, testing::Each(artifacts[0]));
  EXPECT_EQ(mlir::Builder(&other).getIntegerType(7), before);
}

} // namespace
