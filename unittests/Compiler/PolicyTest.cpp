// The policy as a compiler uses it: through the public headers alone.

#include "berth/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Bufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

// The insertion needs a buffer and a copy, since the argument is left alone.
// The slice needs another of each, to reach the callee in the identity layout.
constexpr const char *program = R"(
  func.func private @use(tensor<2xf32> {bufferization.access = "read"})
  func.func @main(%t: tensor<200xf32>, %x: f32, %i: index) -> f32 {
    %changed = tensor.insert %x into %t[%i] : tensor<200xf32>
    %slice = tensor.extract_slice %changed[%i] [2] [100] : tensor<200xf32> to tensor<2xf32>
    call @use(%slice) : (tensor<2xf32>) -> ()
    %old = tensor.extract %t[%i] : tensor<200xf32>
    return %old : f32
  })";

static Operation *write(OpBuilder &builder, Location location, StringRef name,
                        ValueRange operands, TypeRange results = {}) {
  return builder.create(OperationState(location, name, operands, results));
}

namespace {
class PolicyTest : public testing::Test {
protected:
  void SetUp() override {
    registerAllDialects(context);
    context.loadAllAvailableDialects();
    context.allowUnregisteredDialects();
    module = parseSourceString<ModuleOp>(program, &context);
    ASSERT_TRUE(module);

    mine.alignment = 128;
    mine.allocate = [this](OpBuilder &builder, Location location,
                           MemRefType type, ValueRange sizes,
                           unsigned alignment) -> FailureOr<Value> {
      alignments.push_back(alignment);
      return Value(
          write(builder, location, "my.alloc", sizes, type)->getResult(0));
    };
    mine.free = [](OpBuilder &builder, Location location, Value memref) {
      write(builder, location, "my.free", memref);
      return success();
    };
    mine.copy = [](OpBuilder &builder, Location location, Value from,
                   Value to) {
      write(builder, location, "my.copy", {from, to});
      return success();
    };
  }

  LogicalResult compile(const Policy &policy, OptLevel level) {
    CompileOptions options;
    options.policy = policy;
    options.level = level;
    PassManager manager(&context);
    buildCompilePipeline(manager, options);
    return manager.run(*module);
  }

  /// How many ops of `dialect` allocate, free and copy.
  std::array<int, 3> count(const std::string &dialect) {
    std::array<int, 3> counts = {};
    module->walk([&](Operation *op) {
      StringRef name = op->getName().getStringRef();
      counts[0] += name == dialect + ".alloc";
      counts[1] += name == dialect + ".free" || name == dialect + ".dealloc";
      counts[2] += name == dialect + ".copy";
    });
    return counts;
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  SpacePolicy mine;
  std::vector<unsigned> alignments;
};
} // namespace

TEST_F(PolicyTest, GovernsEveryAllocationAndCopy) {
  ASSERT_TRUE(succeeded(compile({mine, {}}, OptLevel::O0)));
  EXPECT_EQ(count("my"), (std::array{2, 2, 2}));
  EXPECT_EQ(count("memref"), (std::array{0, 0, 0}));
  EXPECT_EQ(alignments, (std::vector<unsigned>{128, 128}));
}

TEST_F(PolicyTest, AllocatesTheArena) {
  ASSERT_TRUE(succeeded(compile({mine, {}}, OptLevel::O1)));
  EXPECT_EQ(count("my"), (std::array{1, 1, 2}));
}

TEST_F(PolicyTest, LeavesOtherSpacesAlone) {
  ASSERT_TRUE(succeeded(compile({{}, {{"1", mine}}}, OptLevel::O1)));
  EXPECT_EQ(count("my"), (std::array{0, 0, 0}));
  EXPECT_EQ(count("memref"), (std::array{1, 1, 2}));
}

TEST_F(PolicyTest, ComesFromBufferizationOptions) {
  bufferization::BufferizationOptions options;
  options.bufferAlignment = 256;
  options.allocationFn = mine.allocate;
  options.memCpyFn = mine.copy;
  ASSERT_TRUE(succeeded(compile(Policy::from(options), OptLevel::O0)));
  EXPECT_EQ(count("my"), (std::array{2, 0, 2}));
  EXPECT_EQ(alignments, (std::vector<unsigned>{256, 256}));
}

TEST_F(PolicyTest, GoesIntoBufferizationOptions) {
  bufferization::OneShotBufferizationOptions options;
  options.allowUnknownOps = true;
  Policy{mine, {}}.applyTo(options);
  bufferization::BufferizationState state;
  ASSERT_TRUE(
      succeeded(bufferization::runOneShotBufferize(*module, options, state)));
  EXPECT_GE(count("my")[0], 1);
  EXPECT_GE(count("my")[2], 1);
  EXPECT_EQ(count("memref"), (std::array{0, 0, 0}));
}

TEST_F(PolicyTest, SaysWhatItCannotAllocate) {
  mine.allocate = [](auto &&...) -> FailureOr<Value> { return failure(); };
  std::string said;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { said = diagnostic.str(); });
  EXPECT_TRUE(failed(compile({mine, {}}, OptLevel::O0)));
  EXPECT_EQ(said, "the policy cannot allocate 'memref<200xf32>'");
}

TEST_F(PolicyTest, RefusesAnAlignmentThatIsNoPowerOfTwo) {
  mine.alignment = 48;
  ScopedDiagnosticHandler handler(&context, [](Diagnostic &) {});
  EXPECT_TRUE(failed(compile({mine, {}}, OptLevel::O1)));
}
