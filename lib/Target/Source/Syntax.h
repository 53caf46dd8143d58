// What differs between the source languages. The defaults are those of C++.

#ifndef DWCONV_LIB_TARGET_SOURCE_SYNTAX_H
#define DWCONV_LIB_TARGET_SOURCE_SYNTAX_H

#include "Signature.h"
#include "llvm/Support/FormatVariadic.h"

#include <memory>
#include <set>

namespace mlir::dwconv::source {

/// The differences that are only a matter of spelling.
struct Vocabulary {
  StringRef language;
  StringRef version;
  /// By `Kind`. In a vector's name, `#` stands for its length.
  std::array<StringRef, 7> scalars;
  std::array<StringRef, 7> vectors;
  StringRef abs;
  StringRef rsqrt;
  StringRef roundEven;
  StringRef popcount;
  /// The high word of a product, where that is a function.
  StringRef multiplyHigh;
  /// Takes the false choice, the true one and a vector of conditions.
  StringRef select;
  StringRef unpackHalves;
  StringRef packHalves;
  StringRef atomicAnd;
  StringRef atomicOr;
  StringRef barrier;
  bool signedOverflowWraps = false;
  /// Whether a branch that has a barrier must also end in one. Without that,
  /// PoCL 3.1 miscompiles divergent code between the barrier and the end.
  bool barriersEndBranches = false;
};

enum class Id : uint8_t { Thread, Workgroup };

/// Spells one kernel in one language.
class Syntax {
public:
  Syntax(const Vocabulary &words, const Signature &signature)
      : words(words), signature(signature) {}
  virtual ~Syntax() = default;

  std::string getName(SourceType type) const;
  /// Spells a constant. An integer becomes a literal of kind `integer`.
  Expr literal(TypedAttr value, Kind integer);
  /// Returns `x` as `kind`, converting it only if it must.
  Expr cast(const Expr &x, Kind kind);

  /// Makes a vector from its parts, or from one scalar.
  virtual Expr construct(SourceType type, ArrayRef<Expr> parts);
  virtual Expr extract(const Expr &vector, int64_t lane);
  /// Converts each lane's value. Between integers, the bits stay the same.
  virtual Expr convert(const Expr &x, Kind kind);
  virtual Expr bitcast(const Expr &x, Kind kind) = 0;
  virtual Expr compare(const Expr &a, StringRef symbol, const Expr &b);
  /// `symbol` is `&&` or `||`.
  virtual Expr combine(const Expr &a, StringRef symbol, const Expr &b);
  virtual Expr negate(const Expr &condition);
  virtual Expr select(const Expr &condition, const Expr &yes, const Expr &no);
  virtual Expr fma(const Expr &a, const Expr &b, const Expr &c);
  virtual Expr shift(const Expr &x, StringRef symbol, const Expr &count);
  virtual Expr multiplyHigh(const Expr &a, const Expr &b);
  virtual Expr unpackHalves(ArrayRef<Expr> packed);
  virtual Expr packHalves(const Expr &pair);
  virtual Expr getId(Id id, int64_t axis);

  virtual Expr read(const Resource &buffer, const Expr &unit);
  virtual std::string write(const Resource &buffer, const Expr &unit,
                            const Expr &value);
  /// Returns `word` as the atomic functions take it.
  virtual Expr passToAtomic(const Expr &word) { return word; }
  virtual Expr loadTexel(const Expr &image, ArrayRef<Expr> coordinates) = 0;
  virtual std::string storeTexel(const Expr &image, ArrayRef<Expr> coordinates,
                                 const Expr &value) = 0;

  /// Returns a variable's declaration, up to its `=`.
  virtual std::string declare(const Expr &variable);
  /// Prints all that comes before the kernel's first statement. Call it last,
  /// when the body has asked for its helpers.
  virtual void printOpening(raw_ostream &os) = 0;
  /// The optional features that the opening asks for.
  virtual Feature getFeatures() const { return Feature::None; }

  const Vocabulary &words;

protected:
  /// Spells an infinity or a NaN.
  virtual Expr spellNonFinite(float value);

  Expr constructVector(Kind kind, ArrayRef<Expr> lanes) {
    return construct({kind, std::ssize(lanes)}, lanes);
  }
  /// Whether a binding (or else a shared array) has a view of this kind.
  bool hasView(Kind kind, bool isShared) const;
  /// Prints the parameters, each as a line `type name;`.
  void printMembers(raw_ostream &os) const;
  void printHelpers(raw_ostream &os) const;
  /// Prints a function's arguments in parentheses, one to a line.
  static void printArguments(raw_ostream &os, ArrayRef<std::string> arguments);

  static constexpr SourceType kTexel = {Kind::Float, 4};

  const Signature &signature;
  /// The text of each function that the body calls.
  std::set<std::string> helpers;

private:
  Expr spellScalar(Attribute value, Kind kind);
};

std::unique_ptr<Syntax> createGlslSyntax(const Signature &signature);
std::unique_ptr<Syntax> createMslSyntax(const Signature &signature);
std::unique_ptr<Syntax> createOpenCLSyntax(const Signature &signature);
std::unique_ptr<Syntax> createWgslSyntax(const Signature &signature);

} // namespace mlir::dwconv::source

#endif // DWCONV_LIB_TARGET_SOURCE_SYNTAX_H
