// Decides the placement of a function, and rewrites nothing. Each program names
// its buffers by their locations.

#include "Placement/Assign/PlacementDecision.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

namespace {
class DecisionTest : public testing::Test {
protected:
  DecisionTest() {
    context.loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                        func::FuncDialect, memref::MemRefDialect,
                        scf::SCFDialect>();
    context.allowUnregisteredDialects();
    options.level = OptLevel::O1;
  }

  /// Decides for the first function of `source`, in which `!m` has 64 bytes and
  /// `!d` is dynamic. Checks that deciding leaves the program as it was.
  void decide(const std::string &source, ArrayRef<Bound> bounds = {}) {
    module = parseSourceString<ModuleOp>(
        "!m = memref<16xi32>\n!d = memref<?xi32>\n" + source, &context);
    ASSERT_TRUE(module);
    OperationFingerPrint before(*module);
    program.emplace(*module);
    analyses.emplace(*program->functions().begin(), options,
                     program->symbolTables(), bounds);
    FailureOr<PlacementDecision> made =
        decidePlacement(*analyses, assignStorage(*analyses));
    ASSERT_TRUE(succeeded(made));
    decision = std::move(*made);
    EXPECT_EQ(OperationFingerPrint(*module), before);
  }

  size_t indexOf(StringRef name) const {
    return llvm::find_if(decision.plan.buffers,
                         [&](const PlannedBuffer &buffer) {
                           return buffer.name == name;
                         }) -
           decision.plan.buffers.begin();
  }
  const PlannedBuffer &plannedOf(StringRef name) const {
    return decision.plan.buffers.at(indexOf(name));
  }
  const StorageChoice &choiceOf(StringRef name) const {
    Value buffer = decision.buffers.at(indexOf(name));
    return decision.assignment
        .choices[analyses->pointsTo.originsOf(buffer).front()];
  }

  /// Returns the value of `expr` when the function's arguments are `arguments`.
  int64_t evaluate(SizeExpr expr, ArrayRef<int64_t> arguments) {
    SizeContext &sizes = expr.context();
    return *expr.evaluate<SizeExpr>(
                    [&](ValueOrDim symbol) {
                      auto argument = cast<BlockArgument>(symbol.value);
                      return sizes.constant(arguments[argument.getArgNumber()],
                                            symbol.type());
                    },
                    [&](Operation *op, ArrayRef<SizeExpr> operands) {
                      return sizes.apply(op, operands);
                    })
                .asConstant();
  }

  MLIRContext context;
  CompileOptions options;
  OwningOpRef<ModuleOp> module;
  std::optional<Program> program;
  std::optional<FunctionAnalyses> analyses;
  PlacementDecision decision;
};
} // namespace

TEST_F(DecisionTest, BuffersShareBytesOnlyIfTheyAreNeverLiveTogether) {
  decide(R"ir(func.func @f() {
    %a = memref.alloc() : !m loc("a")
    %b = memref.alloc() : !m loc("b")
    %c = memref.alloc() : !m loc("c")
    memref.copy %a, %b : !m to !m
    memref.copy %b, %c : !m to !m
    memref.dealloc %a : !m
    return
  })ir");
  EXPECT_EQ(choiceOf("a").storage, StorageClass::Arena);
  EXPECT_EQ(plannedOf("a").offset, plannedOf("c").offset);
  EXPECT_NE(plannedOf("a").offset, plannedOf("b").offset);
  EXPECT_EQ(decision.plan.arenas.at(0).bytes, 128);
  EXPECT_TRUE(decision.plan.arenas.at(0).proven);
  EXPECT_EQ(decision.assignment.replacedFrees.size(), 1U);
}

TEST_F(DecisionTest, SymbolicBuffersStayApartAtAnySize) {
  decide(R"ir(func.func @f(%n: index, %k: index) {
    %a = memref.alloc(%n) : !d loc("a")
    %b = memref.alloc(%k) : !d loc("b")
    memref.copy %a, %b : !d to !d
    return
  })ir");
  ASSERT_TRUE(decision.plan.arenas.at(0).symbolic);
  for (int64_t n : {0, 1, 17, 1000}) {
    for (int64_t k : {0, 3, 16, 500}) {
      int64_t a = evaluate(decision.symbolicOffsets[indexOf("a")], {n, k});
      int64_t b = evaluate(decision.symbolicOffsets[indexOf("b")], {n, k});
      int64_t size = evaluate(decision.arenaLayouts[0].size, {n, k});
      EXPECT_TRUE(a + 4 * n <= b || b + 4 * k <= a);
      EXPECT_EQ(a % 64 + b % 64, 0);
      EXPECT_EQ(size, llvm::alignTo(4 * n, 64) + llvm::alignTo(4 * k, 64));
    }
  }
}

TEST_F(DecisionTest, ABoundMakesASymbolicBufferFixed) {
  decide(R"ir(func.func @f(%n: index) {
    %a = memref.alloc(%n) : !d loc("a")
    "x.use"(%a) : (!d) -> ()
    return
  })ir",
         Bound{0, std::nullopt, 100});
  EXPECT_EQ(plannedOf("a").placement, PlacementKind::Fixed);
  EXPECT_EQ(plannedOf("a").bytes, 400);
}

TEST_F(DecisionTest, ASkippedBranchReservesNoRoom) {
  decide(R"ir(func.func @f(%n: index, %c: i1) {
    scf.if %c {
      %a = memref.alloc(%n) : !d loc("a")
      "x.use"(%a) : (!d) -> ()
    }
    return
  })ir");
  SizeExpr size = decision.arenaLayouts.at(0).size;
  EXPECT_EQ(evaluate(size, {32, true}), 128);
  EXPECT_EQ(evaluate(size, {32, false}), 0);
}

TEST_F(DecisionTest, ABranchOnDataKeepsAnUnboundedBufferOnTheHeap) {
  decide(R"ir(func.func @f(%n: index) {
    %c = "x.read"() : () -> i1
    scf.if %c {
      %a = memref.alloc(%n) : !d loc("a")
      "x.use"(%a) : (!d) -> ()
    }
    return
  })ir");
  EXPECT_EQ(choiceOf("a").storage, StorageClass::Heap);
  EXPECT_TRUE(isa<scf::IfOp>(choiceOf("a").cause));
  ASSERT_EQ(decision.assignment.deallocations.size(), 1U);
  const DeallocationGroup &group = decision.assignment.deallocations[0];
  EXPECT_EQ(group.point.kind, DeallocationPoint::Kind::After);
  EXPECT_EQ(group.point.op->getName().getStringRef(), "x.use");
  EXPECT_FALSE(group.deallocations.front().comparesAddresses());
}

TEST_F(DecisionTest, AFreeRetainsAnArgumentThatItsOwnerMayBe) {
  options.level = OptLevel::O0;
  decide(R"ir(func.func @f(%in: !m, %c: i1) {
    %r = scf.if %c -> !m {
      %a = memref.alloc() : !m loc("a")
      scf.yield %a : !m
    } else {
      scf.yield %in : !m
    }
    "x.use"(%r) : (!m) -> ()
    return
  })ir");
  ASSERT_EQ(decision.assignment.deallocations.size(), 1U);
  const Deallocation &free =
      decision.assignment.deallocations[0].deallocations.front();
  EXPECT_EQ(free.retained.getArrayRef(),
            ArrayRef<Value>(analyses->graph.function().getArgument(0)));
  EXPECT_FALSE(free.needsIndicator);
}

TEST_F(DecisionTest, AnEscapingBufferIsUnmanaged) {
  decide(R"ir(func.func @f(%table: memref<!m>) {
    %a = memref.alloc() : !m loc("a")
    memref.store %a, %table[] : memref<!m>
    return
  })ir");
  EXPECT_EQ(choiceOf("a").storage, StorageClass::Unmanaged);
  EXPECT_TRUE(isa<memref::StoreOp>(choiceOf("a").cause));
  EXPECT_TRUE(decision.assignment.deallocations.empty());
}

TEST_F(DecisionTest, OnlyATemporaryThatIsDeadByThenLiesInAResult) {
  options.level = OptLevel::O2;
  decide(R"ir(func.func @f() -> !m {
    %early = memref.alloc() : !m loc("early")
    %late = memref.alloc() : !m loc("late")
    %out = memref.alloc() : !m loc("out")
    memref.copy %early, %late : !m to !m
    memref.copy %late, %out : !m to !m
    return %out : !m
  })ir");
  EXPECT_TRUE(plannedOf("early").inResult);
  EXPECT_FALSE(plannedOf("late").inResult);
  EXPECT_EQ(decision.plan.arenas.at(0).bytes, 64);
  EXPECT_EQ(decision.plan.savedByResults, 64);
}
