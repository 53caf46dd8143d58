// What the source languages have in common.

#include "Syntax.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace mlir::dwconv::source {

static constexpr StringLiteral kLaneNames = "xyzw";

std::string Syntax::getName(SourceType type) const {
  if (!type.isVector())
    return words.scalars[llvm::to_underlying(type.kind)].str();
  auto [before, after] =
      words.vectors[llvm::to_underlying(type.kind)].split('#');
  return (before + Twine(type.lanes) + after).str();
}

/// Returns the shortest text that reads back as `value`, which is finite.
static std::string spellFloat(float value) {
  // The shortest text of the largest float exceeds it, which WGSL forbids.
  if (std::abs(value) == std::numeric_limits<float>::max())
    return value < 0 ? "-3.402823466e+38f" : "3.402823466e+38f";
  std::array<char, 32> buffer{};
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), buffer.data() + buffer.size(),
                                 value, std::chars_format::general)
                       .ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

static std::string spellInteger(const APInt &value, Kind kind) {
  if (kind == Kind::Bool)
    return value.isZero() ? "false" : "true";
  if (kind == Kind::Int)
    return value.isMinSignedValue() ? "(-2147483647 - 1)"
                                    : std::to_string(value.getSExtValue());
  // A large unsigned number is nearly always a mask.
  if (value.uge(0x7fff))
    return "0x" + llvm::utohexstr(value.getZExtValue(), /*LowerCase=*/true) +
           "u";
  return std::to_string(value.getZExtValue()) + "u";
}

Expr Syntax::spellScalar(Attribute value, Kind kind) {
  std::string text;
  if (auto real = dyn_cast<FloatAttr>(value)) {
    float number = real.getValue().convertToFloat();
    if (!std::isfinite(number))
      return spellNonFinite(number);
    text = spellFloat(number);
  } else {
    text = spellInteger(llvm::cast<IntegerAttr>(value).getValue(), kind);
  }
  return {
      text, {kind}, text[0] == '-' ? Precedence::Unary : Precedence::Primary};
}

Expr Syntax::spellNonFinite(float value) {
  Expr word{std::isnan(value) ? "NAN" : "INFINITY", {Kind::Float}};
  return value < 0 ? prefix("-", word, word.type) : word;
}

Expr Syntax::literal(TypedAttr value, Kind integer) {
  SourceType type = SourceType::get(value.getType(), integer);
  Expr result;
  if (auto lanes = dyn_cast<DenseElementsAttr>(value)) {
    SmallVector<Expr, 4> parts;
    for (Attribute lane : lanes.getValues<Attribute>())
      if (parts.empty() || !lanes.isSplat())
        parts.push_back(spellScalar(lane, type.kind));
    result = construct(type, parts);
  } else {
    result = spellScalar(value, type.kind);
  }
  result.constant = value;
  return result;
}

Expr Syntax::cast(const Expr &x, Kind kind) {
  if (x.type.kind == kind)
    return x;
  if (x.constant && x.type.isInteger() && x.type.with(kind).isInteger())
    return literal(x.constant, kind);
  return convert(x, kind);
}

Expr Syntax::construct(SourceType type, ArrayRef<Expr> parts) {
  return call(getName(type), parts, type);
}

Expr Syntax::extract(const Expr &vector, int64_t lane) {
  return {vector.wrap(Precedence::Primary) + "." + kLaneNames[lane],
          {vector.type.kind}};
}

Expr Syntax::convert(const Expr &x, Kind kind) {
  return construct(x.type.with(kind), x);
}

Expr Syntax::compare(const Expr &a, StringRef symbol, const Expr &b) {
  return infix(a, symbol, b, a.type.with(Kind::Bool));
}

Expr Syntax::combine(const Expr &a, StringRef symbol, const Expr &b) {
  return infix(a, symbol, b, a.type);
}

Expr Syntax::negate(const Expr &condition) {
  return prefix("!", condition, condition.type);
}

Expr Syntax::select(const Expr &condition, const Expr &yes, const Expr &no) {
  if (condition.type.isVector())
    return call(words.select, {no, yes, condition}, yes.type);
  return {condition.wrap(Precedence::Conjunction) + " ? " +
              yes.wrap(Precedence::Sum) + " : " + no.wrap(Precedence::Sum),
          yes.type, Precedence::Loose};
}

Expr Syntax::fma(const Expr &a, const Expr &b, const Expr &c) {
  return call("fma", {a, b, c}, a.type);
}

Expr Syntax::shift(const Expr &x, StringRef symbol, const Expr &count) {
  return infix(x, symbol, x.type.isVector() ? cast(count, x.type.kind) : count,
               x.type);
}

Expr Syntax::multiplyHigh(const Expr &a, const Expr &b) {
  return call(words.multiplyHigh, {a, b}, a.type);
}

Expr Syntax::unpackHalves(ArrayRef<Expr> packed) {
  SmallVector<Expr, 2> pairs;
  for (const Expr &word : packed)
    pairs.push_back(call(words.unpackHalves, word, {Kind::Float, 2}));
  return pairs.size() == 1 ? pairs.front() : construct({Kind::Float, 4}, pairs);
}

Expr Syntax::packHalves(const Expr &pair) {
  return call(words.packHalves, pair, {Kind::Uint});
}

Expr Syntax::getId(Id id, int64_t axis) {
  Expr ids{id == Id::Thread ? "local_id" : "group_id", {Kind::Uint, 3}};
  return convert(extract(ids, axis), Kind::Int);
}

Expr Syntax::read(const Resource &, const Expr &unit) { return unit; }

std::string Syntax::write(const Resource &, const Expr &unit,
                          const Expr &value) {
  return unit.text + " = " + value.text;
}

std::string Syntax::declare(const Expr &variable) {
  return getName(variable.type) + " " + variable.text;
}

bool Syntax::hasView(Kind kind, bool isShared) const {
  return llvm::any_of(signature.resources, [&](const Resource &resource) {
    return resource.isShared() == isShared &&
           llvm::any_of(resource.views, [&](const View &view) {
             return view.type.kind == kind;
           });
  });
}

void Syntax::printMembers(raw_ostream &os) const {
  for (const Parameter &parameter : signature.parameters)
    os << "  " << getName(parameter.type) << " " << parameter.name << ";\n";
}

void Syntax::printHelpers(raw_ostream &os) const {
  for (const std::string &helper : helpers)
    os << helper << "\n";
}

void Syntax::printArguments(raw_ostream &os, ArrayRef<std::string> arguments) {
  os << "(\n    " << llvm::join(arguments, ",\n    ") << ") {\n";
}

} // namespace mlir::dwconv::source
