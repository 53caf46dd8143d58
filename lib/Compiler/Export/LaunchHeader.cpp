// Writes a C header, with no dependencies, that turns run-time sizes into an
// artifact's launches.

#include "Spelling.h"
#include "dwconv/Dialect/Dialect.h"
#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "mlir/Support/IndentedOstream.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::artifact;
using llvm::formatv;

static constexpr StringLiteral kPrelude =
#include "LaunchPrelude.inc"
    ;
/// The sizes of the prelude's arrays.
static constexpr size_t kMaxBindings = 32;
static constexpr size_t kMaxParameters = 128;

static std::string quote(StringRef text) {
  std::string quoted = "\"";
  llvm::raw_string_ostream os(quoted);
  // Two question marks would begin a trigraph.
  llvm::interleave(
      llvm::split(text, '?'), os,
      [&](StringRef part) { os.write_escaped(part); }, "\\?");
  return quoted + '"';
}

/// The prelude's name for one of the artifact's enumerators.
static std::string enumerator(StringRef name) { return "DWK_" + name.upper(); }

static std::string braced(ArrayRef<std::string> items) {
  return "{" + (items.empty() ? "0" : llvm::join(items, ", ")) + "}";
}

namespace {

/// Writes the statements that fill in one function's plan.
class PlanWriter {
public:
  PlanWriter(const ArtifactT &artifact, const FunctionT &function,
             MLIRContext &context)
      : artifact(artifact), function(function), context(context),
        formulas(artifact.expressions, function.symbols, Formulas::Syntax::C) {}

  /// Returns the body of the C function.
  std::string write();

private:
  /// Spells `id` inside a call that checks its range, unless it is a constant
  /// that any check would pass.
  std::string checked(StringRef check, ExprId id);
  std::string spellMemory(const StorageT &storage, StringRef file = {});
  std::string spellTensor(const ValueT &value);
  std::string spellKernel(uint32_t index) const;
  std::string spellParameter(const ParameterValue &value);
  void assign(const Twine &target, StringRef type, StringRef initializer);
  void writeMemory();
  void writeVariant(const VariantT &variant);
  void writeDispatch(size_t index);

  const ArtifactT &artifact;
  const FunctionT &function;
  MLIRContext &context;
  Formulas formulas;
  std::string statements;
  llvm::raw_string_ostream stream{statements};
  raw_indented_ostream os{stream};
};

} // namespace

std::string PlanWriter::checked(StringRef check, ExprId id) {
  const Expr &expr = artifact.expressions[id];
  if (expr.op() == ExprOp::Constant && llvm::isUInt<31>(expr.value()))
    return formulas.spell(id);
  return formatv("dwk_{0}({1}, &ok)", check, formulas.spell(id));
}

/// C and C++ share no other way to assign a whole struct.
void PlanWriter::assign(const Twine &target, StringRef type,
                        StringRef initializer) {
  os << "{ const " << type << " value = " << initializer << "; " << target
     << " = value; }\n";
}

std::string PlanWriter::spellMemory(const StorageT &storage, StringRef file) {
  SmallVector<std::string> extent;
  std::string bytes;
  if (storage.kind == StorageKind::Buffer) {
    bytes = checked("size", storage.byteSize);
  } else {
    bytes = std::to_string(byteWidth(storage.format));
    for (ExprId id :
         {storage.extent.x(), storage.extent.y(), storage.extent.z()}) {
      extent.push_back(checked("size", id));
      bytes = formatv("dwk_mul({0}, {1})", bytes, formulas.spell(id));
    }
    bytes = formatv("dwk_size({0}, &ok)", bytes);
  }
  return braced({enumerator(EnumNameStorageKind(storage.kind)), bytes,
                 enumerator(EnumNameTextureFormat(storage.format)),
                 braced(extent), file.empty() ? "NULL" : quote(file)});
}

std::string PlanWriter::spellTensor(const ValueT &value) {
  SmallVector<std::string> shape;
  SmallVector<std::string> order;
  LayoutAttr layout = LayoutAttr::fromName(&context, value.layout);
  bool isPacked = layout && !layout.isPlain();
  for (auto [dim, extent] : llvm::enumerate(value.shape)) {
    shape.push_back(checked("size", extent));
    order.push_back(std::to_string(
        isPacked ? *layout.getTypeDim(layout.getOrder()[dim]) : dim));
  }
  return braced(
      {spellMemory(*value.storage),
       std::to_string(byteWidth(value.elementType)),
       std::to_string(shape.size()), braced(shape), braced(order),
       std::to_string(isPacked ? *layout.getTypeDim(Axis::Channel) : 0),
       std::to_string(isPacked ? layout.getBlock() : 1)});
}

void PlanWriter::writeMemory() {
  for (auto [field, values] : {std::pair("arguments", &function.arguments),
                               std::pair("results", &function.results)}) {
    for (auto [index, value] : llvm::enumerate(*values)) {
      std::string target = formatv("plan->{0}[{1}]", field, index);
      if (value->storage)
        assign(target, "dwk_tensor", spellTensor(*value));
      else
        os << target << ".memory.storage = DWK_SCALAR;\n";
    }
  }
  for (auto [index, slot] : llvm::enumerate(function.slots))
    assign(formatv("plan->slots[{0}]", index), "dwk_memory",
           spellMemory(*slot));
  for (auto [index, constant] : llvm::enumerate(artifact.constants))
    assign(formatv("plan->constants[{0}]", index), "dwk_memory",
           spellMemory(*constant->storage, getConstantFileName(index)));
}

std::string PlanWriter::spellKernel(uint32_t index) const {
  const KernelT &kernel = *artifact.kernels[index];
  const Dim3 &size = kernel.workgroupSize;
  return formatv("{{{0}, {1}, {{{2}, {3}, {4}}, {5}, {6}, {7}, {8}, {9}, {10}}",
                 quote(getKernelFileName(artifact, index)), quote(kernel.entry),
                 size.x(), size.y(), size.z(), kernel.workgroupBytes,
                 llvm::to_underlying(kernel.features), kernel.subgroupSize,
                 enumerator(EnumNameParameterPassing(kernel.parameterPassing)),
                 kernel.parameterNumber, parameterBlockBytes(kernel));
}

std::string PlanWriter::spellParameter(const ParameterValue &value) {
  if (value.source() == ParameterSource::Expression)
    return checked("int", value.index());
  const ValueT &argument = *function.arguments[value.index()];
  if (argument.symbol)
    return checked("int", *argument.symbol);
  return formatv("dwk_float(sizes->{0})", argument.name);
}

void PlanWriter::writeVariant(const VariantT &variant) {
  const KernelT &kernel = *artifact.kernels[variant.kernel];
  if (kernel.bindings.size() > kMaxBindings ||
      kernel.parameters.size() > kMaxParameters) {
    os << "return \"expected fewer operands: use manifest.json instead\";\n";
    return;
  }
  os << "dispatch->kernel = kernel" << variant.kernel << ";\n";
  std::array grid = {variant.grid.x(), variant.grid.y(), variant.grid.z()};
  for (auto [axis, count] : llvm::enumerate(grid))
    os << formatv("dispatch->grid[{0}] = {1};\n", axis,
                  checked("count", count));

  os << "dispatch->binding_count = " << kernel.bindings.size() << ";\n";
  for (auto [index, binding, resource] :
       llvm::enumerate(kernel.bindings, variant.resources))
    assign(formatv("dispatch->bindings[{0}]", index), "dwk_binding",
           braced({std::to_string(binding->number),
                   enumerator(EnumNameStorageKind(binding->kind)),
                   enumerator(EnumNameAccess(binding->access)),
                   enumerator(EnumNameResourceKind(resource.kind())),
                   std::to_string(resource.index()),
                   checked("size", resource.offset()),
                   checked("size", resource.size())}));

  os << "dispatch->parameter_count = " << kernel.parameters.size() << ";\n";
  bool isBlock = kernel.parameterPassing != ParameterPassing::Arguments;
  for (auto [index, parameter, value] :
       llvm::enumerate(kernel.parameters, variant.parameters)) {
    os << formatv("dispatch->parameters[{0}] = {1}; /* {2} */\n",
                  isBlock ? parameter->location / sizeof(uint32_t) : index,
                  spellParameter(value), toIdentifier(parameter->name));
    if (!isBlock)
      os << formatv("dispatch->parameter_numbers[{0}] = {1};\n", index,
                    parameter->location);
  }
}

void PlanWriter::writeDispatch(size_t index) {
  const DispatchT &dispatch = *function.dispatches[index];
  os << formatv("\ndispatch = &plan->dispatches[{0}];\n", index)
     << "dispatch->once = " << int{dispatch.once} << ";\n";
  for (const auto &variant : dispatch.variants) {
    os << "if (";
    if (variant->profile != dispatch.variants.back()->profile)
      os << formatv("dwk_prefers(device, {0}) && ", quote(variant->profile));
    if (std::string guard = formulas.spell(variant->guard); guard != "1")
      os << guard << " == 1 && ";
    os << "dwk_runs(device, &kernel" << variant->kernel << ")) {\n";
    os.indent();
    writeVariant(*variant);
    os.unindent() << "} else ";
  }
  os << "{\n  return \"expected a device and sizes that a kernel suits\";\n}\n";
}

std::string PlanWriter::write() {
  for (const std::string &symbol : function.symbols)
    if (llvm::none_of(function.arguments,
                      [&](const auto &value) { return value->name == symbol; }))
      os << formatv("if (sizes->{0} < 0)\n  return \"expected {0} to be at "
                    "least 0\";\n",
                    symbol);
  for (const auto &precondition : function.preconditions)
    os << formatv("if ({0} != 1)\n  return {1};\n",
                  formulas.spell(precondition->condition),
                  quote(precondition->message));
  os << "\nmemset(plan, 0, sizeof *plan);\n";
  writeMemory();
  for (size_t index = 0; index < function.dispatches.size(); ++index)
    writeDispatch(index);
  os << "return ok ? NULL : \"expected sizes that kernels can count to\";\n";

  std::set<uint32_t> kernels;
  for (const auto &dispatch : function.dispatches)
    for (const auto &variant : dispatch->variants)
      kernels.insert(variant->kernel);
  std::string declarations;
  for (uint32_t index : kernels)
    declarations += formatv("static const dwk_kernel kernel{0} = {1};\n", index,
                            spellKernel(index));
  for (const auto &[name, formula] : formulas.getDefinitions())
    declarations += formatv("const int64_t {0} = {1};\n", name, formula);
  return declarations + "dwk_dispatch *dispatch = NULL;\nint ok = 1;\n" +
         "(void)sizes, (void)device, (void)dispatch;\n\n" + statements;
}

static void writeSizesType(raw_ostream &os, const FunctionT &function,
                           StringRef name) {
  SmallVector<std::string> fields;
  for (const std::string &symbol : function.symbols)
    fields.push_back("int64_t " + symbol);
  for (const auto &argument : function.arguments)
    if (!argument->storage && !argument->symbol)
      fields.push_back("float " + argument->name);
  if (fields.empty())
    fields.push_back("char unused");
  os << "\n/* What is known only at launch. Offsets and strides count "
        "elements. */\n"
     << formatv("typedef struct {0}_sizes {{\n  {1};\n} {0}_sizes;\n", name,
                llvm::join(fields, ";\n  "));
}

static void writePlanType(raw_ostream &os, const ArtifactT &artifact,
                          const FunctionT &function, StringRef name) {
  std::array<std::tuple<StringRef, StringRef, size_t>, 5> arrays = {
      {{"dwk_tensor", "arguments", function.arguments.size()},
       {"dwk_tensor", "results", function.results.size()},
       {"dwk_memory", "slots", function.slots.size()},
       {"dwk_memory", "constants", artifact.constants.size()},
       {"dwk_dispatch", "dispatches", function.dispatches.size()}}};
  os << "\nenum {\n";
  for (auto [type, field, count] : arrays)
    os << formatv("  {0}_num_{1} = {2},\n", name, field, count);
  os << "};\n\n/* Run the dispatches in order, with a barrier after each. */\n"
     << "typedef struct " << name << "_plan {\n";
  // C has no empty arrays.
  for (auto [type, field, count] : arrays)
    os << formatv("  {0} {1}[{2}];\n", type, field, std::max<size_t>(count, 1));
  os << "} " << name << "_plan;\n";
}

std::string dwconv::writeLaunchHeader(const ArtifactT &artifact,
                                      MLIRContext &context) {
  context.loadDialect<DWConvDialect>();
  std::string functions;
  llvm::raw_string_ostream stream(functions);
  raw_indented_ostream os(stream);
  llvm::StringSet<> names;
  for (const auto &function : artifact.functions) {
    std::string name = "dwk_" + toIdentifier(function->name);
    while (!names.insert(name).second)
      name += "_" + std::to_string(names.size());
    writeSizesType(os, *function, name);
    writePlanType(os, artifact, *function, name);
    os << "\n/* Fills in `plan` and returns NULL, or says why the launch is "
          "refused.\n   A NULL `device` has every feature. */\n"
       << formatv("static inline const char *{0}_make_plan(\n    const "
                  "{0}_sizes *sizes, const dwk_device *device, {0}_plan *plan) "
                  "{{\n",
                  name);
    os.indent() << PlanWriter(artifact, *function, context).write();
    os.unindent() << "}\n";
  }
  // Two headers that define one function differently must clash, not hide
  // each other.
  return formatv("/* How to launch the kernels beside this file. Generated by "
                 "dwconv. */\n\n{0}\n#ifndef DWK_LAUNCH_{1:X-}\n#define "
                 "DWK_LAUNCH_{1:X-}\n{2}\n#endif\n",
                 kPrelude, llvm::xxh3_64bits(functions), functions);
}
