// The flags that dwconv-compile, dwconv-run and dwconv-bench share. A tool gets
// them by linking DWConvCompileFlags.

#ifndef DWCONV_TOOLS_COMMON_COMPILEFLAGS_H
#define DWCONV_TOOLS_COMMON_COMPILEFLAGS_H

#include "dwconv/Compiler/Compile.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::dwconv {

/// Parses the command line, or exits with status 1. `--help` lists the flags of
/// `toolFlags` and the compile flags.
void parseCommandLine(int argc, char **argv, StringRef overview,
                      llvm::cl::OptionCategory &toolFlags);

/// The options that the command line asks for. `target` is left unset.
CompileOptions getCompileFlags();

/// While it lives, prints a context's diagnostics to standard error, quoting
/// `sources`. Remarks are printed only under `--remarks`.
class DiagnosticPrinter {
public:
  DiagnosticPrinter(llvm::SourceMgr &sources, MLIRContext &context);

private:
  SourceMgrDiagnosticHandler printer;
  ScopedDiagnosticHandler remarkFilter;
};

} // namespace mlir::dwconv

#endif // DWCONV_TOOLS_COMMON_COMPILEFLAGS_H
