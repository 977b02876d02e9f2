#include "Analysis/Waits.h"

#include "Analysis/FlowGraph.h"
#include "mlir/Dialect/Async/IR/Async.h"

using namespace mlir;
using namespace berth;

/// A walk gives up where it comes to one op with more sets of signals than
/// this.
constexpr size_t maxSetsPerOp = 16;

WaitFinder::CacheKey WaitFinder::keyOf(const void *place,
                                       const Signals &signals) {
  std::vector<const void *> values;
  for (Value value : signals.values)
    values.push_back(value.getAsOpaquePointer());
  llvm::sort(values);
  return {place, signals.implicit, std::move(values)};
}

/// Adds each of `ops` to `stops`, with the ops around it within `scope`.
template <typename Map>
static void addStops(Map &stops, ArrayRef<Operation *> ops, Region *scope) {
  DenseSet<Operation *> seen;
  for (Operation *op : ops)
    for (; op != scope->getParentOp() && seen.insert(op).second;
         op = op->getParentOp())
      stops[op->getBlock()].push_back(op);
  for (auto &inBlock : llvm::make_second_range(stops))
    llvm::sort(inBlock, [](Operation *a, Operation *b) {
      return a->isBeforeInBlock(b);
    });
}

const WaitFinder::StopLists &WaitFinder::stopsOf(Value signal) {
  auto [entry, isNew] = stops.try_emplace(signal.getAsOpaquePointer());
  if (isNew) {
    SmallVector<Operation *> ops(signal.getUsers());
    if (Operation *op = signal.getDefiningOp())
      ops.push_back(op);
    addStops(entry->second, ops, signal.getParentRegion());
  }
  return entry->second;
}

const WaitFinder::StopLists &WaitFinder::implicitStopsAround(Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  auto [entry, isNew] = stops.try_emplace(function.getOperation());
  if (isNew) {
    SmallVector<Operation *> ops;
    function.getFunctionBody().walk([&](Operation *inner) {
      if (isImplicitWait(inner) || isa<CallOpInterface>(inner))
        ops.push_back(inner);
    });
    addStops(entry->second, ops, &function.getFunctionBody());
  }
  return entry->second;
}

/// All paths from one place to a wait, or to the end of `boundary`.
class WaitFinder::WaitWalk {
public:
  WaitWalk(WaitFinder &finder, Operation *boundary, Completion &completion)
      : finder(finder), boundary(boundary), completion(completion) {}

  /// Runs the ops of `block` from `next` on, and all that may follow them.
  void run(Block *block, Operation *next, Signals signals) {
    work.push_back({block, next, std::move(signals)});
    while (!work.empty()) {
      WaitPath path = work.pop_back_val();
      Operation *op = nextStop(path);
      if (path.signals.empty())
        leave(nullptr, path.signals);
      else if (!op)
        leaveRegion(*path.block, path.signals);
      else if (recordVisit(op, path.signals))
        step(op, std::move(path.signals));
    }
  }

  /// Takes the steps that follow `op` in its block and neither branch nor wait,
  /// for as long as `goesOn` is true of the op before each.
  Operation *skipAhead(Operation *op, Signals &signals,
                       function_ref<bool(Operation *)> goesOn) {
    while (goesOn(op)) {
      WaitPath path{op->getBlock(), op->getNextNode(), signals};
      Operation *next = nextStop(path);
      if (!next || endsBlock(next) || runsSequentially(next) ||
          runOp(next, path.signals))
        break;
      op = next;
      signals = std::move(path.signals);
      dropUnused(op, signals);
    }
    return op;
  }

private:
  struct WaitPath {
    Block *block;
    /// The op to run next, or null at the end of the block.
    Operation *next;
    Signals signals;
  };

  /// Returns the next op that mentions a signal, or else the terminator, if
  /// any.
  Operation *nextStop(const WaitPath &path) {
    if (!path.next)
      return nullptr;
    Operation *last = &path.block->back();
    Operation *first = endsBlock(last) ? last : nullptr;
    auto consider = [&](const StopLists &stops) {
      auto found = stops.find(path.block);
      if (found == stops.end())
        return;
      const auto *stop =
          llvm::partition_point(found->second, [&](Operation *op) {
            return op->isBeforeInBlock(path.next);
          });
      if (stop != found->second.end() &&
          (!first || (*stop)->isBeforeInBlock(first)))
        first = *stop;
    };
    for (Value signal : path.signals.values)
      consider(finder.stopsOf(signal));
    if (path.signals.implicit)
      consider(finder.implicitStopsAround(path.next));
    return first;
  }

  /// Drops the tokens of the block of `op` that nothing after `op` uses.
  void dropUnused(Operation *op, Signals &signals) {
    llvm::erase_if(signals.values, [&](Value signal) {
      if (!isSignal(signal.getType()) || !signal.getDefiningOp() ||
          signal.getParentBlock() != op->getBlock() ||
          !op->getParentRegion()->hasOneBlock())
        return false;
      return !op->isBeforeInBlock(
          finder.stopsOf(signal).at(op->getBlock()).back());
    });
  }

  /// Records that a path has come to `op`. Returns false if it need not go on:
  /// a path that came with fewer signals has shown all that this one can.
  bool recordVisit(Operation *op, const Signals &signals) {
    SmallVector<Signals, 1> &earlier = seen[op];
    if (llvm::any_of(earlier, [&](const Signals &other) {
          return signals.includes(other);
        }))
      return false;
    if (earlier.size() == maxSetsPerOp) {
      leave(nullptr, {});
      return false;
    }
    earlier.push_back(signals);
    return true;
  }

  void step(Operation *op, Signals signals) {
    if (endsBlock(op) || runsSequentially(op)) {
      SmallVector<Edge, 0> edges = findEdges(op);
      for (const Edge &edge : edges)
        follow(op, edge, signals);
      if (edges.empty())
        leaveRegion(*op->getBlock(), signals);
      else if (op->getNumSuccessors())
        completion.waits.insert(op);
    } else if (runOp(op, signals)) {
      completion.waits.insert(op);
    } else {
      dropUnused(op, signals);
      work.push_back({op->getBlock(), op->getNextNode(), std::move(signals)});
    }
  }

  void follow(Operation *op, const Edge &edge, const Signals &before) {
    Operation *left = endsBlock(op) ? op->getParentOp() : op;
    Signals signals = before;
    llvm::erase_if(signals.values, [&](Value signal) {
      if (edge.block)
        return signal.getParentBlock() == edge.block;
      return signal.getDefiningOp() == left ||
             left->isAncestor(signal.getParentBlock()->getParentOp());
    });
    for (auto [operand, input] : edge.forwarded)
      if (before.has(operand->get()))
        signals.add(input);
    if (!edge.block)
      return work.push_back(
          {left->getBlock(), left->getNextNode(), std::move(signals)});
    completion.entered.insert(edge.block);
    work.push_back({edge.block, &edge.block->front(), std::move(signals)});
  }

  /// Runs an op that is not a branch. Returns whether the task is then
  /// complete.
  bool runOp(Operation *op, Signals &signals) {
    if (endsTask(op, signals))
      return true;
    Signals added;
    llvm::append_range(added.values, signalsAddedBy(op, signals));
    if (auto task = dyn_cast<async::ExecuteOp>(op)) {
      const Completion *inner =
          finder.within(task.getBodyRegion(), {signals.values, 0});
      if (inner && !inner->outlives)
        llvm::append_range(added.values, op->getResults());
    } else if (auto call = dyn_cast<CallOpInterface>(op)) {
      const Completion *inner = completionIn(call, signals);
      if (inner && !inner->outlives && !isTask(op))
        return true;
      if (inner && !inner->outlives)
        llvm::append_range(added.values, op->getResults());
      else if (inner && !isTask(op))
        added = inner->outlives->after(call);
    }
    llvm::erase_if(signals.values,
                   [&](Value signal) { return signal.getDefiningOp() == op; });
    for (Value signal : added.values)
      signals.add(signal);
    return false;
  }

  /// Returns the completion within the callee, or null unless `call` names a
  /// function with a body.
  const Completion *completionIn(CallOpInterface call, const Signals &signals) {
    auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    auto callee =
        name ? finder.symbols.lookupNearestSymbolFrom<FunctionOpInterface>(call,
                                                                           name)
             : nullptr;
    if (!callee || callee.isExternal())
      return nullptr;
    Signals given;
    given.implicit = isTask(call) ? 0 : signals.implicit;
    for (auto [operand, argument] :
         llvm::zip(call.getArgOperands(), callee.getArguments()))
      if (signals.has(operand))
        given.add(argument);
    return finder.within(callee.getFunctionBody(), given);
  }

  /// Goes on from the end of `block`, from which no edge leads.
  void leaveRegion(Block &block, const Signals &signals) {
    Operation *parent = block.getParentOp(), *last = &block.back();
    if (parent == boundary)
      return leave(last, signals);
    if (std::optional<Signals> left = signalsAfterParentOf(last, signals))
      work.push_back(
          {parent->getBlock(), parent->getNextNode(), std::move(*left)});
    else
      completion.waits.insert(parent);
  }

  /// Notes a path that ends with no wait: at `exit`, or if that is null,
  /// because nothing more can be proven. Only the signals of all paths count.
  void leave(Operation *exit, const Signals &signals) {
    ReturnedSignals returned;
    auto function = dyn_cast<FunctionOpInterface>(boundary);
    if (exit && exit->hasTrait<OpTrait::ReturnLike>() && function &&
        !isa<async::FuncOp>(boundary)) {
      returned.implicit = signals.implicit;
      for (BlockArgument argument : function.getArguments())
        if (signals.has(argument))
          returned.arguments.push_back(argument.getArgNumber());
      for (OpOperand &use : exit->getOpOperands())
        if (signals.has(use.get()))
          returned.results.push_back(use.getOperandNumber());
    }
    if (std::optional<ReturnedSignals> &other = completion.outlives) {
      returned.implicit &= other->implicit;
      llvm::erase_if(returned.arguments, [&](unsigned number) {
        return !llvm::is_contained(other->arguments, number);
      });
      llvm::erase_if(returned.results, [&](unsigned number) {
        return !llvm::is_contained(other->results, number);
      });
    }
    completion.outlives = std::move(returned);
  }

  WaitFinder &finder;
  Operation *boundary;
  Completion &completion;
  SmallVector<WaitPath> work;
  DenseMap<Operation *, SmallVector<Signals, 1>> seen;
};

const Completion &WaitFinder::after(Operation *op, Signals signals) {
  auto completion = std::make_shared<Completion>();
  WaitWalk walk(*this, op->getParentOfType<FunctionOpInterface>(), *completion);
  // Each place on the straight way from `op` has the same completion.
  SmallVector<CacheKey> places;
  std::shared_ptr<Completion> found;
  op = walk.skipAhead(op, signals, [&](Operation *at) {
    auto entry = known.find(places.emplace_back(keyOf(at, signals)));
    if (entry != known.end())
      found = entry->second;
    return !found;
  });
  if (!found) {
    walk.run(op->getBlock(), op->getNextNode(), std::move(signals));
    found = std::move(completion);
  }
  for (CacheKey &place : places)
    known.try_emplace(std::move(place), found);
  return *found;
}

const Completion *WaitFinder::within(Region &body, const Signals &signals) {
  auto [entry, isNew] = known.try_emplace(keyOf(&body.front(), signals));
  if (isNew) {
    auto completion = std::make_shared<Completion>();
    WaitWalk(*this, body.getParentOp(), *completion)
        .run(&body.front(), &body.front().front(), signals);
    entry->second = std::move(completion);
  }
  return entry->second.get();
}
