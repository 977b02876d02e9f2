// The options of the passes, as a compiler gives them in C++.

#include "berth/Passes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

static std::string textOf(const std::unique_ptr<Pass> &pass) {
  std::string text;
  llvm::raw_string_ostream out(text);
  pass->printAsTextualPipeline(out);
  return text;
}

TEST(PassOptions, TakeValuesOrTheirText) {
  FitPassOptions typed, spelled;
  typed.align = {InSpace<int64_t>{"1", 128}};
  typed.bound = {Bound{0, 1, 16}};
  typed.budget = {65536};
  typed.results = Results::Argument;
  typed.entry = std::string("f");
  spelled.align = {"1=128"};
  spelled.bound.push_back("0:1=16");
  spelled.budget = {"64KiB"};
  spelled.results = {"arg"};
  spelled.entry = {"f"};
  std::string text = textOf(createFitPass(typed));
  EXPECT_EQ(text, textOf(createFitPass(spelled)));
  for (StringRef part : {"align={1=128}", "bound={0:1=16}", "budget=65536",
                         "results=arg", "entry=f"})
    EXPECT_TRUE(StringRef(text).contains(part)) << text;
}

TEST(PassOptions, ShowTheCFunctionsOfAPolicy) {
  Policy policy;
  policy.everywhere.allocate = allocateByCalling("take");
  policy.everywhere.free = freeByCalling("give");
  policy.spaces["1"].copy = copyByCalling("move");
  std::string text = textOf(createApplyPolicyPass(policy));
  for (StringRef part :
       {"alloc-fn={take}", "free-fn={give}", "copy-fn={1=move}"})
    EXPECT_TRUE(StringRef(text).contains(part)) << text;
}

TEST(PassOptions, FailThePassOnAnInvalidText) {
  MLIRContext context;
  std::string said;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { said = diagnostic.str(); });
  FitPassOptions options;
  options.budget = {"lots"};
  PassManager manager(&context);
  manager.addPass(createFitPass(options));
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  EXPECT_TRUE(failed(manager.run(*module)));
  EXPECT_EQ(said, "'budget' takes SIZE, not 'lots'");
}
