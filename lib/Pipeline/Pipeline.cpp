// The order of the passes, from the input to the planned program.

#include "Pipeline/Pipeline.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToMLProgram/TosaToMLProgram.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace berth;

void berth::addToLinalgPasses(OpPassManager &manager, ModuleOp module) {
  llvm::SmallSetVector<OperationName, 32> names;
  bool elementwise = !module;
  if (module)
    module.walk([&](Operation *op) {
      names.insert(op->getName());
      elementwise |=
          OpTrait::hasElementwiseMappableTraits(op) &&
          llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
    });
  auto has = [&](StringRef prefix) {
    return !module || llvm::any_of(names, [&](OperationName name) {
      return name.getStringRef().starts_with(prefix);
    });
  };

  if (has("tosa.variable"))
    manager.addPass(createTosaToMLProgram());
  if (has("tosa.")) {
    OpPassManager &functions = manager.nest<func::FuncOp>();
    functions.addPass(createTosaToSCFPass());
    if (has("tosa.transpose_conv2d"))
      functions.addPass(tosa::createTosaOptionalDecompositionsPass());
    functions.addPass(tosa::createTosaToLinalgNamed());
    functions.addPass(tosa::createTosaToLinalg());
    functions.addPass(createTosaToArithPass({/*includeApplyRescale=*/true}));
    functions.addPass(createTosaToTensorPass());
  }
  if (elementwise)
    manager.addPass(createConvertElementwiseToLinalgPass());
  if (has("memref.realloc"))
    manager.addPass(memref::createExpandReallocPass());
}

void berth::addBufferizePasses(OpPassManager &manager,
                               const CompileOptions &options) {
  manager.addPass(createUnplanPass());
  manager.addPass(createBufferizePass({options.alignment}));
}

void berth::addPlacePasses(OpPassManager &manager,
                           const CompileOptions &options, Outcome *outcome) {
  manager.addPass(
      createPlacePass({options.alignment, options.level != OptLevel::O0},
                      outcome ? &outcome->plan : nullptr));
  manager.addPass(createVerifyPass(outcome ? &outcome->verdict : nullptr));
}

void berth::buildCompilePipeline(OpPassManager &manager,
                                 const CompileOptions &options) {
  addBufferizePasses(manager, options);
  addPlacePasses(manager, options, nullptr);
}

namespace {
#define GEN_PASS_REGISTRATION
#include "berth/Passes.h.inc"

struct CompileFlags : PassPipelineOptions<CompileFlags> {
  Option<OptLevel> level{
      *this, "opt-level", llvm::cl::init(OptLevel::O1),
      llvm::cl::desc("How far to go"),
      llvm::cl::values(clEnumValN(OptLevel::O0, "0", "Heap only"),
                       clEnumValN(OptLevel::O1, "1", "Arenas"))};
  Option<int64_t> alignment{
      *this, "align", llvm::cl::init(64),
      llvm::cl::desc("The least alignment of each buffer, in bytes")};
};
} // namespace

void berth::registerPasses() {
  registerBerthPasses();
  PassPipelineRegistration<CompileFlags>(
      "berth-compile", "Bufferize, place and verify",
      [](OpPassManager &manager, const CompileFlags &flags) {
        buildCompilePipeline(manager, {flags.level, flags.alignment});
      });
  PassPipelineRegistration<>("berth-lower-to-llvm",
                             "Lower a program on memrefs to the LLVM dialect",
                             buildLowerToLLVMPipeline);
}
