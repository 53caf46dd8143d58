// Checks the tiler's symbolic integers against plain ones.

#include "Index.h"

#include "gtest/gtest.h"

#include <numeric>
#include <random>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

namespace {

class IndexTest : public testing::Test {
protected:
  /// Returns a leaf from `least` to `most` that evaluates to `value`.
  Index addLeaf(int64_t least, int64_t most, int64_t value = 0,
                std::optional<Index> bound = std::nullopt) {
    leaves.push_back(value);
    return arena.addLeaf({.kind = IndexNode::Kind::Leaf,
                          .range = {least, most},
                          .bound = bound,
                          .symbol = leaves.size() - 1});
  }

  int64_t evaluate(Index index) {
    return index.getOffset() + (index.getSum() ? evaluate(*index.getSum()) : 0);
  }
  bool evaluate(Condition condition) {
    return condition.getNode() ? evaluate(*condition.getNode())
                               : condition.isTrue();
  }

  /// Does what the kernel's ops would, without sign where they have none.
  int64_t evaluate(const IndexNode &node) {
    using Kind = IndexNode::Kind;
    int64_t a = evaluate(node.lhs), b = evaluate(node.rhs);
    auto ua = static_cast<uint32_t>(a), ub = static_cast<uint32_t>(b);
    switch (node.kind) {
    case Kind::Leaf:
      return leaves[node.symbol.value_or(0)];
    case Kind::Sum:
      for (IndexNode::Term term : node.terms)
        a += evaluate(*term.value) * term.factor;
      return a;
    case Kind::Product:
      return a * b;
    case Kind::Quotient:
      return ua / ub;
    case Kind::Remainder:
      return ua % ub;
    case Kind::Min:
      return std::min(a, b);
    case Kind::UnsignedMin:
      return std::min(ua, ub);
    case Kind::Max:
      return std::max(a, b);
    case Kind::Less:
      return a < b;
    case Kind::UnsignedLess:
      return ua < ub;
    case Kind::And:
      return a & b;
    }
    return 0;
  }

  IndexArena arena;
  SmallVector<int64_t> leaves;
};

} // namespace

TEST_F(IndexTest, EqualSumsAreOneIndex) {
  Index x = addLeaf(0, 9), y = addLeaf(0, 9);
  EXPECT_EQ((x * 2 + 1) * 3 + y, y + x * 6 + 3);
  EXPECT_EQ((x + y) - y - x, Index(0));
  EXPECT_EQ((x + 1) * y, x * y + y);
}

TEST_F(IndexTest, DivisionKeepsWhatIsKnownOfAlignment) {
  Index tile = addLeaf(0, 99);
  EXPECT_EQ(floorDiv(tile * 8 + 5, 4), tile * 2 + 1);
  EXPECT_EQ(floorMod(tile * 8 - 3, 4), Index(1));
  EXPECT_EQ(floorDiv(tile * 2 + 1, 4), floorDiv(tile * 2, 4));
  EXPECT_EQ(floorMod(tile * 2, 8).getDivisor(), 2);
  EXPECT_EQ(confine(tile * 8 - 8, 400).getDivisor(), 8);
}

TEST_F(IndexTest, OnlyTheEdgesOfATileNeedChecks) {
  Index column = addLeaf(0, 13) * 4;
  EXPECT_NE(isWithin(column - 1, 56).getNode(), nullptr);
  EXPECT_TRUE(isWithin(column, 56).isTrue());
  EXPECT_TRUE(isWithin(column + 3, 56).isTrue());
  EXPECT_NE(isWithin(column + 4, 56).getNode(), nullptr);
  EXPECT_TRUE(isWithin(column + 56, 56).isFalse());
}

TEST_F(IndexTest, ATileOfARunTimeExtentStartsInside) {
  Index width = addLeaf(0, 1 << 30);
  Index tile = addLeaf(0, 1 << 28, 0, ceilDiv(width, 4));
  EXPECT_TRUE(isLess(tile * 4, width).isTrue());
  EXPECT_NE(isLess(tile * 4 + 1, width).getNode(), nullptr);
}

TEST_F(IndexTest, RandomExpressionsKeepTheirValues) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 random(7);
  auto between = [&](int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  };
  for (int round = 0; round < 2000; ++round) {
    SmallVector<std::pair<Index, int64_t>> pool;
    for (int count = 0; count < 2; ++count) {
      int64_t least = between(-4, 2), most = least + between(0, 12),
              value = between(least, most);
      pool.emplace_back(addLeaf(least, most, value), value);
      int64_t constant = between(-9, 9);
      pool.emplace_back(constant, constant);
    }
    for (int step = 0; step < 10; ++step) {
      auto [a, x] = pool[random() % pool.size()];
      auto [b, y] = pool[random() % pool.size()];
      int64_t by = between(1, 8);
      std::array<std::pair<Index, int64_t>, 8> results = {
          {{a + b, x + y},
           {a - b, x - y},
           {a * b, x * y},
           {a * by, x * by},
           {floorDiv(a, by), floorDiv(x, by)},
           {floorMod(a, by), floorMod(x, by)},
           {min(a, b), std::min(x, y)},
           {max(a, b), std::max(x, y)}}};
      auto [result, expected] = results[random() % results.size()];
      SCOPED_TRACE(testing::Message()
                   << "round " << round << ", step " << step);
      ASSERT_EQ(evaluate(result), expected);
      ASSERT_LE(result.getRange().min, expected);
      ASSERT_GE(result.getRange().max, expected);
      ASSERT_EQ(std::gcd(result.getDivisor(), expected), result.getDivisor());
      ASSERT_EQ(evaluate(isLess(a, b)), x < y);
      ASSERT_EQ(evaluate(isWithin(a, by)), 0 <= x && x < by);
      int64_t confined = evaluate(confine(a, by));
      ASSERT_TRUE(0 <= x && x <= by ? confined == x
                                    : confined == 0 || confined == by);
      if (result.getRange().min > -1000 && result.getRange().max < 1000)
        pool.emplace_back(result, expected);
    }
  }
}
