// Compiles MLIR to an artifact, or to kernels for an engine to launch.

#include "CompileFlags.h"
#include "llvm/ADT/StringExtras.h"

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

static LogicalResult run(MLIRContext &context, llvm::SourceMgr &sources) {
  Location nowhere = UnknownLoc::get(&context);
  if (outputPath.empty())
    return emitError(nowhere) << "expected -o or --emit-dir, got neither";
  OwningOpRef<ModuleOp> module = parseFile(inputPath, sources, context);
  if (!module)
    return failure();
  FailureOr<std::vector<uint8_t>> bytes = compile(*module, getCompileFlags());
  if (failed(bytes))
    return failure();
  // This writes a temporary file, and renames it once it is whole.
  if (llvm::Error error = llvm::writeToOutput(outputPath, [&](raw_ostream &os) {
        os << llvm::toStringRef(*bytes);
        return llvm::Error::success();
      }))
    return emitError(nowhere) << "cannot write " << toString(std::move(error));
  return success();
}

int main(int argc, char **argv) {
  parseCommandLine(argc, argv, "Compiles convolutions to GPU kernels\n",
                   category);
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, *context);
  return succeeded(run(*context, sources)) ? 0 : 1;
}
