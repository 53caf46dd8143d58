// The names and formulas that the manifest and the launch header share.

#ifndef DWCONV_LIB_COMPILER_EXPORT_SPELLING_H
#define DWCONV_LIB_COMPILER_EXPORT_SPELLING_H

#include "dwconv/Artifact/Artifact.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::dwconv {

std::string getKernelFileName(const artifact::ArtifactT &artifact,
                              size_t index);
std::string getConstantFileName(size_t index);

/// Spells one function's expressions. A long part is given a name, so that a
/// chain of layers takes text in proportion to its length.
class Formulas {
public:
  enum class Syntax : uint8_t { Infix, C };

  struct Definition {
    std::string name;
    std::string formula;
  };

  Formulas(ArrayRef<artifact::Expr> table, ArrayRef<std::string> symbols,
           Syntax syntax)
      : table(table), symbols(symbols), syntax(syntax) {}

  std::string spell(artifact::ExprId id);
  /// The names used so far, each after those that it uses.
  ArrayRef<Definition> getDefinitions() const { return definitions; }

private:
  std::string spellOperand(artifact::ExprId id);
  std::string spellBinary(const artifact::Expr &expr);

  ArrayRef<artifact::Expr> table;
  ArrayRef<std::string> symbols;
  Syntax syntax;
  std::vector<Definition> definitions;
  DenseMap<artifact::ExprId, std::string> names;
};

std::string writeManifest(const artifact::ArtifactT &artifact);
std::string writeLaunchHeader(const artifact::ArtifactT &artifact,
                              MLIRContext &context);

} // namespace mlir::dwconv

#endif // DWCONV_LIB_COMPILER_EXPORT_SPELLING_H
