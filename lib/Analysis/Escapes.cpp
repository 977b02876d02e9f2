// Finds the buffers that get out of a function's sight, and sums up for its
// callers what it does with theirs.

#include "Analysis/Access.h"
#include "Analysis/Addresses.h"
#include "Analysis/Aliases.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static void noteFirst(Operation *&slot, Operation *op) {
  if (!slot)
    slot = op;
}

template <typename T>
static bool addAll(SmallVectorImpl<T> &into, ArrayRef<T> items) {
  size_t before = into.size();
  for (T item : items)
    if (!llvm::is_contained(into, item))
      into.push_back(item);
  return into.size() != before;
}

/// Whether the buffer enters at most once a call, and stays in scope.
static bool isOutermost(const Origin &origin, const FlowGraph &graph) {
  return !origin.value ||
         Value(origin.value).getParentBlock() == &graph.function().front();
}

void Aliases::escape(Value value, Operation *at) {
  for (unsigned index : originsOf(value))
    noteFirst(allOrigins[index].escapesAt, at);
}

void Aliases::takeAddress(Value value, Operation *at,
                          ArrayRef<Value> addresses) {
  Reach reach = reachOf(addresses, graph);
  for (unsigned index : originsOf(value)) {
    Origin &origin = allOrigins[index];
    noteFirst(origin.pinnedAt, at);
    origin.addressReturned |= reach.returned;
    if (reach.lost || (reach.forwarded && !isOutermost(origin, graph)) ||
        (reach.returned && origin.kind != Origin::Kind::Argument))
      noteFirst(origin.escapesAt, at);
  }
}

/// An OpenMP task ends with the parallel region around it. Otherwise, one that
/// works on a buffer of the function is taken to end with the function.
void Aliases::defer(Value value, Operation *task) {
  Operation *team = graph.opaqueParentOf(task);
  if (team && team->getName().getStringRef() != "omp.parallel")
    team = nullptr;
  for (unsigned index : originsOf(value)) {
    Origin &origin = allOrigins[index];
    if (team &&
        (!origin.value ||
         !team->isAncestor(origin.value.getParentBlock()->getParentOp())))
      continue;
    noteFirst(origin.pinnedAt, task);
    if (!isOutermost(origin, graph) || origin.kind == Origin::Kind::Argument)
      noteFirst(origin.escapesAt, task);
  }
}

void Aliases::findEscapes(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    for (auto [operand, may] :
         llvm::zip(call.getArgOperands(), calls.at(op).arguments)) {
      if (!isMemRef(operand))
        continue;
      if (may.escapes)
        escape(operand, op);
      if (may.freed)
        for (unsigned index : originsOf(operand))
          noteFirst(allOrigins[index].freedByCall, op);
      SmallVector<Value> addresses = addressesFrom(op);
      if (may.addressReturned)
        addresses = llvm::filter_to_vector(ValueRange(op->getResults()),
                                           std::not_fn(isMemRef));
      if (!addresses.empty())
        takeAddress(operand, op, addresses);
    }
    return;
  }

  if (const Table *table = tableAt(op)) {
    if (!op->getNumResults())
      for (unsigned index : originsOf(op->getOperand(0)))
        addAll<unsigned>(allOrigins[index].tables, table - allTables.data());
    return;
  }

  if (isDeferred(op))
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      if (isMemRef(use->get()))
        defer(use->get(), op);
    });

  SmallVector<Operation *> waits;
  if (startsTransfer(op))
    waits = waitsFor(op);
  SmallVector<Value> addresses;
  if (!graph.isSequential(op))
    addresses = addressesFrom(op);
  if (!addresses.empty())
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      if (isMemRef(use->get()))
        takeAddress(use->get(), op, addresses);
    });

  for (OpOperand &use : op->getOpOperands()) {
    Value value = use.get();
    if (!isMemRef(value))
      continue;
    Access access = accessOf(use, graph);
    // A free that also yields a memref cannot be taken out.
    if (access == Access::Store ||
        (access == Access::Free && llvm::any_of(op->getResults(), isMemRef)))
      escape(value, op);
    if (access == Access::Free)
      allFrees.push_back(&use);
    if (!addresses.empty())
      takeAddress(value, op, addresses);

    infoOf(value).waits.append(waits);
    if (!startsTransfer(op) && (!endsBlock(op) || access == Access::None))
      continue;

    for (unsigned index : originsOf(value)) {
      Origin &origin = allOrigins[index];
      if (!origin.value)
        continue;
      if (startsTransfer(op) && waits.empty()) {
        noteFirst(origin.pinnedAt, op);
        if (!isAwaited(op, origin.value, graph))
          noteFirst(origin.escapesAt, op);
      }
      // Where a terminator takes it is known only for what was there before.
      if (endsBlock(op) && access != Access::None && !graph.isReturn(op) &&
          (op->getParentRegion()->isAncestor(origin.value.getParentRegion()) ||
           op->getNumSuccessors() ||
           takesMemRefOf(op->getParentOp(), value.getType())))
        noteFirst(origin.escapesAt, op);
    }
  }
}

bool CallEffects::join(const CallEffects &other) {
  bool changed = false;
  auto add = [&](bool &flag, bool more) {
    changed |= more && !flag;
    flag |= more;
  };
  for (auto [mine, theirs] : llvm::zip(arguments, other.arguments)) {
    add(mine.escapes, theirs.escapes);
    add(mine.freed, theirs.freed);
    add(mine.addressReturned, theirs.addressReturned);
    add(mine.takesEntries, theirs.takesEntries);
  }
  for (auto [mine, theirs] : llvm::zip(results, other.results)) {
    add(mine.handed, theirs.handed);
    add(mine.unknown, theirs.unknown);
    add(mine.shifted, theirs.shifted);
    changed |= addAll<unsigned>(mine.arguments, theirs.arguments);
    changed |= addAll<unsigned>(mine.earlierResults, theirs.earlierResults);
    changed |= addAll<memref::GlobalOp>(mine.globals, theirs.globals);
  }
  return changed;
}

OriginSet Aliases::freedOrigins() const {
  OriginSet freed;
  for (OpOperand *use : allFrees)
    freed |= originsOf(use->get());
  return freed;
}

bool Aliases::areFreesInSight() const {
  return llvm::all_of(allFrees, [&](OpOperand *use) {
    return llvm::all_of(originsOf(use->get()), [&](unsigned index) {
      const Origin &origin = allOrigins[index];
      if (origin.isOwned())
        return !origin.escapesAt;
      // Only its address tells an argument from the rest.
      return origin.kind != Origin::Kind::Unknown &&
             (origin.kind != Origin::Kind::Argument || !isShifted(use->get()) ||
              isa<bufferization::DeallocOp>(use->getOwner()));
    });
  });
}

CallEffects Aliases::summarize() const {
  FunctionOpInterface function = graph.function();
  CallEffects effects;
  effects.arguments.resize(function.getNumArguments());
  effects.results.resize(function.getNumResults());

  OriginSet freed = freedOrigins();
  for (auto [index, origin] : llvm::enumerate(allOrigins))
    if (origin.kind == Origin::Kind::Argument)
      effects.arguments[origin.argumentNumber()] = {
          origin.escapesAt != nullptr,
          origin.freedByCall != nullptr || freed.test(index),
          origin.addressReturned, takesEntries(index, freed)};

  for (Block &block : function.getFunctionBody()) {
    if (block.empty() || !graph.isReturn(&block.back()))
      continue;
    DenseMap<unsigned, SmallVector<unsigned>> returnedAs;
    for (auto [number, value, may] :
         llvm::zip(llvm::seq<unsigned>(function.getNumResults()),
                   block.back().getOperands(), effects.results)) {
      if (!isMemRef(value))
        continue;
      may.shifted |= isShifted(value);
      for (unsigned index : originsOf(value)) {
        const Origin &origin = allOrigins[index];
        if (origin.kind == Origin::Kind::Argument) {
          addAll<unsigned>(may.arguments, origin.argumentNumber());
        } else if (origin.kind == Origin::Kind::Global) {
          addAll<memref::GlobalOp>(may.globals, origin.global);
        } else if (origin.isOwned() && !origin.escapesAt) {
          may.handed = true;
          addAll<unsigned>(may.earlierResults, returnedAs[index]);
          returnedAs[index].push_back(number);
        } else {
          may.unknown = true;
        }
      }
    }
  }
  return effects;
}
