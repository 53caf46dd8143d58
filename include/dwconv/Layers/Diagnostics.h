// Turns MLIR's diagnostics into errors that can be returned.

#ifndef DWCONV_LAYERS_DIAGNOSTICS_H
#define DWCONV_LAYERS_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

namespace mlir::dwconv {

/// While it lives, keeps a context's first error and drops all diagnostics.
class ErrorCollector {
public:
  explicit ErrorCollector(MLIRContext &context)
      : handler(&context, [this](Diagnostic &diagnostic) {
          if (first.empty() &&
              diagnostic.getSeverity() == DiagnosticSeverity::Error)
            first = diagnostic.str();
        }) {}

  /// Call this after a failure.
  llvm::Error takeError() { return llvm::createStringError(first); }

private:
  std::string first;
  ScopedDiagnosticHandler handler;
};

} // namespace mlir::dwconv

#endif // DWCONV_LAYERS_DIAGNOSTICS_H
