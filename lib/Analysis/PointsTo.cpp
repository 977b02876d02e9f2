// Builds the graph of flows between memref values, and carries origins along it
// to a fixed point.

#include "Analysis/PointsTo.h"

#include "Analysis/Access.h"
#include "Analysis/IoCalls.h"
#include "Analysis/Labels.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

#include <deque>

using namespace mlir;
using namespace berth;

/// A value with more origins than this gets a widened set.
constexpr unsigned maxOwnOrigins = 256;

PointsTo::PointsTo(const FlowGraph &graph, const ModuleQueries &module)
    : graph(graph) {
  SymbolTableCollection &symbols = module.symbols;
  numberValues();
  for (Value argument : graph.function().getArguments())
    if (isMemRef(argument))
      addSource(argument, Origin::Kind::Argument);
  SmallVector<Operation *> entryLoads;
  for (Operation *op : graph.ops()) {
    if (auto call = dyn_cast<CallOpInterface>(op))
      addCallFlows(call, calls[op] = module.summaryOf(call));
    else if (loadsEntry(op))
      entryLoads.push_back(op);
    else
      addFlowsOf(op, symbols);
  }
  propagate();
  findTables();
  // A load from a table that cannot be followed gives an unknown buffer.
  for (Operation *op : entryLoads)
    if (!tableAt(op))
      addFlowsOf(op, symbols);
  if (!entryLoads.empty())
    propagate();
  findEscapes(module);
  for (func::CallOp call : findIoCalls(graph.function(), symbols))
    for (Value buffer : llvm::make_filter_range(call.getOperands(), isMemRef))
      io |= originsOf(buffer);
}

void PointsTo::numberValues() {
  auto number = [&](ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isMemRef)) {
      numbers[value] = allValues.size();
      allValues.push_back(value);
    }
  };
  auto numberArguments = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        number(block.getArguments());
  };
  numberArguments(graph.function());
  for (Operation *op : graph.ops()) {
    number(op->getResults());
    numberArguments(op);
  }
  infos.resize(allValues.size());
}

void PointsTo::addSource(Value value, Origin::Kind kind) {
  ValueInfo &info = infoOf(value);
  info.origins.set(allOrigins.size());
  info.entering.push_back(allOrigins.size());
  allOrigins.push_back({kind, value});
  info.isSource = true;
  info.isOwnedSource |= allOrigins.back().isOwned();
}

void PointsTo::addGlobal(Value value, memref::GlobalOp global) {
  auto [entry, isNew] = globalOrigins.try_emplace(global, allOrigins.size());
  if (isNew)
    allOrigins.push_back({Origin::Kind::Global, Value(), global});
  infoOf(value).origins.set(entry->second);
  infoOf(value).entering.push_back(entry->second);
  infoOf(value).isSource = true;
}

void PointsTo::addFlow(Value from, Value to, const Edge *edge) {
  if (!isMemRef(from) || !isMemRef(to))
    return;
  infoOf(to).incoming.push_back({from, edge});
  infoOf(from).outgoing.push_back(to);
}

void PointsTo::addCallFlows(CallOpInterface call, const CallSummary &summary) {
  for (auto [result, may] : llvm::zip(call->getResults(), summary.results)) {
    if (!isMemRef(result))
      continue;
    if (may.fresh)
      addSource(result, Origin::Kind::Fresh);
    if (may.unknown)
      addSource(result, Origin::Kind::Unknown);
    for (memref::GlobalOp global : may.globals)
      addGlobal(result, global);
    for (unsigned argument : may.arguments)
      addFlow(call.getArgOperands()[argument], result);
    for (unsigned earlier : may.earlierResults)
      addFlow(call->getResult(earlier), result);
    infoOf(result).offsetsBase |= may.hasOffsetBase;
  }
}

void PointsTo::addFlowsOf(Operation *op, SymbolTableCollection &symbols) {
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
  if (std::optional<ViewInfo> view = describeView(op)) {
    infoOf(view->result).offsetsBase = !view->keepsBasePointer;
    return addFlow(view->source, view->result);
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
  addUnknownFlows(op);
}

/// Adds the flows of an op that is not understood. A memref that comes out of
/// it may be part of any that it is given or that its regions yield, or
/// another.
void PointsTo::addUnknownFlows(Operation *op) {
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
      infoOf(output).offsetsBase = true;
    }
  }
}

void PointsTo::propagate() {
  for (ValueInfo &info : infos)
    info.hasOffsetBase = info.offsetsBase;
  std::deque<Value> work(allValues.begin(), allValues.end());
  DenseSet<Value> waiting(allValues.begin(), allValues.end());
  while (!work.empty()) {
    const ValueInfo &from = infoOf(work.front());
    waiting.erase(work.front());
    work.pop_front();
    for (Value value : from.outgoing) {
      ValueInfo &to = infoOf(value);
      bool changed = false;
      if (!to.isWidened) {
        // A widened set is gathered once, at the end.
        changed = from.isWidened || (to.origins |= from.origins);
        to.isWidened = from.isWidened || to.origins.count() > maxOwnOrigins;
      }
      changed |= from.hasOffsetBase && !to.hasOffsetBase;
      to.hasOffsetBase |= from.hasOffsetBase;
      if (changed && waiting.insert(value).second)
        work.push_back(value);
    }
  }
  gatherWidenedSets();
}

void PointsTo::gatherWidenedSets() {
  DenseSet<Value> gathered;
  widenedSets.clear();
  for (Value first : allValues) {
    if (!isWidened(first) || !gathered.insert(first).second)
      continue;
    OriginSet &set = widenedSets.emplace_back();
    SmallVector<Value> work = {first};
    auto reach = [&](Value value) {
      if (!isWidened(value))
        set |= originsOf(value);
      else if (gathered.insert(value).second)
        work.push_back(value);
    };
    while (!work.empty()) {
      ValueInfo &info = infoOf(work.pop_back_val());
      info.widenedSet = widenedSets.size() - 1;
      set |= info.origins;
      for (const Flow &flow : info.incoming)
        reach(flow.from);
      llvm::for_each(info.outgoing, reach);
    }
    allWidened |= set;
  }
}

const MemRefTable *PointsTo::tableAt(Operation *op) const {
  auto found = tableIndices.find(op);
  return found == tableIndices.end() ? nullptr : &allTables[found->second];
}

OriginSet PointsTo::freedOrigins() const {
  OriginSet freed;
  for (OpOperand *use : allFrees)
    freed |= originsOf(use->get());
  return freed;
}

bool PointsTo::areFreesInSight() const {
  return llvm::all_of(allFrees, [&](OpOperand *use) {
    return llvm::all_of(originsOf(use->get()), [&](unsigned index) {
      const Origin &origin = allOrigins[index];
      if (origin.isOwned())
        return !origin.escapesAt;
      // Only its address tells an argument from the rest.
      if (origin.kind == Origin::Kind::Argument)
        return !hasOffsetBase(use->get()) ||
               isa<bufferization::DeallocOp>(use->getOwner());
      return origin.kind != Origin::Kind::Unknown;
    });
  });
}

void PointsTo::print(raw_ostream &os) const {
  for (const Origin &origin : allOrigins) {
    os << "  origin " << origin.label() << "\n";
    origin.printExposures(os);
  }
  for (Value value : allValues) {
    if (isSource(value) && flowsInto(value).empty() &&
        originsOf(value).count() == 1)
      continue;
    os << "  " << labelOf(value) << " points to ";
    if (isWidened(value))
      os << "a widened set of " << originsOf(value).count() << " origins";
    else
      llvm::interleaveComma(originsOf(value), os, [&](unsigned index) {
        os << allOrigins[index].label();
      });
    os << (hasOffsetBase(value) ? ", with an offset base pointer\n" : "\n");
  }
}
