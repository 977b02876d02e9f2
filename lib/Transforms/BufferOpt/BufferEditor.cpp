#include "Transforms/BufferOpt/BufferEditor.h"

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Substitution.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

bool bufferopt::isFoldableDim(Operation *op) {
  auto dim = dyn_cast<memref::DimOp>(op);
  if (!dim || !isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
                  dim.getSource().getDefiningOp()))
    return false;
  std::optional<int64_t> index = dim.getConstantIndex();
  return index && *index >= 0 &&
         *index < cast<MemRefType>(dim.getSource().getType()).getRank();
}

static bool onlyFreesWithin(OpOperand &use, int views) {
  return isa<memref::DeallocOp>(use.getOwner()) ||
         (views && isViewSource(use) && !use.getOwner()->use_empty() &&
          llvm::all_of(use.getOwner()->getUses(), [&](OpOperand &next) {
            return onlyFreesWithin(next, views - 1);
          }));
}

bool bufferopt::onlyFrees(OpOperand &use) {
  // It is asked of each link of a chain.
  constexpr int maxViews = 32;
  return onlyFreesWithin(use, maxViews);
}

BufferEditor::~BufferEditor() {
  while (!unusedArithmetic.empty())
    if (Operation *op = unusedArithmetic.pop_back_val(); op->use_empty())
      erase(op);
  for (Operation *op : unlinked)
    op->destroy();
}

/// Whether `op` only computes its results, and so is in no access list.
static bool onlyComputes(Operation *op) {
  return !op->getNumRegions() && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
           return !isMemRef(use.get()) || isViewSource(use) ||
                  isa<memref::DimOp>(op);
         });
}

void BufferEditor::erase(Operation *op) {
  changed = true;
  SmallVector<Operation *> work = {op};
  while (!work.empty()) {
    Operation *next = work.pop_back_val();
    if (isErased(next) ||
        (next != op && (!next->use_empty() || !onlyComputes(next))))
      continue;
    if (next != op && llvm::none_of(next->getOperands(), isMemRef)) {
      unusedArithmetic.push_back(next);
      continue;
    }
    next->walk([&](Operation *nested) {
      erased.insert(nested);
      for (Value operand : nested->getOperands()) {
        if (Operation *definer = operand.getDefiningOp())
          work.push_back(definer);
        if (!isMemRef(operand))
          continue;
        for (TrackedBuffer *buffer : lists.buffersOf(operand))
          buffer->eraseAccesses(lists.graph.pointsOf(next));
      }
    });
    next->dropAllReferences();
    next->remove();
    unlinked.push_back(next);
  }
}

void BufferEditor::eraseFrees(TrackedBuffer &buffer) {
  for (Operation *op : std::exchange(buffer.frees, {}))
    erase(op);
}

void BufferEditor::foldSizes(TrackedBuffer &buffer) {
  auto type = cast<MemRefType>(buffer.owner.getType());
  for (Operation *op : llvm::to_vector(buffer.owner.getUsers())) {
    if (isErased(op) || !isFoldableDim(op))
      continue;
    int64_t index = *cast<memref::DimOp>(op).getConstantIndex();
    Value size;
    if (type.isDynamicDim(index)) {
      size = buffer.owner.getDefiningOp()->getOperand(
          type.getDynamicDimIndex(index));
    } else {
      OpBuilder builder(op);
      size = arith::ConstantIndexOp::create(builder, op->getLoc(),
                                            type.getDimSize(index));
      OpOrder order = orderOf(op);
      moved[size.getDefiningOp()] = order;
    }
    op->getResult(0).replaceAllUsesWith(size);
    erase(op);
  }
}

void BufferEditor::replace(TrackedBuffer &buffer, Value memref) {
  TrackedBuffer &kept = *lists.bufferOf(memref);
  assert(buffer.isAllocated() && &kept != &buffer &&
         "only an allocation is replaced, and by another buffer");
  bool staysWhole = kept.isLocal() && lists.isWhole(memref);
  foldSizes(buffer);
  for (auto [point, access] : buffer.accesses) {
    access.overwrites &= staysWhole;
    kept.addAccess(point, access);
  }
  kept.origins |= buffer.origins;
  kept.isPassedOn |= buffer.isPassedOn;
  kept.isReturned |= buffer.isReturned;
  kept.isIo |= buffer.isIo;
  buffer.accesses.clear();
  buffer.writes.clear();
  buffer.replacedBy = &kept;

  eraseFrees(buffer);
  substitute(buffer.owner, memref);
  erase(buffer.owner.getDefiningOp());
  // This comes last: erasing a free also erases the views that only it uses,
  // and `memref` may have been one.
  eraseFrees(kept);
}

SmallVector<Operation *>
BufferEditor::remainingUsersOf(const TrackedBuffer &buffer) {
  SmallVector<Operation *> users;
  for (OpOperand &use : buffer.owner.getUses())
    if (!onlyFrees(use) && !isFoldableDim(use.getOwner()))
      users.push_back(use.getOwner());
  return users;
}

BufferEditor::OpOrder BufferEditor::orderOf(Operation *op) const {
  auto found = moved.find(op);
  return found != moved.end() ? found->second
                              : OpOrder(lists.graph.pointsOf(op).first,
                                        std::numeric_limits<unsigned>::max());
}

bool BufferEditor::dominates(Value value, Operation *op) const {
  Operation *peer = value.getParentRegion()->findAncestorOpInRegion(*op);
  if (!peer)
    return false;
  if (peer->getBlock() != value.getParentBlock())
    return dominance.properlyDominates(value.getParentBlock(),
                                       peer->getBlock());
  return !value.getDefiningOp() || isBefore(value.getDefiningOp(), peer);
}

bool BufferEditor::dominatesUsers(Value memref, const TrackedBuffer &buffer) {
  return llvm::all_of(remainingUsersOf(buffer),
                      [&](Operation *user) { return dominates(memref, user); });
}

bool BufferEditor::hoist(Value value, Operation *anchor, Value avoided) {
  constexpr size_t maxOps = 32;
  Operation *allocation = lists.bufferOf(value)->madeBy<memref::AllocOp>();
  llvm::SmallSetVector<Operation *, 8> found;
  SmallVector<Value> work = {value};
  while (!work.empty()) {
    Value next = work.pop_back_val();
    if (next == avoided)
      return false;
    if (dominates(next, anchor))
      continue;
    Operation *op = next.getDefiningOp();
    if (!op || op->getBlock() != anchor->getBlock() || op == anchor)
      return false;
    bool isMovable =
        op == allocation || (onlyComputes(op) && isSpeculatable(op));
    // No rank is left before an anchor that has itself been moved.
    if (!isMovable || moved.contains(anchor) || found.size() == maxOps)
      return false;
    if (found.insert(op))
      llvm::append_range(work, op->getOperands());
  }
  SmallVector<Operation *> ops(found.getArrayRef());
  llvm::sort(ops, [&](Operation *a, Operation *b) { return isBefore(a, b); });
  for (Operation *op : ops) {
    op->moveBefore(anchor);
    moved[op] = {lists.graph.pointsOf(anchor).first, nextRank++};
    changed = true;
  }
  return true;
}
