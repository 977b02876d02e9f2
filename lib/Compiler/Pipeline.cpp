// The order of the passes, from the input to the planned program.

#include "Compiler/Pipeline.h"

#include "CodeGen/SetTargetPass.h"
#include "Compiler/CompositePasses.h"
#include "Conversion/Bufferize/BufferizePasses.h"
#include "Conversion/Import/ImportPasses.h"
#include "Conversion/Sequences/SequencePasses.h"
#include "Transforms/Boundary/BoundaryPasses.h"
#include "Verify/VerifyPasses.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace berth;

void berth::addConversionPasses(OpPassManager &manager,
                                const CompileOptions &options) {
  manager.addPass(createCheckInputPass());
  manager.addPass(createLowerTosaPass());
  manager.addPass(createPrepareInputPass());
  manager.addPass(createImportPass(options));
  manager.addPass(createPrepareTapesPass());
  manager.addPass(createPrepareSequencesPass(options));
  manager.addPass(createMarkArgumentsPass(options));
  manager.addPass(createBufferizeTensorsPass(options));
  manager.addPass(createLowerSequencesPass(options));
}

void berth::addPlanPasses(OpPassManager &manager, const CompileOptions &options,
                          PlanningOutcome *outcome) {
  if (!options.target.empty() || !options.cpu.empty())
    manager.addPass(createSetTargetPass(options));
  manager.addPass(createUnplanPass());
  addConversionPasses(manager, options);
  manager.addPass(createFitPass(options, /*lowersTapes=*/true, outcome));
  manager.addPass(createVerifyPass(outcome ? &outcome->verdict : nullptr));
}

void berth::addFinishPasses(OpPassManager &manager,
                            const CompileOptions &options, bool isForC) {
  manager.addPass(createLowerDmaPass(options));
  manager.addPass(createApplyPolicyPass(options.policy));
  manager.addPass(createCheckArgumentsPass(options, isForC));
}

void berth::buildCompilePipeline(OpPassManager &manager,
                                 const CompileOptions &options) {
  addPlanPasses(manager, options, /*outcome=*/nullptr);
  addFinishPasses(manager, options);
}
