#include "Builders/LinearExpr.h"

#include "Builders/ArithWriter.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <gtest/gtest.h>
#include <random>

using namespace mlir;
using namespace berth;

namespace {
using NumberedExpr = LinearExpr<unsigned>;

const NumberedExpr a = NumberedExpr::variable(0), b = NumberedExpr::variable(1),
                   c = NumberedExpr::variable(2);

std::string textOf(const NumberedExpr &expr) {
  std::string text;
  llvm::raw_string_ostream out(text);
  expr.print(out, [&](unsigned variable) { out << char('a' + variable); });
  return text;
}

TEST(LinearExpr, TermsCancel) {
  EXPECT_EQ(((a * 4 + b + 2) - (b + a * 4)).asConstant(), 2);
  EXPECT_EQ((a * 0).asConstant(), 0);
  EXPECT_EQ((a + 1).asConstant(), std::nullopt);
}

TEST(LinearExpr, PrintsNumberedVariablesInAscendingOrder) {
  EXPECT_EQ(textOf(c + a * 4 - b + 3), "4*a - b + c + 3");
  EXPECT_EQ(textOf(a * -1 - 2), "-a - 2");
  EXPECT_EQ(textOf(-7), "-7");
  EXPECT_EQ(textOf(0), "0");
}

TEST(LinearExpr, Substitutes) {
  EXPECT_EQ(textOf((a * 3 + b).substitute(0, b - c + 1)), "4*b - 3*c + 3");
  EXPECT_EQ(textOf((a * 3).substitute(0, a + 1)), "3*a + 3");
  EXPECT_EQ(textOf(b.substitute(0, c)), "b");
}

TEST(LinearExpr, KnowsADivisor) {
  EXPECT_EQ((a * 12 - b * 8 + 20).knownDivisor(), 4);
  EXPECT_EQ(NumberedExpr(-6).knownDivisor(), 6);
  EXPECT_EQ(NumberedExpr(0).knownDivisor(), 0);
}

TEST(LinearExpr, ProvesNothingAfterAnOverflow) {
  EXPECT_FALSE(NumberedExpr(NumberedExpr::maxMagnitude).hasOverflowed());
  EXPECT_TRUE((NumberedExpr(NumberedExpr::maxMagnitude) + 1).hasOverflowed());
  EXPECT_TRUE(NumberedExpr(INT64_MIN).hasOverflowed());

  // The coefficient wraps round to 0.
  NumberedExpr wrapped = a * (int64_t(1) << 32) * (int64_t(1) << 32);
  EXPECT_EQ(wrapped.asConstant(), std::nullopt);
  EXPECT_FALSE(wrapped == 0);
  EXPECT_FALSE(NumberedExpr(0) == wrapped);
  EXPECT_EQ(wrapped.knownDivisor(), 1);
  EXPECT_TRUE((b + wrapped).hasOverflowed());
  EXPECT_EQ(textOf(wrapped), "<overflow>");
}

/// A block with two arguments of type `index`, and a builder at its end.
class IndexExprTest : public testing::Test {
protected:
  IndexExprTest() : builder(UnknownLoc::get(&context), &context) {
    context.loadDialect<arith::ArithDialect>();
    for (int count = 0; count < 2; ++count)
      block.addArgument(builder.getIndexType(), builder.getLoc());
    builder.setInsertionPointToEnd(&block);
  }

  IndexExpr argument(unsigned number) {
    return IndexExpr::variable(block.getArgument(number));
  }

  /// Interprets the ops that compute `value`, modulo 2^64.
  static uint64_t evaluate(Value value, ArrayRef<uint64_t> arguments) {
    if (auto argument = dyn_cast<BlockArgument>(value))
      return arguments[argument.getArgNumber()];
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return *constant;
    Operation *op = value.getDefiningOp();
    uint64_t left = evaluate(op->getOperand(0), arguments);
    uint64_t right = evaluate(op->getOperand(1), arguments);
    return isa<arith::AddIOp>(op) ? left + right : left * right;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Block block;
  ImplicitLocOpBuilder builder;
};

TEST_F(IndexExprTest, KeepsTheOrderOfItsValuesButComparesWithoutIt) {
  IndexExpr sum = argument(1) + argument(0) * 2;
  EXPECT_TRUE(sum.terms().front().first == block.getArgument(1));
  EXPECT_TRUE(sum == argument(0) * 2 + argument(1));
  EXPECT_FALSE(sum == argument(0) + argument(1) * 2);
}

TEST_F(IndexExprTest, WritesNoOpThatIsNotNeeded) {
  EXPECT_TRUE(writeIndex(builder, argument(0)) == block.getArgument(0));
  OpFoldResult five = foldIndex(builder, argument(0) + 5 - argument(0));
  EXPECT_EQ(getConstantIntValue(five), 5);
  EXPECT_TRUE(block.empty());
}

TEST_F(IndexExprTest, WritesTheRightValueEvenAfterAnOverflow) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937_64 random(1);
  int overflows = 0;
  for (int round = 0; round < 200; ++round) {
    uint64_t arguments[] = {random(), random()}, expected = 0;
    IndexExpr expr;
    for (int step = 0; step < 4; ++step) {
      int64_t factor = int64_t(random()) >> (round % 2 ? 60 : 20);
      int64_t constant = int64_t(random()) >> 58;
      unsigned number = random() % 2;
      expr = (expr + constant - argument(number)) * factor;
      expected = (expected + constant - arguments[number]) * factor;
    }
    overflows += expr.hasOverflowed();
    ASSERT_EQ(evaluate(writeIndex(builder, expr), arguments), expected);
  }
  // The rounds with large factors.
  EXPECT_EQ(overflows, 100);
}
} // namespace
