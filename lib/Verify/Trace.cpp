#include "Verify/Trace.h"

#include "Dialect/Marks.h"
#include "Verify/Step.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <map>

using namespace mlir;
using namespace berth::verify;

/// A trace gives up when it has this many states for each op that it visits.
constexpr size_t maxStatesPerOp = 256;
/// Or when this many tasks, each with handles of its own, have the buffer.
constexpr size_t maxTasks = 256;

namespace {
/// The way from one position, in one state, to the next op that matters.
struct Node {
  Position from;
  State state;
  /// Null if the way leads to the end of the block, or nowhere.
  Operation *op = nullptr;
  Tick until = 0;
  bool reads = false;
  bool fills = false;
  bool needed = false;
  SmallVector<unsigned, 2> predecessors;
};

class Tracer {
public:
  Tracer(ArrayRef<Source> sources, const Control &control, const Uses &uses)
      : sources(sources), source(sources.front()), control(control),
        uses(uses) {}

  Trace run() {
    SmallVector<Value> all;
    for (Source next : sources)
      llvm::append_range(all, startingValues(next));
    findRelevantOps(all);
    unsigned index = 0;
    for (Source next : sources) {
      source = next;
      begin(startingValues(source));
      for (; index < nodes.size(); ++index) {
        if (nodes.size() > maxStatesPerOp * (relevant.size() + blocks.size()) ||
            nodes[index].state.tasks.size() > maxTasks) {
          report(Mishap::Kind::TooManyPaths, nodes[index].from.op);
          return finish();
        }
        advance(index);
      }
    }
    return finish();
  }

private:
  Trace finish() {
    if (source.kind == Source::Kind::Placed)
      findLifetime();
    return std::move(result);
  }

  /// The source, and the other values that may be the same buffer at once.
  SmallVector<Value> startingValues(Source source) const {
    SmallVector<Value> values = {source.value};
    if (auto call = source.value.getDefiningOp<CallOpInterface>())
      for (unsigned twin : uses.of(cast<OpResult>(source.value)).twins)
        values.push_back(call->getResult(twin));
    if (auto first = source.value.getDefiningOp<memref::GetGlobalOp>())
      control.function().walk([&](memref::GetGlobalOp get) {
        if (get != first && get.getName() == first.getName())
          values.push_back(get);
      });
    return values;
  }

  void addRelevant(Operation *op) {
    for (; op != control.function() && relevant.insert(op).second;
         op = op->getParentOp())
      byBlock[op->getBlock()].push_back(op);
  }

  void findRelevantOps(ArrayRef<Value> start) {
    SetVector<Value> views = uses.follow(start, control), derived;
    for (Value view : views) {
      if (Operation *op = view.getDefiningOp())
        addRelevant(op);
      for (OpOperand &operand : view.getUses()) {
        addRelevant(operand.getOwner());
        Use use = uses.of(operand);
        derived.insert_range(use.addresses);
        hasNoGaps |= use.isKeptOutside;
        result.isUsedUnseen |=
            use.isKeptOutside || (!use.addresses.empty() &&
                                  !marks::compare.isOn(operand.getOwner()));
        addTasks(operand);
        if (use.frees)
          addGuards(operand.getOwner());
      }
    }
    if (source.renewals)
      for (Operation *op : source.renewals->keys())
        addRelevant(op);
    for (size_t i = 0; i < derived.size(); ++i) {
      Value value = derived[i];
      for (OpOperand &operand : value.getUses()) {
        Operation *user = operand.getOwner();
        addRelevant(user);
        if (isMemRef(value))
          continue;
        addTasks(operand);
        derived.insert_range(derivedBy(user));
        if (isTerminator(user) || Control::isOrdered(user))
          for (const Jump &jump : control.jumpsFrom(user))
            for (auto [from, to] : jump.passed)
              if (from == value)
                derived.insert(to);
      }
    }
    addWaits();
    for (Operation *branch : control.deadEnds())
      addRelevant(branch);
    for (SmallVector<Operation *> &ops : llvm::make_second_range(byBlock))
      llvm::sort(ops, [&](Operation *a, Operation *b) {
        return control.during(a) < control.during(b);
      });
  }

  /// Notes the handles of the tasks that `operand` may give the buffer to.
  void addTasks(OpOperand &operand) {
    if (!uses.tasks().exist() || isArena(source.value))
      return;
    RunningTasks tasks = uses.tasks().startedOn(operand);
    for (Operation *op = operand.getOwner(); op != control.function();
         op = op->getParentOp())
      if (std::optional<Running> running = taskOf(op))
        tasks.push_back(std::move(*running));
    for (const Running &running : tasks) {
      handles.insert_range(uses.tasks().skipChain(running).handles);
      hasImplicitTasks |= running.isImplicit();
    }
  }

  /// Makes relevant each op that may pass one of the handles on, or wait.
  void addWaits() {
    if (hasImplicitTasks)
      for (Operation *op : uses.tasks().implicitWaitsIn(control.function()))
        addRelevant(op);
    for (size_t next = 0; next != handles.size();) {
      Value handle = handles[next++];
      if (Operation *op = handle.getDefiningOp())
        addRelevant(op);
      for (Operation *user : uses.tasks().usersOf(handle)) {
        addRelevant(user);
        if (isTerminator(user) || Control::isOrdered(user))
          for (const Jump &jump : control.jumpsFrom(user))
            for (auto [from, to] : jump.passed)
              if (from == handle)
                handles.insert(to);
        addHandlesAround(user, handle);
      }
    }
  }

  /// Notes what `user` may make a handle: a group, or a later task's token.
  void addHandlesAround(Operation *user, Value handle) {
    auto add = [&](ValueRange values) {
      for (Value value : values)
        if (isHandle(value.getType()) ||
            (isa<CallOpInterface>(user) && value.getType() == handle.getType()))
          handles.insert(value);
    };
    if (!user->getNumRegions() && !isTerminator(user))
      add(llvm::filter_to_vector(user->getOperands(), [&](Value operand) {
        return isa<CallOpInterface>(user) ||
               operand.getType() != handle.getType();
      }));
    add(user->getResults());
    for (Operation *op = user;
         op->getParentRegion() != handle.getParentRegion();)
      if (op = op->getParentOp(); isExecute(op))
        add(op->getResults());
  }

  /// Notes the conditions that a free depends on, and all they are made from.
  void addGuards(Operation *free) {
    size_t known = guards.size();
    if (auto ifOp = dyn_cast<scf::IfOp>(free->getParentOp()))
      guards.insert(ifOp.getCondition());
    if (Block *before = free->getBlock()->getSinglePredecessor())
      for (const Jump &jump : control.jumpsFrom(&before->back()))
        if (jump.condition)
          guards.insert(jump.condition);

    for (size_t i = known; i < guards.size(); ++i) {
      Value guard = guards[i];
      Operation *op = guard.getDefiningOp();
      if (op && !op->getNumRegions()) {
        if (!op->hasTrait<OpTrait::ConstantLike>())
          addRelevant(op);
        for (Value operand : op->getOperands())
          if (operand.getType().isInteger(1))
            guards.insert(operand);
        continue;
      }
      Block *block = guard.getParentBlock();
      SmallVector<Operation *> senders;
      if (!op && !block->isEntryBlock()) {
        for (Block *before : block->getPredecessors())
          senders.push_back(&before->back());
      } else if (op = op ? op : block->getParentOp(); Control::isOrdered(op)) {
        senders.push_back(op);
        for (Region &region : op->getRegions())
          for (Block &inner : region)
            if (!inner.empty() && isTerminator(&inner.back()))
              senders.push_back(&inner.back());
      }
      for (Operation *sender : senders) {
        addRelevant(sender);
        for (const Jump &jump : control.jumpsFrom(sender))
          for (auto [from, to] : jump.passed)
            if (to == guard)
              guards.insert(from);
      }
    }
  }

  void begin(ArrayRef<Value> start) {
    Operation *op = source.value.getDefiningOp();
    SmallVector<State> states(1);
    if (isArena(source.value))
      states[0].arena = source.value;
    states[0].set(source.value, Role::View);
    if (auto call = dyn_cast_if_present<CallOpInterface>(op)) {
      for (Value twin : start.drop_front().take_front(8)) {
        for (size_t i = 0, count = states.size(); i < count; ++i) {
          State with = states[i];
          with.set(twin, Role::View);
          states.push_back(std::move(with));
        }
      }
    } else {
      for (Value same : start)
        states[0].set(same, Role::View);
    }
    Position position = op ? Position::after(op)
                           : Position::startOf(source.value.getParentBlock());
    for (State &state : states)
      arrive(position, std::move(state), std::nullopt, op);
  }

  void report(Mishap::Kind kind, Operation *op,
              const Running *running = nullptr) {
    if (reported.insert({kind, op}).second)
      result.mishaps.push_back(
          {kind, op, source, running ? running->task : nullptr});
  }

  /// Ends a path at an `exit` of the function.
  void leave(const State &state, Operation *exit, bool isReturned) {
    for (const Running &running : state.tasks)
      result.leftRunning.push_back({running, exit});
    if (state.activeTask() && (source.kind == Source::Kind::Placed ||
                               source.kind == Source::Kind::Chosen))
      report(Mishap::Kind::ReturnUnderTask, exit, state.activeTask());
    else if (isReturned)
      result.hasCleanPath = true;
    else
      endPath(state, exit);
  }

  void endPath(const State &state, Operation *last) {
    if (source.kind == Source::Kind::Owned && !state.freed)
      report(Mishap::Kind::Leak, last);
    else
      result.hasCleanPath = true;
  }

  void arrive(Position position, State state, std::optional<unsigned> from,
              Operation *last) {
    auto isLive = [&](Value value) { return control.isLive(value, position); };
    state.keepIf(isLive);
    dropDeadHandles(state.tasks, isLive);
    if (!state.isReached()) {
      endPath(state, last);
      state = State();
    }
    blocks.insert(position.block);
    auto [entry, isNew] =
        indices.try_emplace({control.at(position), state}, nodes.size());
    if (isNew) {
      nodes.emplace_back().from = position;
      nodes.back().state = std::move(state);
    }
    if (from)
      nodes[entry->second].predecessors.push_back(*from);
  }

  /// The next op that matters, or else the terminator, if there is one.
  Operation *nextStop(Position from) const {
    if (!from.op)
      return nullptr;
    if (auto found = byBlock.find(from.block); found != byBlock.end()) {
      const auto *next =
          llvm::partition_point(found->second, [&](Operation *op) {
            return control.during(op) < control.at(from);
          });
      if (next != found->second.end())
        return *next;
    }
    return isTerminator(&from.block->back()) ? &from.block->back() : nullptr;
  }

  void take(const Jump &jump, const State &before, unsigned from,
            Operation *op) {
    State state = before;
    if (jump.condition) {
      if (outcomeOf(jump.condition, before) == roleOf(!jump.when))
        return;
      if (guards.contains(jump.condition))
        state.set(jump.condition, roleOf(jump.when));
    }
    takeJump(state.tasks, jump);
    state.forget(jump.defined);
    for (auto [operand, input] : jump.passed) {
      if (guards.contains(input))
        state.set(input, outcomeOf(operand, before));
      else if (reaches(before[operand]))
        state.set(input, before[operand]);
    }
    arrive(jump.to, std::move(state), from, op);
  }

  void advance(unsigned index) {
    Position from = nodes[index].from;
    State state = nodes[index].state;
    nodes[index].until = control.at(from);
    if (!state.isReached())
      return;
    Operation *op = nodes[index].op = nextStop(from);
    nodes[index].until = control.at({from.block, op});
    if (!op) {
      for (const Jump &jump : control.jumpsFromEnd(from.block))
        take(jump, state, index, from.block->getParentOp());
      return;
    }

    Step taken = step(op, state, source, uses);
    nodes[index].reads = taken.reads;
    nodes[index].fills = taken.fills && !control.unorderedParent(op) &&
                         !hasNoGaps && state.tasks.empty();
    nodes[index].reads |= taken.fills && !nodes[index].fills;
    nodes[index].reads |= !state.tasks.empty();
    if (taken.mishap)
      return report(*taken.mishap, op, state.activeTask());
    bool jumps = isTerminator(op) || op->getNumRegions();
    SmallVector<Jump, 2> ways;
    if (jumps)
      ways = control.jumpsFrom(op);
    for (State &next : taken.states) {
      if (!jumps)
        arrive(Position::after(op), std::move(next), index, op);
      else if (!ways.empty())
        for (const Jump &jump : ways)
          take(jump, next, index, op);
      else
        leave(next, op, /*isReturned=*/taken.reads);
    }
  }

  void findLifetime() {
    SmallVector<unsigned> work;
    for (auto [index, node] : llvm::enumerate(nodes)) {
      node.needed = node.reads;
      if (node.needed)
        work.push_back(index);
    }
    while (!work.empty())
      for (unsigned before : nodes[work.pop_back_val()].predecessors)
        if (!nodes[before].fills && !std::exchange(nodes[before].needed, true))
          work.push_back(before);

    auto leavesLive = [](const Node &node) {
      return node.reads || node.fills || (node.needed && node.state.written);
    };
    SmallVector<TickRange> ranges;
    for (const Node &node : nodes) {
      if (node.needed && node.state.written)
        ranges.push_back({control.at(node.from), node.until + bool(node.op)});
      if (node.reads || node.fills) {
        // In an op that is not ordered, a use may come at any time.
        Operation *whole = control.unorderedParent(node.op);
        whole = whole ? whole : node.op;
        ranges.push_back({control.during(whole), control.endOf(whole)});
      }
      if (!node.needed && llvm::any_of(node.predecessors, [&](unsigned before) {
            return leavesLive(nodes[before]);
          }))
        result.deaths.push_back(node.from);
    }

    llvm::sort(ranges,
               [](TickRange a, TickRange b) { return a.first < b.first; });
    for (TickRange range : ranges) {
      if (result.live.empty() || result.live.back().last + 1 < range.first)
        result.live.push_back(range);
      result.live.back().last = std::max(result.live.back().last, range.last);
    }
  }

  ArrayRef<Source> sources;
  /// The one being traced.
  Source source;
  const Control &control;
  const Uses &uses;
  DenseSet<Operation *> relevant;
  DenseSet<Block *> blocks;
  DenseMap<Block *, SmallVector<Operation *>> byBlock;
  SetVector<Value> guards;
  /// All that may be a handle of a task that works on the buffer.
  SetVector<Value> handles;
  bool hasImplicitTasks = false;
  /// Whether external code may read it between any two of its uses.
  bool hasNoGaps = false;
  std::vector<Node> nodes;
  std::map<std::pair<Tick, State>, unsigned> indices;
  DenseSet<std::pair<Mishap::Kind, Operation *>> reported;
  Trace result;
};
} // namespace

Trace berth::verify::trace(ArrayRef<Source> sources, const Control &control,
                           const Uses &uses) {
  return Tracer(sources, control, uses).run();
}
