#include "Transforms/Boundary/InputLimits.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using berth::InputLimits;

/// Empty if the program is within the limits.
static std::string errorOf(StringRef text, const InputLimits &limits) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  std::string error;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { error += diagnostic.str(); });
  if (auto module = parseSourceString<ModuleOp>(text, &context))
    EXPECT_EQ(succeeded(berth::checkLimits(*module, limits)), error.empty());
  return error;
}

TEST(InputLimitsTest, CountsOpsAtAnyDepth) {
  StringRef text = R"("a.a"() ({ "a.b"() : () -> () }) : () -> ())";
  EXPECT_EQ(errorOf(text, {.ops = 3}), "");
  EXPECT_EQ(errorOf(text, {.ops = 2}),
            "with this op, the program passes the limit of 2 ops; compile it "
            "in parts");
}

TEST(InputLimitsTest, CountsAnAliasEachTimeItIsUsed) {
  StringRef text = R"(#a = [1, 2]
                      "a.a"() {x = [#a, #a]} : () -> ())";
  EXPECT_EQ(errorOf(text, {.parts = 7}), "");
  EXPECT_NE(errorOf(text, {.parts = 6}).find("limit of 6 parts"),
            std::string::npos);
}

TEST(InputLimitsTest, AddsTheDepthOfAnAliasThatItHasSeen) {
  StringRef text = R"(#a = [[1]]
                      "a.a"() {x = #a, y = [[#a]]} : () -> ())";
  EXPECT_EQ(errorOf(text, {.depth = 4}), "");
  EXPECT_NE(errorOf(text, {.depth = 3}).find("limit of 3 levels"),
            std::string::npos);
}
