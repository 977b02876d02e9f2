#include "Transforms/BufferOpt/PlacementForecast.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

memref::AllocOp bufferopt::allocationBehind(Value value,
                                            const CallForecasts &calls) {
  const CalleeForecast *callee = calls.lookup(value.getDefiningOp());
  return callee ? callee->results[cast<OpResult>(value).getResultNumber()]
                : nullptr;
}

PlacementForecast::PlacementForecast(const AccessLists &lists,
                                     SymbolicSizes &sizes,
                                     const CallForecasts &calls)
    : lists(lists), sizes(sizes), calls(calls) {
  auto isHeapTemporary = [&](const Origin &origin) {
    return origin.isOwned() && mayBeHeapTemporary(origin.value);
  };
  auto callsHeapUser = [&](Operation *op) {
    const CalleeForecast *callee = calls.lookup(op);
    return callee && callee->hasHeapTemporaries;
  };
  mayUseHeap = lists.model.recursive ||
               llvm::any_of(lists.pointsTo.origins(), isHeapTemporary) ||
               llvm::any_of(lists.graph.ops(), callsHeapUser);
}

/// Whether all sizes of `memref` are known on entry to the function, as they
/// must be for a place in the arena.
bool PlacementForecast::isSizedOnEntry(Value memref) const {
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && llvm::all_of(llvm::seq(type.getRank()), [&](int64_t dim) {
           return !type.isDynamicDim(dim) ||
                  sizes.isKnownOnEntry({memref, dim});
         });
}

/// `value` is an allocation, or a fresh result of a call.
bool PlacementForecast::mayBeHeapTemporary(Value value) const {
  const TrackedBuffer &buffer = *lists.bufferOf(value);
  if (!buffer.isLocal())
    return true;
  if (buffer.isReturned)
    return false;
  return !isSizedOnEntry(value) ||
         lists.graph.unorderedParentOf(value.getDefiningOp()) ||
         (!buffer.isAllocated() && !allocationBehind(value));
}

bool PlacementForecast::canLiveLonger(const TrackedBuffer &buffer) const {
  if (!buffer.isLocal() || buffer.isPassedOn)
    return false;
  if (buffer.isAllocated() || allocationBehind(buffer.owner))
    return true;

  // The result of a loop keeps all the loop's slots. That of a conditional
  // takes one buffer's bytes if each branch yields one allocation of its own.
  Operation *op = buffer.owner.getDefiningOp();
  if (!op || !isConditional(op) || !lists.receivesWhole(buffer.owner))
    return false;
  llvm::SmallDenseSet<Block *, 4> branches;
  return llvm::all_of(
      lists.pointsTo.originsOf(buffer.owner), [&](unsigned index) {
        Value value = lists.pointsTo.origins()[index].value;
        bool isOnlyYielded = lists.ownership.ownersOfOrigin(index).size() == 2;
        return isOnlyYielded && value.getType() == buffer.owner.getType() &&
               value.getParentRegion()->getParentOp() == op &&
               isSizedOnEntry(value) &&
               branches.insert(value.getParentBlock()).second;
      });
}

bool PlacementForecast::canStartEarlier(const TrackedBuffer &buffer) const {
  // Such a result is allocated on the heap, and would meet more temporaries
  // there.
  if (buffer.isReturned && mayUseHeap && isSizedOnEntry(buffer.owner))
    return false;
  if (!buffer.isPassedOn)
    return true;

  // A buffer that a conditional yields is stored as those of the other branches
  // are, so those must be sure of a place in the arena.
  Operation *parent = buffer.last().op->getParentOp();
  if (mayUseHeap || !isConditional(parent))
    return false;
  return llvm::all_of(parent->getResults(), [&](Value result) {
    if (!isMemRef(result) ||
        !lists.pointsTo.originsOf(result).intersects(buffer.origins))
      return true;
    TrackedBuffer *receiver = lists.bufferOf(result);
    return receiver && !receiver->isReturned && canLiveLonger(*receiver);
  });
}

memref::AllocOp PlacementForecast::allocationReturnedAs(Value value) const {
  TrackedBuffer *buffer = isMemRef(value) ? lists.bufferOf(value) : nullptr;
  if (!buffer || !buffer->isLocal() || lists.model.referencedOtherwise ||
      !lists.isWhole(value) || !isSizedOnEntry(buffer->owner))
    return nullptr;
  if (auto alloc = buffer->madeBy<memref::AllocOp>())
    return alloc;
  // The sizes of a callee's allocation are not in terms of our arguments.
  memref::AllocOp alloc = allocationBehind(buffer->owner);
  return alloc && alloc.getType().hasStaticShape() ? alloc : nullptr;
}

CalleeForecast PlacementForecast::summarize() const {
  CalleeForecast forecast;
  forecast.hasHeapTemporaries = mayUseHeap;
  forecast.results.resize(lists.graph.function().getNumResults());
  SmallVector<Operation *> returns =
      llvm::filter_to_vector(lists.graph.ops(), [&](Operation *op) {
        return lists.graph.isReturn(op);
      });
  if (returns.size() == 1)
    for (auto [value, result] :
         llvm::zip(returns.front()->getOperands(), forecast.results))
      result = allocationReturnedAs(value);
  return forecast;
}
