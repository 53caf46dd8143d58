// Spells an artifact out as files, and names them and its formulas.

#include "dwconv/Compiler/Export.h"
#include "Spelling.h"
#include "dwconv/Artifact/Expressions.h"
#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::dwconv;
using artifact::ExprOp;

/// The length past which a formula is given a name.
static constexpr size_t kMaxFormulaLength = 72;

std::string dwconv::getKernelFileName(const artifact::ArtifactT &artifact,
                                      size_t index) {
  static constexpr std::array kExtensions = {"spv", "metal", "wgsl", "cl",
                                             "comp"};
  const artifact::KernelT &kernel = *artifact.kernels[index];
  return llvm::formatv("kernel{0}_{1}.{2}", index, toIdentifier(kernel.entry),
                       kExtensions[llvm::to_underlying(kernel.language)]);
}

std::string dwconv::getConstantFileName(size_t index) {
  return llvm::formatv("constant{0}.bin", index);
}

/// Returns the operator for `op`, or nothing if it is spelled as a call.
static StringRef getOperator(ExprOp op) {
  switch (op) {
  case ExprOp::Add:
    return "+";
  case ExprOp::Sub:
    return "-";
  case ExprOp::Mul:
    return "*";
  case ExprOp::FloorDiv:
    return "//";
  case ExprOp::Mod:
    return "%";
  case ExprOp::Eq:
    return "==";
  case ExprOp::Ge:
    return ">=";
  case ExprOp::And:
    return "and";
  default:
    return {};
  }
}

std::string Formulas::spellOperand(artifact::ExprId id) {
  std::string formula = spell(id);
  bool isBare = names.contains(id) || getOperator(table[id].op()).empty();
  return isBare ? formula : "(" + formula + ")";
}

std::string Formulas::spellBinary(const artifact::Expr &expr) {
  StringRef infix = syntax == Syntax::C ? "" : getOperator(expr.op());
  auto spellSide = infix.empty() ? &Formulas::spell : &Formulas::spellOperand;
  std::string lhs = (this->*spellSide)(expr.lhs());
  std::string rhs = (this->*spellSide)(expr.rhs());
  if (!infix.empty())
    return llvm::formatv("{0} {1} {2}", lhs, infix, rhs);
  return llvm::formatv("{0}{1}({2}, {3})", syntax == Syntax::C ? "dwk_" : "",
                       StringRef(EnumNameExprOp(expr.op())).lower(), lhs, rhs);
}

std::string Formulas::spell(artifact::ExprId id) {
  const artifact::Expr &expr = table[id];
  if (expr.op() == ExprOp::Constant)
    return std::to_string(expr.value());
  if (expr.op() == ExprOp::Symbol)
    return (syntax == Syntax::C ? "sizes->" : "") + symbols[expr.value()];
  if (auto found = names.find(id); found != names.end())
    return found->second;
  std::string formula = spellBinary(expr);
  if (formula.size() <= kMaxFormulaLength)
    return formula;
  definitions.push_back({"t" + std::to_string(definitions.size()), formula});
  return names[id] = definitions.back().name;
}

FailureOr<std::vector<ExportedFile>>
dwconv::exportArtifact(ArrayRef<uint8_t> bytes, MLIRContext &context) {
  std::string fault;
  std::unique_ptr<artifact::ArtifactT> read =
      artifact::deserialize(bytes, fault);
  if (!read)
    return emitError(UnknownLoc::get(&context)) << fault;
  const artifact::ArtifactT &artifact = *read;
  std::vector<ExportedFile> files;
  for (auto [index, kernel] : llvm::enumerate(artifact.kernels))
    files.push_back({getKernelFileName(artifact, index),
                     llvm::toStringRef(kernel->code).str()});
  for (auto [index, constant] : llvm::enumerate(artifact.constants))
    files.push_back(
        {getConstantFileName(index), llvm::toStringRef(constant->data).str()});
  files.push_back({"launch.h", writeLaunchHeader(artifact, context)});
  files.push_back({"manifest.json", writeManifest(artifact)});
  return files;
}
