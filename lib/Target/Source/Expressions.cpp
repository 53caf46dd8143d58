// Spells each op that has no effect as an expression of its operands. Integers
// get a sign here: an op that does not care keeps that of its operands.

#include "Expressions.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dwconv::source {

using MaybeExpr = std::optional<Expr>;
using Switch = TypeSwitch<Operation *, MaybeExpr>;

/// Returns the constant in each lane of `x`, if they are all the same.
static TypedAttr getSplat(const Expr &x) {
  if (auto lanes = dyn_cast_if_present<SplatElementsAttr>(x.constant))
    return cast<TypedAttr>(lanes.getSplatValue<Attribute>());
  return x.type.isVector() ? TypedAttr() : x.constant;
}

/// Returns the kind that takes the fewest casts to bring `operands` to.
static Kind getCommonKind(ArrayRef<Expr> operands) {
  if (!operands.front().type.isInteger())
    return operands.front().type.kind;
  bool anySigned = false;
  bool anyUnsigned = false;
  bool anyData = false;
  for (const Expr &operand : operands) {
    if (!operand.constant)
      (operand.type.kind == Kind::Int ? anySigned : anyUnsigned) = true;
    anyData |= operand.isData;
  }
  return anyUnsigned && (anyData || !anySigned) ? Kind::Uint : Kind::Int;
}

namespace {

class Speller {
public:
  Speller(ArrayRef<Expr> operands, Syntax &syntax)
      : operands(operands), syntax(syntax) {}

  MaybeExpr spellFloatOp(Operation *op);
  MaybeExpr spellIntegerOp(Operation *op);
  MaybeExpr spellLogicOp(Operation *op);
  MaybeExpr spellConversion(Operation *op);
  MaybeExpr spellOtherOp(Operation *op);

  /// Spells an add, subtract or multiply, which MLIR defines to wrap.
  Expr wrapping(StringRef symbol);
  Expr multiplyHigh(Kind kind) {
    return syntax.multiplyHigh(get(0, kind), get(1, kind));
  }

private:
  Expr get(size_t index, Kind kind) {
    return syntax.cast(operands[index], kind);
  }
  SmallVector<Expr, 4> getAll(Kind kind) {
    return llvm::map_to_vector<4>(
        operands, [&](const Expr &each) { return syntax.cast(each, kind); });
  }
  Expr function(StringRef name, Kind kind = Kind::Float) {
    return call(name, getAll(kind), operands.front().type.with(kind));
  }
  Expr bitwise(StringRef symbol) {
    Kind kind = getCommonKind(operands);
    return infix(get(0, kind), symbol, get(1, kind),
                 operands[0].type.with(kind));
  }
  Expr shift(StringRef symbol, Kind kind) {
    return syntax.shift(get(0, kind), symbol, operands[1]);
  }
  Expr compare(StringRef symbol, Kind kind) {
    return syntax.compare(get(0, kind), symbol, get(1, kind));
  }
  /// Indices are all signed, which saves a cast at each of their uses.
  Expr asIndex(const Expr &x) {
    return operands.front().isData ? x : syntax.cast(x, Kind::Int);
  }
  Expr arithmetic(StringRef symbol, Kind kind = Kind::Float);
  Expr compareIntegers(arith::CmpIPredicate predicate);
  MaybeExpr compareFloats(arith::CmpFPredicate predicate);

  ArrayRef<Expr> operands;
  Syntax &syntax;
};

} // namespace

Expr Speller::arithmetic(StringRef symbol, Kind kind) {
  SmallVector<Expr, 4> terms = getAll(kind);
  SourceType type = terms[0].type;
  // Every language spreads a scalar over the lanes of the other operand.
  if (TypedAttr right = getSplat(terms[1]))
    terms[1] = syntax.literal(right, kind);
  else if (TypedAttr left = getSplat(terms[0]))
    terms[0] = syntax.literal(left, kind);
  if (symbol == "*" && terms[1].text == "-1")
    return prefix("-", terms[0], type);
  if (symbol == "+" && terms[1].precedence == Precedence::Unary &&
      terms[1].text.front() == '-')
    return infix(terms[0], "-", {terms[1].text.substr(1)}, type);
  return infix(terms[0], symbol, terms[1], type);
}

Expr Speller::wrapping(StringRef symbol) {
  bool mayOverflow = operands[0].isData || operands[1].isData;
  Kind kind = mayOverflow && !syntax.words.signedOverflowWraps
                  ? Kind::Uint
                  : getCommonKind(operands);
  return arithmetic(symbol, kind);
}

Expr Speller::compareIntegers(arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  switch (predicate) {
  case eq:
    return compare("==", getCommonKind(operands));
  case ne:
    return compare("!=", getCommonKind(operands));
  case slt:
  case ult:
    return compare("<", predicate == slt ? Kind::Int : Kind::Uint);
  case sle:
  case ule:
    return compare("<=", predicate == sle ? Kind::Int : Kind::Uint);
  case sgt:
  case ugt:
    return compare(">", predicate == sgt ? Kind::Int : Kind::Uint);
  case sge:
  case uge:
    return compare(">=", predicate == sge ? Kind::Int : Kind::Uint);
  }
  llvm_unreachable("unknown predicate");
}

MaybeExpr Speller::compareFloats(arith::CmpFPredicate predicate) {
  using enum arith::CmpFPredicate;
  switch (predicate) {
  case OEQ:
    return compare("==", Kind::Float);
  case UNE:
    return compare("!=", Kind::Float);
  case OLT:
    return compare("<", Kind::Float);
  case OLE:
    return compare("<=", Kind::Float);
  case OGT:
    return compare(">", Kind::Float);
  case OGE:
    return compare(">=", Kind::Float);
  default:
    return std::nullopt;
  }
}

MaybeExpr Speller::spellFloatOp(Operation *op) {
  const Vocabulary &words = syntax.words;
  return Switch(op)
      .Case([&](math::FmaOp) {
        return syntax.fma(operands[0], operands[1], operands[2]);
      })
      .Case([&](arith::AddFOp) { return arithmetic("+"); })
      .Case([&](arith::SubFOp) { return arithmetic("-"); })
      .Case([&](arith::MulFOp) { return arithmetic("*"); })
      .Case([&](arith::DivFOp) { return arithmetic("/"); })
      .Case([&](arith::NegFOp) {
        return prefix("-", operands[0], operands[0].type);
      })
      .Case([&](math::AbsFOp) { return function(words.abs); })
      .Case([&](math::Exp2Op) { return function("exp2"); })
      .Case([&](math::FloorOp) { return function("floor"); })
      .Case([&](math::Log2Op) { return function("log2"); })
      .Case([&](math::RoundEvenOp) { return function(words.roundEven); })
      .Case([&](math::RsqrtOp) { return function(words.rsqrt); })
      .Case([&](math::SqrtOp) { return function("sqrt"); })
      .Default(std::nullopt);
}

MaybeExpr Speller::spellIntegerOp(Operation *op) {
  using enum Kind;
  return Switch(op)
      .Case([&](arith::AddIOp) { return wrapping("+"); })
      .Case([&](arith::SubIOp) { return wrapping("-"); })
      .Case([&](arith::MulIOp) { return wrapping("*"); })
      .Case([&](arith::DivSIOp) { return arithmetic("/", Int); })
      .Case([&](arith::DivUIOp) { return asIndex(arithmetic("/", Uint)); })
      .Case([&](arith::RemUIOp) { return asIndex(arithmetic("%", Uint)); })
      .Case([&](arith::MinSIOp) { return function("min", Int); })
      .Case([&](arith::MaxSIOp) { return function("max", Int); })
      .Case([&](arith::MinUIOp) { return asIndex(function("min", Uint)); })
      .Case([&](arith::MaxUIOp) { return function("max", Uint); })
      .Case([&](arith::AndIOp) { return bitwise("&"); })
      .Case([&](arith::OrIOp) { return bitwise("|"); })
      .Case([&](arith::XOrIOp) { return bitwise("^"); })
      .Case([&](arith::ShLIOp) { return shift("<<", Uint); })
      .Case([&](arith::ShRUIOp) { return shift(">>", Uint); })
      .Case([&](arith::ShRSIOp) { return shift(">>", Int); })
      .Case([&](math::CtPopOp) { return function(syntax.words.popcount, Int); })
      .Default(std::nullopt);
}

MaybeExpr Speller::spellLogicOp(Operation *op) {
  return Switch(op)
      .Case([&](arith::CmpIOp test) {
        return compareIntegers(test.getPredicate());
      })
      .Case([&](arith::CmpFOp test) {
        return compareFloats(test.getPredicate());
      })
      .Case([&](arith::AndIOp) {
        return syntax.combine(operands[0], "&&", operands[1]);
      })
      .Case([&](arith::OrIOp) {
        return syntax.combine(operands[0], "||", operands[1]);
      })
      .Case([&](arith::XOrIOp) {
        auto flag = dyn_cast_if_present<BoolAttr>(getSplat(operands[1]));
        return flag && flag.getValue() ? syntax.negate(operands[0])
                                       : compare("!=", Kind::Bool);
      })
      .Default(std::nullopt);
}

MaybeExpr Speller::spellConversion(Operation *op) {
  using enum Kind;
  return Switch(op)
      .Case<arith::IndexCastOp, arith::IndexCastUIOp>(
          [&](auto) { return operands[0]; })
      .Case([&](arith::SIToFPOp) { return syntax.convert(get(0, Int), Float); })
      .Case(
          [&](arith::UIToFPOp) { return syntax.convert(get(0, Uint), Float); })
      .Case([&](arith::FPToSIOp) { return syntax.convert(operands[0], Int); })
      .Case([&](arith::FPToUIOp) { return syntax.convert(operands[0], Uint); })
      .Case([&](arith::BitcastOp bitcast) {
        SourceType type = SourceType::get(bitcast.getType(), Uint);
        return type.isInteger() == operands[0].type.isInteger()
                   ? operands[0]
                   : syntax.bitcast(operands[0], type.kind);
      })
      .Case([&](UnpackHalvesOp) { return syntax.unpackHalves(getAll(Uint)); })
      .Case([&](PackHalvesOp) {
        return syntax.packHalves(syntax.construct({Float, 2}, operands));
      })
      .Default(std::nullopt);
}

MaybeExpr Speller::spellOtherOp(Operation *op) {
  auto getId = [&](Id id, gpu::Dimension axis) {
    return syntax.getId(id, llvm::to_underlying(axis));
  };
  return Switch(op)
      .Case([&](arith::ConstantOp constant) {
        return syntax.literal(constant.getValue(), Kind::Int);
      })
      .Case([&](arith::SelectOp) {
        Kind kind = getCommonKind(operands.drop_front());
        return syntax.select(operands[0], get(1, kind), get(2, kind));
      })
      .Case<vector::FromElementsOp, vector::BroadcastOp>([&](auto vector) {
        Kind kind = getCommonKind(operands);
        return syntax.construct({kind, getLaneCount(vector.getType())},
                                getAll(kind));
      })
      .Case([&](vector::ExtractOp extract) -> MaybeExpr {
        ArrayRef<int64_t> position = extract.getStaticPosition();
        if (position.size() != 1 || position.front() < 0)
          return std::nullopt;
        return syntax.extract(operands[0], position.front());
      })
      .Case([&](gpu::ThreadIdOp id) {
        return getId(Id::Thread, id.getDimension());
      })
      .Case([&](gpu::BlockIdOp id) {
        return getId(Id::Workgroup, id.getDimension());
      })
      .Default(std::nullopt);
}

SmallVector<Expr, 1> spellResults(Operation *op, ArrayRef<Expr> operands,
                                  Syntax &syntax) {
  Speller speller(operands, syntax);
  if (isa<arith::MulSIExtendedOp, arith::MulUIExtendedOp>(op))
    return {speller.wrapping("*"),
            speller.multiplyHigh(isa<arith::MulSIExtendedOp>(op) ? Kind::Int
                                                                 : Kind::Uint)};
  if (op->getNumResults() != 1)
    return {};

  Kind kind = SourceType::get(op->getResult(0).getType(), Kind::Int).kind;
  MaybeExpr result = kind == Kind::Bool  ? speller.spellLogicOp(op)
                     : kind == Kind::Int ? speller.spellIntegerOp(op)
                                         : speller.spellFloatOp(op);
  if (!result)
    result = speller.spellOtherOp(op);
  if (!result)
    result = speller.spellConversion(op);
  if (!result)
    return {};
  return {std::move(*result)};
}

} // namespace mlir::dwconv::source
