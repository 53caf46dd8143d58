// Describes an artifact in JSON. docs/embedding.md defines the fields.

#include "Spelling.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::artifact;
namespace json = llvm::json;

static constexpr int kManifestVersion = 1;

static json::Value toText(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

static std::string toSnakeCase(StringRef name) {
  return llvm::convertToSnakeFromCamelCase(name);
}

static std::string toLower(StringRef name) { return name.lower(); }

namespace {

class ManifestWriter {
public:
  ManifestWriter(const ArtifactT &artifact, raw_ostream &os)
      : artifact(artifact), out(os, /*IndentSize=*/2) {}

  void write();

private:
  /// Writes an array with an object for each of `items`.
  template <typename Range, typename Fields>
  void objects(StringRef key, const Range &items, Fields writeFields) {
    out.attributeArray(key, [&] {
      for (const auto &item : items)
        out.object([&] { writeFields(item); });
    });
  }
  template <typename T>
  void tables(StringRef key, const std::vector<std::unique_ptr<T>> &items) {
    objects(key, items, [&](const auto &item) { write(*item); });
  }

  json::Value formula(ExprId id);
  void formulaList(StringRef key, ArrayRef<ExprId> ids);
  void formulaList(StringRef key, const Dim3 &ids) {
    formulaList(key, std::array{ids.x(), ids.y(), ids.z()});
  }
  void numbers(StringRef key, const Dim3 &values) {
    out.attribute(key, {values.x(), values.y(), values.z()});
  }

  void write(const BindingT &binding);
  void write(const ParameterT &parameter);
  void write(const KernelT &kernel);
  void write(const StorageT &storage);
  void write(const ValueT &value);
  void write(const PreconditionT &precondition);
  void write(const VariantT &variant);
  void write(const DispatchT &dispatch);
  void write(const FunctionT &function);

  const ArtifactT &artifact;
  json::OStream out;
  /// The function being written, and its formulas.
  const FunctionT *current = nullptr;
  std::optional<Formulas> formulas;
};

} // namespace

json::Value ManifestWriter::formula(ExprId id) {
  const Expr &expr = artifact.expressions[id];
  if (expr.op() == ExprOp::Constant)
    return expr.value();
  return formulas->spell(id);
}

void ManifestWriter::formulaList(StringRef key, ArrayRef<ExprId> ids) {
  out.attribute(key, json::Array(llvm::map_range(
                         ids, [&](ExprId id) { return formula(id); })));
}

void ManifestWriter::write(const BindingT &binding) {
  out.attribute("name", toText(binding.name));
  out.attribute("set", binding.set);
  out.attribute("number", binding.number);
  out.attribute("storage", toLower(EnumNameStorageKind(binding.kind)));
  if (binding.kind != StorageKind::Buffer)
    out.attribute("format", toLower(EnumNameTextureFormat(binding.format)));
  out.attribute("access", toSnakeCase(EnumNameAccess(binding.access)));
}

void ManifestWriter::write(const ParameterT &parameter) {
  out.attribute("name", toText(parameter.name));
  out.attribute("type", toLower(EnumNameParameterType(parameter.type)));
  out.attribute("location", parameter.location);
}

void ManifestWriter::write(const KernelT &kernel) {
  out.attribute("entry", toText(kernel.entry));
  out.attribute("language", toLower(EnumNameLanguage(kernel.language)));
  out.attribute("language_version", kernel.languageVersion);
  out.attribute("math_mode", toLower(EnumNameMathMode(kernel.mathMode)));
  numbers("workgroup_size", kernel.workgroupSize);
  out.attribute("workgroup_bytes", kernel.workgroupBytes);
  static constexpr std::array kFeatures = {"storage16", "storage8", "float16",
                                           "preserve_nan", "matrix"};
  out.attributeArray("features", [&] {
    for (auto [bit, name] : llvm::enumerate(kFeatures))
      if (llvm::to_underlying(kernel.features) >> bit & 1)
        out.value(name);
  });
  if (kernel.subgroupSize != 0)
    out.attribute("subgroup_size", kernel.subgroupSize);
  if (kernel.matrixShape.x() != 0)
    numbers("matrix_shape", kernel.matrixShape);
  tables("bindings", kernel.bindings);
  out.attribute("parameter_passing",
                toSnakeCase(EnumNameParameterPassing(kernel.parameterPassing)));
  if (kernel.parameterPassing == ParameterPassing::UniformBlock)
    out.attribute("parameter_number", kernel.parameterNumber);
  out.attribute("parameter_bytes", parameterBlockBytes(kernel));
  tables("parameters", kernel.parameters);
}

void ManifestWriter::write(const StorageT &storage) {
  out.attribute("storage", toLower(EnumNameStorageKind(storage.kind)));
  if (storage.kind == StorageKind::Buffer)
    return out.attribute("bytes", formula(storage.byteSize));
  out.attribute("format", toLower(EnumNameTextureFormat(storage.format)));
  formulaList("extent", storage.extent);
}

void ManifestWriter::write(const ValueT &value) {
  out.attribute("name", value.name);
  out.attribute("type", toLower(EnumNameElementType(value.elementType)));
  if (!value.storage)
    return out.attribute("storage", "scalar");
  write(*value.storage);
  if (!value.layout.empty())
    out.attribute("layout", value.layout);
  formulaList("shape", value.shape);
  formulaList("physical_shape", value.physicalShape);
  if (value.unchanging)
    out.attribute("unchanging", true);
  if (value.view)
    out.attributeObject("view", [&] {
      out.attribute("offset", formula(value.view->offset));
      formulaList("strides", value.view->strides);
    });
}

void ManifestWriter::write(const PreconditionT &precondition) {
  out.attribute("condition", formula(precondition.condition));
  out.attribute("message", toText(precondition.message));
}

void ManifestWriter::write(const VariantT &variant) {
  out.attribute("profile", toText(variant.profile));
  out.attribute("guard", formula(variant.guard));
  out.attribute("kernel", variant.kernel);
  formulaList("grid", variant.grid);
  out.attributeArray("parameters", [&] {
    for (const ParameterValue &value : variant.parameters)
      out.value(value.source() == ParameterSource::Argument
                    ? current->arguments[value.index()]->name
                    : formula(value.index()));
  });
  const KernelT &kernel = *artifact.kernels[variant.kernel];
  objects("resources", llvm::seq(variant.resources.size()), [&](size_t index) {
    const Resource &resource = variant.resources[index];
    out.attribute("kind", toLower(EnumNameResourceKind(resource.kind())));
    out.attribute("index", resource.index());
    if (kernel.bindings[index]->kind != StorageKind::Buffer)
      return;
    out.attribute("offset", formula(resource.offset()));
    out.attribute("bytes", formula(resource.size()));
  });
}

void ManifestWriter::write(const DispatchT &dispatch) {
  out.attribute("name", toText(dispatch.name));
  out.attribute("once", dispatch.once);
  tables("variants", dispatch.variants);
}

void ManifestWriter::write(const FunctionT &function) {
  current = &function;
  formulas.emplace(artifact.expressions, function.symbols,
                   Formulas::Syntax::Infix);
  out.attribute("name", toText(function.name));
  out.attribute("symbols", function.symbols);
  tables("arguments", function.arguments);
  tables("results", function.results);
  tables("preconditions", function.preconditions);
  tables("slots", function.slots);
  tables("dispatches", function.dispatches);
  objects("definitions", formulas->getDefinitions(),
          [&](const Formulas::Definition &definition) {
            out.attribute("name", definition.name);
            out.attribute("formula", definition.formula);
          });
}

void ManifestWriter::write() {
  out.object([&] {
    out.attribute("version", kManifestVersion);
    objects("kernels", llvm::seq(artifact.kernels.size()), [&](size_t index) {
      out.attribute("file", getKernelFileName(artifact, index));
      write(*artifact.kernels[index]);
    });
    objects("constants", llvm::seq(artifact.constants.size()),
            [&](size_t index) {
              out.attribute("file", getConstantFileName(index));
              write(*artifact.constants[index]->storage);
            });
    tables("functions", artifact.functions);
  });
}

std::string dwconv::writeManifest(const ArtifactT &artifact) {
  std::string text;
  llvm::raw_string_ostream os(text);
  ManifestWriter(artifact, os).write();
  return text + "\n";
}
