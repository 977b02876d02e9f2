// The table of processors, and how a target is kept on a module.

#include "Target/Target.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

static Target targetNamed(StringRef name, StringRef cpu) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::Triple triple(name);
  std::string error;
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createMCSubtargetInfo(triple, cpu, ""));
  return targetFor(*info);
}

TEST(Target, HasLanesByProcessorAndElementType) {
  MLIRContext context;
  Builder builder(&context);
  struct Expected {
    StringRef triple, cpu;
    int64_t i8, f32, f64, dotProductTerms;
  };
  for (Expected row : std::initializer_list<Expected>{
           {"x86_64-unknown-linux-gnu", "", 16, 4, 2, 2},
           {"x86_64-unknown-linux-gnu", "haswell", 32, 8, 4, 2},
           {"x86_64-unknown-linux-gnu", "znver4", 64, 16, 8, 4},
           {"aarch64-unknown-linux-gnu", "cortex-a53", 16, 4, 2, 1},
           {"aarch64-unknown-linux-gnu", "neoverse-n1", 16, 4, 2, 4},
           {"armv8-unknown-linux-gnueabihf", "cortex-a53", 16, 1, 1, 1},
           {"thumbv6m-unknown-none-eabi", "cortex-m0", 1, 1, 1, 1},
           {"thumbv7em-unknown-none-eabi", "cortex-m4", 1, 1, 1, 2},
           {"thumbv7em-unknown-none-eabi", "cortex-m7", 1, 1, 1, 2},
           {"thumbv8.1m.main-unknown-none-eabi", "cortex-m55", 16, 4, 1, 16},
           {"thumbv8.1m.main-unknown-none-eabi", "cortex-m85", 16, 4, 1, 16},
           {"riscv32-unknown-none-elf", "", 1, 1, 1, 1},
           {"riscv64-unknown-linux-gnu", "spacemit-x60", 32, 8, 4, 1}}) {
    SCOPED_TRACE((row.triple + " " + row.cpu).str());
    Target target = targetNamed(row.triple, row.cpu);
    EXPECT_EQ(target.lanesOf(builder.getI8Type()), row.i8);
    EXPECT_EQ(target.lanesOf(builder.getF32Type()), row.f32);
    EXPECT_EQ(target.lanesOf(builder.getF64Type()), row.f64);
    EXPECT_EQ(target.dotProductTerms, row.dotProductTerms);
  }
  EXPECT_EQ(targetNamed("wasm32-unknown-unknown", ""), Target());
}

TEST(Target, IsKeptOnTheModuleBesideOtherDevices) {
  MLIRContext context;
  context.loadDialect<DLTIDialect>();
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      R"(module attributes {dlti.target_system_spec = #dlti.target_system_spec<
           "GPU" = #dlti.target_device_spec<"vector_bytes" = 4>>} { module {} })",
      &context);
  Operation *inner = &module->getBody()->front();
  EXPECT_EQ(targetOf(inner), Target());

  Target m55 = targetNamed("thumbv8.1m.main-unknown-none-eabi", "cortex-m55");
  attachTarget(*module, Target());
  attachTarget(*module, m55);
  EXPECT_TRUE(succeeded(verify(*module)));
  EXPECT_EQ(targetOf(inner), m55);
  EXPECT_TRUE(succeeded(dlti::query(*module, {"GPU", "vector_bytes"})));
}

TEST(Target, ClampsWhatAModuleStates) {
  MLIRContext context;
  context.loadDialect<DLTIDialect>();
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      R"(module attributes {dlti.target_system_spec = #dlti.target_system_spec<
           "berth" = #dlti.target_device_spec<"issue_width" = 0,
             "vector_bytes" = -8, "l1_bytes" = "large">>} {})",
      &context);
  EXPECT_EQ(targetOf(*module), (Target{.vectorBytes = 0, .issueWidth = 1}));
}
