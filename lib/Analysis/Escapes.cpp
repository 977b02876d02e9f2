// Finds the buffers that get out of a function's sight, and those that are used
// without a memref: through an address, by a task or by a transfer.

#include "Analysis/Access.h"
#include "Analysis/PointsTo.h"
#include "Analysis/Transfers.h"
#include "Dialect/Marks.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static void noteFirst(Operation *&slot, Operation *op) {
  if (!slot)
    slot = op;
}

/// Records an escape of `origin`. The first counts, but one to C's `free`
/// replaces any other, since it decides how the buffer must be allocated.
static void escape(Origin &origin, Operation *at,
                   Origin::Escape why = Origin::Escape::OutOfSight) {
  origin.escapesElsewhere |=
      origin.escapesAt && (origin.escapesAt != at || origin.escape != why);
  if (origin.escapesAt && why != Origin::Escape::Free)
    return;
  origin.escapesAt = at;
  origin.escape = why;
}

/// Returns the memrefs that `op` is given, and those that its regions use from
/// outside, by themselves or in an `async.value`.
static SetVector<Value> memRefsUsedBy(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  for (Value value : llvm::to_vector(used))
    if (Value contents = contentsOf(value))
      used.insert(contents);
  used.remove_if(std::not_fn(isMemRef));
  return used;
}

/// Fills in what each `Origin` says of escapes, addresses and tasks.
class PointsTo::EscapeFinder {
public:
  EscapeFinder(PointsTo &pointsTo, const ModuleQueries &module)
      : pointsTo(pointsTo), graph(pointsTo.graph), module(module),
        waits(module.symbols), addressFollower(module.calleesOf, waits) {}

  void run() {
    for (Value value : pointsTo.values())
      if (module.sharedMemory.contains(value))
        escapeToWorkgroup(value);
    for (Operation *op : graph.ops())
      visit(op);
    auto suspension = llvm::find_if(graph.ops(), suspends);
    if (suspension != graph.ops().end())
      escapeAtSuspension(*suspension);
    OriginSet freed = pointsTo.freedOrigins();
    for (auto [index, origin] : llvm::enumerate(pointsTo.allOrigins))
      addLateEscapes(origin, freed.test(index) || origin.freedByCall);
  }

private:
  auto originsOf(Value value) {
    return llvm::map_range(pointsTo.originsOf(value),
                           [this](unsigned index) -> Origin & {
                             return pointsTo.allOrigins[index];
                           });
  }
  /// Sets `field` to `op` in each origin of `value` in which it is still null.
  void note(Value value, Operation *Origin::*field, Operation *op) {
    for (Origin &origin : originsOf(value))
      noteFirst(origin.*field, op);
  }
  void escapeAll(Value value, Operation *at,
                 Origin::Escape why = Origin::Escape::OutOfSight) {
    for (Origin &origin : originsOf(value))
      escape(origin, at, why);
  }

  /// Whether the buffer enters at most once a call, and stays in scope.
  bool isOutermost(const Origin &origin) const {
    return !origin.value ||
           Value(origin.value).getParentBlock() == &graph.function().front();
  }

  /// Adds the escapes that show only when all ops have been seen. `isFreed`
  /// says whether the program has a free for the buffer.
  void addLateEscapes(Origin &origin, bool isFreed) {
    Operation *op = origin.value ? origin.value.getDefiningOp() : nullptr;
    // An aligned buffer's address is not the one that `malloc` gave.
    if (auto alloc = dyn_cast_if_present<memref::AllocOp>(op);
        alloc && origin.mayBeFreedAt && !isFreed && !alloc.getAlignment())
      escape(origin, origin.mayBeFreedAt, Origin::Escape::Free);
    // This stack buffer lives longer than its value is in scope.
    if (isa_and_nonnull<memref::AllocaOp>(op) && origin.givenOutAt &&
        op->getBlock() != scopeOfAlloca(op))
      escape(origin, origin.givenOutAt);
    // The entries of a table that a task keeps outlive the function as well.
    if (origin.escape == Origin::Escape::Task && op && isTable(origin.value))
      for (const MemRefTable &table : pointsTo.tables())
        if (llvm::is_contained(table.allocations, origin.value))
          for (Operation *store : table.stores)
            escapeAll(store->getOperand(0), origin.escapesAt, origin.escape);
  }

  void escapeToWorkgroup(Value value) {
    pointsTo.hasSharedMemory = true;
    for (unsigned index : pointsTo.originsAt(value))
      if (Operation *op = value.getDefiningOp())
        escape(pointsTo.allOrigins[index], op, Origin::Escape::SharedMemory);
  }

  /// Lets escape what is used across blocks: the function returns at
  /// `suspension`, yet what the blocks after it use must stay.
  void escapeAtSuspension(Operation *suspension) {
    pointsTo.hasSuspension = true;
    Region &body = graph.function().getFunctionBody();
    for (Value value : pointsTo.values()) {
      Block *home = body.findAncestorBlockInRegion(*value.getParentBlock());
      auto leavesHome = [&](Operation *user) {
        return !home->findAncestorOpInBlock(*user) || user == &home->back();
      };
      bool crosses = llvm::any_of(value.getUsers(), leavesHome) ||
                     llvm::any_of(pointsTo.waitsOn(value), leavesHome);
      for (Origin &origin : originsOf(value))
        if (crosses || origin.addressTakenAt || !origin.tables.empty())
          escape(origin, suspension, Origin::Escape::Task);
    }
  }

  /// Whether one and the same instance of `value` is in scope from `task` to
  /// each of its waits.
  bool spansTask(Value value, Operation *task,
                 const Completion &completion) const {
    return !completion.outlives && graph.isInScopeAt(value, task) &&
           !completion.entered.contains(value.getParentBlock()) &&
           llvm::all_of(completion.waits, [&](Operation *wait) {
             return graph.isInScopeAt(value, wait);
           });
  }

  /// Keeps the buffer of `memref` until `task` is complete: by that value, or
  /// else by those that it comes from. What no value can keep escapes.
  void keepUntilComplete(Value memref, Operation *task,
                         const Completion &completion) {
    note(memref, &Origin::usedUnseenAt, task);
    llvm::SmallSetVector<Value, 4> values;
    values.insert(memref);
    for (size_t next = 0; next != values.size();) {
      Value value = values[next++];
      if (spansTask(value, task, completion)) {
        llvm::append_range(pointsTo.infoOf(value).waits, completion.waits);
        continue;
      }
      // A table may hold earlier instances than the values stored in it.
      if (pointsTo.tableAt(value.getDefiningOp()))
        escapeAll(value, task, Origin::Escape::Task);
      for (unsigned index : pointsTo.originsAt(value))
        leaveToTask(pointsTo.allOrigins[index], task, completion);
      for (const Flow &flow : pointsTo.flowsInto(value))
        values.insert(flow.from);
    }
  }

  /// Notes that `task` outlasts the values of `origin`. The buffer escapes,
  /// unless it is a global, or an argument, for which the caller waits.
  static void leaveToTask(Origin &origin, Operation *task,
                          const Completion &completion) {
    if (completion.outlives &&
        !llvm::is_contained(origin.tasks, *completion.outlives))
      origin.tasks.push_back(*completion.outlives);
    if (origin.kind != Origin::Kind::Argument && !origin.global)
      escape(origin, task, Origin::Escape::Task);
  }

  /// Notes that `at` gives `addresses`, which may stand for any of `memrefs`.
  void takeAddress(ArrayRef<Value> memrefs, Operation *at,
                   ArrayRef<Value> addresses) {
    if (addresses.empty() || memrefs.empty())
      return;
    AddressUses uses = addressFollower.follow(addresses);
    for (Value memref : memrefs) {
      auto outlivesMemRef = [&](AddressUses::ArrayStore store) {
        return store.array.getParentBlock() != memref.getParentBlock() &&
               !graph.precedes(memref, store.array) && !store.isRenewed();
      };
      for (Origin &origin : originsOf(memref)) {
        noteFirst(origin.addressTakenAt, at);
        noteFirst(origin.givenOutAt, uses.keptAt);
        origin.addressReturned |= uses.returned;
        noteFirst(origin.mayBeFreedAt, uses.mayBeFreedAt);
        if (uses.freedAt)
          escape(origin, uses.freedAt, Origin::Escape::Free);
        bool leavesScope =
            !isOutermost(origin) &&
            (uses.forwarded || llvm::any_of(uses.stores, outlivesMemRef));
        bool leavesFunction =
            uses.returned && origin.kind != Origin::Kind::Argument;
        if (uses.lost || leavesScope || leavesFunction)
          escape(origin, at);
      }
      for (auto [task, completion] : uses.tasks)
        keepUntilComplete(memref, task, *completion);
    }
  }

  void visit(Operation *op) {
    if (std::optional<Signals> signals = signalsOf(op))
      for (Value memref : memRefsUsedBy(op))
        keepUntilComplete(memref, op, waits.after(op, *signals));

    if (auto call = dyn_cast<CallOpInterface>(op))
      return visitCall(call, pointsTo.calls.at(op));
    if (const MemRefTable *table = pointsTo.tableAt(op)) {
      unsigned number = table - pointsTo.allTables.data();
      if (!op->getNumResults() && !table->holdsViews)
        for (Origin &origin : originsOf(op->getOperand(0)))
          if (!llvm::is_contained(origin.tables, number))
            origin.tables.push_back(number);
      return;
    }

    if (SmallVector<Value> addresses =
            graph.isSequential(op) ? SmallVector<Value>() : addressesFrom(op);
        !addresses.empty())
      takeAddress(memRefsUsedBy(op).getArrayRef(), op, addresses);
    for (OpOperand &use : op->getOpOperands())
      if (isMemRef(use.get()))
        visitOperand(use);
  }

  void visitCall(CallOpInterface call, const CallSummary &summary) {
    SmallVector<Value> addressed;
    for (auto [operand, may] :
         llvm::zip(call.getArgOperands(), summary.arguments)) {
      if (!isMemRef(operand))
        continue;
      for (const ReturnedSignals &task : may.tasks)
        keepUntilComplete(operand, call, waits.after(call, task.after(call)));
      if (may.escapes)
        escapeAll(operand, call,
                  may.reachesFree ? Origin::Escape::Free
                                  : Origin::Escape::OutOfSight);
      if (may.mayReachFree)
        note(operand, &Origin::mayBeFreedAt, call);
      if (may.freed)
        note(operand, &Origin::freedByCall, call);
      if (may.givenOut)
        note(operand, &Origin::givenOutAt, call);
      if (may.usedUnseen)
        note(operand, &Origin::usedUnseenAt, call);
      if (may.addressReturned)
        addressed.push_back(operand);
    }
    takeAddress(addressed, call,
                llvm::filter_to_vector(ValueRange(call->getResults()),
                                       std::not_fn(isMemRef)));

    for (auto [result, may] : llvm::zip(call->getResults(), summary.results)) {
      if (!isMemRef(result))
        continue;
      for (unsigned index : pointsTo.originsAt(result)) {
        Origin &origin = pointsTo.allOrigins[index];
        if (may.givenOut)
          noteFirst(origin.givenOutAt, call);
        if (may.inUse)
          leaveToTask(origin, call, {.outlives = ReturnedSignals()});
      }
    }
  }

  void visitOperand(OpOperand &use) {
    Operation *op = use.getOwner();
    Value value = use.get();
    OperandAccess access = describeAccess(use, graph);
    // A free that also yields a memref cannot be taken out.
    if (access.stores || registersMemory(op) ||
        (access.frees && llvm::any_of(op->getResults(), isMemRef)))
      escapeAll(value, op);
    if (access.frees)
      pointsTo.allFrees.push_back(&use);
    if (marks::lifetimeEnd.isOn(op))
      note(value, &Origin::usedUnseenAt, op);
    if (!op->isRegistered())
      note(value, &Origin::givenOutAt, op);
    if (startsTransfer(op))
      visitTransfer(op, value);
    if (endsBlock(op) && !access.isNone() && !graph.isReturn(op))
      visitExit(use);
  }

  void visitTransfer(Operation *start, Value memref) {
    SmallVector<Operation *> ends = waitsFor(start);
    pointsTo.infoOf(memref).waits.append(ends);
    if (!ends.empty())
      return;
    for (Origin &origin : originsOf(memref)) {
      if (!origin.value)
        continue;
      noteFirst(origin.addressTakenAt, start);
      if (!isAwaited(start, origin.value, graph))
        escape(origin, start);
    }
  }

  /// Handles an operand of a terminator of an unordered op. Its buffer can be
  /// followed out of the op only if it was there before.
  void visitExit(OpOperand &use) {
    Operation *op = use.getOwner(), *parent = op->getParentOp();
    auto isInner = [&](const Origin &origin) {
      return origin.value && op->getParentRegion()->isAncestor(
                                 Value(origin.value).getParentRegion());
    };
    bool losesAll =
        op->getNumSuccessors() || takesMemRefOf(parent, use.get().getType()) ||
        (isTask(parent) &&
         (!isOnlyAwaited(use) || llvm::any_of(originsOf(use.get()), isInner)));
    for (Origin &origin : originsOf(use.get()))
      if (origin.value && (losesAll || isInner(origin)))
        escape(origin, op);
  }

  PointsTo &pointsTo;
  const FlowGraph &graph;
  const ModuleQueries &module;
  WaitFinder waits;
  AddressFollower addressFollower;
};

void PointsTo::findEscapes(const ModuleQueries &module) {
  EscapeFinder(*this, module).run();
}
