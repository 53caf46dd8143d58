// The checks and choices that all back ends share, tested on Vulkan.

#include "Fixture.h"

#include <array>
#include <fstream>
#include <iterator>

namespace mlir::dwconv::test {
namespace {

using namespace artifact;
using testing::Each;

class CallTest : public Fixture {
protected:
  void SetUp() override {
    open({.backend = DWCONV_BACKEND_VULKAN, .disabled_features = UINT32_MAX});
  }

  /// Prepares `sample` on vectors of eight elements.
  dwconv_status prepareEight(const dwconv_call_desc &desc = {}) {
    return prepare(load(*sample), {vector(Floats(8)), {}}, {vector(Floats(8))},
                   desc);
  }

  /// Puts a copy of the general variant, with a kernel of its own, before it.
  VariantT &addSpecialVariant() {
    auto &variants = sample->function.dispatches[0]->variants;
    variants.insert(variants.begin(),
                    std::make_unique<VariantT>(*variants.back()));
    variants[0]->kernel = sample->contents.kernels.size();
    sample->contents.kernels.push_back(
        std::make_unique<KernelT>(sample->kernel()));
    return *variants[0];
  }

  std::unique_ptr<Sample> sample = Sample::scale({});
  ExprBuilder &exprs = sample->exprs;
};

auto invalid(const char *text) {
  return FailsWith(DWCONV_INVALID_ARGUMENT, text);
}
auto unsupported(const char *text) {
  return FailsWith(DWCONV_UNSUPPORTED, text);
}

TEST_F(CallTest, RunsAnArtifactOfVersion1) {
  std::ifstream file(DWCONV_SOURCE_DIR "/test/Runtime/Inputs/version1.dwk",
                     std::ios::binary);
  std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  dwconv_program *program = nullptr;
  EXPECT_THAT(
      dwconv_program_load(device, bytes.data(), bytes.size() / 2, &program),
      FailsWith(DWCONV_INVALID_ARTIFACT, ""));
  ASSERT_OK(dwconv_program_load(device, bytes.data(), bytes.size(), &program));
  keep(program, dwconv_program_destroy);
  Values results = {vector(Floats(2)), vector(Floats(3))};
  ASSERT_OK(prepare(program, {vector({1, 2}), {.real = 2}}, results));
  ASSERT_OK(run());
  EXPECT_EQ(read(results[0]), (Floats{8, 16}));
  EXPECT_EQ(read(results[1]), (Floats{2, 4, 6}));
}

TEST_F(CallTest, DescribesAndMeasuresAFunction) {
  dwconv_program *program = load(*Sample::chain({}));
  size_t index = 1;
  EXPECT_THAT(dwconv_program_find_function(program, "g", &index),
              invalid("('f'), got 'g'"));
  ASSERT_OK(dwconv_program_find_function(program, nullptr, &index));
  const dwconv_function_info &function =
      *dwconv_program_function(program, index);
  EXPECT_EQ(function.arguments[0].shape[0], DWCONV_DYNAMIC);
  EXPECT_TRUE(function.arguments[0].is_unchanging);
  EXPECT_EQ(function.arguments[1].storage, DWCONV_STORAGE_SCALAR);
  EXPECT_EQ(function.results[1].shape[0], 3);
  EXPECT_TRUE(function.dispatches[0].runs_once);
  EXPECT_EQ(dwconv_program_function(program, 1), nullptr);

  Values arguments = {vector(nullptr, 7), {}};
  std::array<dwconv_value_size, 2> sizes{};
  ASSERT_OK(dwconv_program_measure(program, 0, arguments.data(), 2, nullptr,
                                   sizes.data()));
  EXPECT_EQ(sizes[0].shape[0], 7);
  EXPECT_EQ(sizes[0].bytes, 28U);
  EXPECT_EQ(sizes[1].bytes, 12U);
}

TEST_F(CallTest, RefusesWrongCountsAndShapes) {
  dwconv_program *program = load(*sample);
  dwconv_value x = vector(Floats(8));
  dwconv_value y = vector(Floats(8));
  EXPECT_THAT(prepare(program, {x}, {y}),
              invalid("expected 2 arguments, got 1"));
  EXPECT_THAT(prepare(program, {x, {}}, {}),
              invalid("expected 1 results, got 0"));
  EXPECT_THAT(prepare(program, {x, {}}, {y}, {.function = 1}),
              invalid("function index below 1"));
  EXPECT_THAT(prepare(program, {x, {}}, {vector(Floats(9))}),
              invalid("result 0: expected dimension 0 to be 8, got 9"));
  EXPECT_THAT(
      prepare(program, {{.buffer = x.buffer}, {}}, {{.buffer = y.buffer}}),
      invalid("argument 0: expected a shape"));
  EXPECT_THAT(prepare(program, {vector(x.buffer, -1), {}}, {y}),
              invalid("zero or more, got -1"));
  EXPECT_THAT(prepare(program, {vector(x.buffer, INT64_MAX), {}}, {{}}),
              invalid("overflows"));
  x.rank = 0;
  EXPECT_THAT(prepare(program, {x, {}}, {y}),
              invalid("expected rank 1, got 0"));
  dwconv_call_desc sizeless{};
  EXPECT_THAT(dwconv_call_prepare(program, &sizeless, &call),
              invalid("struct_size"));
}

TEST_F(CallTest, RefusesMemoryThatDoesNotFit) {
  dwconv_program *program = load(*sample);
  dwconv_value x = vector(Floats(8));
  dwconv_value y = vector(Floats(8));
  auto with = [&](auto member, auto value) {
    dwconv_value changed = x;
    changed.*member = value;
    return prepare(program, {changed, {}}, {y});
  };
  EXPECT_THAT(with(&dwconv_value::buffer, nullptr),
              invalid("expected a buffer of this device"));
  EXPECT_THAT(with(&dwconv_value::buffer, buffer(Floats(7))),
              invalid("holds 32 bytes at offset 0, got one of 28"));
  EXPECT_THAT(with(&dwconv_value::byte_offset, 4), invalid("aligned to"));
  EXPECT_THAT(with(&dwconv_value::element_offset, 1),
              invalid("holds 36 bytes"));
  EXPECT_THAT(with(&dwconv_value::element_offset, -1),
              invalid("element offset of zero or more"));
  int64_t stride = 2;
  EXPECT_THAT(with(&dwconv_value::strides, &stride), invalid("holds 60 bytes"));
  stride = -1;
  EXPECT_THAT(with(&dwconv_value::strides, &stride),
              invalid("stride of zero or more"));
  EXPECT_THAT(
      prepare(load(*Sample::chain({})), {x, {}}, {x, vector(Floats(3))}),
      invalid("result 0: expected memory of its own"));
  y.element_offset = 1;
  EXPECT_THAT(prepare(program, {x, {}}, {y}),
              invalid("not compiled to take a view"));
  EXPECT_THAT(dwconv_buffer_download(x.buffer, UINT64_MAX, &stride, 8),
              invalid("holds 8 bytes"));
}

TEST_F(CallTest, RefusesTexturesThatDoNotFit) {
  dwconv_program *program = load(*Sample::stack({}));
  dwconv_texture *narrow =
      texture({DWCONV_STORAGE_TEXTURE_2D, DWCONV_FORMAT_RGBA16F, {2, 9, 1}});
  EXPECT_THAT(prepare(program, {{.texture = narrow}}, {{}}),
              invalid("2D rgba16f texture of 3x2 or larger, got a 2D rgba16f "
                      "texture of 2x9"));
  EXPECT_THAT(prepare(program, {{}}, {{}}), invalid("expected a texture"));
  EXPECT_THAT(dwconv_texture_upload(narrow, "", 1),
              invalid("expected 144 bytes"));
  dwconv_texture_desc wide{
      DWCONV_STORAGE_TEXTURE_2D, {}, {info().max_texture_2d + 1, 1, 1}};
  EXPECT_THAT(dwconv_texture_create(device, &wide, &narrow),
              unsupported("texels along an axis"));
  wide.extent[0] = 0;
  EXPECT_OK(dwconv_texture_download(texture(wide), nullptr, 0));
}

TEST_F(CallTest, RefusesABufferPastTheLimit) {
  dwconv_buffer *huge = nullptr;
  EXPECT_THAT(dwconv_buffer_create(device, UINT64_MAX, &huge),
              unsupported("allocation of at most"));
}

TEST_F(CallTest, ReportsAFailedPrecondition) {
  append(sample->function.preconditions) = {
      .condition = exprs.binary(ExprOp::Ge, exprs.symbol(0), exprs.constant(9)),
      .message = "the window does not fit"};
  EXPECT_THAT(prepareEight(), invalid("the window does not fit"));
}

TEST_F(CallTest, TakesTheFirstVariantThatApplies) {
  addSpecialVariant().guard =
      exprs.binary(ExprOp::Eq, exprs.symbol(0), exprs.constant(8));
  addSpecialVariant().guard = exprs.constant(0);
  addSpecialVariant();
  sample->contents.kernels.back()->features = Feature::Float16;
  ASSERT_OK(prepareEight());
  EXPECT_EQ(dwconv_call_variant(call, 0), 2U);
  ASSERT_OK(
      prepare(load(*sample), {vector(Floats(7)), {}}, {vector(Floats(7))}));
  EXPECT_EQ(dwconv_call_variant(call, 0), 3U);

  auto force = [&](uint32_t variant) {
    return prepareEight({.variants = &variant});
  };
  ASSERT_OK(force(3));
  EXPECT_EQ(dwconv_call_variant(call, 0), 3U);
  EXPECT_THAT(force(0), unsupported("lacks the feature Float16"));
  EXPECT_THAT(force(1), unsupported("does not apply"));
  EXPECT_THAT(force(4), invalid("a variant below 4"));
}

TEST_F(CallTest, TriesAnotherVendorsVariantLast) {
  VariantT &general = sample->variant();
  VariantT &own = addSpecialVariant();
  own.vendorId = info().vendor_id;
  addSpecialVariant().vendorId = info().vendor_id + 1;
  ASSERT_OK(prepareEight());
  EXPECT_EQ(dwconv_call_variant(call, 0), 1U);
  own.guard = exprs.constant(0);
  ASSERT_OK(prepareEight());
  EXPECT_EQ(dwconv_call_variant(call, 0), 2U);
  general.guard = own.guard;
  ASSERT_OK(prepareEight());
  EXPECT_EQ(dwconv_call_variant(call, 0), 0U);
}

TEST_F(CallTest, NamesTheLimitThatAKernelIsPast) {
  sample->kernel().workgroupBytes = UINT32_MAX;
  EXPECT_THAT(prepareEight(),
              unsupported("workgroup memory on this device, got 4294967295"));
  sample->kernel().workgroupSize = {4096, 4096, 1};
  EXPECT_THAT(prepareEight(), unsupported("invocations in a workgroup"));
  sample->kernel().subgroupSize = 3;
  EXPECT_THAT(prepareEight(), unsupported("subgroups of 3"));
  sample = Sample::scale({Language::WGSL, ParameterPassing::UniformBlock});
  EXPECT_THAT(prepareEight(), unsupported("vulkan back end cannot run WGSL"));
}

TEST_F(CallTest, NamesTheLimitThatALaunchIsPast) {
  VariantT &variant = sample->variant();
  ExprId zero = exprs.constant(0);
  ExprId one = exprs.constant(1);
  ExprId huge = exprs.constant(int64_t{1} << 40);
  variant.resources[1] = {ResourceKind::Result, 0, zero, exprs.constant(33)};
  EXPECT_THAT(prepareEight(),
              invalid("binding 'y': expected a buffer that holds 36"));
  variant.parameters[0] = {ParameterSource::Expression, huge};
  EXPECT_THAT(prepareEight(), unsupported("'count' to fit in 32 bits"));
  variant.resources[1] = {ResourceKind::Result, 0, one, one};
  EXPECT_THAT(prepareEight(), unsupported("binding offset aligned"));
  variant.resources[1] = {ResourceKind::Result, 0, zero, huge};
  EXPECT_THAT(prepareEight(), unsupported("bytes in a binding"));
  variant.loopIterations = huge;
  EXPECT_THAT(prepareEight(), unsupported(info().max_loop_iterations != 0
                                              ? "loop iterations"
                                              : "bytes in a binding"));
  variant.grid = {one, huge, one};
  EXPECT_THAT(prepareEight(), unsupported("workgroups along an axis"));
}

TEST_F(CallTest, KeepsNothingInScratchMemoryBetweenRuns) {
  dwconv_program *program = load(*Sample::chain({}));
  Values arguments = {vector(Floats(100, 1)), {.real = 2}};
  Values results = {vector(Floats(100)), vector(Floats(3))};
  dwconv_call_desc desc = describe(arguments, results);
  uint64_t size = 0;
  ASSERT_OK(dwconv_program_scratch_size(program, &desc, &size));
  EXPECT_EQ(size, 400U);
  EXPECT_THAT(
      prepare(program, arguments, results, {.scratch = buffer(Floats(99))}),
      invalid("scratch: expected a buffer that holds 400"));
  EXPECT_THAT(
      prepare(program, arguments, results, {.scratch = arguments[0].buffer}),
      invalid("scratch: expected memory of its own, got memory that overlaps "
              "argument 0"));

  dwconv_value scratch = vector(Floats(100));
  ASSERT_OK(prepare(program, arguments, results, {.scratch = scratch.buffer}));
  for (int i = 0; i < 2; ++i) {
    ASSERT_OK(
        dwconv_buffer_upload(scratch.buffer, 0, Floats(100, -1).data(), size));
    ASSERT_OK(run());
    EXPECT_THAT(read(scratch), Each(4));
    EXPECT_THAT(read(results[0]), Each(8));
  }
}

TEST_F(CallTest, RefusesAnotherDevicesObjects) {
  ASSERT_OK(prepareEight());
  dwconv_program *program = load(*sample);
  open({.backend = DWCONV_BACKEND_VULKAN});
  EXPECT_THAT(run(), invalid("prepared for this device"));
  EXPECT_THAT(prepare(program, {vector({1}), {}}, {vector({1})}),
              invalid("of this device"));
}

} // namespace
} // namespace mlir::dwconv::test
