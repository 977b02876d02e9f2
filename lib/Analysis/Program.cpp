#include "Analysis/Program.h"

#include "Analysis/Access.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace berth;

namespace {
/// The call graph, under a root that reaches every function.
struct CallNode {
  FunctionModel *model = nullptr;
  std::vector<CallNode *> callees;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
template <>
struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = std::vector<CallNode *>::iterator;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static auto child_begin(NodeRef node) { return node->callees.begin(); }
  static auto child_end(NodeRef node) { return node->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

Program::Program(ModuleOp module) : sharedMemory(module) {
  collect(module);
  findReferences(module);
  solve();
  findLostResults();
}

void Program::collect(ModuleOp module) {
  for (Operation &op : *module.getBody()) {
    if (auto nested = dyn_cast<ModuleOp>(op))
      collect(nested);
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || function.isExternal() || marks::counted.isOn(&op))
      continue;
    FunctionModel &model =
        *models.emplace_back(std::make_unique<FunctionModel>(function));
    model.graph.emplace(function);
    model.summary = {function.getNumArguments(), function.getNumResults()};
    modelOf[function] = &model;
  }
}

void Program::findReferences(ModuleOp module) {
  module.walk([&](Operation *op) {
    // The op that names the entry function is no use of it.
    if (op->getName().getStringRef() == marks::krnlEntry.name)
      return;
    auto note = [&](SymbolRefAttr name) {
      Operation *symbol = symbols.lookupNearestSymbolFrom(op, name);
      if (!isa_and_nonnull<FunctionOpInterface>(symbol))
        return;
      auto call = dyn_cast<func::CallOp>(op);
      if (FunctionModel *model = modelOf.lookup(symbol)) {
        if (call && call.getCalleeAttr() == name) {
          model->calls.push_back(op);
          directCallees[op] = model;
        } else {
          model->referencedOtherwise = true;
        }
      }
      if (!isa<CallOpInterface>(op))
        addressTaken.insert(symbol);
    };
    for (NamedAttribute attribute : op->getAttrs())
      if (isa<SymbolRefAttr, ArrayAttr, DictionaryAttr>(attribute.getValue()))
        attribute.getValue().walk(note);
  });
  for (FunctionModel &model : functions())
    for (Operation *op : model.graph->ops())
      if (auto call = dyn_cast<CallOpInterface>(op))
        for (Operation *callee : calleesOf(call))
          if (FunctionModel *target = modelOf.lookup(callee))
            model.callees.push_back(target);
}

SmallVector<Operation *> Program::calleesOf(CallOpInterface call) {
  if (auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
    return {symbols.lookupNearestSymbolFrom(call, name)};
  SmallVector<Operation *> callees;
  for (Operation *op : addressTaken) {
    auto function = cast<FunctionOpInterface>(op);
    if (function.getArgumentTypes() == call.getArgOperands().getTypes() &&
        function.getResultTypes() == call->getResultTypes())
      callees.push_back(op);
  }
  // The function may also be one that the module was given.
  if (!marks::internal.isOn(call))
    callees.push_back(nullptr);
  return callees;
}

/// Returns the summary of a call of an external function, which borrows its
/// arguments, and whose results are fresh unless they are marked as lent.
/// `callee` is null if it may be any function.
static CallSummary summarizeExternal(CallOpInterface call,
                                     FunctionOpInterface callee) {
  CallSummary summary;
  SmallVector<unsigned> memrefs;
  for (auto [number, operand] : llvm::enumerate(call.getArgOperands())) {
    summary.arguments.push_back(
        {.escapes = callee && freesArgument(callee, number),
         .addressReturned = !addressesFrom(call).empty(),
         .takesEntries = true,
         .reachesFree = callee && freesArgument(callee, number),
         .givenOut =
             !marks::allocator.isOn(call) && mayKeepArgument(callee, number),
         .tasks = tasksOfExternal(call)});
    if (isMemRef(operand))
      memrefs.push_back(number);
  }
  for (unsigned number : llvm::seq(call->getNumResults())) {
    CallSummary::Result &result = summary.results.emplace_back();
    if (callee && marks::lent.isOn(MarkSite::result(callee, number))) {
      result.unknown = result.hasOffsetBase = true;
      result.arguments = memrefs;
    } else {
      result.fresh = true;
      result.givenOut = !marks::allocator.isOn(call);
    }
  }
  summary.assumeAnyAccess();
  return summary;
}

/// Returns the summary of a call of a routine of sequences or tapes.
static CallSummary summarizeRoutine(CallOpInterface call, CountedRole role) {
  CallSummary summary(call.getArgOperands().size(), call->getNumResults());
  for (CallSummary::Result &result : summary.results) {
    result.fresh = role == CountedRole::HandsOver;
    result.unknown = !result.fresh;
  }
  if (role == CountedRole::Keeps && !summary.arguments.empty())
    summary.arguments.back().escapes = true;
  summary.assumeAnyAccess();
  summary.unnamed.synchronizes = false;
  return summary;
}

CallSummary Program::summarizeCall(CallOpInterface call) {
  if (std::optional<CountedRole> role = marks::counted.get(call))
    return summarizeRoutine(call, *role);
  CallSummary summary(call.getArgOperands().size(), call->getNumResults());
  for (Operation *callee : calleesOf(call)) {
    FunctionModel *model = modelOf.lookup(callee);
    if (model && model->summary.arguments.size() == summary.arguments.size() &&
        model->summary.results.size() == summary.results.size()) {
      summary.join(model->summary);
      continue;
    }
    auto function = dyn_cast_if_present<FunctionOpInterface>(callee);
    if (!callee || (function && function.isExternal())) {
      summary.join(summarizeExternal(call, function));
      continue;
    }
    // The callee has a body that is not analysed, and may do anything.
    summary.assumeAnyAccess();
    for (CallSummary::Argument &argument : summary.arguments)
      argument.exposed = argument.escapes = argument.takesEntries = true;
    for (CallSummary::Result &result : summary.results)
      result.unknown = true;
  }
  return summary;
}

/// Analyses one function. Returns whether its summary grew.
bool Program::analyse(FunctionModel &model) {
  model.pointsTo.emplace(
      *model.graph,
      ModuleQueries{symbols, sharedMemory,
                    [&](CallOpInterface call) { return calleesOf(call); },
                    [&](CallOpInterface call) { return summarizeCall(call); }});
  return model.summary.join(
      summarize(*model.pointsTo, /*findsAccesses=*/model.isReferenced()));
}

void Program::refresh(FunctionModel &model) {
  model.pointsTo.reset();
  model.graph.emplace(model.function);
  // The other members of a cycle may have been planned by its summary.
  if (!model.recursive)
    model.summary = {};
  model.summary.arguments.resize(model.function.getNumArguments());
  model.summary.results.resize(model.function.getNumResults());
  analyse(model);
}

/// Analyses callees before callers, and each cycle to a fixed point. That ends,
/// since summaries only grow and are finite.
void Program::solve() {
  std::vector<CallNode> nodes(models.size());
  DenseMap<FunctionModel *, CallNode *> nodeOf;
  CallNode root;
  for (auto [node, model] : llvm::zip(nodes, models)) {
    node.model = model.get();
    nodeOf[model.get()] = &node;
    root.callees.push_back(&node);
  }
  for (CallNode &node : nodes)
    for (FunctionModel *callee : node.model->callees)
      node.callees.push_back(nodeOf[callee]);

  for (auto scc = llvm::scc_begin(&root); !scc.isAtEnd(); ++scc) {
    if (scc->front() == &root)
      continue;
    for (CallNode *node : *scc) {
      node->model->recursive = scc.hasCycle();
      order.push_back(node->model);
    }
    bool changed = false;
    do {
      changed = false;
      for (CallNode *node : *scc)
        changed |= analyse(*node->model);
    } while (changed && scc.hasCycle());
  }
}

bool Program::canReplaceCalleeFrees() const {
  return llvm::all_of(functions(), [](const FunctionModel &model) {
    return llvm::all_of(model.pointsTo->origins(), [&](const Origin &origin) {
      return !origin.freedByCall || model.canReplaceFreesOf(origin);
    });
  });
}

void Program::findLostResults() {
  for (FunctionModel *caller : llvm::reverse(order)) {
    const PointsTo &pointsTo = *caller->pointsTo;
    auto isLost = [&](unsigned index) {
      const Origin &origin = pointsTo.origins()[index];
      return origin.escapesAt || origin.freedByCall;
    };
    // One free that has to stay may keep any other.
    OriginSet lost = pointsTo.freedOrigins();
    if (llvm::none_of(lost, [&](unsigned index) {
          return isLost(index) || !pointsTo.origins()[index].isOwned();
        }))
      lost.clear();
    for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
      FunctionModel *callee =
          origin.kind == Origin::Kind::Fresh
              ? directCallees.lookup(origin.value.getDefiningOp())
              : nullptr;
      if (!callee)
        continue;
      callee->resultsMayBeLost |=
          isLost(index) || lost.test(index) || caller->resultsMayBeLost;
      callee->resultsMayReachFree |=
          origin.escape == Origin::Escape::Free || caller->resultsMayReachFree;
    }
  }
}
