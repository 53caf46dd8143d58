// Expressions of source text, which know their type and when to take
// parentheses.

#ifndef DWCONV_LIB_TARGET_SOURCE_EXPR_H
#define DWCONV_LIB_TARGET_SOURCE_EXPR_H

#include "mlir/IR/BuiltinAttributes.h"

#include <string>

namespace mlir::dwconv::source {

/// The last three are only ever the units of buffers.
enum class Kind : uint8_t { Bool, Int, Uint, Float, Half, Ushort, Uchar };

/// A scalar or vector. Unlike MLIR's integers, these have a sign.
struct SourceType {
  /// Integers of 32 bits become `integer`.
  static SourceType get(Type type, Kind integer);

  SourceType with(Kind other) const { return {other, lanes}; }
  bool isVector() const { return lanes > 1; }
  bool isInteger() const { return kind == Kind::Int || kind == Kind::Uint; }
  bool operator==(const SourceType &) const = default;

  Kind kind = Kind::Int;
  int64_t lanes = 1;
};

/// How tightly an expression holds together, loosest first. WGSL does not rank
/// shifts and bitwise operators, so they are all `Loose`.
enum class Precedence : uint8_t {
  Loose,
  Conjunction,
  Comparison,
  Sum,
  Product,
  Unary,
  Primary
};

struct Expr {
  /// Returns the text, in parentheses if it is looser than `least`.
  std::string wrap(Precedence least) const;

  std::string text;
  SourceType type;
  Precedence precedence = Precedence::Primary;
  /// The value of a literal, which can be respelled instead of cast.
  TypedAttr constant;
  /// Whether it derives from a tensor or a user's scalar. Arithmetic on such
  /// integers may overflow; arithmetic on indices is known not to.
  bool isData = false;
  /// Whether it mentions only parameters and constants.
  bool isParametric = false;
  /// Whether it is a variable that may be assigned.
  bool isMutable = false;
};

/// `function(arguments)`
Expr call(const Twine &function, ArrayRef<Expr> arguments, SourceType type);
/// `a symbol b`, for a binary operator of C.
Expr infix(const Expr &a, StringRef symbol, const Expr &b, SourceType type);
/// `symbol x`, for a unary operator or a cast.
Expr prefix(const Twine &symbol, const Expr &x, SourceType type);

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_EXPR_H
