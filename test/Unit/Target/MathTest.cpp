// Runs each float op on each back end, over the whole range of f32, and holds
// it to the bound in docs/targets.md.

#include "dwconv/Compiler/Compile.h"
#include "dwconv/Execution/Bindings.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

using namespace mlir;
using namespace mlir::dwconv;
using llvm::formatv;

namespace {

/// The error allowed is `(ulps + growth) * 2^-23 * |result| + absolute`.
struct Bound {
  double ulps = 0;
  double absolute = 0;
  double (*growth)(double x, double y) = nullptr;
};

struct Case {
  /// Ops that compute the last value from `%x`, `%y` and `%one`. Each `$`
  /// becomes a name of the case's own.
  const char *ops;
  double (*ideal)(double x, double y);
  Bound bound;
};

struct Backend {
  const char *name;
  const char *device;
  std::optional<Language> language;
};

using MathTest = testing::TestWithParam<Backend>;

} // namespace

#define OF(expression)                                                         \
  (+[](double x, double y) -> double { return (expression); })
#define UNARY(op, ideal) "$ = math." #op " %x : f32", OF(ideal(x))
#define BINARY(op, expression) "$ = " op " %x, %y : f32", OF(expression)

static constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
static constexpr double kInfinity = std::numeric_limits<double>::infinity();
static constexpr Bound kExponential = {3, 0, OF(2 * std::abs(x))};
static constexpr Bound kHyperbolic = {8, 0, OF(2 * std::abs(x))};
static constexpr Bound kLogarithm = {4, 0x1p-21};
static constexpr Bound kPower = {
    4, 0, OF(std::abs(y) * (4 + (6 * std::abs(std::log2(std::abs(x))))))};

static double logistic(double x) { return 1 / (1 + std::exp(-x)); }
static double softplus(double x) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

static const std::vector<Case> kCases = {
    {UNARY(absf, std::abs)},
    {UNARY(ceil, std::ceil)},
    {UNARY(floor, std::floor)},
    {UNARY(trunc, std::trunc)},
    {UNARY(round, std::round)},
    {UNARY(roundeven, std::nearbyint)},
    {BINARY("arith.remf", std::fmod(x, y))},
    {BINARY("arith.minimumf", std::isunordered(x, y) ? kNaN : std::min(x, y))},
    {BINARY("arith.maximumf", std::isunordered(x, y) ? kNaN : std::max(x, y))},
    {BINARY("arith.minnumf", std::fmin(x, y))},
    {BINARY("arith.maxnumf", std::fmax(x, y))},
    {BINARY("math.copysign", std::copysign(x, y))},
    {"$ = arith.maximumf %x, %one : f32", OF(x < 1 ? 1 : x)},
    {"$a = math.absf %x : f32\n$ = math.sqrt $a : f32",
     OF(std::sqrt(std::abs(x))),
     {4.5}},
    {UNARY(cbrt, std::cbrt), {4}},
    {UNARY(exp, std::exp), kExponential},
    {UNARY(exp2, std::exp2), kExponential},
    {UNARY(expm1, std::expm1), kHyperbolic},
    {UNARY(sinh, std::sinh), kHyperbolic},
    {UNARY(cosh, std::cosh), kHyperbolic},
    {UNARY(log, std::log), kLogarithm},
    {UNARY(log2, std::log2), kLogarithm},
    {UNARY(log10, std::log10), kLogarithm},
    {UNARY(log1p, std::log1p), {16}},
    {UNARY(asinh, std::asinh), {16}},
    {UNARY(acosh, std::acosh), {16}},
    {UNARY(atanh, std::atanh), {16}},
    {UNARY(tanh, std::tanh), {8}},
    {UNARY(erf, std::erf), {4}},
    {UNARY(erfc, std::erfc), {8, 0, OF(x < 0 ? 0 : 3 * x * x)}},
    {UNARY(sin, std::sin), {4, 0x1p-36}},
    {UNARY(cos, std::cos), {4, 0x1p-36}},
    {UNARY(tan, std::tan),
     {8, 0, OF(0x1p-12 / std::abs(std::sin(2 * std::max(std::abs(x), 0.5))))}},
    {UNARY(asin, std::asin), {8}},
    {UNARY(acos, std::acos), {8}},
    {UNARY(atan, std::atan), {8}},
    {BINARY("math.atan2", std::atan2(x, y)), {8}},
    {BINARY("math.powf", std::pow(x, y)), kPower},
    {"$n = arith.constant -3 : i32\n$ = math.fpowi %x, $n : f32, i32",
     OF(std::pow(x, -3)),
     {16}},
    {"$bits = arith.bitcast %x : f32 to i32\n$mask = arith.constant 15 : i32\n"
     "$n = arith.andi $bits, $mask : i32\n$base = arith.constant -3 : i32\n"
     "$power = math.ipowi $base, $n : i32\n$ = arith.sitofp $power : i32 to "
     "f32",
     OF(std::pow(-3, llvm::bit_cast<uint32_t>(static_cast<float>(x)) % 16))},
    {"$n = arith.negf %x : f32\n$e = math.exp $n : f32\n"
     "$d = arith.addf $e, %one : f32\n$ = arith.divf %one, $d : f32",
     OF(logistic(x)),
     {8, 0, OF(2 * std::abs(x))}},
    {"$e = math.exp %x : f32\n$ = math.log1p $e : f32", OF(softplus(x)),
     kHyperbolic},
    {"$e = math.exp %x : f32\n$s = arith.addf %one, $e : f32\n$ = math.log $s "
     ": f32",
     OF(softplus(x)), kHyperbolic},
    {"$t = math.tanh %x : f32\n$ = arith.addf $t, %one : f32",
     OF(2 * logistic(2 * x)),
     {8, 0, OF(4 * std::abs(x))}},
    {"$e = math.erf %x : f32\n$ = arith.addf %one, $e : f32",
     OF(std::erfc(-x)),
     {0, 0x1p-21}},
};

#undef OF
#undef UNARY
#undef BINARY

static constexpr int64_t kCount = 1 << 14;

/// Returns a convolution whose epilogue ignores the sum, and gives the case
/// that its last argument picks.
static std::string buildSource() {
  std::string epilogue;
  std::string chosen = "%one";
  for (auto [index, each] : llvm::enumerate(kCases)) {
    std::string name = formatv("%case{0}", index);
    for (char c : StringRef(each.ops))
      epilogue += c == '$' ? name : std::string(1, c);
    epilogue +=
        formatv("\n{0}_index = arith.constant {1} : i32\n"
                "{0}_wanted = arith.cmpi eq, %which, {0}_index : i32\n"
                "{0}_chosen = arith.select {0}_wanted, {0}, {2} : f32\n",
                name, index, chosen);
    chosen = name + "_chosen";
  }
  return formatv(R"(!values = tensor<{0}x4xf32>
func.func @math(%xs: !values, %ys: !values, %case: i32) -> !values {{
  %filter = arith.constant dense<1.0> : tensor<1x4xf32>
  %result = dwconv.conv input(%xs : !values as wc) filter(%filter : tensor<1x4xf32> as wc)
      extras(%xs : !values as wc, %ys : !values as wc, %case : i32) outs(%xs : !values)
      schedule <strategy = direct, threads = 64, tile = <c = 4>> -> !values as wc {{
  ^bb0(%sum: f32, %x: f32, %y: f32, %which: i32):
    %one = arith.constant 1.0 : f32
    {1}
    dwconv.yield {2} : f32
  }
  return %result : !values
})",
                 kCount / 4, epilogue, chosen);
}

/// Starts with special values, ordered so that operands 0 and 1 between them
/// give every pair. The rest are of every size, and of ordinary size, by turns.
static HostTensor makeOperands(unsigned operand) {
  static const std::vector<double> kSpecial = {
      0,        -0.0,   1,    -1,    0.5,       -0.5,       2,    -2,
      3,        -3,     2.5,  88,    -88,       89,         1e4,  -1e4,
      0x1p-126, 0x1p24, 3e37, -3e37, kInfinity, -kInfinity, kNaN, 0.49999997};
  std::mt19937 random(operand);
  auto draw = [&](double low, double high) {
    return low + ((high - low) * 0x1p-32 * static_cast<double>(random()));
  };
  HostTensor values({kCount / 4, 4}, DWCONV_F32);
  for (size_t i = 0; i < kCount; ++i) {
    double size = std::exp2(i % 4 == 0 ? draw(-125, 125) : draw(-5, 7));
    values.set(static_cast<int64_t>(i),
               i < kSpecial.size() * kSpecial.size()
                   ? kSpecial[i / (operand == 0 ? 1 : kSpecial.size()) %
                              kSpecial.size()]
                   : std::copysign(size, draw(-1, 1)));
  }
  return values;
}

static bool isWithinBound(const Case &each, double x, double y, double actual) {
  double ideal = each.ideal(x, y);
  if (std::isnan(ideal) || std::isnan(actual))
    return std::isnan(ideal) && std::isnan(actual);
  if (actual == static_cast<float>(ideal))
    return true;
  // Drivers may flush a subnormal number, and so a small multiple of one.
  double allowed = each.bound.absolute + 0x1p-124;
  double growth = each.bound.growth ? each.bound.growth(x, y) : 0;
  if (ideal != 0)
    allowed += (each.bound.ulps + growth) * 0x1p-23 * std::abs(ideal);
  return std::isfinite(ideal) && std::abs(actual - ideal) <= allowed;
}

TEST_P(MathTest, StaysWithinItsBounds) {
  llvm::Expected<Device> device =
      Device::open(llvm::cantFail(parseDeviceName(GetParam().device)));
  if (!device)
    GTEST_SKIP() << llvm::toString(device.takeError());

  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  OwningOpRef<ModuleOp> module = parseBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(buildSource()), sources, *context);
  ASSERT_TRUE(module);
  FailureOr<std::vector<uint8_t>> artifact =
      compile(*module, {.target = getDeviceTarget(device->getInfo()),
                        .language = GetParam().language,
                        .packing = Packing::None});
  ASSERT_TRUE(succeeded(artifact));
  llvm::Expected<Program> program = Program::load(*device, *artifact);
  ASSERT_TRUE(!!program) << llvm::toString(program.takeError());

  HostTensor xs = makeOperands(0);
  HostTensor ys = makeOperands(1);
  for (auto [index, each] : llvm::enumerate(kCases)) {
    auto results = runProgram(
        *program,
        {xs, ys,
         HostTensor::getScalar(static_cast<double>(index), DWCONV_I32)});
    ASSERT_TRUE(!!results) << llvm::toString(results.takeError());
    const HostTensor &actual = results->front();
    for (int64_t i = 0; i < kCount; ++i) {
      if (isWithinBound(each, xs.get(i), ys.get(i), actual.get(i)))
        continue;
      ADD_FAILURE() << std::setprecision(9) << each.ops
                    << "\nfor x = " << xs.get(i) << " and y = " << ys.get(i)
                    << ": expected " << each.ideal(xs.get(i), ys.get(i))
                    << ", got " << actual.get(i);
      break;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    , MathTest,
    testing::Values(Backend{"SPIRV", "vulkan"},
                    Backend{"GLSL", "vulkan", Language::GLSL},
                    Backend{"MSL", "msl-host"}, Backend{"OpenCL", "opencl"},
                    Backend{"WGSL", "webgpu"}),
    [](const auto &info) { return info.param.name; });
