// What every back end must do, written once.

#include "Fixture.h"

#include <array>
#include <numeric>
#include <thread>

namespace mlir::dwconv::test {
namespace {

using artifact::Language;
using artifact::ParameterPassing;
using testing::Each;

struct Case {
  const char *name;
  dwconv_backend backend;
  Flavor flavor;
};

class BackendTest : public Fixture, public testing::WithParamInterface<Case> {
protected:
  void SetUp() override { open({.backend = GetParam().backend}); }
  static Flavor flavor() { return GetParam().flavor; }
};

TEST_P(BackendTest, ListsTheDeviceThatItOpens) {
  dwconv_device_info first;
  size_t count = 0;
  ASSERT_OK(dwconv_device_list(GetParam().backend, &first, 1, &count));
  EXPECT_STREQ(first.name, info().name);
  EXPECT_EQ(first.features, info().features);
  EXPECT_GE(first.max_invocations, 128U);

  dwconv_device_options past{sizeof(past), GetParam().backend,
                             static_cast<uint32_t>(count)};
  dwconv_device *other = nullptr;
  EXPECT_THAT(dwconv_device_open(&past, &other),
              FailsWith(DWCONV_UNAVAILABLE, "device index below"));
}

TEST_P(BackendTest, MovesRangesAtAnyAlignment) {
  dwconv_buffer *memory = buffer(Floats(3));
  ASSERT_OK(dwconv_buffer_upload(memory, 0, "............", 12));
  ASSERT_OK(dwconv_buffer_upload(memory, 3, "abcdef", 6));
  std::string text(9, ' ');
  ASSERT_OK(dwconv_buffer_download(memory, 1, text.data(), text.size()));
  EXPECT_EQ(text, "..abcdef.");
}

TEST_P(BackendTest, MovesMoreThanItStagesAtOnce) {
  Floats contents(9'000'001);
  std::iota(contents.begin(), contents.end(), 0.F);
  EXPECT_TRUE(read(vector(contents)) == contents);
}

TEST_P(BackendTest, RunsOneProgramAtManySizes) {
  dwconv_program *program = load(*Sample::scale(flavor()));
  for (size_t count : {0, 1, 64, 1001}) {
    dwconv_value all = vector(Floats(count + 1, -1));
    ASSERT_OK(prepare(program, {vector(Floats(count, 3)), {.real = 2}},
                      {{.buffer = all.buffer}}));
    ASSERT_OK(run());
    Floats expected(count, 6);
    expected.push_back(-1);
    EXPECT_EQ(read(all), expected);
  }
}

TEST_P(BackendTest, ReadsAViewAndWritesAtAByteOffset) {
  uint32_t alignment = info().buffer_offset_alignment;
  Floats contents(alignment / 4, -1);
  contents.insert(contents.end(), {0, 1, 2, 3, 4, 5});
  int64_t stride = 2;
  dwconv_value x = vector(buffer(contents), 3);
  dwconv_value y = vector(buffer(contents), 3);
  x.byte_offset = y.byte_offset = alignment;
  x.element_offset = 1;
  x.strides = &stride;
  ASSERT_OK(prepare(load(*Sample::scale(flavor())), {x, {.real = 10}}, {y}));
  ASSERT_OK(run());
  EXPECT_EQ(read(y), (Floats{10, 30, 50}));
}

TEST_P(BackendTest, BindsAllTensorsFromOneBuffer) {
  dwconv_value x = vector(buffer(Floats(info().buffer_offset_alignment, 3)), 2);
  dwconv_value y = x;
  y.byte_offset = info().buffer_offset_alignment;
  auto sample = Sample::scale(flavor());
  if (flavor().language == Language::WGSL) {
    EXPECT_THAT(
        prepare(load(*sample), {x, {}}, {y}),
        FailsWith(DWCONV_UNSUPPORTED, "read-only 'x' and writable 'y'"));
    std::vector<uint8_t> &code = sample->kernel().code;
    std::string source(code.begin(), code.end());
    source.insert(source.find("read>") + 4, "_write");
    code.assign(source.begin(), source.end());
    sample->kernel().bindings[0]->access = artifact::Access::ReadWrite;
  }
  ASSERT_OK(prepare(load(*sample), {x, {.real = 2}}, {y}));
  ASSERT_OK(run());
  EXPECT_EQ(read(x), (Floats{3, 3}));
  EXPECT_EQ(read(y), (Floats{6, 6}));
}

TEST_P(BackendTest, BacksAnEmptyBinding) {
  auto sample = Sample::scale(flavor());
  artifact::ExprId one = sample->exprs.constant(1);
  sample->variant().grid = {one, one, one};
  ASSERT_OK(prepare(load(*sample), {vector({}), {}}, {vector({})}));
  EXPECT_OK(run());
}

TEST_P(BackendTest, ReadsUnchangingArgumentsOnceUntilRefreshed) {
  dwconv_value x = vector(Floats(100, 1));
  Values results = {vector(Floats(100)), vector(Floats(3))};
  ASSERT_OK(prepare(load(*Sample::chain(flavor())), {x, {.real = 2}}, results));
  ASSERT_OK(run());
  EXPECT_THAT(read(results[0]), Each(8));
  EXPECT_EQ(read(results[1]), (Floats{2, 4, 6}));

  ASSERT_OK(dwconv_buffer_upload(x.buffer, 0, Floats(100, 5).data(), 400));
  ASSERT_OK(run());
  EXPECT_THAT(read(results[0]), Each(8));
  dwconv_call_refresh(call);
  ASSERT_OK(run());
  EXPECT_THAT(read(results[0]), Each(40));
}

TEST_P(BackendTest, OrdersAndTimesDependentCalls) {
  dwconv_program *program = load(*Sample::scale(flavor()));
  std::array tensors = {vector(Floats(5000, 1)), vector(Floats(5000))};
  std::vector<dwconv_call *> calls;
  for (size_t i = 0; i < 2; ++i) {
    ASSERT_OK(prepare(program, {tensors[i], {.real = 2}}, {tensors[1 - i]}));
    calls.push_back(call);
  }
  for (size_t i = 2; i < 10; ++i)
    calls.push_back(calls[i % 2]);
  // This call's first dispatch runs once, and must still follow the others.
  Values results = {vector(Floats(5000)), vector(Floats(3))};
  ASSERT_OK(prepare(load(*Sample::chain(flavor())), {tensors[0], {.real = 1}},
                    results));
  calls.push_back(call);

  uint64_t nanoseconds = 0;
  ASSERT_OK(
      dwconv_device_run(device, calls.data(), calls.size(), &nanoseconds));
  EXPECT_THAT(read(results[0]), Each(1024));
  EXPECT_GT(nanoseconds, 0U);
}

TEST_P(BackendTest, ReadsAnOversizedTextureAndWritesAnother) {
  // A 4x2 plane whose rows are all 1.0 and all 2.0, as f16.
  std::vector<uint16_t> halves(16, 0x3c00);
  halves.resize(32, 0x4000);
  dwconv_texture *plane =
      texture({DWCONV_STORAGE_TEXTURE_2D, DWCONV_FORMAT_RGBA16F, {4, 2, 1}});
  dwconv_texture *stack =
      texture({DWCONV_STORAGE_TEXTURE_3D, DWCONV_FORMAT_RGBA32F, {3, 2, 4}});
  ASSERT_OK(dwconv_texture_upload(plane, halves.data(), 64));
  ASSERT_OK(prepare(load(*Sample::stack(flavor())), {{.texture = plane}},
                    {{.texture = stack}}));
  ASSERT_OK(run());

  Floats expected;
  for (float row : {1, 2, 2, 3, 3, 4, 4, 5})
    expected.insert(expected.end(), 12, row);
  Floats texels(expected.size());
  ASSERT_OK(dwconv_texture_download(stack, texels.data(), 4 * texels.size()));
  EXPECT_EQ(texels, expected);
}

TEST_P(BackendTest, ReportsAKernelThatDoesNotCompile) {
  auto sample = Sample::scale(flavor());
  sample->kernel().code.assign(64, '?');
  EXPECT_NE(dwconv_program_build(load(*sample)), DWCONV_OK);
  EXPECT_THAT(dwconv_last_error(), testing::StartsWith("kernel '"));
  EXPECT_OK(dwconv_program_build(load(*Sample::scale(flavor()))));
}

TEST_P(BackendTest, SharesADeviceAndAProgramBetweenThreads) {
  std::vector<uint8_t> bytes = Sample::scale(flavor())->bytes();
  dwconv_program *shared = load(*Sample::chain(flavor()));
  auto work = [&](const Values &arguments, const Values &results) {
    dwconv_program *own = nullptr;
    ASSERT_OK(dwconv_program_load(device, bytes.data(), bytes.size(), &own));
    EXPECT_OK(dwconv_program_build(own));
    dwconv_program_destroy(own);

    dwconv_call_desc desc = describe(arguments, results);
    dwconv_call *mine = nullptr;
    ASSERT_OK(dwconv_call_prepare(shared, &desc, &mine));
    for (int i = 0; i < 5; ++i) {
      EXPECT_OK(dwconv_device_run(device, &mine, 1, nullptr));
      EXPECT_THAT(read(results[0]), Each(8));
    }
    dwconv_call_destroy(mine);
  };
  std::array<std::jthread, 4> threads;
  for (std::jthread &thread : threads)
    thread = std::jthread(work, Values{vector(Floats(70, 1)), {.real = 2}},
                          Values{vector(Floats(70)), vector(Floats(3))});
}

constexpr std::array kCases = std::to_array<Case>({
    {"SPIRV", DWCONV_BACKEND_VULKAN, {}},
#ifdef DWCONV_HAS_GLSL
    {"GLSL",
     DWCONV_BACKEND_VULKAN,
     {Language::GLSL, ParameterPassing::UniformBlock}},
#endif
#ifdef DWCONV_HAS_METAL
    {"Metal",
     DWCONV_BACKEND_METAL,
     {Language::MSL, ParameterPassing::UniformBlock}},
#endif
#ifdef DWCONV_HAS_MSLHOST
    {"MslHost",
     DWCONV_BACKEND_MSL_HOST,
     {Language::MSL, ParameterPassing::UniformBlock}},
#endif
#ifdef DWCONV_HAS_OPENCL
    {"OpenCL",
     DWCONV_BACKEND_OPENCL,
     {Language::OpenCL, ParameterPassing::Arguments}},
    {"OpenCLBlock",
     DWCONV_BACKEND_OPENCL,
     {Language::OpenCL, ParameterPassing::UniformBlock}},
#endif
#ifdef DWCONV_HAS_WEBGPU
    {"WebGPU",
     DWCONV_BACKEND_WEBGPU,
     {Language::WGSL, ParameterPassing::UniformBlock}},
#endif
});

INSTANTIATE_TEST_SUITE_P(, BackendTest, testing::ValuesIn(kCases),
                         [](const auto &test) { return test.param.name; });

} // namespace
} // namespace mlir::dwconv::test
