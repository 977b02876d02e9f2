#include "Transforms/BufferOpt/Editor.h"

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Substitutes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

bool buffers::asksKnownSize(Operation *op) {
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
         (views && isViewed(use) && !use.getOwner()->use_empty() &&
          llvm::all_of(use.getOwner()->getUses(), [&](OpOperand &next) {
            return onlyFreesWithin(next, views - 1);
          }));
}

bool buffers::onlyFrees(OpOperand &use) {
  // It is asked of each link of a chain.
  constexpr int maxViews = 32;
  return onlyFreesWithin(use, maxViews);
}

Editor::~Editor() {
  while (!unusedArithmetic.empty())
    if (Operation *op = unusedArithmetic.pop_back_val(); op->use_empty())
      erase(op);
  for (Operation *op : unlinked)
    op->destroy();
}

/// Whether `op` only computes its results, and so has no entry in the ledger.
static bool onlyComputes(Operation *op) {
  return !op->getNumRegions() && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
           return !isMemRef(use.get()) || isViewed(use) ||
                  isa<memref::DimOp>(op);
         });
}

void Editor::erase(Operation *op) {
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
      gone.insert(nested);
      for (Value operand : nested->getOperands()) {
        if (Operation *definer = operand.getDefiningOp())
          work.push_back(definer);
        if (!isMemRef(operand))
          continue;
        // The entry of a loop nest may stand at its outermost op.
        for (Buffer *buffer : ledger.buffersOf(operand)) {
          for (Operation *entered : {next, nested}) {
            Point point = ledger.graph.pointsOf(entered).first;
            buffer->entries.erase(point);
            buffer->writes.erase(point);
          }
        }
      }
    });
    next->dropAllReferences();
    next->remove();
    unlinked.push_back(next);
  }
}

void Editor::eraseFrees(Buffer &buffer) {
  for (Operation *op : std::exchange(buffer.frees, {}))
    erase(op);
}

void Editor::foldSizes(Buffer &buffer) {
  auto type = cast<MemRefType>(buffer.holder.getType());
  for (Operation *op : llvm::to_vector(buffer.holder.getUsers())) {
    if (isErased(op) || !asksKnownSize(op))
      continue;
    int64_t index = *cast<memref::DimOp>(op).getConstantIndex();
    Value size;
    if (type.isDynamicDim(index)) {
      size = buffer.holder.getDefiningOp()->getOperand(
          type.getDynamicDimIndex(index));
    } else {
      OpBuilder builder(op);
      size = arith::ConstantIndexOp::create(builder, op->getLoc(),
                                            type.getDimSize(index));
      Position position = positionOf(op);
      moved[size.getDefiningOp()] = position;
    }
    op->getResult(0).replaceAllUsesWith(size);
    erase(op);
  }
}

void Editor::replace(Buffer &buffer, Value memref) {
  Buffer &heir = *ledger.bufferOf(memref);
  bool staysWhole = heir.isLocal() && ledger.isWhole(memref);
  foldSizes(buffer);
  for (auto [point, entry] : buffer.entries) {
    entry.overwrites &= staysWhole;
    heir.enter(point, entry);
  }
  heir.origins |= buffer.origins;
  heir.isPassedOn |= buffer.isPassedOn;
  heir.isReturned |= buffer.isReturned;
  heir.isIo |= buffer.isIo;
  buffer.entries.clear();
  buffer.writes.clear();
  buffer.mergedInto = &heir;

  eraseFrees(buffer);
  substitute(buffer.holder, memref);
  erase(buffer.holder.getDefiningOp());
  // Once `memref` has its new users, no view that it needs goes with a free.
  eraseFrees(heir);
}

SmallVector<Operation *> Editor::lastingUsersOf(const Buffer &buffer) {
  SmallVector<Operation *> users;
  for (OpOperand &use : buffer.holder.getUses())
    if (!onlyFrees(use) && !asksKnownSize(use.getOwner()))
      users.push_back(use.getOwner());
  return users;
}

Editor::Position Editor::positionOf(Operation *op) const {
  auto found = moved.find(op);
  return found != moved.end() ? found->second
                              : Position(ledger.graph.pointsOf(op).first,
                                         std::numeric_limits<unsigned>::max());
}

bool Editor::dominates(Value value, Operation *op) const {
  Operation *peer = value.getParentRegion()->findAncestorOpInRegion(*op);
  if (!peer)
    return false;
  if (peer->getBlock() != value.getParentBlock())
    return dominance.properlyDominates(value.getParentBlock(),
                                       peer->getBlock());
  return !value.getDefiningOp() || isBefore(value.getDefiningOp(), peer);
}

bool Editor::hoist(Value value, Operation *anchor, Value avoided) {
  constexpr size_t maxOps = 32;
  Operation *allocation = ledger.bufferOf(value)->madeBy<memref::AllocOp>();
  llvm::SmallSetVector<Operation *, 8> found;
  SmallVector<Value> work = {value};
  while (!work.empty()) {
    Value next = work.pop_back_val();
    if (next == avoided)
      return false;
    if (dominates(next, anchor))
      continue;
    Operation *op = next.getDefiningOp();
    if (!op || op->getBlock() != anchor->getBlock() || op == anchor ||
        moved.contains(anchor) || found.size() == maxOps ||
        (op != allocation && !(onlyComputes(op) && isSpeculatable(op))))
      return false;
    if (found.insert(op))
      llvm::append_range(work, op->getOperands());
  }
  SmallVector<Operation *> ops(found.getArrayRef());
  llvm::sort(ops, [&](Operation *a, Operation *b) { return isBefore(a, b); });
  for (Operation *op : ops) {
    op->moveBefore(anchor);
    moved[op] = {ledger.graph.pointsOf(anchor).first, nextRank++};
    changed = true;
  }
  return true;
}
