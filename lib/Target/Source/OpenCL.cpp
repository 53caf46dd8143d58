// OpenCL C 1.2, with no need of cl_khr_fp16.

#include "Syntax.h"
#include "dwconv/Dialect/LegalOps.h"

#include <map>

namespace mlir::dwconv::source {

using llvm::formatv;

// A vector of conditions is a vector of ints, each 0 or -1.
static constexpr Vocabulary kOpenCLWords = {
    .language = "OpenCL C",
    .version = "1.2",
    .scalars = {"bool", "int", "uint", "float", "half", "ushort", "uchar"},
    .vectors = {"int#", "int#", "uint#", "float#"},
    .abs = "fabs",
    .rsqrt = "rsqrt",
    .roundEven = "rint",
    .popcount = "popcount",
    .multiplyHigh = "mul_hi",
    .select = "select",
    .unpackHalves = "unpack_halves",
    .packHalves = "pack_halves",
    .barrier = "barrier(CLK_LOCAL_MEM_FENCE)",
    .barriersEndBranches = true};

static constexpr StringLiteral kUnpackHalves =
    R"(float2 unpack_halves(uint word) {
  ushort2 halves = as_ushort2(word);
  return vload_half2(0, (const half *)&halves);
}
)";

static constexpr StringLiteral kPackHalves = R"(uint pack_halves(float2 pair) {
  ushort2 halves;
  vstore_half2_rte(pair, 0, (half *)&halves);
  return as_uint(halves);
}
)";

namespace {

class OpenCLSyntax final : public Syntax {
public:
  explicit OpenCLSyntax(const Signature &signature)
      : Syntax(kOpenCLWords, signature) {}

  Expr construct(SourceType type, ArrayRef<Expr> parts) override {
    SmallVector<Expr, 4> lanes(parts);
    if (type.kind == Kind::Bool)
      for (Expr &lane : lanes)
        lane = select(lane, {"-1"}, {"0"});
    Expr vector = call("(" + getName(type) + ")", lanes, type);
    vector.precedence = Precedence::Unary;
    return vector;
  }

  Expr extract(const Expr &vector, int64_t lane) override {
    Expr scalar = Syntax::extract(vector, lane);
    return scalar.type.kind == Kind::Bool ? compare(scalar, "!=", {"0"})
                                          : scalar;
  }

  Expr convert(const Expr &x, Kind kind) override {
    SourceType type = x.type.with(kind);
    if (!type.isVector())
      return prefix("(" + getName(type) + ")", x, type);
    if (type.isInteger() && x.type.isInteger())
      return bitcast(x, kind);
    return call("convert_" + getName(type), x, type);
  }

  Expr bitcast(const Expr &x, Kind kind) override {
    return call("as_" + getName(x.type.with(kind)), x, x.type.with(kind));
  }

  // `fma` must round once, in software if need be. This fuses where it is fast.
  Expr fma(const Expr &a, const Expr &b, const Expr &c) override {
    return infix(infix(a, "*", b, a.type), "+", c, a.type);
  }

  Expr unpackHalves(ArrayRef<Expr> packed) override {
    helpers.insert(kUnpackHalves.str());
    return Syntax::unpackHalves(packed);
  }

  Expr packHalves(const Expr &pair) override {
    helpers.insert(kPackHalves.str());
    return Syntax::packHalves(pair);
  }

  Expr getId(Id id, int64_t axis) override {
    return convert(call(id == Id::Thread ? "get_local_id" : "get_group_id",
                        Expr{std::to_string(axis)}, {Kind::Uint}),
                   Kind::Int);
  }

  Expr loadTexel(const Expr &image, ArrayRef<Expr> coordinates) override {
    return call("read_imagef", {image, getPosition(coordinates)}, kTexel);
  }

  std::string storeTexel(const Expr &image, ArrayRef<Expr> coordinates,
                         const Expr &value) override {
    return call("write_imagef", {image, getPosition(coordinates), value}, {})
        .text;
  }

  void printOpening(raw_ostream &os) override;

private:
  /// A position in a 3D image has a fourth lane, which is ignored.
  Expr getPosition(ArrayRef<Expr> coordinates) {
    SmallVector<Expr, 4> lanes(coordinates);
    if (lanes.size() == 3)
      lanes.push_back({"0"});
    return constructVector(Kind::Int, lanes);
  }

  std::string getPointerType(const Resource &buffer, const View &view) const {
    StringRef space = buffer.isReadOnly() ? "__global const" : "__global";
    return formatv("{0} {1} *", buffer.isShared() ? "__local" : space,
                   getName(view.type));
  }

  std::string declareBinding(const Resource &resource) const;
  SmallVector<std::string> getArguments() const;
};

} // namespace

std::string OpenCLSyntax::declareBinding(const Resource &resource) const {
  if (!resource.isTexture())
    return getPointerType(resource, resource.views.front()) + "restrict " +
           resource.name;
  return formatv("{0} image{1}d_t {2}",
                 resource.isReadOnly() ? "__read_only" : "__write_only",
                 resource.binding->texture.getRank(), resource.name);
}

SmallVector<std::string> OpenCLSyntax::getArguments() const {
  std::map<uint32_t, std::string> arguments;
  for (const Resource &resource : signature.resources)
    if (!resource.isShared())
      arguments[resource.binding->number] = declareBinding(resource);
  if (signature.hasBlock())
    arguments[signature.interface.parameterNumber] =
        "__constant Parameters *parameter_block";
  else
    for (const Parameter &parameter : signature.parameters)
      arguments[parameter.slot->location] =
          getName(parameter.type) + " " + parameter.name;
  return llvm::to_vector(llvm::make_second_range(arguments));
}

void OpenCLSyntax::printOpening(raw_ostream &os) {
  if (llvm::any_of(signature.resources, [](const Resource &resource) {
        return resource.isTexture() && !resource.isReadOnly() &&
               resource.binding->texture.getRank() == 3;
      }))
    os << "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n\n";
  if (signature.hasBlock()) {
    os << "typedef struct {\n";
    printMembers(os);
    os << "} Parameters;\n\n";
  }
  printHelpers(os);
  os << formatv("__attribute__((reqd_work_group_size({0})))\n__kernel void {1}",
                llvm::iterator_range(signature.interface.workgroupSize),
                signature.interface.entry);
  printArguments(os, getArguments());

  if (signature.hasBlock())
    os << "  Parameters params = *parameter_block;\n";
  for (const Resource &buffer : signature.resources) {
    if (buffer.isTexture())
      continue;
    const View &widest = buffer.views.front();
    if (buffer.isShared())
      os << formatv("  __local {0} {1}[{2}];\n", getName(widest.type),
                    buffer.name, getUnitCount(buffer.value, widest.unit));
    for (const View &view : llvm::drop_begin(buffer.views))
      os << formatv("  {0}{1} = ({0}){2};\n", getPointerType(buffer, view),
                    view.name, buffer.name);
  }
}

std::unique_ptr<Syntax> createOpenCLSyntax(const Signature &signature) {
  return std::make_unique<OpenCLSyntax>(signature);
}

} // namespace mlir::dwconv::source
