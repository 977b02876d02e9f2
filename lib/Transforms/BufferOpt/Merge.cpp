#include "Transforms/BufferOpt/Merge.h"

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Substitutes.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

static uint64_t askedAlignment(Operation *allocation) {
  auto asked = allocation->getAttrOfType<IntegerAttr>("alignment");
  return asked ? asked.getInt() : 1;
}

/// The allocations that `buffer` may be; none unless each is known.
static SmallVector<Operation *, 2> allocationsOf(const Buffer &buffer,
                                                 const Workshop &shop) {
  if (buffer.isAllocated())
    return {buffer.holder.getDefiningOp()};
  const PointsTo &pointsTo = shop.ledger.pointsTo;
  SmallVector<Operation *, 2> allocations;
  for (unsigned index : pointsTo.originsOf(buffer.holder)) {
    Value value = pointsTo.origins()[index].value;
    auto alloc = value.getDefiningOp<memref::AllocOp>();
    if (!alloc)
      alloc = shop.allocationBehind(value);
    if (!alloc)
      return {};
    allocations.push_back(alloc);
  }
  return allocations;
}

/// Whether each edge into a holder brings all of an allocation.
static bool takesWhole(Value holder, const Ledger &ledger) {
  constexpr size_t maxSteps = 32;
  llvm::SmallSetVector<Value, 8> ownership;
  ownership.insert(holder);
  for (size_t i = 0; i < ownership.size(); ++i) {
    for (const Flow &flow : ledger.pointsTo.flowsInto(ownership[i])) {
      if (i == maxSteps || !ledger.isWhole(flow.from))
        return false;
      ownership.insert_range(ledger.ownership.ownersOf(flow.from));
    }
  }
  return true;
}

bool buffers::isAlike(Value memref, Value allocation, const Workshop &shop) {
  const Ledger &ledger = shop.ledger;
  Buffer *buffer = ledger.bufferOf(memref);
  if (!buffer || !buffer->isLocal() ||
      memref.getType() != allocation.getType() || !ledger.isWhole(memref) ||
      !takesWhole(buffer->holder, ledger))
    return false;
  SmallVector<Operation *, 2> allocations = allocationsOf(*buffer, shop);
  uint64_t asked = askedAlignment(allocation.getDefiningOp());
  uint64_t given = ledger.options.policy.alignmentIn(
      cast<MemRefType>(memref.getType()).getMemorySpace());
  // More alignment would round the size up for longer.
  return !allocations.empty() && llvm::all_of(allocations, [&](Operation *op) {
    uint64_t has = askedAlignment(op);
    return isa<memref::AllocOp>(op)
               ? std::max(has, given) == std::max(asked, given)
               : has >= asked && has <= std::max(asked, given);
  });
}

bool buffers::isConfinedTo(const Buffer &buffer, Block *block,
                           const Ledger &ledger) {
  if (buffer.entries.empty() ||
      !block->findAncestorOpInBlock(*buffer.first().op) ||
      !block->findAncestorOpInBlock(*buffer.last().op))
    return false;
  Block *home = buffer.home();
  if (home == block)
    return true;
  for (Operation *parent = block->getParentOp(); isBranch(parent);
       parent = parent->getParentOp())
    if (parent->getBlock() == home)
      return true;
  Operation *op = buffer.first().op;
  return op->getBlock() == block && buffer.first().overwrites &&
         !ledger.graph.unorderedParentOf(op);
}

static bool isDominatedBy(Value memref, const Buffer &buffer, Editor &editor) {
  return llvm::all_of(editor.lastingUsersOf(buffer), [&](Operation *user) {
    return editor.dominates(memref, user);
  });
}

/// Whether `to` has to be the one that stays, since views of it are made early.
static bool keepsTarget(const Handover &handover, Workshop &shop) {
  return !isDominatedBy(handover.from, *shop.ledger.bufferOf(handover.to),
                        shop.editor);
}

bool buffers::canMerge(const Handover &handover, Workshop &shop) {
  const Ledger &ledger = shop.ledger;
  Buffer *from = ledger.bufferOf(handover.from);
  Buffer *to = ledger.bufferOf(handover.to);
  if (!from || !to || from == to || !from->isLocal() || !to->isAllocated() ||
      to->holder != handover.to || from->last().op != handover.op)
    return false;

  Block *block = handover.op->getBlock();
  Point point = ledger.graph.pointsOf(handover.op).first;
  auto next = to->entries.lower_bound(ledger.graph.pointsOf(block).first);
  auto after = std::next(next);
  if (next->first != point ||
      (after != to->entries.end() &&
       ledger.graph.pointsOf(handover.op).contains(after->first)) ||
      !isConfinedTo(*from, block, ledger))
    return false;
  bool madeTogether = from->home() == block && to->home() == block;
  if (!madeTogether &&
      (to->isPassedOn || to->isReturned || !isConfinedTo(*to, block, ledger)))
    return false;

  if (!isAlike(handover.from, handover.to, shop) ||
      !shop.shapes.areEqual(handover.from, handover.to) ||
      hasMeasuredView(handover.to))
    return false;
  // Stack memory cannot be handed on, and is not for the arena to make up for.
  bool onStack = from->madeBy<memref::AllocaOp>();
  if (onStack ? to->isPassedOn || to->isReturned
              : bool(to->madeBy<memref::AllocaOp>()))
    return false;
  // What a branch, a loop or a call gives may have one of several offsets.
  if (to->isIo && (!from->madeBy<memref::AllocOp>() ||
                   stripViews(handover.from) != from->holder))
    return false;
  // Moving all of a chain into each next target would take quadratic time.
  constexpr unsigned maxMoved = 64;
  return !keepsTarget(handover, shop) ||
         (madeTogether && from->entries.size() <= maxMoved &&
          llvm::hasNItemsOrLess(from->holder.getUses(), maxMoved) &&
          from->holder == handover.from && from->madeBy<memref::AllocOp>() &&
          !hasMeasuredView(from->holder) &&
          isAlike(handover.to, handover.from, shop) &&
          isDominatedBy(handover.to, *from, shop.editor));
}

bool buffers::canLiveLonger(const Buffer &buffer, const Workshop &shop) {
  if (!buffer.isLocal() || buffer.isPassedOn)
    return false;
  Operation *op = buffer.holder.getDefiningOp();
  if (buffer.isAllocated() || shop.allocationBehind(buffer.holder))
    return true;
  // Buffers of exclusive branches share their bytes. A loop's keep all slots.
  if (!op || !isBranch(op) || !takesWhole(buffer.holder, shop.ledger))
    return false;
  llvm::SmallDenseSet<Block *, 4> blocks;
  return llvm::all_of(
      shop.ledger.pointsTo.originsOf(buffer.holder), [&](unsigned index) {
        Value value = shop.ledger.pointsTo.origins()[index].value;
        return shop.ledger.ownership.takersOf(index).size() == 2 &&
               value.getType() == buffer.holder.getType() &&
               value.getParentRegion()->getParentOp() == op &&
               shop.shapes.followsFromArguments(value) &&
               blocks.insert(value.getParentBlock()).second;
      });
}

bool buffers::canStartEarlier(const Buffer &buffer, const Workshop &shop) {
  const Ledger &ledger = shop.ledger;
  if (buffer.isReturned && shop.hasHeapTemporaries &&
      shop.shapes.followsFromArguments(buffer.holder))
    return false;
  if (!buffer.isPassedOn)
    return true;
  // It may leave a branch, for company that is sure to be in the arena too.
  Operation *exit = buffer.last().op;
  if (shop.hasHeapTemporaries || !isBranch(exit->getParentOp()))
    return false;
  return llvm::all_of(exit->getParentOp()->getResults(), [&](Value result) {
    if (!isa<BaseMemRefType>(result.getType()) ||
        !ledger.pointsTo.originsOf(result).intersects(buffer.origins))
      return true;
    Buffer *taker = ledger.bufferOf(result);
    return taker && !taker->isReturned && canLiveLonger(*taker, shop);
  });
}

bool buffers::closesLoop(const Buffer &from, const Buffer &to) {
  Block *body = from.home();
  return isa<BlockArgument>(from.holder) && to.isPassedOn && !to.isReturned &&
         from.origins.intersects(to.origins) && to.home() == body &&
         to.last().op == &body->back();
}

bool buffers::isWorthMerging(const Handover &handover, Workshop &shop) {
  const Buffer &from = *shop.ledger.bufferOf(handover.from);
  const Buffer &to = *shop.ledger.bufferOf(handover.to);
  if (closesLoop(from, to))
    return true;
  if (!canLiveLonger(from, shop) || !canStartEarlier(to, shop))
    return false;
  if (!to.isReturned && !to.isPassedOn)
    return true;
  // Only a plain allocation is sure to be built where the caller wants it.
  return from.isAllocated() ||
         (to.isReturned && shop.allocationBehind(from.holder) &&
          shop.ledger.options.results == Results::Heap &&
          cast<MemRefType>(from.holder.getType()).hasStaticShape());
}

void buffers::merge(const Handover &handover, Workshop &shop) {
  auto [gone, kept] = keepsTarget(handover, shop)
                          ? std::pair(handover.from, handover.to)
                          : std::pair(handover.to, handover.from);
  // The program may count on the alignment that it asked for.
  auto alloc = shop.ledger.bufferOf(kept)->madeBy<memref::AllocOp>();
  if (uint64_t asked = askedAlignment(gone.getDefiningOp());
      alloc && askedAlignment(alloc) < asked)
    alloc.setAlignment(asked);
  shop.editor.replace(*shop.ledger.bufferOf(gone), kept);
}
