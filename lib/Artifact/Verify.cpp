// Checks an artifact's internal references, so that readers can follow them
// without checks of their own.

#include "dwconv/Artifact/Expressions.h"

#include <algorithm>
#include <set>

namespace mlir::dwconv::artifact {
namespace {

/// Each method returns whether its part is sound, and describes it if not.
class Verifier {
public:
  explicit Verifier(const ArtifactT &artifact) : artifact(artifact) {}

  std::optional<std::string> run();

private:
  bool expect(bool condition, const char *what) {
    if (!condition)
      fault = std::string("expected ") + what;
    return condition;
  }

  bool index(uint64_t value, uint64_t count, const char *what) {
    if (value >= count)
      fault = std::string("expected ") + what + " below " +
              std::to_string(count) + ", got " + std::to_string(value);
    return value < count;
  }

  template <typename Enum>
  bool known(Enum value, const char *what) {
    return index(static_cast<uint64_t>(value),
                 static_cast<uint64_t>(Enum::MAX) + 1, what);
  }

  /// Checks each of `tables`, and says in which a fault lies.
  template <typename T, typename... Context>
  bool each(const std::vector<std::unique_ptr<T>> &tables, const char *what,
            const Context &...context) {
    for (size_t i = 0; i < tables.size(); ++i) {
      if (!check(*tables[i], context...)) {
        fault = std::string(what) + " " + std::to_string(i) + ": " + fault;
        return false;
      }
    }
    return true;
  }

  bool expr(ExprId id) {
    return index(id, artifact.expressions.size(), "an expression");
  }
  bool exprs(const Dim3 &ids) {
    return expr(ids.x()) && expr(ids.y()) && expr(ids.z());
  }
  bool shape(const std::vector<ExprId> &ids) {
    return index(ids.size(), kMaxRank + 1, "a rank") &&
           std::ranges::all_of(ids, [&](ExprId id) { return expr(id); });
  }
  bool symbol(ExprId id, const FunctionT &function) {
    return expr(id) &&
           expect(artifact.expressions[id].op() == ExprOp::Symbol,
                  "a symbol") &&
           index(artifact.expressions[id].value(), function.symbols.size(),
                 "a symbol");
  }

  bool checkExpressions();
  bool checkNumbering(const KernelT &kernel);
  bool checkView(const ValueT &value, const FunctionT &function);
  bool check(const BindingT &binding);
  bool check(const ParameterT &parameter, const KernelT &kernel);
  bool check(const KernelT &kernel);
  bool check(const StorageT &storage);
  bool check(const ConstantT &constant);
  bool check(const ValueT &value, const FunctionT &function);
  bool check(const PreconditionT &precondition);
  bool check(const Resource &resource, const BindingT &binding,
             const FunctionT &function);
  bool check(const ParameterValue &value, const ParameterT &parameter,
             const FunctionT &function);
  bool check(const VariantT &variant, const FunctionT &function);
  bool check(const DispatchT &dispatch, const FunctionT &function);
  bool check(const FunctionT &function);

  const ArtifactT &artifact;
  /// The values of the expressions that use no symbol.
  std::vector<Checked> values;
  std::string fault;
};

} // namespace

std::optional<std::string> Verifier::run() {
  if (!checkExpressions())
    return fault;
  values = evaluate(artifact.expressions, {});
  if (each(artifact.kernels, "kernel") &&
      each(artifact.constants, "constant") &&
      each(artifact.functions, "function"))
    return std::nullopt;
  return fault;
}

bool Verifier::checkExpressions() {
  for (size_t i = 0; i < artifact.expressions.size(); ++i) {
    const Expr &node = artifact.expressions[i];
    if (!known(node.op(), "an operation") ||
        (isBinary(node.op()) &&
         !index(std::max(node.lhs(), node.rhs()), i, "an operand")))
      return false;
  }
  return true;
}

bool Verifier::check(const BindingT &binding) {
  return known(binding.kind, "a storage kind") &&
         known(binding.format, "a texture format") &&
         known(binding.access, "an access mode") &&
         index(binding.set, kMaxBindingSets, "a set") &&
         index(binding.number, kMaxBindingNumber, "a binding number") &&
         expect(binding.kind == StorageKind::Buffer ||
                    binding.access != Access::ReadWrite,
                "a texture to be either read or written");
}

bool Verifier::check(const ParameterT &parameter, const KernelT &kernel) {
  if (!known(parameter.type, "a parameter type"))
    return false;
  if (kernel.parameterPassing == ParameterPassing::Arguments)
    return index(parameter.location, kMaxBindingNumber, "an argument index");
  return index(parameter.location, kMaxParameterBytes, "a byte offset") &&
         expect(parameter.location % 4 == 0, "an offset aligned to 4 bytes");
}

bool Verifier::checkNumbering(const KernelT &kernel) {
  std::set<std::tuple<uint32_t, uint32_t, bool>> used;
  auto claim = [&](uint32_t set, uint32_t number, bool isTexture = false) {
    // Metal alone numbers textures apart from buffers.
    bool apart = isTexture && kernel.language == Language::MSL;
    return expect(used.emplace(set, number, apart).second,
                  "binding numbers to differ");
  };
  for (const auto &binding : kernel.bindings)
    if (!claim(binding->set, binding->number,
               binding->kind != StorageKind::Buffer))
      return false;
  if (kernel.parameters.empty())
    return true;

  bool hasArguments =
      kernel.language == Language::MSL || kernel.language == Language::OpenCL;
  switch (kernel.parameterPassing) {
  case ParameterPassing::PushConstants:
    return expect(!hasArguments && kernel.language != Language::WGSL,
                  "push constants only in SPIR-V or GLSL");
  case ParameterPassing::UniformBlock:
    return index(kernel.parameterSet, kMaxBindingSets, "a set") &&
           index(kernel.parameterNumber, kMaxBindingNumber,
                 "a binding number") &&
           claim(kernel.parameterSet, kernel.parameterNumber);
  case ParameterPassing::Arguments:
    break;
  }
  return expect(hasArguments,
                "parameters as arguments only in MSL or OpenCL") &&
         std::ranges::all_of(kernel.parameters, [&](const auto &parameter) {
           return claim(0, parameter->location);
         });
}

bool Verifier::check(const KernelT &kernel) {
  const Dim3 &size = kernel.workgroupSize;
  return known(kernel.language, "a language") &&
         known(kernel.mathMode, "a math mode") &&
         known(kernel.parameterPassing, "a way to pass parameters") &&
         expect((kernel.features & ~Feature::ANY) == Feature::NONE,
                "only known features") &&
         expect(!kernel.entry.empty() && !kernel.code.empty(),
                "an entry name and code") &&
         expect(kernel.language != Language::SPIRV ||
                    kernel.code.size() % 4 == 0,
                "whole SPIR-V words") &&
         expect(std::min({size.x(), size.y(), size.z()}) >= 1 &&
                    std::max({size.x(), size.y(), size.z()}) <= UINT16_MAX,
                "workgroup extents from 1 to 65535") &&
         each(kernel.bindings, "binding") &&
         each(kernel.parameters, "parameter", kernel) && checkNumbering(kernel);
}

bool Verifier::check(const StorageT &storage) {
  return known(storage.kind, "a storage kind") &&
         known(storage.format, "a texture format") &&
         (storage.kind == StorageKind::Buffer ? expr(storage.byteSize)
                                              : exprs(storage.extent));
}

bool Verifier::check(const ConstantT &constant) {
  if (!expect(constant.storage != nullptr, "storage") ||
      !check(*constant.storage))
    return false;
  const StorageT &storage = *constant.storage;
  Checked bytes = byteWidth(storage.format);
  if (storage.kind == StorageKind::Buffer)
    bytes = values[storage.byteSize];
  else
    for (ExprId id :
         {storage.extent.x(), storage.extent.y(), storage.extent.z()})
      bytes = apply(ExprOp::Mul, bytes, values[id]);
  return expect(bytes == static_cast<int64_t>(constant.data.size()),
                "data that fills its storage");
}

bool Verifier::checkView(const ValueT &value, const FunctionT &function) {
  return expect(value.storage->kind == StorageKind::Buffer,
                "a view to be of a buffer") &&
         expect(value.view->strides.size() == value.physicalShape.size(),
                "one stride for each physical dimension") &&
         symbol(value.view->offset, function) &&
         std::ranges::all_of(value.view->strides,
                             [&](ExprId id) { return symbol(id, function); });
}

bool Verifier::check(const ValueT &value, const FunctionT &function) {
  if (!known(value.elementType, "an element type") || !shape(value.shape) ||
      !shape(value.physicalShape))
    return false;
  if (value.storage)
    return check(*value.storage) && (!value.view || checkView(value, function));
  return expect(value.elementType == ElementType::Index ||
                    value.elementType == ElementType::I32 ||
                    value.elementType == ElementType::F32,
                "a scalar to be index, i32 or f32") &&
         expect(!value.view && value.shape.empty(),
                "a scalar to have no shape") &&
         (!value.symbol || symbol(*value.symbol, function));
}

bool Verifier::check(const PreconditionT &precondition) {
  return expr(precondition.condition);
}

bool Verifier::check(const Resource &resource, const BindingT &binding,
                     const FunctionT &function) {
  uint32_t i = resource.index();
  const StorageT *storage = nullptr;
  if (resource.kind() == ResourceKind::Argument &&
      i < function.arguments.size())
    storage = function.arguments[i]->storage.get();
  if (resource.kind() == ResourceKind::Result && i < function.results.size())
    storage = function.results[i]->storage.get();
  if (resource.kind() == ResourceKind::Constant &&
      i < artifact.constants.size())
    storage = artifact.constants[i]->storage.get();
  if (resource.kind() == ResourceKind::Slot && i < function.slots.size())
    storage = function.slots[i].get();

  if (!expect(storage && storage->kind == binding.kind,
              "a resource of its binding's kind"))
    return false;
  if (binding.kind == StorageKind::Buffer)
    return expr(resource.offset()) && expr(resource.size());
  return expect(binding.access == Access::Read ||
                    binding.format == storage->format,
                "a written texture to have its binding's format");
}

bool Verifier::check(const ParameterValue &value, const ParameterT &parameter,
                     const FunctionT &function) {
  bool wantsFloat = parameter.type == ParameterType::F32;
  if (!known(value.source(), "a parameter source"))
    return false;
  if (value.source() == ParameterSource::Expression)
    return expr(value.index());
  if (!index(value.index(), function.arguments.size(), "an argument"))
    return false;
  const ValueT &argument = *function.arguments[value.index()];
  return expect(!argument.storage &&
                    wantsFloat == (argument.elementType == ElementType::F32),
                "a scalar argument of the parameter's type");
}

bool Verifier::check(const VariantT &variant, const FunctionT &function) {
  if (!expr(variant.guard) || !exprs(variant.grid) ||
      (variant.loopIterations && !expr(*variant.loopIterations)) ||
      !index(variant.kernel, artifact.kernels.size(), "a kernel"))
    return false;
  const KernelT &kernel = *artifact.kernels[variant.kernel];
  if (!expect(variant.resources.size() == kernel.bindings.size(),
              "one resource for each binding") ||
      !expect(variant.parameters.size() == kernel.parameters.size(),
              "one value for each parameter"))
    return false;
  for (size_t i = 0; i < kernel.bindings.size(); ++i)
    if (!check(variant.resources[i], *kernel.bindings[i], function))
      return false;
  for (size_t i = 0; i < kernel.parameters.size(); ++i)
    if (!check(variant.parameters[i], *kernel.parameters[i], function))
      return false;
  return true;
}

bool Verifier::check(const DispatchT &dispatch, const FunctionT &function) {
  return expect(!dispatch.variants.empty(), "at least one variant") &&
         each(dispatch.variants, "variant", function);
}

bool Verifier::check(const FunctionT &function) {
  auto isTensor = [](const auto &value) { return value->storage != nullptr; };
  return each(function.arguments, "argument", function) &&
         each(function.results, "result", function) &&
         expect(std::ranges::all_of(function.results, isTensor),
                "results to be tensors") &&
         each(function.preconditions, "precondition") &&
         each(function.slots, "slot") &&
         each(function.dispatches, "dispatch", function);
}

std::optional<std::string> verify(const ArtifactT &artifact) {
  return Verifier(artifact).run();
}

} // namespace mlir::dwconv::artifact
