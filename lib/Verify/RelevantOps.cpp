#include "Verify/RelevantOps.h"

#include "Dialect/Marks.h"
#include "Verify/Step.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

void StopList::add(Operation *op) {
  for (; op != control.function() && all.insert(op).second;
       op = op->getParentOp())
    byBlock[op->getBlock()].push_back(op);
}

void StopList::finish() {
  for (Operation *branch : control.deadEnds())
    add(branch);
  for (SmallVector<Operation *> &ops : llvm::make_second_range(byBlock))
    llvm::sort(ops, [&](Operation *a, Operation *b) {
      return control.during(a) < control.during(b);
    });
}

Operation *StopList::nextStop(BlockPoint from) const {
  if (!from.op)
    return nullptr;
  if (auto found = byBlock.find(from.block); found != byBlock.end()) {
    const auto *next = llvm::partition_point(found->second, [&](Operation *op) {
      return control.during(op) < control.indexOf(from);
    });
    if (next != found->second.end())
      return *next;
  }
  return isTerminator(&from.block->back()) ? &from.block->back() : nullptr;
}

namespace {
class RelevanceFinder {
public:
  RelevanceFinder(TraceSource source, const ControlFlow &control,
                  const UseModel &uses)
      : source(source), control(control), uses(uses), found{StopList(control)} {
  }

  RelevantOps run(ArrayRef<Value> start) {
    SetVector<Value> addresses = addViews(start);
    if (source.slotChoices)
      for (Operation *op : source.slotChoices->keys())
        found.stops.add(op);
    addAddresses(std::move(addresses));
    addWaits();
    found.stops.finish();
    return std::move(found);
  }

private:
  /// Records the uses of the buffer's views, and returns the addresses that
  /// they give.
  SetVector<Value> addViews(ArrayRef<Value> start) {
    SetVector<Value> addresses;
    for (Value view : uses.follow(start, control)) {
      if (Operation *op = view.getDefiningOp())
        found.stops.add(op);
      for (OpOperand &operand : view.getUses()) {
        Operation *user = operand.getOwner();
        found.stops.add(user);
        OperandUse use = uses.useOf(operand);
        addresses.insert_range(use.addresses);
        found.hasNoGaps |= use.isKeptOutside;
        found.isUsedUnseen |= use.isKeptOutside || (!use.addresses.empty() &&
                                                    !marks::compare.isOn(user));
        addTasks(operand);
        if (use.frees)
          addGuards(user);
      }
    }
    return addresses;
  }

  /// Records the uses of `addresses`, and of all that is computed from them.
  void addAddresses(SetVector<Value> addresses) {
    for (size_t i = 0; i < addresses.size(); ++i) {
      Value value = addresses[i];
      for (OpOperand &operand : value.getUses()) {
        Operation *user = operand.getOwner();
        found.stops.add(user);
        if (isMemRef(value))
          continue;
        addTasks(operand);
        addresses.insert_range(derivedBy(user));
        addReceivers(user, value, addresses);
      }
    }
  }

  /// Adds to `values` those that `user` passes `value` to along its edges.
  void addReceivers(Operation *user, Value value, SetVector<Value> &values) {
    if (isTerminator(user) || ControlFlow::isOrdered(user))
      for (const ControlEdge &edge : control.edgesFrom(user))
        for (auto [from, to] : edge.passed)
          if (from == value)
            values.insert(to);
  }

  /// Records the handles of the tasks that `operand` may give the buffer to.
  void addTasks(OpOperand &operand) {
    if (!uses.tasks().exist() || isArena(source.value))
      return;
    RunningTasks tasks = uses.tasks().startedOn(operand);
    for (Operation *op = operand.getOwner(); op != control.function();
         op = op->getParentOp())
      if (std::optional<RunningTask> running = taskOf(op))
        tasks.push_back(std::move(*running));
    for (const RunningTask &running : tasks) {
      handles.insert_range(uses.tasks().skipChain(running).handles);
      hasImplicitTasks |= running.isImplicit();
    }
  }

  /// Makes relevant each op that may pass one of the handles on, or wait.
  void addWaits() {
    if (hasImplicitTasks)
      for (Operation *op : uses.tasks().implicitWaitsIn(control.function()))
        found.stops.add(op);
    for (size_t next = 0; next != handles.size();) {
      Value handle = handles[next++];
      if (Operation *op = handle.getDefiningOp())
        found.stops.add(op);
      for (Operation *user : uses.tasks().usersOf(handle)) {
        found.stops.add(user);
        addReceivers(user, handle, handles);
        addHandlesAround(user, handle);
      }
    }
  }

  /// Records what `user` may make a handle: a group, or a later task's token.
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
         op->getParentRegion() != handle.getParentRegion();) {
      op = op->getParentOp();
      if (isExecute(op))
        add(op->getResults());
    }
  }

  /// Returns the ops that may pass a value to `receiver`, a block argument or
  /// the result of an op with regions.
  static SmallVector<Operation *> sendersOf(Value receiver) {
    Block *block = receiver.getParentBlock();
    Operation *op = receiver.getDefiningOp();
    SmallVector<Operation *> senders;
    if (!op && !block->isEntryBlock()) {
      for (Block *before : block->getPredecessors())
        senders.push_back(&before->back());
      return senders;
    }
    if (!op)
      op = block->getParentOp();
    if (!ControlFlow::isOrdered(op))
      return senders;
    senders.push_back(op);
    for (Region &region : op->getRegions())
      for (Block &inner : region)
        if (!inner.empty() && isTerminator(&inner.back()))
          senders.push_back(&inner.back());
    return senders;
  }

  /// Records the conditions that a free depends on, and all they are made from.
  void addGuards(Operation *free) {
    SetVector<Value> &guards = found.guards;
    size_t known = guards.size();
    if (auto ifOp = dyn_cast<scf::IfOp>(free->getParentOp()))
      guards.insert(ifOp.getCondition());
    if (Block *before = free->getBlock()->getSinglePredecessor())
      for (const ControlEdge &edge : control.edgesFrom(&before->back()))
        if (edge.condition)
          guards.insert(edge.condition);

    for (size_t i = known; i < guards.size(); ++i) {
      Value guard = guards[i];
      Operation *op = guard.getDefiningOp();
      if (op && !op->getNumRegions()) {
        if (!op->hasTrait<OpTrait::ConstantLike>())
          found.stops.add(op);
        for (Value operand : op->getOperands())
          if (operand.getType().isInteger(1))
            guards.insert(operand);
        continue;
      }
      for (Operation *sender : sendersOf(guard)) {
        found.stops.add(sender);
        for (const ControlEdge &edge : control.edgesFrom(sender))
          for (auto [from, to] : edge.passed)
            if (to == guard)
              guards.insert(from);
      }
    }
  }

  TraceSource source;
  const ControlFlow &control;
  const UseModel &uses;
  RelevantOps found;
  /// The values that may be a handle of a task that works on the buffer.
  SetVector<Value> handles;
  bool hasImplicitTasks = false;
};
} // namespace

RelevantOps verify::findRelevantOps(ArrayRef<Value> start, TraceSource source,
                                    const ControlFlow &control,
                                    const UseModel &uses) {
  return RelevanceFinder(source, control, uses).run(start);
}
