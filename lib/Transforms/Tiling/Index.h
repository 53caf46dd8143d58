// Integers of a kernel, kept symbolic so that the tiler can reason about them.
//
// An index is a constant plus a sum of multiples of opaque values, each with a
// known range. That one form answers the tiler's three questions: whether two
// taps read the same element, whether a position can lie outside its tensor,
// and how well an offset is aligned. Static and run-time shapes take the same
// code; what is static simply folds. No IR is made until a value is asked for.

#ifndef DWCONV_LIB_TRANSFORMS_TILING_INDEX_H
#define DWCONV_LIB_TRANSFORMS_TILING_INDEX_H

#include "dwconv/Dialect/Layout.h"
#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Value.h"

#include <deque>
#include <map>
#include <optional>

namespace mlir::dwconv::tiling {

struct IndexNode;

/// The least and greatest values of an index.
struct Interval {
  int64_t min;
  int64_t max;
};

class Index {
public:
  Index(int64_t constant = 0) : offset(constant) {}
  Index(const IndexNode *sum, int64_t offset) : sum(sum), offset(offset) {}

  std::optional<int64_t> getConstant() const {
    return sum ? std::nullopt : std::optional(offset);
  }
  /// The sum of the variable terms, or null if there are none.
  const IndexNode *getSum() const { return sum; }
  int64_t getOffset() const { return offset; }
  Index getVariablePart() const { return {sum, 0}; }

  Interval getRange() const;
  /// The greatest number known to divide the index; 0 if the index is zero.
  int64_t getDivisor() const;
  /// Rewrites an index that depends on parameters alone, for the host.
  AffineExpr toAffine(MLIRContext *context) const;

  /// Equal indices have equal values; unequal ones may too. The order is
  /// arbitrary, and serves only to look indices up.
  auto operator<=>(const Index &) const = default;

private:
  const IndexNode *sum = nullptr;
  int64_t offset = 0;
};

Index operator+(Index lhs, Index rhs);
Index operator-(Index lhs, Index rhs);
Index operator*(Index lhs, Index rhs);
using dwconv::floorDiv;
using dwconv::floorMod;
/// A divisor must be positive, and a run-time one needs `value` >= 0.
Index floorDiv(Index value, Index divisor);
Index floorMod(Index value, Index divisor);
Index min(Index lhs, Index rhs);
Index max(Index lhs, Index rhs);
/// Returns `value` if it lies from 0 to `last`, or else either of those.
Index confine(Index value, Index last);

/// A truth value, decided at compile time where ranges allow.
class Condition {
public:
  Condition(bool constant = true) : constant(constant) {}
  explicit Condition(const IndexNode *node) : node(node) {}

  bool isTrue() const { return !node && constant; }
  bool isFalse() const { return !node && !constant; }
  const IndexNode *getNode() const { return node; }
  auto operator<=>(const Condition &) const = default;

private:
  const IndexNode *node = nullptr;
  bool constant = false;
};

Condition isLess(Index lhs, Index rhs);
/// Whether 0 <= `value` < `extent`, which must not be negative.
Condition isWithin(Index value, Index extent);
Condition isMultiple(Index value, int64_t divisor);
Condition operator&(Condition lhs, Condition rhs);

class IndexArena;

struct IndexNode {
  enum class Kind {
    Leaf,
    Sum,
    Product,
    Quotient,
    Remainder,
    Min,
    UnsignedMin,
    Max,
    Less,
    UnsignedLess,
    And
  };
  struct Term {
    const IndexNode *value;
    int64_t factor;
  };

  Kind kind;
  /// A sum's terms, outermost scope first, so that sums share their beginnings.
  SmallVector<Term, 2> terms;
  Index lhs;
  Index rhs;
  Interval range = {0, 1};
  /// A value that this one is known to be less than.
  std::optional<Index> bound;

  /// A leaf's value, and its number among the dispatch's symbols if it is one.
  Value value;
  std::optional<unsigned> symbol;

  /// The depth of the outermost scope in which the node can be computed.
  unsigned depth = 0;
  unsigned id = 0;
  IndexArena *arena = nullptr;
};

/// Owns the nodes of one kernel, and makes equal ones identical.
class IndexArena {
public:
  /// Returns the index that stands for a leaf.
  Index addLeaf(IndexNode leaf);
  const IndexNode *intern(IndexNode node);
  /// Returns the sum of `terms`, which must be in order and not be zero.
  Index getSum(ArrayRef<IndexNode::Term> terms);

private:
  const IndexNode *add(IndexNode node);

  std::deque<IndexNode> nodes;
  std::map<SmallVector<int64_t, 12>, const IndexNode *> known;
};

} // namespace mlir::dwconv::tiling

#endif // DWCONV_LIB_TRANSFORMS_TILING_INDEX_H
