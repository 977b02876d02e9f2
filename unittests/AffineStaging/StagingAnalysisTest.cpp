// The analyses and the search of staging, on nests that are never rewritten.

#include "Transforms/AffineStaging/NestReader.h"
#include "Transforms/AffineStaging/StagingSearch.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <random>
#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

namespace {
class StagingTest : public testing::Test {
protected:
  StagingTest() {
    context.loadDialect<affine::AffineDialect, arith::ArithDialect,
                        func::FuncDialect, memref::MemRefDialect,
                        scf::SCFDialect>();
  }

  /// Reads one nest over `%a`, `%b` and `%c` of type `!m`, a float `%x`, an
  /// index `%n` and a condition `%p`.
  void read(const std::string &nest) {
    clone.reset();
    module = parseSourceString<ModuleOp>(
        "!m = memref<64x64xf32>\n"
        "func.func @f(%a: !m, %b: !m, %c: !m, %x: f32, %n: index, %p: i1) {\n" +
            nest + "\nreturn }",
        &context);
    ASSERT_TRUE(module);
    clone.emplace(&module->lookupSymbol<func::FuncOp>("f").front().front());
    SymbolTableCollection symbols;
    model = readNestModel(*clone, SizeMaxima(), symbols);
    dependences.emplace(model);
  }

  /// Reads `body` in loops `%i` and `%j` from 1 to 62.
  void readSquare(const std::string &body) {
    read("affine.for %i = 1 to 63 { affine.for %j = 1 to 63 {" + body + "}}");
  }

  const NestNode &root() const { return model.nodes.front(); }
  IterationDomain whole() const { return {model, root().point}; }

  LoopBand band() {
    return {model, *dependences, root(), llvm::to_vector(root().accesses()),
            GroupingSample::SmallTile};
  }

  /// The transfers of the first group in one tile.
  std::string transfersIn(const BandTileSizes &sizes) {
    std::shared_ptr<const Footprint> footprint = band().footprintOf(0, sizes);
    std::string text;
    if (footprint->fetch)
      text += "fetch " + textOf(footprint->fetch->box, model);
    if (footprint->writeBack)
      text += "write " + textOf(footprint->writeBack->box, model);
    return text;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  std::optional<NormalizedClone> clone;
  NestModel model;
  std::optional<Dependences> dependences;
};

TEST_F(StagingTest, NormalizesStepsIntoSubscripts) {
  read("affine.for %i = 3 to 60 step 4 {"
       "  affine.store %x, %a[%i - 1, symbol(%n)] : !m }");
  EXPECT_EQ(model.textOf(model.variables[*root().loop].range), "0..14");
  EXPECT_EQ(textOf(elementOf(model.accesses[0]), model), "[4*i0 + 2, s0]");
  EXPECT_EQ(textOf(whole().boxOf(model.accesses[0]), model),
            "[2..58 by 4, s0]");
}

/// Compares boxes with the elements that the loops really reach.
TEST_F(StagingTest, ABoxHasEachElementAndAnExactBoxNoOther) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random(1);
  auto draw = [&](int low, int high) {
    return low + int(random() % (high - low + 1));
  };
  int exactBoxes = 0;
  for (int round = 0; round < 100; ++round) {
    int rows = draw(1, 5), slope = draw(0, 1), columns = draw(1, 5);
    int rowRate = draw(-4, 4), columnRate = draw(-3, 3);
    std::string nest = llvm::formatv(
        "affine.for %i = 0 to {0} {{"
        "  affine.for %j = 0 to affine_map<(i) -> (i * {1} + {2})>(%i) {{"
        "    affine.store %x, %a[0, %i * {3} + %j * {4} + 40] : !m }}",
        rows, slope, columns, rowRate, columnRate);
    SCOPED_TRACE(nest);
    read(nest);
    std::set<int64_t> touched;
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < i * slope + columns; ++j)
        touched.insert(i * rowRate + j * columnRate + 40);

    const ArrayAccess &store = model.accesses[0];
    StridedRange box = whole().boxOf(store)[1];
    std::set<int64_t> inBox;
    for (int64_t index = -100; index < 200; ++index) {
      auto isAbove = [&](const NestExpr &e) { return index >= e.constant(); };
      auto isBelow = [&](const NestExpr &e) { return index <= e.constant(); };
      if (llvm::all_of(box.range.lower, isAbove) &&
          llvm::all_of(box.range.upper, isBelow) &&
          (index - box.phase.constant()) % std::max<int64_t>(box.stride, 1) ==
              0)
        inBox.insert(index);
    }
    EXPECT_TRUE(std::ranges::includes(inBox, touched));
    if (whole().exactBoxOf(store, elementOf(store))) {
      EXPECT_EQ(inBox, touched);
      ++exactBoxes;
    }
  }
  EXPECT_GT(exactBoxes, 20);
}

TEST_F(StagingTest, ADependenceThatRunsBackwardLimitsTiling) {
  readSquare("%y = affine.load %a[%i - 1, %j + 1] : !m "
             "affine.store %y, %a[%i, %j] : !m");
  constexpr unsigned load = 0, store = 1;
  EXPECT_TRUE(dependences->isCarried(store, load, /*depth=*/0));
  EXPECT_FALSE(dependences->isCarried(store, load, /*depth=*/1));
  EXPECT_FALSE(dependences->isCarried(load, store, /*depth=*/0));
  EXPECT_FALSE(band().mayTile(1, {4, untiled}));
  EXPECT_TRUE(band().mayTile(1, {1, untiled}));

  readSquare("%y = affine.load %a[%i - 1, %j - 1] : !m "
             "affine.store %y, %a[%i, %j] : !m");
  EXPECT_TRUE(band().mayTile(1, {4, untiled}));
}

TEST_F(StagingTest, EvenAndOddElementsAreIndependent) {
  read("affine.for %i = 0 to 30 {"
       "  %y = affine.load %a[0, 2 * %i] : !m "
       "  affine.store %y, %a[0, 2 * %i + 3] : !m }");
  EXPECT_FALSE(dependences->mayDepend(1, 0, /*depth=*/0));
}

TEST_F(StagingTest, NeighboursShareABufferWithAHalo) {
  readSquare("%l = affine.load %a[%i, %j - 1] : !m "
             "%r = affine.load %a[%i, %j + 1] : !m "
             "%t = affine.load %a[%j, %i] : !m "
             "%s = arith.addf %l, %r : f32 "
             "%y = arith.addf %s, %t : f32 "
             "affine.store %y, %b[%i, %j] : !m");
  LoopBand loops = band();
  ASSERT_EQ(loops.groups().size(), 3U);
  EXPECT_EQ(loops.groups()[0].accesses, (SmallVector<unsigned>{0, 1}));
  EXPECT_EQ(transfersIn({2, 31}), "fetch [t0..t0 + 1, t1 - 1..t1 + 31]");
  EXPECT_EQ(loops.footprintOf(0, {2, 31})->bytes, 2 * 33 * 4);
}

TEST_F(StagingTest, OnlyWhatMayStayUnwrittenIsFetched) {
  readSquare("affine.store %x, %a[%i, %j] : !m");
  EXPECT_EQ(transfersIn({1, untiled}), "write [t0, 1..62]");
  readSquare("scf.if %p { affine.store %x, %a[%i, %j] : !m }");
  EXPECT_EQ(transfersIn({1, untiled}), "fetch [t0, 1..62]write [t0, 1..62]");
}

TEST_F(StagingTest, AProductCostsLessInALargerScratchpadAndAlwaysFits) {
  read("affine.for %i = 0 to 64 { affine.for %j = 0 to 64 {"
       "  affine.for %k = 0 to 64 {"
       "    %l = affine.load %a[%i, %k] : !m "
       "    %r = affine.load %b[%k, %j] : !m "
       "    %s = affine.load %c[%i, %j] : !m "
       "    %m = arith.mulf %l, %r : f32 "
       "    %t = arith.addf %s, %m : f32 "
       "    affine.store %t, %c[%i, %j] : !m }}}");
  StagingSearch search(model);
  double lastCost = HUGE_VAL;
  for (int64_t bytes : {256, 2048, 16384}) {
    StagingDecision decision = search.decide({bytes, /*alignment=*/4});
    ASSERT_EQ(decision.inner.size(), 1U);
    const StagingDecision *tiled = &decision;
    while (tiled->levels.empty())
      tiled = tiled->inner.front().get();
    int64_t taken = 0;
    size_t staged = 0;
    for (const StagingLevel &level : tiled->levels) {
      for (const StagingBuffer &buffer : level.buffers) {
        taken += buffer.slots * buffer.footprint->bytes;
        staged += buffer.accesses.size();
      }
    }
    EXPECT_LT(taken, bytes);
    EXPECT_EQ(staged, model.accesses.size());
    EXPECT_LT(decision.cost, lastCost);
    lastCost = decision.cost;
  }
}

TEST_F(StagingTest, TheLeastCapacityHoldsOneBufferAndOneTag) {
  readSquare("affine.store %x, %a[%i, %j] : !m");
  StagingSearch search(model);
  EXPECT_TRUE(search.decide({31, /*alignment=*/16}).isEmpty());
  EXPECT_EQ(search.findMinCapacity({0, /*alignment=*/16}), 32);
}
} // namespace
