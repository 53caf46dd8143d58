// The compiler's C API. Each compilation has an MLIR context of its own.

#include "Descriptions.h"
#include "dwconv/Compiler/Export.h"
#include "dwconv/Layers/Builder.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::dwconv;

struct dwconv_compilation {
  std::string messages;
  /// The artifact, and then the exported files. Empty after a failure.
  std::vector<ExportedFile> contents;
  std::vector<dwconv_file> files;
};

using ModuleReader =
    function_ref<llvm::Expected<OwningOpRef<ModuleOp>>(MLIRContext &)>;

static void record(Diagnostic &diagnostic, std::string &messages) {
  static constexpr std::array kSeverities = {"note", "warning", "error",
                                             "remark"};
  llvm::raw_string_ostream os(messages);
  if (auto loc = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
    os << loc.getLine() << ':' << loc.getColumn() << ": ";
  os << kSeverities[llvm::to_underlying(diagnostic.getSeverity())] << ": "
     << diagnostic << '\n';
  for (Diagnostic &note : diagnostic.getNotes())
    record(note, messages);
}

static LogicalResult run(MLIRContext &context, ModuleReader read,
                         const dwconv_compile_options *given,
                         dwconv_compilation &result) {
  Location nowhere = UnknownLoc::get(&context);
  CompileOptions options;
  OwningOpRef<ModuleOp> module;
  llvm::Error error = readOptions(given).moveInto(options);
  if (!error)
    error = read(context).moveInto(module);
  if (error)
    return emitError(nowhere) << toString(std::move(error));
  if (!module)
    return failure();
  FailureOr<std::vector<uint8_t>> bytes = compile(*module, options);
  if (failed(bytes))
    return failure();
  FailureOr<std::vector<ExportedFile>> files = exportArtifact(*bytes, context);
  if (failed(files))
    return failure();
  result.contents = std::move(*files);
  result.contents.insert(result.contents.begin(),
                         {"program.dwk", llvm::toStringRef(*bytes).str()});
  for (const auto &[name, contents] : result.contents)
    result.files.push_back({name.c_str(), contents.c_str(), contents.size()});
  return success();
}

static dwconv_status compileModule(ModuleReader read,
                                   const dwconv_compile_options *options,
                                   dwconv_compilation **out) {
  if (!out)
    return DWCONV_INVALID_ARGUMENT;
  *out = new dwconv_compilation;
  std::unique_ptr<MLIRContext> context = createContext();
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &diagnostic) {
    record(diagnostic, (*out)->messages);
  });
  return succeeded(run(*context, read, options, **out))
             ? DWCONV_OK
             : DWCONV_INVALID_ARGUMENT;
}

dwconv_status dwconv_compile_conv(const dwconv_conv_desc *conv,
                                  const dwconv_compile_options *options,
                                  dwconv_compilation **out) {
  auto build =
      [&](MLIRContext &context) -> llvm::Expected<OwningOpRef<ModuleOp>> {
    llvm::Expected<Layer> layer = readLayer(conv);
    if (!layer)
      return layer.takeError();
    llvm::Expected<LayerFunction> built = buildLayer(context, *layer);
    if (!built)
      return built.takeError();
    return std::move(built->module);
  };
  return compileModule(build, options, out);
}

dwconv_status dwconv_compile_ir(const void *ir, size_t size,
                                const dwconv_compile_options *options,
                                dwconv_compilation **out) {
  llvm::SourceMgr sources;
  auto parse =
      [&](MLIRContext &context) -> llvm::Expected<OwningOpRef<ModuleOp>> {
    if (!ir)
      return formatError("expected IR, got NULL");
    return parseBuffer(llvm::MemoryBuffer::getMemBufferCopy(
                           {static_cast<const char *>(ir), size}, "ir"),
                       sources, context);
  };
  return compileModule(parse, options, out);
}

void dwconv_compilation_destroy(dwconv_compilation *compilation) {
  delete compilation;
}

const char *dwconv_compilation_messages(const dwconv_compilation *compilation) {
  return compilation ? compilation->messages.c_str() : "";
}

const dwconv_file *
dwconv_compilation_artifact(const dwconv_compilation *compilation) {
  return compilation && !compilation->files.empty() ? compilation->files.data()
                                                    : nullptr;
}

const dwconv_file *
dwconv_compilation_file(const dwconv_compilation *compilation, size_t index) {
  const dwconv_file *artifact = dwconv_compilation_artifact(compilation);
  return artifact && index < compilation->files.size() - 1
             ? artifact + 1 + index
             : nullptr;
}
