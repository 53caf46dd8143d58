// The checked arithmetic of an artifact's expressions.

#include "dwconv/Artifact/Expressions.h"

#include <gmock/gmock.h>

#include <array>

namespace mlir::dwconv::artifact {
namespace {

using enum ExprOp;
constexpr Checked kNone;

TEST(Expressions, DivisionRoundsTheNamedWayForEverySign) {
  struct Row {
    int64_t lhs, rhs, floor, ceil, mod;
  };
  for (Row row :
       {Row{7, 2, 3, 4, 1}, Row{-7, 2, -4, -3, 1}, Row{7, -2, -4, -3, -1},
        Row{-7, -2, 3, 4, -1}, Row{-6, 2, -3, -3, 0}}) {
    EXPECT_EQ(apply(FloorDiv, row.lhs, row.rhs), row.floor);
    EXPECT_EQ(apply(CeilDiv, row.lhs, row.rhs), row.ceil);
    EXPECT_EQ(apply(Mod, row.lhs, row.rhs), row.mod);
  }
}

TEST(Expressions, OverflowAndDivisionByZeroGiveNoValue) {
  EXPECT_EQ(apply(Add, INT64_MAX, 1), kNone);
  EXPECT_EQ(apply(Sub, INT64_MIN, 1), kNone);
  EXPECT_EQ(apply(Mul, int64_t{1} << 32, int64_t{1} << 31), kNone);
  for (ExprOp op : {FloorDiv, CeilDiv, Mod}) {
    EXPECT_EQ(apply(op, 1, 0), kNone);
    EXPECT_EQ(apply(op, INT64_MIN, -1), kNone);
  }
  EXPECT_EQ(apply(CeilDiv, INT64_MAX, 2), int64_t{1} << 62);
}

TEST(Expressions, OnlyAFalseConditionHidesAMissingValue) {
  EXPECT_EQ(apply(And, 0, kNone), 0);
  EXPECT_EQ(apply(And, 1, kNone), kNone);
  EXPECT_EQ(apply(Min, 0, kNone), kNone);
}

TEST(Expressions, Compare) {
  EXPECT_EQ(apply(Min, -2, 1), -2);
  EXPECT_EQ(apply(Max, -2, 1), 1);
  EXPECT_EQ(apply(Eq, 2, 3), 0);
  EXPECT_EQ(apply(Ge, 3, 3), 1);
  EXPECT_EQ(apply(Ge, 2, 3), 0);
  EXPECT_EQ(apply(And, 2, 4), 1);
}

TEST(Expressions, BuilderFoldsAndShares) {
  std::vector<Expr> table;
  ExprBuilder builder(table);
  ExprId n = builder.symbol(0);
  ExprId one = builder.constant(1);
  EXPECT_EQ(builder.binary(Add, one, one), builder.constant(2));
  EXPECT_EQ(builder.binary(Mul, one, n), n);
  ExprId less = builder.binary(Sub, n, one);
  EXPECT_EQ(builder.binary(Sub, n, one), less);
  ExprId negated = builder.binary(Sub, builder.constant(0), n);
  ExprId unbound = builder.binary(Add, n, builder.symbol(1));

  std::vector<Checked> values = evaluate(table, std::array{Checked(5)});
  EXPECT_EQ(values[less], 4);
  EXPECT_EQ(values[negated], -5);
  EXPECT_EQ(values[unbound], kNone);
}

} // namespace
} // namespace mlir::dwconv::artifact
