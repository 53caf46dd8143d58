// Compiles a module to an artifact. Any number of threads may compile at once,
// each with a context of its own. Failures are reported as its diagnostics.

#ifndef DWCONV_COMPILER_COMPILE_H
#define DWCONV_COMPILER_COMPILE_H

#include "dwconv-c/Runtime.h"
#include "dwconv/Dialect/TargetSpec.h"
#include "dwconv/Transforms/Packing/Packing.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/SourceMgr.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlir::dwconv {

struct CompileOptions {
  /// The profile to compile for, or "all" for a variant for each. If empty:
  /// `target`, else the module's own target, else the portable profile.
  std::string profile;
  /// Typically a live device's, from `getDeviceTarget`.
  std::optional<TargetSpec> target;
  /// Replaces the language of whichever target is chosen.
  std::optional<Language> language;
  Packing packing = Packing::Auto;
  /// The path of a tuning database, or empty for none.
  std::string tuningDatabase;
  /// Marks every argument and result in a buffer as a `dwconv.view`.
  bool views = false;
  /// Remarks on why each schedule was chosen.
  bool explainSchedules = false;
  /// Verifies the IR after each pass.
  bool verifyEach = false;
  /// If set, sees each pass manager before it runs, to instrument it.
  std::function<LogicalResult(PassManager &)> configurePasses;
};

/// Returns a context with no threads of its own, which loads the dialects that
/// dwconv reads and writes as they are needed.
std::unique_ptr<MLIRContext> createContext();

/// Returns a file's MLIR, as bytecode or as UTF-8 text, or else null. The path
/// "-" is standard input.
std::unique_ptr<llvm::MemoryBuffer> readSource(StringRef path,
                                               MLIRContext &context);

/// Parses and verifies MLIR text or bytecode, or returns null. `sources` keeps
/// the text, for diagnostics to quote.
OwningOpRef<ModuleOp> parseFile(StringRef path, llvm::SourceMgr &sources,
                                MLIRContext &context);
OwningOpRef<ModuleOp> parseBuffer(std::unique_ptr<llvm::MemoryBuffer> buffer,
                                  llvm::SourceMgr &sources,
                                  MLIRContext &context);

/// Returns the target that describes a device, in its back end's language.
TargetSpec getDeviceTarget(const dwconv_device_info &device);

/// Sets the target, imports and packs, which leaves the ops that take
/// schedules. A caller may attach its own, and then `compile` the module.
LogicalResult prepare(ModuleOp module, const CompileOptions &options);

/// Lowers `module` in place, and returns the bytes of its artifact.
FailureOr<std::vector<uint8_t>> compile(ModuleOp module,
                                        const CompileOptions &options);

} // namespace mlir::dwconv

#endif // DWCONV_COMPILER_COMPILE_H
