#include "Analysis/Sizes/SizeAnalysis.h"
#include "Analysis/Sizes/SizeMaterializer.h"
#include "Analysis/Sizes/SymbolicSizes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace mlir;

namespace {
/// A user's op that only `ValueBoundsOpInterface` describes. Its memref is two
/// longer than its operand, and its index is from 0 to that operand's length,
/// and at most 100.
struct UserPadOp : Op<UserPadOp, ValueBoundsOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UserPadOp)
  using Op::Op;
  static StringRef getOperationName() { return "user.pad"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  void populateBoundsForShapedValueDim(Value value, int64_t dim,
                                       ValueBoundsConstraintSet &set) {
    set.bound(value)[dim] == set.getExpr((*this)->getOperand(0), dim) + 2;
  }
  void populateBoundsForIndexValue(Value value, ValueBoundsConstraintSet &set) {
    set.bound(value) >= 0;
    set.bound(value) <= 100;
    set.bound(value) <= set.getExpr((*this)->getOperand(0), 0);
  }
};

struct UserDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UserDialect)
  static StringRef getDialectNamespace() { return "user"; }
  explicit UserDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<UserDialect>()) {
    addOperations<UserPadOp>();
  }
};

class SizeAnalysisTest : public testing::Test {
protected:
  /// Parses a module, and returns its last function.
  func::FuncOp parse(StringRef text) {
    context.loadDialect<arith::ArithDialect, func::FuncDialect,
                        memref::MemRefDialect, UserDialect>();
    module = parseSourceString<ModuleOp>(text, &context);
    return cast<func::FuncOp>(module->getBody()->back());
  }

  static Value returned(func::FuncOp function, unsigned number = 0) {
    return function.front().back().getOperand(number);
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
};
} // namespace

constexpr StringLiteral paddedByUser = R"(
  func.func @f(%m: memref<?xf32>) -> (memref<?xf32>, index, index) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %padded, %count = "user.pad"(%m) : (memref<?xf32>) -> (memref<?xf32>, index)
    %n = memref.dim %m, %c0 : memref<?xf32>
    %longer = arith.addi %c2, %n : index
    return %padded, %count, %longer : memref<?xf32>, index, index
  })";

TEST_F(SizeAnalysisTest, BoundsTheResultsOfAnOpThatOnlyValueBoundsKnows) {
  func::FuncOp f = parse(paddedByUser);
  berth::SizeAnalysis sizes(f);
  EXPECT_EQ(llvm::to_string(sizes.boundsOf({returned(f), 0}).exact),
            "dim(%arg0, 0) + 2");
  berth::SizeBounds count = sizes.boundsOf(returned(f, 1));
  EXPECT_FALSE(count.exact);
  EXPECT_EQ(count.lower.asConstant(), 0);
  EXPECT_EQ(sizes.maximumOf(returned(f, 1)), 100);

  berth::SizeAnalysis bounded(f, berth::Bound{0, 0, 30});
  EXPECT_EQ(bounded.maximumOf({returned(f), 0}), 32);
  EXPECT_EQ(bounded.maximumOf(returned(f, 1)), 30);
}

TEST_F(SizeAnalysisTest, ComparesTheResultsOfAnOpThatOnlyValueBoundsKnows) {
  func::FuncOp f = parse(paddedByUser);
  berth::SymbolicSizes sizes(&context);
  EXPECT_TRUE(sizes.areEqual({returned(f), 0}, returned(f, 2)));
  EXPECT_FALSE(sizes.haveEqualShapes(returned(f), f.getArgument(0)));
  EXPECT_FALSE(sizes.areEqual(returned(f, 1), {f.getArgument(0), 0}));
  EXPECT_TRUE(sizes.isKnownOnEntry({returned(f), 0}));
  EXPECT_FALSE(sizes.isKnownOnEntry(returned(f, 1)));
  EXPECT_EQ(sizes.asSymbolPlusConstant({returned(f), 0}),
            std::pair(berth::ValueOrDim(f.getArgument(0), 0), int64_t(2)));
}

TEST_F(SizeAnalysisTest, WritesNothingUntilAskedToMaterialize) {
  func::FuncOp f = parse(paddedByUser);
  std::string before = llvm::to_string(*f);
  berth::SizeAnalysis sizes(f);
  berth::SizeExpr length = sizes.boundsOf({returned(f), 0}).exact;
  berth::SizeExpr bytes = roundUp(length * 4, 64);
  EXPECT_EQ(sizes.typicalValueOf(bytes), 320);
  EXPECT_EQ(llvm::to_string(*f), before);

  berth::SizeMaterializer materializer(f);
  Value written = materializer.materialize(bytes);
  EXPECT_TRUE(succeeded(verify(f)));
  size_t ops = f.front().getOperations().size();
  EXPECT_EQ(materializer.materialize(roundUp(length * 4, 64)), written);
  EXPECT_TRUE(materializer.materialize(length).hasOneUse());
  EXPECT_EQ(f.front().getOperations().size(), ops);
}

TEST_F(SizeAnalysisTest, CarriesSizesFromACalleeToItsCall) {
  func::FuncOp caller = parse(R"(
    func.func private @square(%n: index) -> memref<?xf32> {
      %size = arith.muli %n, %n : index
      %m = memref.alloc(%size) : memref<?xf32>
      return %m : memref<?xf32>
    }
    func.func @caller(%unused: f32, %k: index) -> (memref<?xf32>, index) {
      %m = call @square(%k) : (index) -> memref<?xf32>
      %kk = arith.muli %k, %k : index
      return %m, %kk : memref<?xf32>, index
    })");
  auto callee = cast<func::FuncOp>(caller->getPrevNode());
  berth::ValueOrDim length(returned(caller), 0);
  berth::CallResultSizes calls;
  calls[length.value.getDefiningOp()] =
      berth::SizeAnalysis(callee).summarizeResults();
  berth::SizeAnalysis sizes(caller, {}, &calls);
  EXPECT_EQ(llvm::to_string(sizes.boundsOf(length).exact), "%arg1 * %arg1");

  EXPECT_FALSE(
      berth::SymbolicSizes(&context).areEqual(length, returned(caller, 1)));
  berth::SymbolicSizes withCalls(&context, {.returnedValueOf = [&](OpResult) {
    return returned(callee);
  }});
  EXPECT_TRUE(withCalls.areEqual(length, returned(caller, 1)));
}

TEST_F(SizeAnalysisTest, ComparesSumsAndProductsOfDimensions) {
  func::FuncOp f =
      parse("func.func @f(%m: memref<?x?xf32>, %i: index) { return }");
  berth::SymbolicSizes sizes(&context);
  berth::SizeExpr rows = sizes.exprOf({f.getArgument(0), 0});
  berth::SizeExpr columns = sizes.exprOf({f.getArgument(0), 1});
  berth::SizeExpr any = sizes.exprOf(f.getArgument(1));
  auto halved = [&](berth::SizeExpr expr) {
    return sizes.context().make<arith::DivUIOp>(expr,
                                                sizes.context().constant(2));
  };
  EXPECT_EQ(sizes.multipleOf(halved(rows * 12), rows + rows), 3);
  EXPECT_EQ(sizes.multipleOf(halved(rows * 3), rows), std::nullopt);
  // An unsigned quotient of a negative number is no multiple of it.
  EXPECT_EQ(sizes.multipleOf(halved(any * 4), any), std::nullopt);
  EXPECT_EQ(sizes.constantValueOf((rows + any) * 2 - any * 2 - rows * 2), 0);
  EXPECT_TRUE(sizes.isAtMost(rows, rows + rows * columns));
  EXPECT_FALSE(sizes.isAtMost(rows, rows * columns));
  EXPECT_FALSE(sizes.isAtMost(rows, rows + any));
}
