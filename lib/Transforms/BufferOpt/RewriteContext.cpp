#include "Transforms/BufferOpt/RewriteContext.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

static SymbolicSizeHooks sizeHooksFor(const CallForecasts &calls) {
  return {.returnedValueOf = [&calls](OpResult result) {
    memref::AllocOp alloc = allocationBehind(result, calls);
    return alloc && alloc.getType() == result.getType() ? alloc.getResult()
                                                        : Value();
  }};
}

RewriteContext::RewriteContext(const FunctionModel &model,
                               const BufferAliasAnalysis &aliases,
                               const CalleeFacts &callees,
                               const CompileOptions &options)
    : options(options), callees(callees), lists(model, aliases),
      sizes(model.function->getContext(), sizeHooksFor(callees.forecasts)),
      forecast(lists, sizes, callees.forecasts), editor(lists) {}

void RewriteContext::traceSizes() {
  for (Value value : lists.pointsTo.values()) {
    auto type = dyn_cast<MemRefType>(value.getType());
    for (int64_t dim = 0; type && dim < type.getRank(); ++dim)
      if (type.isDynamicDim(dim))
        sizes.exprOf({value, dim});
    if (auto subview = value.getDefiningOp<memref::SubViewOp>())
      for (Value number : subview->getOperands().drop_front())
        sizes.exprOf(number);
  }
}

/// Adds what the callers of the function of `context` may count on.
static void addCallee(const RewriteContext &context,
                      const CalleeForecast &forecast, CalleeFacts &callees) {
  const FunctionModel &model = context.lists.model;
  for (Operation *call : model.calls)
    callees.forecasts[call] = &forecast;
  for (BlockArgument argument : model.graph->function().getArguments())
    if (isMemRef(argument) && !context.lists.isExposed(argument) &&
        isRelocatable(argument, callees.relocatable))
      for (Operation *call : model.calls)
        callees.relocatable.insert({call, argument.getArgNumber()});
}

ChangedFunctions
bufferopt::rewriteFunctions(const RewriteScope &scope,
                            function_ref<bool(Operation *)> isWanted,
                            function_ref<void(RewriteContext &)> rewrite) {
  Program &program = scope.program;
  DenseSet<const FunctionModel *> wanted;
  for (const FunctionModel &model : program.functions())
    if (scope.includes(model) && llvm::any_of(model.graph->ops(), isWanted))
      wanted.insert(&model);
  if (wanted.empty())
    return {};

  BufferAliasAnalysis aliases(program);
  CalleeFacts callees;
  std::deque<CalleeForecast> forecasts;
  ChangedFunctions changed, withNewSummary;
  auto refresh = [&](FunctionModel &model) {
    CallSummary before = model.summary;
    program.refresh(model);
    if (model.summary != before)
      withNewSummary.insert(&model);
  };
  for (FunctionModel *model : program.calleesFirst()) {
    if (llvm::any_of(model->callees, [&](const FunctionModel *callee) {
          return withNewSummary.contains(callee);
        }))
      refresh(*model);

    std::optional<RewriteContext> context;
    if (wanted.contains(model)) {
      rewrite(context.emplace(*model, aliases, callees, scope.options));
      if (context->editor.hasChanged()) {
        context.reset();
        refresh(*model);
        changed.insert(model);
      }
    }
    if (model->calls.empty() || model->recursive)
      continue;
    if (!context)
      context.emplace(*model, aliases, callees, scope.options);
    addCallee(*context, forecasts.emplace_back(context->forecast.summarize()),
              callees);
  }
  return changed;
}

void bufferopt::printAccessLists(Program &program,
                                 const CompileOptions &options,
                                 raw_ostream &os) {
  auto yesOrNo = [](bool holds) { return holds ? "yes" : "no"; };
  auto print = [&](RewriteContext &context) {
    const PlacementForecast &forecast = context.forecast;
    os << "function @" << context.lists.graph.function().getName()
       << "\n  may have heap temporaries: "
       << yesOrNo(forecast.hasHeapTemporaries()) << "\n";
    for (const TrackedBuffer &buffer : context.lists.buffers()) {
      if (buffer.accesses.empty())
        continue;
      buffer.print(os);
      if (buffer.isLocal())
        os << "    can live longer: " << yesOrNo(forecast.canLiveLonger(buffer))
           << ", can start earlier: "
           << yesOrNo(forecast.canStartEarlier(buffer)) << "\n";
    }
  };
  rewriteFunctions(
      {program, options, [](const FunctionModel &) { return true; }},
      [](Operation *) { return true; }, print);
}
