// Builds the graph of flows between memref values, and carries origins along it
// to a fixed point.

#include "Analysis/PointsTo.h"

#include "Analysis/Access.h"
#include "Analysis/IoCalls.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <deque>

using namespace mlir;
using namespace berth;

constexpr unsigned maxOwnOrigins = 256;

PointsTo::PointsTo(const FlowGraph &graph, const ModuleQueries &module)
    : graph(graph) {
  SymbolTableCollection &symbols = module.symbols;
  auto declareArguments = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        declare(block.getArguments());
  };
  declareArguments(graph.function());
  for (Operation *op : graph.ops()) {
    declare(op->getResults());
    declareArguments(op);
  }
  infos.resize(order.size());

  for (Value argument : graph.function().getArguments())
    if (isMemRef(argument))
      addSource(argument, Origin::Kind::Argument);
  SmallVector<Operation *> entryLoads;
  for (Operation *op : graph.ops()) {
    if (auto call = dyn_cast<CallOpInterface>(op))
      describeCall(call, calls[op] = module.effectsOf(call));
    else if (loadsEntry(op))
      entryLoads.push_back(op);
    else
      describe(op, symbols);
  }
  propagate();
  findTables();
  for (Operation *op : entryLoads)
    if (!tableAt(op))
      describe(op, symbols);
  if (!entryLoads.empty())
    propagate();
  findEscapes(module);
  for (func::CallOp call : findIoCalls(graph.function(), symbols))
    for (Value buffer : llvm::make_filter_range(call.getOperands(), isMemRef))
      io |= originsOf(buffer);
}

void PointsTo::declare(ValueRange values) {
  for (Value value : llvm::make_filter_range(values, isMemRef)) {
    numbers[value] = order.size();
    order.push_back(value);
  }
}

void PointsTo::addSource(Value value, Origin::Kind kind) {
  ValueInfo &info = infoOf(value);
  info.origins.set(allOrigins.size());
  info.entering.push_back(allOrigins.size());
  allOrigins.push_back({kind, value});
  info.source = true;
  info.owned |= allOrigins.back().isOwned();
}

void PointsTo::addGlobal(Value value, memref::GlobalOp global) {
  auto [entry, isNew] = globalOrigins.try_emplace(global, allOrigins.size());
  if (isNew)
    allOrigins.push_back({Origin::Kind::Global, Value(), global});
  infoOf(value).origins.set(entry->second);
  infoOf(value).entering.push_back(entry->second);
  infoOf(value).source = true;
}

void PointsTo::addFlow(Value from, Value to, const Edge *edge) {
  if (!isMemRef(from) || !isMemRef(to))
    return;
  infoOf(to).incoming.push_back({from, edge});
  infoOf(from).outgoing.push_back(to);
}

void PointsTo::describeCall(CallOpInterface call, const CallEffects &effects) {
  for (auto [result, may] : llvm::zip(call->getResults(), effects.results)) {
    if (!isMemRef(result))
      continue;
    if (may.handed)
      addSource(result, Origin::Kind::Handed);
    if (may.unknown)
      addSource(result, Origin::Kind::Unknown);
    for (memref::GlobalOp global : may.globals)
      addGlobal(result, global);
    for (unsigned argument : may.arguments)
      addFlow(call.getArgOperands()[argument], result);
    for (unsigned earlier : may.earlierResults)
      addFlow(call->getResult(earlier), result);
    infoOf(result).shifts |= may.shifted;
  }
}

void PointsTo::describe(Operation *op, SymbolTableCollection &symbols) {
  for (const Edge &edge : graph.edgesFrom(op)) {
    for (auto [operand, input] : edge.forwarded)
      addFlow(operand->get(), input, &edge);
    if (!edge.block)
      continue;
    for (Value argument : edge.block->getArguments())
      if (isMemRef(argument) && !isSource(argument) &&
          !llvm::is_contained(llvm::make_second_range(edge.forwarded),
                              argument))
        addSource(argument, Origin::Kind::Unknown);
  }
  if (graph.isSequential(op))
    return;

  if (isa<memref::AllocOp>(op))
    return addSource(op->getResult(0), Origin::Kind::Allocation);
  if (auto get = dyn_cast<memref::GetGlobalOp>(op))
    if (auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
            op, get.getNameAttr()))
      return addGlobal(get, global);
  if (auto view = dyn_cast<ViewLikeOpInterface>(op);
      view && isMemRef(view.getViewSource()) && isMemRef(view.getViewDest())) {
    infoOf(view.getViewDest()).shifts =
        isa<memref::ViewOp>(op) ||
        !isa<memref::MemRefDialect>(op->getDialect());
    return addFlow(view.getViewSource(), view.getViewDest());
  }
  if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
    addFlow(select.getTrueValue(), op->getResult(0));
    return addFlow(select.getFalseValue(), op->getResult(0));
  }
  if (isa<memref::DistinctObjectsOp>(op)) {
    for (auto [from, to] : llvm::zip(op->getOperands(), op->getResults()))
      addFlow(from, to);
    return;
  }
  describeOpaque(op);
}

/// Whatever memref comes out of `op` may be any part of any that it is given or
/// that its regions yield, or another altogether.
void PointsTo::describeOpaque(Operation *op) {
  SmallVector<Value> inputs = op->getOperands();
  SmallVector<Value> outputs = op->getResults();
  for (Region &region : op->getRegions()) {
    llvm::append_range(outputs, region.getArguments());
    for (Block &block : region)
      if (!block.empty() && endsBlock(&block.back()) &&
          !block.back().getNumSuccessors())
        llvm::append_range(inputs, block.back().getOperands());
  }
  for (Value output : llvm::make_filter_range(outputs, isMemRef)) {
    if (Value awaited = awaitedAs(op, output)) {
      if (Value contents = contentsOf(awaited))
        addFlow(contents, output);
      else
        addSource(output, Origin::Kind::Unknown);
      continue;
    }
    if (hasEffect<MemoryEffects::Allocate>(op, output)) {
      addSource(output, Origin::Kind::Other);
      // `memref.realloc` may give back the buffer that it takes.
      if (!hasEffect<MemoryEffects::Free>(op))
        continue;
    } else {
      addSource(output, Origin::Kind::Unknown);
    }
    for (Value input : llvm::make_filter_range(inputs, isMemRef)) {
      // An element loaded from a table is not the table.
      if (cast<BaseMemRefType>(input.getType()).getElementType() ==
          output.getType())
        continue;
      addFlow(input, output);
      infoOf(output).shifts = true;
    }
  }
}

void PointsTo::propagate() {
  for (ValueInfo &info : infos)
    info.shifted = info.shifts;
  std::deque<Value> work(order.begin(), order.end());
  DenseSet<Value> waiting(order.begin(), order.end());
  while (!work.empty()) {
    const ValueInfo &from = infoOf(work.front());
    waiting.erase(work.front());
    work.pop_front();
    for (Value value : from.outgoing) {
      ValueInfo &to = infoOf(value);
      bool changed = false;
      if (!to.crowded) {
        // The origins of a crowd are gathered once, at the end.
        changed = from.crowded || (to.origins |= from.origins);
        to.crowded = from.crowded || to.origins.count() > maxOwnOrigins;
      }
      changed |= from.shifted && !std::exchange(to.shifted, true);
      if (changed && waiting.insert(value).second)
        work.push_back(value);
    }
  }
  gatherCrowds();
}

void PointsTo::gatherCrowds() {
  DenseSet<Value> gathered;
  crowds.clear();
  for (Value first : order) {
    if (!isWidened(first) || !gathered.insert(first).second)
      continue;
    OriginSet &crowd = crowds.emplace_back();
    SmallVector<Value> work = {first};
    auto reach = [&](Value value) {
      if (!isWidened(value))
        crowd |= originsOf(value);
      else if (gathered.insert(value).second)
        work.push_back(value);
    };
    while (!work.empty()) {
      ValueInfo &info = infoOf(work.pop_back_val());
      info.crowd = crowds.size() - 1;
      crowd |= info.origins;
      for (const Flow &flow : info.incoming)
        reach(flow.from);
      llvm::for_each(info.outgoing, reach);
    }
    inCrowds |= crowd;
  }
}
