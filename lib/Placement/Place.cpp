// Plans callees before their callers. To a caller, the arena and the results of
// a callee are then buffers like any other.

#include "Placement/Place.h"

#include "Builders/Layouts.h"
#include "Dialect/Marks.h"
#include "Placement/Erase.h"
#include "Placement/Steps.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/LifetimeEnds.h"
#include "Transforms/Boundary/ResultArguments.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace berth;

static void remarkOnHeap(const Facts &facts, const Decision &decision) {
  for (auto [origin, fate] :
       llvm::zip(facts.pointsTo.origins(), decision.fates)) {
    if (fate.wayOut.empty() ||
        (fate.isHandedOver && facts.options.level == OptLevel::O0))
      continue;
    InFlightDiagnostic remark = emitRemark(origin.value.getLoc());
    if (fate.kind == Fate::Kind::Unmanaged && !fate.isHandedOver)
      remark << "Berth does not free this " << origin.value.getType();
    else
      remark << "this " << origin.value.getType() << " stays on the heap";
    remark << ": " << fate.reason << "; " << fate.wayOut;
    if (fate.cause)
      remark.attachNote(fate.cause->getLoc())
          << "because of this '" << fate.cause->getName() << "'";
  }
}

/// They free their own cells, but a plan that left them out would seem to have
/// a bound.
static std::vector<PlannedBuffer> containersOnHeap(const FlowGraph &graph) {
  std::vector<PlannedBuffer> buffers;
  for (Operation *op : graph.ops()) {
    bool isTape = marks::tape.isOn(op);
    auto reason =
        op->getAttrOfType<StringAttr>(isTape ? marks::tape : marks::sequence);
    if (!reason || op->getNumResults() != 1 ||
        !isa<MemRefType>(op->getResultTypes()[0]))
      continue;
    PlannedBuffer &buffer =
        buffers.emplace_back(op->getLoc(), op->getResultTypes()[0]);
    buffer.name = (isTape ? "heap tape " : "heap sequence ") +
                  std::to_string(buffers.size());
    buffer.reason = reason.str();
    buffer.lifetime.push_back(
        {graph.pointsOf(op).first,
         int64_t(graph.pointsOf(graph.ops().back()).last) + 1});
  }
  return buffers;
}

/// Workaround switch-default-result: MLIR 22 prints `%r#1` on the default edge
/// of a switch, and cannot read it.
static void keepParsable(cf::SwitchOp op) {
  if (llvm::none_of(op.getDefaultOperands(), [](Value value) {
        return value.getDefiningOp() &&
               value.getDefiningOp()->getNumResults() > 1;
      }))
    return;
  OpBuilder builder(op);
  Block *between = builder.createBlock(
      op->getParentRegion(), std::next(op->getBlock()->getIterator()));
  cf::BranchOp::create(builder, op.getLoc(), op.getDefaultDestination(),
                       op.getDefaultOperands());
  op.getDefaultOperandsMutable().clear();
  op->setSuccessor(between, 0);
}

namespace {
class FunctionPlanner {
public:
  FunctionPlanner(Program &program, FunctionModel &model,
                  const CompileOptions &options, ArrayRef<Bound> bounds,
                  LimitsOfCalls &calls)
      : program(program), model(model), options(options), bounds(bounds),
        calls(calls) {}

  /// `callees` has the index in the plan of what each call calls.
  FailureOr<FunctionPlan> run(const DenseMap<Operation *, size_t> &callees) {
    changed = flattenLayouts(model.function, options.policy) ||
              !model.callees.empty();
    analyse();
    step(scopeAllocas);
    step(moveAllocas);
    while (step(hoistYielded))
      ;
    // Slots hide which results are distinct, and may make one buffer of
    // several.
    bool returnsOutward = facts->usesArena && !facts->isInner;
    if (returnsOutward)
      step(copyResults);
    if (step(shareSlots) && returnsOutward)
      step(copyResults);
    if (facts->usesArena)
      step(sliceByIteration);
    if (facts->isInner)
      step(liftResults);
    while (step(tendTables))
      ;

    if (!model.calls.empty() && facts->usesArena) {
      auto results =
          std::make_shared<ResultLimits>(facts->extents.limits.ofResults());
      for (Operation *call : model.calls)
        calls[call] = results;
    }
    if (failed(layOut(*facts, decision)))
      return failure();
    for (Operation *op : facts->graph.ops())
      if (callees.contains(op) && !facts->graph.unorderedParentOf(op))
        decision.plan.calls.push_back(
            {facts->graph.pointsOf(op).first, callees.at(op)});
    remarkOnHeap(*facts, decision);
    std::vector<PlannedBuffer> containers = containersOnHeap(facts->graph);
    if (failed(rewrite(*facts, decision)))
      return failure();
    if (options.scratchpad && !facts->usesArena)
      nestFrees(model.function, decision.plan);
    model.effects.arguments.resize(model.function.getNumArguments());

    if (changed ||
        llvm::any_of(decision.plan.buffers, [](const PlannedBuffer &buffer) {
          auto type = dyn_cast<MemRefType>(buffer.type);
          return (buffer.arena || buffer.inResult) && !type.hasStaticShape();
        }))
      eraseUnusedArithmetic(model.function);
    eraseIdleScopes(model.function);
    model.function.walk(keepParsable);
    writeBoundChecks(model.function, bounds);
    llvm::append_range(decision.plan.buffers, containers);
    if (auto count =
            model.function->getAttrOfType<IntegerAttr>(marks::checkpoints))
      decision.plan.checkpoints = count.getValue().getLimitedValue();
    if (auto steps =
            model.function->getAttrOfType<IntegerAttr>(marks::forwardSteps))
      decision.plan.forwardSteps = steps.getValue().getLimitedValue();
    return std::move(decision.plan);
  }

private:
  void analyse() {
    facts.reset();
    if (changed)
      program.refresh(model);
    facts.emplace(model, options, bounds, calls, program.symbolTables());
    decision = {};
    decideFates(*facts, decision);
  }

  bool step(bool (*rewrite)(Facts &, const Decision &)) {
    if (!rewrite(*facts, decision))
      return false;
    changed = true;
    analyse();
    return true;
  }

  Program &program;
  FunctionModel &model;
  const CompileOptions &options;
  ArrayRef<Bound> bounds;
  LimitsOfCalls &calls;
  std::optional<Facts> facts;
  Decision decision;
  bool changed = false;
};
} // namespace

/// Whether the options change what a call of `function` from outside is.
static bool hasOwnTerms(FunctionOpInterface function, FunctionOpInterface entry,
                        const CompileOptions &options) {
  auto isProvided = [](const SpacePolicy &policy) {
    return policy.workspace.value_or(Workspace::Heap) != Workspace::Heap;
  };
  return function.isPublic() &&
         (options.results == Results::Argument ||
          isProvided(options.policy.everywhere) ||
          llvm::any_of(llvm::make_second_range(options.policy.spaces),
                       isProvided) ||
          (function == entry && !options.bounds.empty()));
}

/// A result is copied to its argument at the return, which is too early if a
/// task is yet to write it.
static LogicalResult checkResultsIdle(const Program &program) {
  for (FunctionModel &model : program.functions())
    for (auto [number, result] : llvm::enumerate(model.effects.results))
      if (result.inUse && model.function.isPublic())
        return emitError(model.function->getLoc())
               << "result " << number << " of '" << model.function.getName()
               << "' cannot become an argument, since a task may still work on "
                  "it when the function returns; wait for the task first, or "
                  "use --results heap";
  return success();
}

/// Parts each exported function from the module's own calls of it, where those
/// must differ. Says whether it changed the module.
static bool prepareBoundaries(ModuleOp module, const Program &program,
                              FunctionOpInterface entry,
                              const CompileOptions &options) {
  DenseSet<const FunctionModel *> allocating;
  for (const FunctionModel *model : program.calleesFirst())
    if (llvm::any_of(model->graph->ops(),
                     llvm::IsaPred<memref::AllocOp, memref::AllocaOp>) ||
        llvm::any_of(model->callees,
                     [&](auto *callee) { return allocating.contains(callee); }))
      allocating.insert(model);

  std::optional<References> references;
  SmallVector<func::FuncOp> exported;
  for (FunctionModel &model : program.functions()) {
    auto function = dyn_cast<func::FuncOp>(*model.function);
    if (!function || !isExported(function))
      continue;
    exported.push_back(function);
    bool sharesArena = options.level != OptLevel::O0 &&
                       allocating.contains(&model) && !model.recursive &&
                       !model.referencedOtherwise;
    if (!model.isReferenced() ||
        !(sharesArena || hasOwnTerms(function, entry, options)))
      continue;
    if (!references)
      references.emplace(module);
    references->moveBodyAside(function);
  }
  if (options.results == Results::Argument)
    for (func::FuncOp function : exported)
      if (function.isPublic())
        turnResultsIntoArguments(function, options.policy);
  return references || options.results == Results::Argument;
}

FailureOr<Plan> berth::place(ModuleOp module, const CompileOptions &options) {
  if (failed(unplan(module)))
    return failure();
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  markLifetimeEnds(module);
  if (options.level >= OptLevel::O2)
    dropIdleCarries(module);
  std::optional<Program> program(module);
  if (dropDistinctness(*program))
    program.emplace(module);
  if (inlineTableCalls(module, *program))
    program.emplace(module);
  // A caller's frees wait for those of its callees, one level a round.
  constexpr int maxRounds = 16;
  for (int round = 0; round < maxRounds && (separateMixedFrees(*program) ||
                                            takeOverCalleeFrees(*program));
       ++round)
    program.emplace(module);
  if (options.results == Results::Argument &&
      failed(checkResultsIdle(*program)))
    return failure();
  if (prepareBoundaries(module, *program, *entry, options))
    program.emplace(module);

  LimitsOfCalls calls;
  Plan plan;
  DenseMap<const FunctionModel *, size_t> indices;
  DenseMap<Operation *, size_t> callees;
  for (const FunctionModel &model : program->functions()) {
    for (Operation *call : model.calls)
      callees[call] = plan.functions.size();
    indices[&model] = plan.functions.size();
    plan.functions.emplace_back();
  }
  for (FunctionModel *model : program->calleesFirst()) {
    ArrayRef<Bound> bounds = model->function == *entry
                                 ? ArrayRef(options.bounds)
                                 : ArrayRef<Bound>();
    FailureOr<FunctionPlan> made =
        FunctionPlanner(*program, *model, options, bounds, calls).run(callees);
    if (failed(made))
      return failure();
    made->isRecursive = model->recursive;
    for (const FunctionModel *callee : model->callees)
      made->callees.push_back(indices[callee]);
    plan.functions[indices[model]] = std::move(*made);
  }
  outlineAssertionsInTasks(module);
  return plan;
}
