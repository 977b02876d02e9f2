#include "Compiler/Fit.h"

#include "Compiler/Budget.h"
#include "Compiler/Search.h"
#include "Conversion/Bufferize/Workarounds/Subviews.h"
#include "Conversion/Tapes/TapePasses.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-search"

using namespace mlir;
using namespace berth;

/// Runs the steps on tapes that no setting affects. Returns whether there are
/// any tapes to lower, as `berth-prepare-tapes` has marked.
static FailureOr<bool> simplifyAnyTapes(const SearchInput &input) {
  if (!input.lowersTapes || !marks::tapesPrepared.isOn(input.module))
    return false;
  if (failed(input.runNested([&](OpPassManager &manager) {
        manager.addPass(createDropIdleCarriesPass());
        manager.addPass(createSimplifyTapesPass(input.options));
      })))
    return failure();
  return true;
}

static std::optional<std::string> entryNameOf(FunctionOpInterface entry) {
  return entry ? std::optional(entry.getName().str()) : std::nullopt;
}

/// Mends the subviews to which the rewrites gave new strides, and spells memory
/// spaces as the input did. No pass verifies the result, so this does.
static LogicalResult mendTypes(ModuleOp module,
                               const SpaceSpellings &spellings) {
  OperationFingerPrint before(module);
  disambiguateSubviews(module);
  spellings.restore(module);
  return OperationFingerPrint(module) == before ? success() : verify(module);
}

LogicalResult berth::fit(const SearchInput &input, PlanningOutcome &outcome) {
  const CompileOptions &options = input.options;
  ModuleOp module = input.module;
  if (options.io == Io::Arena && options.level == OptLevel::O0)
    return emitError(module.getLoc())
           << "inputs cannot lie in an arena, since -O0 has none";
  FailureOr<bool> lowersAnyTape = simplifyAnyTapes(input);
  if (failed(lowersAnyTape))
    return failure();
  FailureOr<FunctionOpInterface> entry =
      findEntry(module, options.entry, options.budget || outcome.wantsCurve,
                module.getLoc());
  if (failed(entry))
    return failure();
  Location location = *entry ? entry->getLoc() : module.getLoc();
  if (options.budget && options.level == OptLevel::O0)
    return emitError(location) << "a budget is for an arena, and -O0 has none";

  Evaluator evaluator(input, *lowersAnyTape, entryNameOf(*entry), outcome);
  SettingsSearch search(evaluator, options);
  SettingsSearch::SharedTrial chosen = search.run();
  if (outcome.wantsCurve && search.meetsBudget(*chosen))
    if (SettingsSearch::SharedTrial failedTrial =
            search.traceCurve(*chosen, outcome.curve))
      chosen = failedTrial;
  LDBG() << "choose " << *chosen;
  evaluator.commit(*chosen);
  outcome.missesBudget = chosen->overflowsScratchpad;
  if (chosen->hasFailed)
    return failure();

  outcome.plan = std::move(chosen->plan);
  if (chosen->unplanned)
    outcome.unplanned = std::move(*chosen->unplanned);
  outcome.missesBudget =
      options.budget &&
      failed(checkBudget(chosen->entry, *options.budget,
                         options.level >= OptLevel::O2, location));
  if (outcome.missesBudget ||
      failed(input.runNested([](OpPassManager &manager) {
        manager.addPass(createCloseArenaIoPass());
      })))
    return failure();
  return mendTypes(module, chosen->spellings);
}

LogicalResult berth::lowerTapesToFit(const SearchInput &input) {
  FailureOr<bool> lowersAnyTape = simplifyAnyTapes(input);
  if (failed(lowersAnyTape))
    return failure();
  FailureOr<FunctionOpInterface> entry =
      checkedEntry(input.module, input.options);
  if (failed(entry))
    return failure();

  PlanningOutcome request;
  Evaluator evaluator(input, *lowersAnyTape, entryNameOf(*entry), request);
  unsigned checkpoints = 0;
  if (evaluator.variesCheckpoints())
    checkpoints =
        SettingsSearch(evaluator, input.options).run()->settings.checkpoints;
  SearchTrial bufferized = evaluator.bufferize(checkpoints);
  evaluator.commit(bufferized);
  return failure(bufferized.hasFailed);
}

#undef DEBUG_TYPE
