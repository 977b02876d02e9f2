#include "Verify/Trace.h"

#include "Verify/RelevantOps.h"
#include "Verify/Step.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

using namespace mlir;
using namespace berth::verify;

/// A trace gives up when it has this many states for each op that it visits.
constexpr size_t maxStatesPerOp = 256;
/// A trace also gives up when this many tasks work on the buffer at once.
constexpr size_t maxTasks = 256;

/// Returns the source, and the other values that may be the same buffer at
/// once.
static SmallVector<Value> startingValues(TraceSource source,
                                         const ControlFlow &control,
                                         const UseModel &uses) {
  SmallVector<Value> values = {source.value};
  if (auto call = source.value.getDefiningOp<CallOpInterface>())
    for (unsigned same :
         uses.resultOf(cast<OpResult>(source.value)).sameResults)
      values.push_back(call->getResult(same));
  if (auto first = source.value.getDefiningOp<memref::GetGlobalOp>())
    control.function().walk([&](memref::GetGlobalOp get) {
      if (get != first && get.getName() == first.getName())
        values.push_back(get);
    });
  return values;
}

namespace {
/// The path from one point, in one state, to the next relevant op.
struct TraceNode {
  BlockPoint from;
  TraceState state;
  /// The op that ends the path; null at the end of the block or of the trace.
  Operation *op = nullptr;
  PointIndex until = 0;
  bool reads = false;
  bool overwrites = false;
  /// Whether some path from here reads the bytes before it overwrites them.
  bool needed = false;
  SmallVector<unsigned, 2> predecessors;
};

class InstanceTracer {
public:
  InstanceTracer(ArrayRef<TraceSource> sources, const RelevantOps &relevant,
                 const ControlFlow &control, const UseModel &uses)
      : sources(sources), source(sources.front()), relevant(relevant),
        control(control), uses(uses) {}

  Trace run() {
    result.isUsedUnseen = relevant.isUsedUnseen;
    unsigned index = 0;
    for (TraceSource next : sources) {
      source = next;
      begin(startingValues(source, control, uses));
      for (; index < nodes.size(); ++index) {
        if (nodes.size() >
                maxStatesPerOp * (relevant.stops.size() + blocks.size()) ||
            nodes[index].state.tasks.size() > maxTasks) {
          report(PathViolation::Kind::TooManyPaths, nodes[index].from.op);
          return finish();
        }
        advance(index);
      }
    }
    return finish();
  }

private:
  Trace finish() {
    if (source.kind == TraceSource::Kind::Placed)
      findLifetime();
    return std::move(result);
  }

  /// Adds the first states. Each other result of a call that may be the same
  /// buffer doubles them.
  void begin(ArrayRef<Value> start) {
    Operation *op = source.value.getDefiningOp();
    SmallVector<TraceState> states(1);
    if (isArena(source.value))
      states[0].arena = source.value;
    states[0].set(source.value, ValueRole::View);
    if (auto call = dyn_cast_if_present<CallOpInterface>(op)) {
      for (Value same : start.drop_front().take_front(8)) {
        for (size_t i = 0, count = states.size(); i < count; ++i) {
          TraceState with = states[i];
          with.set(same, ValueRole::View);
          states.push_back(std::move(with));
        }
      }
    } else {
      for (Value same : start)
        states[0].set(same, ValueRole::View);
    }
    BlockPoint point = op ? BlockPoint::after(op)
                          : BlockPoint::startOf(source.value.getParentBlock());
    for (TraceState &state : states)
      arrive(point, std::move(state), std::nullopt, op);
  }

  void report(PathViolation::Kind kind, Operation *op,
              const RunningTask *running = nullptr) {
    if (reported.insert({kind, op}).second)
      result.violations.push_back(
          {kind, op, source, running ? running->task : nullptr});
  }

  /// Ends a path at an `exit` of the function.
  void leave(const TraceState &state, Operation *exit, bool isReturned) {
    for (const RunningTask &running : state.tasks)
      result.leftRunning.push_back({running, exit});
    if (state.activeTask() && (source.kind == TraceSource::Kind::Placed ||
                               source.kind == TraceSource::Kind::Chosen))
      report(PathViolation::Kind::ReturnUnderTask, exit, state.activeTask());
    else if (isReturned)
      result.hasCleanPath = true;
    else
      endPath(state, exit);
  }

  void endPath(const TraceState &state, Operation *last) {
    if (source.kind == TraceSource::Kind::Owned && !state.freed)
      report(PathViolation::Kind::Leak, last);
    else
      result.hasCleanPath = true;
  }

  /// Adds the node for `state` at `point`, unless it exists, as a successor of
  /// node `from`. The last op that ran is `last`.
  void arrive(BlockPoint point, TraceState state, std::optional<unsigned> from,
              Operation *last) {
    auto isLive = [&](Value value) { return control.isLive(value, point); };
    state.keepIf(isLive);
    dropDeadHandles(state.tasks, isLive);
    if (!state.isReached()) {
      endPath(state, last);
      state = TraceState();
    }
    blocks.insert(point.block);
    auto [entry, isNew] =
        indices.try_emplace({control.indexOf(point), state}, nodes.size());
    if (isNew) {
      nodes.emplace_back().from = point;
      nodes.back().state = std::move(state);
    }
    if (from)
      nodes[entry->second].predecessors.push_back(*from);
  }

  /// Follows an edge of `op`, unless the state rules it out.
  void take(const ControlEdge &edge, const TraceState &before, unsigned from,
            Operation *op) {
    TraceState state = before;
    if (edge.condition) {
      if (outcomeOf(edge.condition, before) == roleOf(!edge.when))
        return;
      if (relevant.guards.contains(edge.condition))
        state.set(edge.condition, roleOf(edge.when));
    }
    followEdge(state.tasks, edge);
    state.forget(edge.defined);
    for (auto [operand, input] : edge.passed) {
      if (relevant.guards.contains(input))
        state.set(input, outcomeOf(operand, before));
      else if (reaches(before[operand]))
        state.set(input, before[operand]);
    }
    arrive(edge.to, std::move(state), from, op);
  }

  /// Runs the op that ends a node, and adds the nodes that follow.
  void advance(unsigned index) {
    BlockPoint from = nodes[index].from;
    TraceState state = nodes[index].state;
    nodes[index].until = control.indexOf(from);
    if (!state.isReached())
      return;
    Operation *op = nodes[index].op = relevant.stops.nextStop(from);
    nodes[index].until = control.indexOf({from.block, op});
    if (!op) {
      for (const ControlEdge &edge : control.edgesFromEnd(from.block))
        take(edge, state, index, from.block->getParentOp());
      return;
    }

    StepOutcome taken = step(op, state, source, uses);
    nodes[index].reads = taken.reads;
    nodes[index].overwrites = taken.overwrites &&
                              !control.unorderedParent(op) &&
                              !relevant.hasNoGaps && state.tasks.empty();
    nodes[index].reads |= taken.overwrites && !nodes[index].overwrites;
    nodes[index].reads |= !state.tasks.empty();
    if (taken.violation)
      return report(*taken.violation, op, state.activeTask());
    bool jumps = isTerminator(op) || op->getNumRegions();
    SmallVector<ControlEdge, 2> edges;
    if (jumps)
      edges = control.edgesFrom(op);
    for (TraceState &next : taken.states) {
      if (!jumps)
        arrive(BlockPoint::after(op), std::move(next), index, op);
      else if (!edges.empty())
        for (const ControlEdge &edge : edges)
          take(edge, next, index, op);
      else
        leave(next, op, /*isReturned=*/taken.reads);
    }
  }

  /// Finds the live ranges, by a backward pass from the nodes that read.
  void findLifetime() {
    SmallVector<unsigned> work;
    for (auto [index, node] : llvm::enumerate(nodes)) {
      node.needed = node.reads;
      if (node.needed)
        work.push_back(index);
    }
    while (!work.empty())
      for (unsigned before : nodes[work.pop_back_val()].predecessors)
        if (!nodes[before].overwrites &&
            !std::exchange(nodes[before].needed, true))
          work.push_back(before);

    auto leavesLive = [](const TraceNode &node) {
      return node.reads || node.overwrites ||
             (node.needed && node.state.written);
    };
    SmallVector<Interval> ranges;
    for (const TraceNode &node : nodes) {
      if (node.needed && node.state.written)
        ranges.push_back(
            {control.indexOf(node.from), node.until + bool(node.op) + 1});
      if (node.reads || node.overwrites) {
        // In an op that is not ordered, a use may come at any time.
        Operation *whole = control.unorderedParent(node.op);
        whole = whole ? whole : node.op;
        ranges.push_back({control.during(whole), control.endOf(whole) + 1});
      }
      if (!node.needed && llvm::any_of(node.predecessors, [&](unsigned before) {
            return leavesLive(nodes[before]);
          }))
        result.deaths.push_back(node.from);
    }

    llvm::sort(ranges,
               [](Interval a, Interval b) { return a.begin < b.begin; });
    for (Interval range : ranges) {
      if (result.live.empty() || result.live.back().end < range.begin)
        result.live.push_back(range);
      result.live.back().end = std::max(result.live.back().end, range.end);
    }
  }

  ArrayRef<TraceSource> sources;
  /// The source that is being traced.
  TraceSource source;
  const RelevantOps &relevant;
  const ControlFlow &control;
  const UseModel &uses;
  /// The blocks that the trace has entered.
  DenseSet<Block *> blocks;
  std::vector<TraceNode> nodes;
  std::map<std::pair<PointIndex, TraceState>, unsigned> indices;
  DenseSet<std::pair<PathViolation::Kind, Operation *>> reported;
  Trace result;
};
} // namespace

Trace berth::verify::trace(ArrayRef<TraceSource> sources,
                           const ControlFlow &control, const UseModel &uses) {
  SmallVector<Value> start;
  for (TraceSource source : sources)
    llvm::append_range(start, startingValues(source, control, uses));
  RelevantOps relevant = findRelevantOps(start, sources.front(), control, uses);
  return InstanceTracer(sources, relevant, control, uses).run();
}
