#include "Analysis/Program.h"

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

Program::Program(ModuleOp module) {
  collect(module);
  findReferences(module);
  solve();
}

void Program::collect(ModuleOp module) {
  for (Operation &op : *module.getBody()) {
    if (auto nested = dyn_cast<ModuleOp>(op))
      collect(nested);
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || function.isExternal())
      continue;
    FunctionModel &model =
        *models.emplace_back(std::make_unique<FunctionModel>(function));
    model.effects.arguments.resize(function.getNumArguments());
    model.effects.results.resize(function.getNumResults());
    modelOf[function] = &model;
  }
}

void Program::findReferences(ModuleOp module) {
  module.walk([&](Operation *op) {
    for (NamedAttribute attribute : op->getAttrs()) {
      auto name = dyn_cast<SymbolRefAttr>(attribute.getValue());
      if (!name)
        continue;
      Operation *symbol = symbols.lookupNearestSymbolFrom(op, name);
      if (!isa_and_nonnull<FunctionOpInterface>(symbol))
        continue;
      if (FunctionModel *model = modelOf.lookup(symbol))
        model->referenced = true;
      if (!isa<CallOpInterface>(op))
        addressTaken.insert(symbol);
    }
  });
  for (FunctionModel &model : functions())
    for (Operation *op : model.graph.ops())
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
  callees.push_back(nullptr);
  return callees;
}

CallEffects Program::effectsOf(CallOpInterface call) {
  CallEffects effects;
  effects.arguments.resize(call.getArgOperands().size());
  effects.results.resize(call->getNumResults());
  for (Operation *callee : calleesOf(call)) {
    FunctionModel *model = modelOf.lookup(callee);
    if (model && model->effects.arguments.size() == effects.arguments.size() &&
        model->effects.results.size() == effects.results.size()) {
      effects.join(model->effects);
      continue;
    }
    // An external function borrows its arguments and hands over its results.
    auto function = dyn_cast_if_present<FunctionOpInterface>(callee);
    bool external = !callee || (function && function.isExternal());
    for (CallEffects::Argument &argument : effects.arguments)
      argument.escapes |= !external;
    for (CallEffects::Result &result : effects.results)
      (external ? result.handed : result.unknown) = true;
  }
  return effects;
}

/// Callees come before callers, so only a cycle is analysed more than once.
/// Effects only grow, and they are finite, so it ends.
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
    bool changed = false;
    do {
      changed = false;
      for (CallNode *node : *scc) {
        FunctionModel &model = *node->model;
        model.recursive = scc.hasCycle();
        model.aliases.emplace(model.graph, symbols, [&](CallOpInterface call) {
          return effectsOf(call);
        });
        changed |= model.effects.join(model.aliases->summarize());
      }
    } while (changed && scc.hasCycle());
  }
}
