// The Metal Shading Language.

#include "Syntax.h"
#include "dwconv/Dialect/LegalOps.h"

namespace mlir::dwconv::source {

using llvm::formatv;

static constexpr Vocabulary kMslWords = {
    .language = "Metal Shading Language",
    .version = "2.1",
    .scalars = {"bool", "int", "uint", "float", "half", "ushort", "uchar"},
    .vectors = {"bool#", "int#", "uint#", "float#", "half#"},
    .abs = "fabs",
    .rsqrt = "rsqrt",
    .roundEven = "rint",
    .popcount = "popcount",
    .multiplyHigh = "mulhi",
    .select = "select",
    .barrier = "threadgroup_barrier(mem_flags::mem_threadgroup)"};

namespace {

class MslSyntax final : public Syntax {
public:
  explicit MslSyntax(const Signature &signature)
      : Syntax(kMslWords, signature) {}

  Expr bitcast(const Expr &x, Kind kind) override {
    return reinterpret(x, x.type.with(kind));
  }

  Expr unpackHalves(ArrayRef<Expr> packed) override {
    Expr bits = packed.size() == 1 ? packed.front()
                                   : constructVector(Kind::Uint, packed);
    return convert(reinterpret(bits, {Kind::Half, 2 * bits.type.lanes}),
                   Kind::Float);
  }

  Expr packHalves(const Expr &pair) override {
    return reinterpret(convert(pair, Kind::Half), {Kind::Uint});
  }

  Expr loadTexel(const Expr &image, ArrayRef<Expr> coordinates) override {
    return call(image.text + ".read", constructVector(Kind::Uint, coordinates),
                kTexel);
  }

  std::string storeTexel(const Expr &image, ArrayRef<Expr> coordinates,
                         const Expr &value) override {
    return call(image.text + ".write",
                {value, constructVector(Kind::Uint, coordinates)}, {})
        .text;
  }

  void printOpening(raw_ostream &os) override;

private:
  Expr reinterpret(const Expr &x, SourceType type) {
    return call("as_type<" + getName(type) + ">", x, type);
  }

  std::string getPointerType(const Resource &buffer, const View &view) const {
    StringRef space = buffer.isReadOnly() ? "const device" : "device";
    return formatv("{0} {1} *", buffer.isShared() ? "threadgroup" : space,
                   getName(view.type));
  }

  std::string declareBinding(const Resource &resource) const;
  SmallVector<std::string> getArguments() const;
};

} // namespace

std::string MslSyntax::declareBinding(const Resource &resource) const {
  const KernelBinding &binding = *resource.binding;
  if (!binding.texture)
    return formatv("{0}{1} [[buffer({2})]]",
                   getPointerType(resource, resource.views.front()),
                   resource.name, binding.number);
  // Metal converts the texels of an rgba16f texture to and from float.
  return formatv("texture{0}d<float, access::{1}> {2} [[texture({3})]]",
                 binding.texture.getRank(),
                 resource.isReadOnly() ? "read" : "write", resource.name,
                 binding.number);
}

SmallVector<std::string> MslSyntax::getArguments() const {
  SmallVector<std::string> arguments;
  for (const Resource &resource : signature.resources)
    if (!resource.isShared())
      arguments.push_back(declareBinding(resource));
  if (signature.hasBlock())
    arguments.push_back(formatv("constant Parameters &params [[buffer({0})]]",
                                signature.interface.parameterNumber));
  else
    for (const Parameter &parameter : signature.parameters)
      arguments.push_back(formatv("constant {0} &{1} [[buffer({2})]]",
                                  getName(parameter.type), parameter.name,
                                  parameter.slot->location));
  arguments.push_back("uint3 group_id [[threadgroup_position_in_grid]]");
  arguments.push_back("uint3 local_id [[thread_position_in_threadgroup]]");
  return arguments;
}

void MslSyntax::printOpening(raw_ostream &os) {
  os << "#include <metal_stdlib>\n\nusing namespace metal;\n\n";
  if (signature.hasBlock()) {
    os << "struct Parameters {\n";
    printMembers(os);
    os << "};\n\n";
  }
  auto [x, y, z] = signature.interface.workgroupSize;
  os << "[[max_total_threads_per_threadgroup(" << x * y * z << ")]]\n"
     << "kernel void " << signature.interface.entry;
  printArguments(os, getArguments());

  for (const Resource &buffer : signature.resources) {
    if (buffer.isTexture())
      continue;
    const View &widest = buffer.views.front();
    if (buffer.isShared())
      os << formatv("  threadgroup {0} {1}[{2}];\n", getName(widest.type),
                    buffer.name, getUnitCount(buffer.value, widest.unit));
    for (const View &view : llvm::drop_begin(buffer.views))
      os << formatv("  {0}{1} = reinterpret_cast<decltype({1})>({2});\n",
                    getPointerType(buffer, view), view.name, buffer.name);
  }
}

std::unique_ptr<Syntax> createMslSyntax(const Signature &signature) {
  return std::make_unique<MslSyntax>(signature);
}

} // namespace mlir::dwconv::source
