// GLSL 4.50 for Vulkan.

#include "Syntax.h"
#include "dwconv/Dialect/LegalOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::dwconv::source {

using llvm::formatv;

static constexpr Vocabulary kGlslWords = {
    .language = "Vulkan GLSL",
    .version = "450",
    .scalars = {"bool", "int", "uint", "float", "float16_t", "uint16_t",
                "uint8_t"},
    .vectors = {"bvec#", "ivec#", "uvec#", "vec#"},
    .abs = "abs",
    .rsqrt = "inversesqrt",
    .roundEven = "roundEven",
    .popcount = "bitCount",
    .multiplyHigh = "multiply_high",
    .select = "mix",
    .unpackHalves = "unpackHalf2x16",
    .packHalves = "packHalf2x16",
    .atomicAnd = "atomicAnd",
    .atomicOr = "atomicOr",
    .barrier = "barrier()",
    .signedOverflowWraps = true};

static constexpr const char *kMultiplyHigh =
    R"({0} multiply_high({0} a, {0} b) {{
  {0} high, low;
  {1}mulExtended(a, b, high, low);
  return high;
}
)";

// GLSL has no word for this execution mode, but can give its number.
static constexpr StringLiteral kPreserveNaN =
    R"(#extension GL_EXT_spirv_intrinsics : require

// SignedZeroInfNanPreserve, for 32-bit floats.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
)";

namespace {

class GlslSyntax final : public Syntax {
public:
  explicit GlslSyntax(const Signature &signature)
      : Syntax(kGlslWords, signature) {}

  Expr bitcast(const Expr &x, Kind kind) override {
    std::string from = getName({x.type.kind});
    std::string to = getName({kind});
    to[0] = llvm::toUpper(to[0]);
    return call(from + "BitsTo" + to, x, x.type.with(kind));
  }

  Expr compare(const Expr &a, StringRef symbol, const Expr &b) override {
    if (!a.type.isVector())
      return Syntax::compare(a, symbol, b);
    StringRef function = llvm::StringSwitch<StringRef>(symbol)
                             .Case("<", "lessThan")
                             .Case("<=", "lessThanEqual")
                             .Case(">", "greaterThan")
                             .Case(">=", "greaterThanEqual")
                             .Case("==", "equal")
                             .Default("notEqual");
    return call(function, {a, b}, a.type.with(Kind::Bool));
  }

  Expr combine(const Expr &a, StringRef symbol, const Expr &b) override {
    if (!a.type.isVector())
      return Syntax::combine(a, symbol, b);
    return symbol == "&&" ? select(a, b, construct(a.type, Expr{"false"}))
                          : select(a, construct(a.type, Expr{"true"}), b);
  }

  Expr negate(const Expr &condition) override {
    return condition.type.isVector() ? call("not", condition, condition.type)
                                     : Syntax::negate(condition);
  }

  Expr multiplyHigh(const Expr &a, const Expr &b) override {
    helpers.insert(formatv(kMultiplyHigh, getName(a.type),
                           a.type.kind == Kind::Int ? 'i' : 'u'));
    return Syntax::multiplyHigh(a, b);
  }

  Expr getId(Id id, int64_t axis) override {
    Expr ids{id == Id::Thread ? "gl_LocalInvocationID" : "gl_WorkGroupID"};
    return convert(extract(ids, axis), Kind::Int);
  }

  Expr loadTexel(const Expr &image, ArrayRef<Expr> coordinates) override {
    return call("texelFetch",
                {image, constructVector(Kind::Int, coordinates), {"0"}},
                kTexel);
  }

  std::string storeTexel(const Expr &image, ArrayRef<Expr> coordinates,
                         const Expr &value) override {
    return call("imageStore",
                {image, constructVector(Kind::Int, coordinates), value}, {})
        .text;
  }

  void printOpening(raw_ostream &os) override;
  Feature getFeatures() const override;

private:
  Expr spellNonFinite(float value) override {
    Expr bits{formatv("{0:x}u", llvm::bit_cast<uint32_t>(value)), {Kind::Uint}};
    return bitcast(bits, Kind::Float);
  }

  void printResource(raw_ostream &os, const Resource &resource) const;
};

} // namespace

Feature GlslSyntax::getFeatures() const {
  Feature features = signature.target.getFeatures() & Feature::PreserveNaN;
  features = bitEnumSet(features, Feature::Storage16,
                        hasView(Kind::Ushort, /*isShared=*/false));
  features = bitEnumSet(features, Feature::Storage8,
                        hasView(Kind::Uchar, /*isShared=*/false));
  return bitEnumSet(features, Feature::Float16,
                    hasView(Kind::Half, /*isShared=*/true));
}

void GlslSyntax::printResource(raw_ostream &os,
                               const Resource &resource) const {
  if (resource.isShared()) {
    const View &view = resource.views.front();
    os << formatv("shared {0} {1}[{2}];\n", getName(view.type), view.name,
                  getUnitCount(resource.value, view.unit));
    return;
  }

  const KernelBinding &binding = *resource.binding;
  std::string layout = formatv("layout(set = 0, binding = {0}", binding.number);
  if (resource.isTexture() && resource.isReadOnly())
    os << formatv("{0}) uniform sampler{1}D {2};\n", layout,
                  binding.texture.getRank(), resource.name);
  else if (resource.isTexture())
    os << formatv("{0}, rgba{1}f) uniform writeonly restrict image{2}D {3};\n",
                  layout,
                  binding.texture.getElementType().getIntOrFloatBitWidth(),
                  binding.texture.getRank(), resource.name);

  StringRef access = resource.isReadOnly() ? "readonly " : "";
  if (binding.access == KernelAccess::Write && !resource.hasAtomics)
    access = "writeonly ";
  for (const View &view : resource.views)
    os << formatv(
        "{0}, std430) {1}restrict buffer Block_{3} {{ {2} {3}[]; };\n", layout,
        access, getName(view.type), view.name);
}

void GlslSyntax::printOpening(raw_ostream &os) {
  static constexpr std::array<std::pair<Feature, StringRef>, 3> kExtensions = {{
      {Feature::Storage16, "GL_EXT_shader_16bit_storage"},
      {Feature::Storage8, "GL_EXT_shader_8bit_storage"},
      {Feature::Float16, "GL_EXT_shader_explicit_arithmetic_types_float16"},
  }};
  Feature features = getFeatures();
  os << "#version 450\n";
  for (auto [feature, extension] : kExtensions)
    if (bitEnumContainsAll(features, feature))
      os << "#extension " << extension << " : require\n";
  if (bitEnumContainsAll(features, Feature::PreserveNaN))
    os << kPreserveNaN;

  const KernelInterface &interface = signature.interface;
  auto [x, y, z] = interface.workgroupSize;
  os << formatv("\nlayout(local_size_x = {0}, local_size_y = {1}, "
                "local_size_z = {2}) in;\n\n",
                x, y, z);
  for (const Resource &resource : signature.resources)
    printResource(os, resource);
  if (signature.hasBlock()) {
    if (interface.parameterMode == ParameterMode::Uniform)
      os << "\nlayout(set = 0, binding = " << interface.parameterNumber << ")";
    else
      os << "\nlayout(push_constant)";
    os << " uniform Parameters {\n";
    printMembers(os);
    os << "} params;\n";
  }
  os << "\n";
  printHelpers(os);
  os << "void main() {\n";
}

std::unique_ptr<Syntax> createGlslSyntax(const Signature &signature) {
  return std::make_unique<GlslSyntax>(signature);
}

} // namespace mlir::dwconv::source
