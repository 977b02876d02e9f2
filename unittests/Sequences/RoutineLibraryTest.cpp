#include "Conversion/Sequences/Runtime/RoutineLibrary.h"
#include "Dialect/Routines.h"
#include "berth/Dialect.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

namespace {
class RoutineLibraryTest : public testing::Test {
protected:
  RoutineLibraryTest() {
    context.loadDialect<BerthDialect, arith::ArithDialect,
                        cf::ControlFlowDialect, func::FuncDialect,
                        memref::MemRefDialect, scf::SCFDialect>();
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  Policy policy;
  RoutineLibrary library{*module, policy, sequenceRoutineSources()};
  Type f32 = Float32Type::get(&context);
};
} // namespace

// The verifier knows these by name, so a renaming would turn a check off.
TEST_F(RoutineLibraryTest, ReleasingATableReachesARoutineOfEachRoleThatFrees) {
  for (bool isPooled : {false, true}) {
    OwningOpRef<ModuleOp> fresh = ModuleOp::create(module->getLoc());
    RoutineLibrary(*fresh, policy, sequenceRoutineSources())
        .instantiate(verbOf(RoutineRole::Release), {f32, isPooled});
    auto count = [&](RoutineRole role) {
      return llvm::count_if(*fresh->getBody(), [&](Operation &op) {
        return isRoutine(&op, role);
      });
    };
    EXPECT_EQ(count(RoutineRole::Release), 2) << "of tables and of elements";
    EXPECT_EQ(count(RoutineRole::Dispose), 1);
    EXPECT_EQ(count(RoutineRole::Exists), 1);
    EXPECT_EQ(count(RoutineRole::Get), 1);
  }
}

TEST_F(RoutineLibraryTest, HasARoutineForEachOtherRole) {
  for (RoutineRole role :
       {RoutineRole::Retain, RoutineRole::Data, RoutineRole::Set})
    EXPECT_TRUE(isRoutine(library.instantiate(verbOf(role), {f32}), role));
}

TEST_F(RoutineLibraryTest, SpecializesOnlyWhatDependsOnTheVariant) {
  Type i8 = IntegerType::get(&context, 8);
  func::FuncOp pooled = library.instantiate("box", {f32, /*isPooled=*/true});
  func::FuncOp onHeap = library.instantiate("box", {i8});
  EXPECT_EQ(pooled.getName(), "berth.seq.box.f32.pool");
  EXPECT_EQ(onHeap.getName(), "berth.seq.box.i8");
  EXPECT_EQ(onHeap.getNumArguments(), pooled.getNumArguments() - 1);
  EXPECT_EQ(library.instantiate("insert", {f32}),
            library.instantiate("insert", {i8}));
  EXPECT_TRUE(succeeded(verify(*module)));
}
