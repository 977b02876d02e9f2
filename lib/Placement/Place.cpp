// Places callees before their callers. To a caller, the workspace and the
// results of a callee are then buffers like any other.

#include "Placement/Place.h"

#include "Placement/PlaceFunction.h"
#include "Placement/Prepare/DistinctObjects.h"
#include "Placement/Prepare/ExportedFunctions.h"
#include "Placement/Prepare/MemRefTables.h"
#include "Placement/Prepare/ProgramFrees.h"
#include "Placement/Workarounds.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/LifetimeEnds.h"

using namespace mlir;
using namespace berth;

/// A caller's frees can go only after those of its callees, so each round
/// reaches one level further up the call graph.
constexpr int maxFreeRounds = 16;

/// Runs the preparation steps that work on the whole module. Leaves `program`
/// up to date.
static LogicalResult prepareModule(ModuleOp module, FunctionOpInterface entry,
                                   const CompileOptions &options,
                                   std::optional<Program> &program) {
  markLifetimeEnds(module);
  if (options.level >= OptLevel::O2)
    dropIdleCarries(module);
  program.emplace(module);
  if (eraseDistinctObjects(*program))
    program.emplace(module);
  if (inlineTableCalls(module, *program))
    program.emplace(module);
  for (int round = 0; round < maxFreeRounds; ++round) {
    if (!splitMixedFrees(*program) && !eraseCalleeFrees(*program))
      break;
    program.emplace(module);
  }
  if (options.results == Results::Argument &&
      failed(checkResultsAreComplete(*program)))
    return failure();
  if (prepareExportedFunctions(module, *program, entry, options))
    program.emplace(module);
  return success();
}

FailureOr<Plan> berth::place(ModuleOp module, const CompileOptions &options,
                             raw_ostream *decisions) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  std::optional<Program> program;
  if (failed(entry) || failed(prepareModule(module, *entry, options, program)))
    return failure();

  PlacementContext context{*program, options, decisions};
  DenseMap<const FunctionModel *, size_t> indices;
  for (auto [index, model] : llvm::enumerate(program->functions())) {
    indices[&model] = index;
    for (Operation *call : model.calls)
      context.calleeIndices[call] = index;
  }
  Plan plan;
  plan.functions.resize(indices.size());
  for (FunctionModel *model : program->calleesFirst()) {
    ArrayRef<Bound> bounds;
    if (model->function == *entry)
      bounds = options.bounds;
    FailureOr<FunctionPlan> placed = placeFunction(*model, bounds, context);
    if (failed(placed))
      return failure();
    for (const FunctionModel *callee : model->callees)
      placed->callees.push_back(indices.at(callee));
    plan.functions[indices.at(model)] = std::move(*placed);
  }
  outlineAssertionsInTasks(module);
  return plan;
}
