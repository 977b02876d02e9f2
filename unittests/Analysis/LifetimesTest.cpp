// Each program marks ops with a letter, by their location. A test says at which
// of those the first allocation is live.

#include "Analysis/Lifetimes.h"
#include "Analysis/Program.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

namespace {
class LifetimesTest : public testing::Test {
protected:
  /// `body` has `%c` (an `i1`), `%n` and `%end` (indices) and `%in` (a `!m`) at
  /// hand.
  void analyse(const std::string &body) {
    context.loadDialect<cf::ControlFlowDialect, func::FuncDialect,
                        memref::MemRefDialect, scf::SCFDialect>();
    context.allowUnregisteredDialects();
    module = parseSourceString<ModuleOp>(
        "!m = memref<4xi32>\n"
        "func.func @f(%c: i1, %n: index, %end: index, %in: !m) {" +
            body +
            " return }"
            "func.func private @same(%x: !m) -> !m { return %x : !m }",
        &context);
    ASSERT_TRUE(module);
    program.emplace(*module);
    const FunctionModel &model = *program->functions().begin();
    ownership.emplace(*model.graph, *model.pointsTo);
    lifetimes.emplace(*model.graph, *model.pointsTo, *ownership);

    origin = llvm::find_if(model.pointsTo->origins(),
                           std::mem_fn(&Origin::isOwned)) -
             model.pointsTo->origins().begin();
    PointSet points = lifetimes->lifetimeOf(origin);
    for (Operation *op : model.graph->ops())
      if (auto name = dyn_cast<NameLoc>(op->getLoc());
          name && points.contains(model.graph->pointsOf(op).first))
        liveAt += name.getName().str();
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  std::optional<Program> program;
  std::optional<Ownership> ownership;
  std::optional<Lifetimes> lifetimes;
  unsigned origin = 0;
  std::string liveAt;
};
} // namespace

TEST_F(LifetimesTest, RunsFromFirstUseToLastUse) {
  analyse(R"ir(%a = memref.alloc() : !m loc("a")
             "x.wait"() : () -> () loc("b")
             memref.copy %in, %a : !m to !m loc("c")
             "x.wait"() : () -> () loc("d")
             memref.copy %a, %in : !m to !m loc("e")
             "x.wait"() : () -> () loc("f")
             memref.dealloc %a : !m loc("g"))ir");
  EXPECT_EQ(liveAt, "cde");
}

TEST_F(LifetimesTest, HasAGapBeforeAnOverwrite) {
  analyse(R"ir(%a = memref.alloc() : !m
             "x.use"(%a) : (!m) -> () loc("a")
             "x.wait"() : () -> () loc("b")
             memref.copy %in, %a : !m to !m loc("c")
             "x.wait"() : () -> () loc("d")
             "x.use"(%a) : (!m) -> () loc("e"))ir");
  EXPECT_EQ(liveAt, "acde");
}

TEST_F(LifetimesTest, SkipsABranchThatNeverUsesIt) {
  analyse(R"ir(%a = memref.alloc() : !m
             memref.copy %in, %a : !m to !m loc("a")
             scf.if %c { "x.wait"() : () -> () loc("b") }
             else { "x.use"(%a) : (!m) -> () loc("c") }
             "x.wait"() : () -> () loc("d"))ir");
  EXPECT_EQ(liveAt, "ac");
}

TEST_F(LifetimesTest, GoesRoundALoopOfBranches) {
  analyse(R"ir(  %a = memref.alloc() : !m
               memref.copy %in, %a : !m to !m
               cf.br ^loop
             ^loop:
               "x.use"(%a) : (!m) -> () loc("a")
               "x.wait"() : () -> () loc("b")
               cf.cond_br %c, ^loop, ^done
             ^done:
               "x.wait"() : () -> () loc("c"))ir");
  EXPECT_EQ(liveAt, "ab");
  EXPECT_FALSE(lifetimes->outlivesNextInstance(origin));
}

TEST_F(LifetimesTest, FollowsWhatACalleeReturns) {
  analyse(R"ir(%a = memref.alloc() : !m
             %b = func.call @same(%a) : (!m) -> !m loc("a")
             "x.wait"() : () -> () loc("b")
             "x.use"(%b) : (!m) -> () loc("c")
             "x.wait"() : () -> () loc("d"))ir");
  EXPECT_EQ(liveAt, "abc");
}

TEST_F(LifetimesTest, CoversAllOfAnUnknownOpWithRegions) {
  analyse(R"ir(%a = memref.alloc() : !m
             "x.threads"() ({
               "x.wait"() : () -> () loc("a")
               "x.use"(%a) : (!m) -> () loc("b")
               "x.wait"() : () -> () loc("c")
               "x.end"() : () -> ()
             }) : () -> ()
             "x.wait"() : () -> () loc("d"))ir");
  EXPECT_EQ(liveAt, "abc");
}

TEST_F(LifetimesTest, SeesThatACarriedBufferOutlivesTheNext) {
  analyse(R"ir(scf.for %i = %n to %end step %n iter_args(%old = %in) -> !m {
               %new = memref.alloc() : !m
               memref.copy %old, %new : !m to !m
               scf.yield %new : !m
             })ir");
  EXPECT_TRUE(lifetimes->outlivesNextInstance(origin));
}

TEST_F(LifetimesTest, SeesThatACarriedBufferDiesBeforeTheNext) {
  analyse(R"ir(scf.for %i = %n to %end step %n iter_args(%old = %in) -> !m {
               "x.use"(%old) : (!m) -> ()
               %new = memref.alloc() : !m
               memref.copy %in, %new : !m to !m
               scf.yield %new : !m
             })ir");
  EXPECT_FALSE(lifetimes->outlivesNextInstance(origin));
}
