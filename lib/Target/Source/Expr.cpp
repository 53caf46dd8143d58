// Expressions of source text, which know their type and when to take
// parentheses.

#include "Expr.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::dwconv::source {

static Kind getKind(Type element, Kind integer) {
  if (element.isFloat())
    return element.isF16() ? Kind::Half : Kind::Float;
  if (element.isInteger(1))
    return Kind::Bool;
  if (element.isInteger(8))
    return Kind::Uchar;
  return element.isInteger(16) ? Kind::Ushort : integer;
}

SourceType SourceType::get(Type type, Kind integer) {
  return {getKind(getElementTypeOrSelf(type), integer), getLaneCount(type)};
}

std::string Expr::wrap(Precedence least) const {
  return precedence < least ? "(" + text + ")" : text;
}

Expr call(const Twine &function, ArrayRef<Expr> arguments, SourceType type) {
  std::string text = (function + "(").str();
  for (const Expr &argument : arguments) {
    if (&argument == &arguments.back())
      text += argument.text;
    // WGSL would read `a < b, c > d` as the arguments of a template.
    else if (argument.type.kind == Kind::Bool)
      text += argument.wrap(Precedence::Sum) + ", ";
    else
      text += argument.text + ", ";
  }
  return {text + ")", type};
}

Expr infix(const Expr &a, StringRef symbol, const Expr &b, SourceType type) {
  using enum Precedence;
  struct Rule {
    Precedence result;
    Precedence left;
    Precedence right;
  };
  Rule rule =
      llvm::StringSwitch<Rule>(symbol)
          .Cases({"*", "/", "%"}, {Product, Product, Unary})
          .Cases({"+", "-"}, {Sum, Sum, Product})
          .Cases({"<", "<=", ">", ">=", "==", "!="}, {Comparison, Sum, Sum})
          .Case("&&", {Conjunction, Conjunction, Conjunction})
          .Case("||", {Loose, Comparison, Comparison})
          .Default({Loose, Unary, Unary});
  return {(a.wrap(rule.left) + " " + symbol + " " + b.wrap(rule.right)).str(),
          type, rule.result};
}

Expr prefix(const Twine &symbol, const Expr &x, SourceType type) {
  return {(symbol + x.wrap(Precedence::Primary)).str(), type,
          Precedence::Unary};
}

} // namespace mlir::dwconv::source
