// Compiles MLIR to an artifact, or to kernels for an engine to launch.

#include "CompileFlags.h"
#include "dwconv/Compiler/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

static cl::OptionCategory category("dwconv-compile");
static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<FILE.mlir or ->"),
                                      cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("OUT.dwk"),
                                       cl::desc("The artifact to write"),
                                       cl::cat(category));
static cl::opt<std::string>
    emitDir("emit-dir", cl::value_desc("folder"),
            cl::desc("Write each kernel, manifest.json and launch.h there"),
            cl::cat(category));

/// The file is either replaced whole or left as it was.
static LogicalResult writeFile(const Twine &path, StringRef contents,
                               Location loc) {
  if (llvm::sys::fs::equivalent(path, inputPath))
    return emitError(loc)
           << "expected to write a file other than the input, got '" << path
           << "'";
  llvm::Error error = llvm::writeToOutput(path.str(), [&](raw_ostream &os) {
    os << contents;
    return llvm::Error::success();
  });
  if (error)
    return emitError(loc) << "cannot write " << toString(std::move(error));
  return success();
}

static LogicalResult writeFolder(ArrayRef<uint8_t> bytes, Location loc) {
  FailureOr<std::vector<ExportedFile>> files =
      exportArtifact(bytes, *loc.getContext());
  if (failed(files))
    return failure();
  if (std::error_code error = llvm::sys::fs::create_directories(emitDir))
    return emitError(loc) << "cannot create '" << emitDir
                          << "': " << error.message();
  for (const ExportedFile &file : *files)
    if (failed(writeFile(emitDir + "/" + file.name, file.contents, loc)))
      return failure();
  return success();
}

static LogicalResult run(MLIRContext &context, llvm::SourceMgr &sources) {
  Location nowhere = UnknownLoc::get(&context);
  if (outputPath.empty() && emitDir.empty())
    return emitError(nowhere) << "expected -o or --emit-dir, got neither";
  OwningOpRef<ModuleOp> module = parseFile(inputPath, sources, context);
  if (!module)
    return failure();
  FailureOr<std::vector<uint8_t>> bytes = compile(*module, getCompileFlags());
  if (failed(bytes) ||
      (!emitDir.empty() && failed(writeFolder(*bytes, nowhere))))
    return failure();
  return outputPath.empty()
             ? success()
             : writeFile(outputPath, llvm::toStringRef(*bytes), nowhere);
}

int main(int argc, char **argv) {
  llvm::InitLLVM process(argc, argv);
  parseCommandLine(argc, argv, "Compiles convolutions to GPU kernels\n",
                   category);
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, *context);
  return succeeded(run(*context, sources)) ? 0 : 1;
}
