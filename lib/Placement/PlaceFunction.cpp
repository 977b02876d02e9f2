#include "Placement/PlaceFunction.h"

#include "Builders/FlattenLayouts.h"
#include "Placement/Assign/Describe.h"
#include "Placement/Deallocate/StackOrder.h"
#include "Placement/Prepare/Allocas.h"
#include "Placement/Prepare/CopyResults.h"
#include "Placement/Prepare/HoistResults.h"
#include "Placement/Prepare/MemRefTables.h"
#include "Placement/Prepare/MultiBuffer.h"
#include "Placement/Prepare/PerIteration.h"
#include "Placement/Prepare/TaskResults.h"
#include "Placement/Rewrite/Erase.h"
#include "Placement/Rewrite/Rewrite.h"
#include "Placement/Workarounds.h"
#include "Transforms/Boundary/BoundChecks.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-place"

using namespace mlir;
using namespace berth;

/// Whether the rewrite replaces the sizes of `buffer` by ones that it computes
/// on entry, which may leave the program's own arithmetic unused.
static bool getsNewSizes(const PlannedBuffer &buffer) {
  return (buffer.arena || buffer.inResult) &&
         !cast<MemRefType>(buffer.type).hasStaticShape();
}

namespace {
class FunctionPlacer {
public:
  FunctionPlacer(FunctionModel &model, ArrayRef<Bound> bounds,
                 PlacementContext &context)
      : model(model), function(model.function), bounds(bounds),
        context(context) {}

  FailureOr<FunctionPlan> run() {
    LDBG() << "preparing @" << function.getName();
    prepare();
    publishResultSizes();

    FailureOr<PlacementDecision> decision =
        decidePlacement(*analyses, std::move(assignment));
    if (failed(decision))
      return failure();
    LDBG_OS([&](raw_ostream &out) { decision->print(out, *analyses); });
    if (context.decisions)
      decision->print(*context.decisions, *analyses);
    remarkOnHeapBuffers(*analyses, decision->assignment);
    FunctionPlan &plan = decision->plan;
    plan.calls = listCalls();
    std::vector<PlannedBuffer> containers =
        describeHeapContainers(analyses->graph);

    if (failed(applyDecision(*analyses, *decision)))
      return failure();
    finish(plan);
    llvm::append_range(plan.buffers, containers);
    return std::move(plan);
  }

private:
  /// A rewrite that turns buffers which could not be placed into ones that can,
  /// and leaves a program that is right as it stands. It returns whether it
  /// changed the function.
  using PreparationStep = bool (*)(const FunctionAnalyses &,
                                   const StorageAssignment &);

  void analyse() {
    analyses.reset();
    if (changed)
      context.program.refresh(model);
    analyses.emplace(model, context.options, context.program.symbolTables(),
                     bounds, &context.callResultSizes);
    assignment = assignStorage(*analyses);
  }

  /// Runs `step`, and analyses the function again if that changed it.
  bool runStep(PreparationStep step) {
    if (!step(*analyses, assignment))
      return false;
    changed = true;
    analyse();
    return true;
  }

  void prepare() {
    // Placing a callee may have given its calls further operands.
    changed = flattenLayouts(function, context.options.policy) ||
              !model.callees.empty();
    analyse();
    runStep(hoistSmallAllocas);
    runStep(moveAllocasOffStack);
    while (runStep(hoistTaskResults))
      ;
    // Slots hide which results are distinct, so results are copied before. They
    // may also make one result of several buffers, so that is tried again.
    bool resultsOutliveArena = analyses->usesArena && !analyses->isInternal;
    if (resultsOutliveArena)
      runStep(copyResults);
    if (runStep(multiBuffer) && resultsOutliveArena)
      runStep(copyResults);
    if (analyses->usesArena)
      runStep(slicePerIteration);
    if (analyses->isInternal)
      runStep(hoistResultsToCallers);
    while (runStep(releaseTableEntries))
      ;
  }

  /// Lets the callers compute the sizes that the function returns.
  void publishResultSizes() {
    if (model.calls.empty() || !analyses->usesArena)
      return;
    std::shared_ptr<ResultSizes> sizes = analyses->sizes.summarizeResults();
    for (Operation *call : model.calls)
      context.callResultSizes[call] = sizes;
  }

  /// Returns the direct calls that have a program point of their own.
  std::vector<PlannedCall> listCalls() const {
    const FlowGraph &graph = analyses->graph;
    std::vector<PlannedCall> calls;
    for (Operation *op : graph.ops())
      if (context.calleeIndices.contains(op) && !graph.unorderedParentOf(op))
        calls.push_back(
            {graph.pointsOf(op).first, context.calleeIndices.at(op)});
    return calls;
  }

  /// Cleans up after the rewrite, and adds the checks of the user's bounds.
  void finish(FunctionPlan &plan) {
    if (context.options.scratchpad && !analyses->usesArena)
      putFreesInStackOrder(function, plan);
    // The summary of a call must cover the arguments that were added.
    model.summary.arguments.resize(function.getNumArguments());
    if (changed || llvm::any_of(plan.buffers, getsNewSizes))
      eraseUnusedArithmetic(function);
    inlineUnlowerableScopes(function);
    splitSwitchDefaultEdges(function);
    writeBoundChecks(function, bounds);
  }

  FunctionModel &model;
  FunctionOpInterface function;
  ArrayRef<Bound> bounds;
  PlacementContext &context;
  std::optional<FunctionAnalyses> analyses;
  StorageAssignment assignment;
  /// Whether the function has changed since `context.program` was built.
  bool changed = false;
};
} // namespace

FailureOr<FunctionPlan> berth::placeFunction(FunctionModel &model,
                                             ArrayRef<Bound> bounds,
                                             PlacementContext &context) {
  return FunctionPlacer(model, bounds, context).run();
}

#undef DEBUG_TYPE
