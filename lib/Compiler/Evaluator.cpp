#include "Compiler/Evaluator.h"

#include "Conversion/Bufferize/BufferizePasses.h"
#include "Conversion/Tapes/TapePasses.h"
#include "Dialect/Marks.h"
#include "Placement/PlacementPasses.h"
#include "Transforms/AffineStaging/StageNestsPass.h"
#include "Transforms/Boundary/BoundaryPasses.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-search"

using namespace mlir;
using namespace berth;

/// Moves the body and the attributes of `from` to `to`, and leaves `from` an
/// empty module.
static void moveProgram(ModuleOp from, ModuleOp to) {
  to.getBodyRegion().takeBody(from.getBodyRegion());
  to->setAttrs(from->getAttrDictionary());
  from.getBodyRegion().emplaceBlock();
}

/// Returns a trial that continues from `saved`. With `isNeededAgain`, `saved`
/// keeps a clone; otherwise it is used up.
static SearchTrial resumeFrom(SearchTrial &saved, bool isNeededAgain) {
  assert(saved.module && "the search came back to a program that is used up");
  SearchTrial trial;
  static_cast<TrialPrefix &>(trial) = saved;
  trial.module = std::move(saved.module);
  if (isNeededAgain)
    saved.module = trial.module->clone();
  return trial;
}

/// Adds to the plan what the steps before placement did to each function.
static void addEarlierSteps(Plan &plan, ModuleOp module, const Shrunk &shrunk) {
  llvm::StringMap<FunctionOpInterface> functions;
  module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (marks::checkpoints.isOn(function))
      functions[function.getName()] = function;
    return WalkResult::skip();
  });
  for (FunctionPlan &function : plan.functions) {
    function.savings = shrunk.savings.lookup(function.name);
    if (Operation *replayed = functions.lookup(function.name)) {
      function.checkpoints = marks::checkpoints.get(replayed).value_or(0);
      function.forwardSteps = marks::forwardSteps.get(replayed);
    }
  }
}

Evaluator::Evaluator(const SearchInput &input, bool hasTapes,
                     std::optional<std::string> entryName,
                     const PlanningOutcome &request)
    : input(input), hasTapes(hasTapes), entryName(std::move(entryName)),
      request(request) {
  unlowered.options = input.options;
  unlowered.module = ModuleOp::create(input.module->getLoc());
  moveProgram(input.module, *unlowered.module);
}

bool Evaluator::variesCheckpoints() const {
  return hasTapes && input.options.budget &&
         input.options.level != OptLevel::O0;
}

HeldDiagnostics Evaluator::runPasses(SearchTrial &trial,
                                     PipelineBuilder build) {
  if (trial.hasFailed)
    return {};
  return HeldDiagnostics::during(input.module.getContext(), [&] {
    moveProgram(*trial.module, input.module);
    trial.hasFailed = failed(input.runNested(build));
    moveProgram(input.module, *trial.module);
  });
}

SearchTrial Evaluator::bufferize(unsigned checkpoints) {
  SearchTrial trial = resumeFrom(unlowered, variesCheckpoints());
  trial.settings.checkpoints = checkpoints;
  if (!input.lowersTapes)
    return trial;
  trial.diagnostics = runPasses(trial, [&](OpPassManager &manager) {
    if (hasTapes)
      manager.addPass(createLowerTapesPass(trial.options, checkpoints));
    manager.addPass(createFinishBufferizePass(trial.options));
  });
  return trial;
}

SearchTrial Evaluator::prepare(unsigned checkpoints) {
  SearchTrial trial = bufferize(checkpoints);
  if (trial.hasFailed)
    return trial;
  // The reference has no checkpoints, so that it also tests those.
  if (request.wantsUnplanned)
    trial.unplanned = std::make_shared<OwningOpRef<ModuleOp>>(
        checkpoints ? bufferize(/*checkpoints=*/0).module
                    : OwningOpRef<ModuleOp>(trial.module->clone()));
  trial.spellings = SpaceSpellings::normalize(*trial.module);

  CompileOptions &options = trial.options;
  trial.diagnostics.append(runPasses(trial, [&](OpPassManager &manager) {
    if (options.io == Io::Arena)
      manager.addPass(createMoveIoIntoArenaPass(options, options.bounds));
    manager.addPass(createAlignAsAssumedPass());
  }));
  // The caller must be able to reach the inputs and the results.
  if (options.io == Io::Arena &&
      options.policy.workspaceIn({}) == Workspace::Heap)
    options.policy.spaces["0"].workspace = Workspace::Argument;
  return trial;
}

SearchTrial Evaluator::shrink(const SearchSettings &settings) {
  if (!prepared.module || prepared.settings.checkpoints != settings.checkpoints)
    prepared = prepare(settings.checkpoints);
  bool variesGoal = input.options.level >= OptLevel::O2;
  SearchTrial trial = resumeFrom(prepared, variesGoal && !prepared.hasFailed);
  trial.settings.shrink = settings.shrink;
  if (settings.shrink)
    trial.diagnostics.append(runPasses(trial, [&](OpPassManager &manager) {
      manager.addPass(createReduceLoadPass(trial.options, *settings.shrink,
                                           &trial.shrunk, request.onProgress));
    }));
  return trial;
}

void Evaluator::stageAndPlace(SearchTrial &trial) {
  trial.placementDiagnostics = runPasses(trial, [&](OpPassManager &manager) {
    CompileOptions staging = trial.options;
    staging.scratchpad = trial.settings.stagingCapacity;
    if (staging.scratchpad)
      manager.addPass(createStageNestsPass(staging, &trial.shortfall));
    manager.addPass(createPlacePass(trial.options, &trial.plan));
  });
  if (trial.hasFailed)
    return;
  addEarlierSteps(trial.plan, *trial.module, trial.shrunk);
  if (const FunctionPlan *entry =
          entryName ? trial.plan.find(*entryName) : nullptr)
    trial.entry = trial.plan.withCallees(*entry);
}

SearchTrial Evaluator::evaluate(const SearchSettings &settings) {
  LDBG() << "try " << settings;
  if (!shrunk.module || shrunk.settings.checkpoints != settings.checkpoints ||
      shrunk.settings.shrink != settings.shrink)
    shrunk = shrink(settings);
  bool variesCapacity = input.options.scratchpad.has_value();
  SearchTrial trial = resumeFrom(shrunk, variesCapacity && !shrunk.hasFailed);
  trial.settings = settings;
  stageAndPlace(trial);
  LDBG() << "got " << trial;
  return trial;
}

void Evaluator::commit(SearchTrial &trial) {
  moveProgram(*trial.module, input.module);
  trial.diagnostics.emit();
  trial.placementDiagnostics.emit();
}

#undef DEBUG_TYPE
