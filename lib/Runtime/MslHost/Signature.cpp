// Reads an MSL kernel's signature, as Metal would, to learn how to call it.

#include "Signature.h"

#include <optional>

namespace mlir::dwconv::runtime::mslhost {

using artifact::ParameterPassing;
using artifact::StorageKind;

/// Returns the text of each `[[attribute]]` in `text`.
static std::vector<std::string_view> findAttributes(std::string_view text) {
  std::vector<std::string_view> attributes;
  for (size_t start = text.find("[["); start != std::string_view::npos;
       start = text.find("[[")) {
    text.remove_prefix(start + 2);
    attributes.push_back(text.substr(0, text.find("]]")));
  }
  return attributes;
}

/// Returns what the artifact binds to `attribute`, such as "buffer(2)".
static std::optional<Argument> findArgument(const artifact::KernelT &kernel,
                                            std::string_view attribute) {
  auto isAt = [&](std::string_view kind, uint32_t number) {
    return attribute == concat(kind, "(", number, ")");
  };
  for (size_t i = 0; i < kernel.bindings.size(); ++i) {
    const artifact::BindingT &binding = *kernel.bindings[i];
    if (isAt(binding.kind == StorageKind::Buffer ? "buffer" : "texture",
             binding.number))
      return Argument{Argument::Source::Binding, i};
  }
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (kernel.parameterPassing == ParameterPassing::Arguments) {
      if (isAt("buffer", kernel.parameters[i]->location))
        return Argument{Argument::Source::Parameter, i};
    } else if (isAt("buffer", kernel.parameterNumber)) {
      return Argument{Argument::Source::ParameterBlock};
    }
  }
  return std::nullopt;
}

/// Returns the call that makes the harness's memory into this argument.
static std::string_view getAccessor(const artifact::KernelT &kernel,
                                    Argument argument) {
  if (argument.source != Argument::Source::Binding ||
      kernel.bindings[argument.index]->kind == StorageKind::Buffer)
    return "buffer()";
  return kernel.bindings[argument.index]->format ==
                 artifact::TextureFormat::RGBA16F
             ? "texture(true)"
             : "texture(false)";
}

Status readSignature(const artifact::KernelT &kernel, Signature &out) {
  std::string code = "\n" + std::string(kernel.code.begin(), kernel.code.end());
  size_t start = code.find(concat("\nkernel void ", kernel.entry, "("));
  if (start == std::string::npos)
    return fail(DWCONV_DRIVER_ERROR,
                "expected a line that declares the kernel ", kernel.entry);
  std::string_view declaration =
      std::string_view(code).substr(start, code.find('{', start) - start);

  std::string values;
  for (std::string_view attribute : findAttributes(declaration)) {
    values += values.empty() ? "" : ", ";
    if (attribute == "threadgroup_position_in_grid") {
      values += "metal::uint3(group.x, group.y, group.z)";
    } else if (attribute == "thread_position_in_threadgroup") {
      values += "metal::uint3(local.x, local.y, local.z)";
    } else if (attribute == "thread_position_in_grid") {
      values += "harness::getGridPosition<metal::uint3>(group, local)";
    } else if (std::optional argument = findArgument(kernel, attribute)) {
      values += concat("arguments[", out.arguments.size(), "].",
                       getAccessor(kernel, *argument));
      out.arguments.push_back(*argument);
    } else {
      return fail(DWCONV_INVALID_ARTIFACT, "nothing is bound to [[", attribute,
                  "]]");
    }
  }

  const artifact::Dim3 &size = kernel.workgroupSize;
  bool hasBarriers = code.find("threadgroup_barrier") != std::string::npos;
  out.main = concat(
      "#include \"kernel.metal\"\n"
      "int main() {\n"
      "  auto call = [](const harness::Argument *arguments,\n"
      "                 harness::Position group, harness::Position local) {\n"
      "    ::",
      kernel.entry, "(", values,
      ");\n"
      "  };\n"
      "  return harness::launch(call, ",
      out.arguments.size(), ", {", size.x(), ", ", size.y(), ", ", size.z(),
      "}, ", hasBarriers ? "true" : "false", ");\n}\n");
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime::mslhost
