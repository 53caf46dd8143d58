// The WebGPU Shading Language.

#include "Syntax.h"
#include "dwconv/Dialect/LegalOps.h"

namespace mlir::dwconv::source {

using llvm::formatv;

static constexpr Vocabulary kWgslWords = {
    .language = "WGSL",
    .version = "1.0",
    .scalars = {"bool", "i32", "u32", "f32", "f16"},
    .vectors = {"vec#<bool>", "vec#i", "vec#u", "vec#f"},
    .abs = "abs",
    .rsqrt = "inverseSqrt",
    .roundEven = "round",
    .popcount = "countOneBits",
    .select = "select",
    .unpackHalves = "unpack2x16float",
    .packHalves = "pack2x16float",
    .atomicAnd = "atomicAnd",
    .atomicOr = "atomicOr",
    .barrier = "workgroupBarrier()",
    .signedOverflowWraps = true};

static constexpr StringLiteral kFromBits =
    R"(// A constant expression must be finite, and a call is not one.
fn from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}
)";

namespace {

class WgslSyntax final : public Syntax {
public:
  explicit WgslSyntax(const Signature &signature)
      : Syntax(kWgslWords, signature) {}

  Expr bitcast(const Expr &x, Kind kind) override {
    SourceType type = x.type.with(kind);
    return call("bitcast<" + getName(type) + ">", x, type);
  }

  Expr combine(const Expr &a, StringRef symbol, const Expr &b) override {
    return infix(a, a.type.isVector() ? symbol.take_front() : symbol, b,
                 a.type);
  }

  Expr select(const Expr &condition, const Expr &yes, const Expr &no) override {
    return call(words.select, {no, yes, condition}, yes.type);
  }

  Expr shift(const Expr &x, StringRef symbol, const Expr &count) override {
    return infix(x, symbol, cast(count, Kind::Uint), x.type);
  }

  // An array with one atomic access may have no other kind.
  Expr read(const Resource &buffer, const Expr &unit) override {
    return buffer.hasAtomics ? call("atomicLoad", passToAtomic(unit), unit.type)
                             : unit;
  }

  std::string write(const Resource &buffer, const Expr &unit,
                    const Expr &value) override {
    return buffer.hasAtomics
               ? call("atomicStore", {passToAtomic(unit), value}, {}).text
               : Syntax::write(buffer, unit, value);
  }

  Expr passToAtomic(const Expr &word) override {
    return prefix("&", word, word.type);
  }

  Expr loadTexel(const Expr &image, ArrayRef<Expr> coordinates) override {
    return call("textureLoad",
                {image, constructVector(Kind::Int, coordinates), {"0"}},
                kTexel);
  }

  std::string storeTexel(const Expr &image, ArrayRef<Expr> coordinates,
                         const Expr &value) override {
    return call("textureStore",
                {image, constructVector(Kind::Int, coordinates), value}, {})
        .text;
  }

  std::string declare(const Expr &variable) override {
    return variable.isMutable
               ? "var " + variable.text + ": " + getName(variable.type)
               : "let " + variable.text;
  }

  Feature getFeatures() const override {
    if (hasView(Kind::Half, /*isShared=*/false))
      return Feature::Float16 | Feature::Storage16;
    return hasView(Kind::Half, /*isShared=*/true) ? Feature::Float16
                                                  : Feature::None;
  }

  void printOpening(raw_ostream &os) override;

private:
  Expr spellNonFinite(float value) override {
    helpers.insert(kFromBits.str());
    return {formatv("from_bits({0:x}u)", llvm::bit_cast<uint32_t>(value)),
            {Kind::Float}};
  }

  std::string declareResource(const Resource &resource) const;
};

} // namespace

std::string WgslSyntax::declareResource(const Resource &resource) const {
  if (resource.isTexture()) {
    TextureType texture = resource.binding->texture;
    if (resource.isReadOnly())
      return formatv("var {0}: texture_{1}d<f32>", resource.name,
                     texture.getRank());
    return formatv("var {0}: texture_storage_{1}d<rgba{2}float, write>",
                   resource.name, texture.getRank(),
                   texture.getElementType().getIntOrFloatBitWidth());
  }
  const View &view = resource.views.front();
  std::string unit = resource.hasAtomics ? "atomic<u32>" : getName(view.type);
  if (resource.isShared())
    return formatv("var<workgroup> {0}: array<{1}, {2}>", resource.name, unit,
                   getUnitCount(resource.value, view.unit));
  return formatv("var<storage, {0}> {1}: array<{2}>",
                 resource.isReadOnly() ? "read" : "read_write", resource.name,
                 unit);
}

void WgslSyntax::printOpening(raw_ostream &os) {
  const KernelInterface &interface = signature.interface;
  if (getFeatures() != Feature::None)
    os << "enable f16;\n\n";
  if (signature.hasBlock()) {
    os << "struct Parameters {\n";
    for (const Parameter &parameter : signature.parameters)
      os << "  " << parameter.name << ": " << getName(parameter.type) << ",\n";
    os << "}\n\n@group(0) @binding(" << interface.parameterNumber
       << ") var<uniform> params: Parameters;\n";
  }
  for (const Resource &resource : signature.resources) {
    if (!resource.isShared())
      os << "@group(0) @binding(" << resource.binding->number << ") ";
    os << declareResource(resource) << ";\n";
  }
  os << "\n";
  printHelpers(os);
  os << formatv("@compute @workgroup_size({0})\nfn {1}",
                llvm::iterator_range(interface.workgroupSize), interface.entry);
  printArguments(os, {"@builtin(workgroup_id) group_id: vec3u",
                      "@builtin(local_invocation_id) local_id: vec3u"});
}

std::unique_ptr<Syntax> createWgslSyntax(const Signature &signature) {
  return std::make_unique<WgslSyntax>(signature);
}

} // namespace mlir::dwconv::source
