// The algebra of a kernel's integers.

#include "Index.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

using NodeKind = IndexNode::Kind;
using Term = IndexNode::Term;

/// Ranges saturate here: far past any 32-bit value, and far from overflow.
static constexpr int64_t kUnbounded = int64_t(1) << 48;

static int64_t multiplyBounds(int64_t a, int64_t b) {
  int64_t product = 0;
  if (llvm::MulOverflow(a, b, product))
    return (a < 0) == (b < 0) ? kUnbounded : -kUnbounded;
  return std::clamp(product, -kUnbounded, kUnbounded);
}

static Interval multiplyRanges(Interval a, Interval b) {
  auto [least, most] =
      std::minmax({multiplyBounds(a.min, b.min), multiplyBounds(a.min, b.max),
                   multiplyBounds(a.max, b.min), multiplyBounds(a.max, b.max)});
  return {least, most};
}

static ArrayRef<Term> getTerms(Index index) {
  return index.getSum() ? ArrayRef(index.getSum()->terms) : ArrayRef<Term>();
}

static Index getSum(ArrayRef<Term> terms) {
  return terms.empty() ? Index() : terms.front().value->arena->getSum(terms);
}

const IndexNode *IndexArena::add(IndexNode node) {
  node.id = nodes.size();
  node.arena = this;
  return &nodes.emplace_back(std::move(node));
}

Index IndexArena::addLeaf(IndexNode leaf) {
  return getSum(Term{add(std::move(leaf)), 1});
}

const IndexNode *IndexArena::intern(IndexNode node) {
  SmallVector<int64_t, 12> key = {static_cast<int64_t>(node.kind)};
  auto addOperand = [&](const IndexNode *operand, int64_t number) {
    key.append({operand ? int64_t(operand->id) : -1, number});
    node.depth = std::max(node.depth, operand ? operand->depth : 0);
  };
  for (Term term : node.terms)
    addOperand(term.value, term.factor);
  if (node.terms.empty())
    for (Index operand : {node.lhs, node.rhs})
      addOperand(operand.getSum(), operand.getOffset());
  const IndexNode *&found = known[std::move(key)];
  if (!found)
    found = add(std::move(node));
  return found;
}

Index IndexArena::getSum(ArrayRef<Term> terms) {
  IndexNode sum{.kind = NodeKind::Sum,
                .terms = SmallVector<Term, 2>(terms),
                .range = {0, 0}};
  for (Term term : terms) {
    Interval range =
        multiplyRanges(term.value->range, {term.factor, term.factor});
    sum.range = {sum.range.min + range.min, sum.range.max + range.max};
  }
  return {intern(std::move(sum)), 0};
}

/// Interns an operation with at least one operand that is not constant.
static const IndexNode *makeNode(NodeKind kind, Index lhs, Index rhs,
                                 Interval range = {0, 1},
                                 std::optional<Index> bound = std::nullopt) {
  IndexArena *arena = (lhs.getSum() ? lhs : rhs).getSum()->arena;
  return arena->intern(
      {.kind = kind, .lhs = lhs, .rhs = rhs, .range = range, .bound = bound});
}

static Index toIndex(const IndexNode *node) { return getSum(Term{node, 1}); }

Interval Index::getRange() const {
  return sum ? Interval{sum->range.min + offset, sum->range.max + offset}
             : Interval{offset, offset};
}

int64_t Index::getDivisor() const {
  int64_t divisor = std::abs(offset);
  for (Term term : getTerms(*this))
    divisor = std::gcd(divisor, term.factor);
  return divisor;
}

AffineExpr Index::toAffine(MLIRContext *context) const {
  auto convert = [&](const IndexNode &node) {
    if (node.symbol)
      return getAffineSymbolExpr(*node.symbol, context);
    assert(
        (node.kind == NodeKind::Product || node.kind == NodeKind::Quotient) &&
        "not an affine operation");
    AffineExpr lhs = node.lhs.toAffine(context);
    AffineExpr rhs = node.rhs.toAffine(context);
    return node.kind == NodeKind::Product ? lhs * rhs : lhs.floorDiv(rhs);
  };
  AffineExpr result = getAffineConstantExpr(offset, context);
  for (Term term : getTerms(*this))
    result = result + convert(*term.value) * term.factor;
  return result;
}

Index tiling::operator+(Index lhs, Index rhs) {
  int64_t offset = lhs.getOffset() + rhs.getOffset();
  if (!lhs.getSum() || !rhs.getSum())
    return {lhs.getSum() ? lhs.getSum() : rhs.getSum(), offset};
  SmallVector<Term> terms(getTerms(lhs));
  for (Term term : getTerms(rhs)) {
    auto *place = llvm::lower_bound(terms, term, [](Term a, Term b) {
      return std::pair(a.value->depth, a.value->id) <
             std::pair(b.value->depth, b.value->id);
    });
    if (place == terms.end() || place->value != term.value)
      terms.insert(place, term);
    else if (place->factor == -term.factor)
      terms.erase(place);
    else
      place->factor += term.factor;
  }
  return {getSum(terms).getSum(), offset};
}

Index tiling::operator-(Index lhs, Index rhs) { return lhs + rhs * -1; }

/// Multiplies by `numerator / denominator`, which must leave whole numbers.
static Index scale(Index index, int64_t numerator, int64_t denominator = 1) {
  if (numerator == 0 || numerator == denominator)
    return numerator ? index : 0;
  SmallVector<Term> terms(getTerms(index));
  for (Term &term : terms)
    term.factor = term.factor / denominator * numerator;
  return {getSum(terms).getSum(), index.getOffset() / denominator * numerator};
}

Index tiling::operator*(Index lhs, Index rhs) {
  Index linear = scale(lhs, rhs.getOffset()) +
                 scale(rhs.getVariablePart(), lhs.getOffset());
  if (!lhs.getSum() || !rhs.getSum())
    return linear;
  int64_t left = lhs.getVariablePart().getDivisor();
  int64_t right = rhs.getVariablePart().getDivisor();
  Index a = scale(lhs.getVariablePart(), 1, left);
  Index b = scale(rhs.getVariablePart(), 1, right);
  const IndexNode *product = makeNode(
      NodeKind::Product, a, b, multiplyRanges(a.getRange(), b.getRange()));
  return linear + scale(toIndex(product), left * right);
}

namespace {

/// A value as `whole * divisor + rest * common + spare`, where `rest` is not
/// negative and is what remains to be divided, by `divisor / common`.
struct Division {
  Index whole;
  Index rest;
  int64_t common;
  int64_t spare;
};

} // namespace

static Division splitForDivision(Index value, int64_t divisor) {
  SmallVector<Term> multiples, others;
  for (Term term : getTerms(value))
    (term.factor % divisor == 0 ? multiples : others).push_back(term);
  Index rest = getSum(others) + value.getOffset();
  // Kernels divide without sign. No coordinate lies further below zero than
  // this.
  constexpr int64_t kLeast = -(int64_t(1) << 30);
  int64_t carry = llvm::divideFloorSigned(
      others.empty() ? value.getOffset()
                     : std::max(rest.getRange().min, kLeast),
      divisor);
  rest = rest - carry * divisor;
  int64_t common = std::gcd(rest.getVariablePart().getDivisor(), divisor);
  int64_t spare = llvm::mod(rest.getOffset(), common);
  return {scale(getSum(multiples), 1, divisor) + carry,
          scale(rest - spare, 1, common), common, spare};
}

Index tiling::floorDiv(Index value, Index divisor) {
  if (value == 0)
    return 0;
  if (divisor.getSum())
    return toIndex(makeNode(NodeKind::Quotient, value, divisor,
                            {0, value.getRange().max}));
  auto [whole, rest, common, spare] =
      splitForDivision(value, divisor.getOffset());
  int64_t by = divisor.getOffset() / common;
  int64_t most = rest.getRange().max / by;
  return most == 0
             ? whole
             : whole +
                   toIndex(makeNode(NodeKind::Quotient, rest, by, {0, most}));
}

Index tiling::floorMod(Index value, Index divisor) {
  if (value == 0)
    return 0;
  if (divisor.getSum())
    return toIndex(makeNode(NodeKind::Remainder, value, divisor,
                            {0, divisor.getRange().max - 1}, divisor));
  auto [whole, rest, common, spare] =
      splitForDivision(value, divisor.getOffset());
  int64_t by = divisor.getOffset() / common;
  if (rest.getRange().max >= by)
    rest = toIndex(makeNode(NodeKind::Remainder, rest, by, {0, by - 1}));
  return rest * common + spare;
}

/// Whether `value` is positive, by its range or by the bounds of its terms.
static bool isPositive(Index value, int steps = 3) {
  if (value.getRange().min > 0)
    return true;
  if (steps == 0 || value.getRange().max <= 0)
    return false;
  return llvm::any_of(getTerms(value), [&](Term term) {
    const IndexNode &node = *term.value;
    if (term.factor > 0)
      return false;
    auto replaced = [&](Index most) { return value - getSum(term) + most; };
    if (node.bound && node.bound->getSum())
      return isPositive(replaced((*node.bound - 1) * term.factor), steps - 1);
    // k * (x / k) <= x.
    std::optional<int64_t> by = node.rhs.getConstant();
    return node.kind == NodeKind::Quotient && by && term.factor % *by == 0 &&
           isPositive(replaced(node.lhs * (term.factor / *by)), steps - 1);
  });
}

static bool isAtMost(Index lhs, Index rhs) { return isPositive(rhs - lhs + 1); }

/// Makes a minimum or maximum that keeps the alignment of its operands.
static Index choose(NodeKind kind, Index lhs, Index rhs, Interval range) {
  int64_t common = std::gcd(lhs.getDivisor(), rhs.getDivisor());
  range = {llvm::divideFloorSigned(range.min, common),
           llvm::divideCeilSigned(range.max, common)};
  return toIndex(makeNode(kind, scale(lhs, 1, common), scale(rhs, 1, common),
                          range)) *
         common;
}

Index tiling::min(Index lhs, Index rhs) {
  if (isAtMost(lhs, rhs))
    return lhs;
  if (isAtMost(rhs, lhs))
    return rhs;
  Interval a = lhs.getRange(), b = rhs.getRange();
  return choose(NodeKind::Min, lhs, rhs,
                {std::min(a.min, b.min), std::min(a.max, b.max)});
}

Index tiling::max(Index lhs, Index rhs) {
  if (isAtMost(rhs, lhs))
    return lhs;
  if (isAtMost(lhs, rhs))
    return rhs;
  Interval a = lhs.getRange(), b = rhs.getRange();
  return choose(NodeKind::Max, lhs, rhs,
                {std::max(a.min, b.min), std::max(a.max, b.max)});
}

Index tiling::confine(Index value, Index last) {
  if (last == 0)
    return 0;
  if (value.getRange().min >= 0)
    return min(value, last);
  if (value.getRange().max < 0 || isAtMost(value, last))
    return max(value, 0);
  // Without sign, a negative value is too large, so one operation does both
  // ends.
  return choose(NodeKind::UnsignedMin, value, last, {0, last.getRange().max});
}

Condition tiling::isLess(Index lhs, Index rhs) {
  if (isPositive(rhs - lhs))
    return true;
  if (isAtMost(rhs, lhs))
    return false;
  // Constants go to the side that is cheaper to compute.
  if (lhs.getSum())
    return Condition(
        makeNode(NodeKind::Less, lhs.getVariablePart(), rhs - lhs.getOffset()));
  return Condition(
      makeNode(NodeKind::Less, lhs - rhs.getOffset(), rhs.getVariablePart()));
}

Condition tiling::isWithin(Index value, Index extent) {
  if (extent == 0)
    return false;
  Condition above = isLess(-1, value);
  Condition below = isLess(value, extent);
  if (above.getNode() && below.getNode())
    return Condition(makeNode(NodeKind::UnsignedLess, value, extent));
  return above & below;
}

Condition tiling::isMultiple(Index value, int64_t divisor) {
  return isLess(floorMod(value, divisor), 1);
}

Condition tiling::operator&(Condition lhs, Condition rhs) {
  if (lhs.isFalse() || rhs.isTrue() || lhs == rhs)
    return lhs;
  if (rhs.isFalse() || lhs.isTrue())
    return rhs;
  return Condition(
      makeNode(NodeKind::And, {lhs.getNode(), 0}, {rhs.getNode(), 0}));
}
