// Three ways to do without a copy. If its source dies and its target is new,
// the two are merged. If neither is written while the target is read, the
// readers read the source. If the source is made only to be copied, it is made
// in the target.

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/CopyForms.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Load.h"
#include "Transforms/BufferOpt/Substitutes.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

/// Whether the allocation `gone` can give way to the other end of `copy`.
static bool canGiveWay(Value gone, Value kept, Operation *copy,
                       const Workshop &shop) {
  Buffer *buffer = shop.ledger.bufferOf(gone);
  return buffer->isAllocated() && buffer->holder == gone &&
         buffer != shop.ledger.bufferOf(kept) && !buffer->isPassedOn &&
         !buffer->isReturned && !hasMeasuredView(gone) &&
         takesAnyOfType(gone, cast<MemRefType>(kept.getType()), copy,
                        shop.ledger);
}

static void elide(const Handover &copy, Value gone, Value kept,
                  Workshop &shop) {
  shop.editor.replace(*shop.ledger.bufferOf(gone), kept);
  shop.editor.erase(copy.op);
}

static void readSourceInstead(const Handover &copy, Workshop &shop) {
  const Ledger &ledger = shop.ledger;
  const Buffer &from = *ledger.bufferOf(copy.from);
  const Buffer &to = *ledger.bufferOf(copy.to);
  if (!to.isAllocated() || to.writes.size() != 1 || to.first().op != copy.op)
    return;
  Block *block = copy.op->getBlock();
  Operation *last = block->findAncestorOpInBlock(*to.last().op);
  if (last ? from.isWrittenIn({ledger.graph.pointsOf(copy.op).first,
                               ledger.graph.pointsOf(last).last})
           : from.isLocal() || !from.writes.empty() || to.home() != block)
    return;
  if (!canGiveWay(copy.to, copy.from, copy.op, shop) ||
      !llvm::all_of(shop.editor.lastingUsersOf(to), [&](Operation *user) {
        return shop.editor.dominates(copy.from, user);
      }))
    return;

  if (!ledger.isGiven(copy.from)) {
    if (!from.isLocal())
      return;
    // An access within the last reader may come before the reader's own.
    PointRange points = ledger.graph.pointsOf(last);
    bool livesAnyway = ledger.isNeededAt(
        from, last, last == to.last().op ? points.first : points.last);
    bool takesItsPlace = canLiveLonger(from, shop) &&
                         to.madeBy<memref::AllocOp>() &&
                         isAlike(copy.from, copy.to, shop);
    if (!livesAnyway && !takesItsPlace)
      return;
  }
  elide(copy, copy.to, copy.from, shop);
}

/// Whether no two indices of `memref` lead to one element.
static bool hasDistinctElements(Value memref) {
  while (auto subview = memref.getDefiningOp<memref::SubViewOp>()) {
    if (llvm::any_of(subview.getStaticStrides(),
                     [](int64_t stride) { return stride < 1; }))
      return false;
    memref = subview.getSource();
  }
  return cast<MemRefType>(memref.getType()).getLayout().isIdentity();
}

static bool areDisjointSubviews(Value a, Value b) {
  auto first = a.getDefiningOp<memref::SubViewOp>();
  auto second = b.getDefiningOp<memref::SubViewOp>();
  if (!first || !second || first.getSource() != second.getSource() ||
      !first.hasUnitStride() || !second.hasUnitStride())
    return false;
  auto endsBefore = [](memref::SubViewOp low, memref::SubViewOp high) {
    return llvm::any_of(llvm::zip(low.getStaticOffsets(), low.getStaticSizes(),
                                  high.getStaticOffsets()),
                        [](auto numbers) {
                          auto [start, size, next] = numbers;
                          return start >= 0 && size >= 0 && next >= 0 &&
                                 size <= next - start;
                        });
  };
  return endsBefore(first, second) || endsBefore(second, first);
}

/// Whether `op`, which touches the buffer of the copy's target, would do the
/// same if the source were made in that target.
static bool isUndisturbed(Operation *op, const Handover &copy,
                          const Ledger &ledger) {
  if (!isa<linalg::LinalgOp, memref::CopyOp, memref::LoadOp, memref::StoreOp>(
          op))
    return false;
  Buffer *to = ledger.bufferOf(copy.to);
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  // The first to write the source may read the target, element by element.
  const Buffer &from = *ledger.bufferOf(copy.from);
  bool mayUpdate = linalgOp && op == from.first().op &&
                   op->getBlock() == copy.op->getBlock() &&
                   from.first().overwrites &&
                   op->getOperands().back() == copy.from;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
    return !isMemRef(use.get()) ||
           !llvm::is_contained(ledger.buffersOf(use.get()), to) ||
           areDisjointSubviews(use.get(), copy.to) ||
           (mayUpdate && use.get() == copy.to &&
            readsWhereItWrites(linalgOp, use));
  });
}

namespace {
/// Bytes that an elision adds to the load.
struct Cost {
  PointRange points;
  int64_t bytes = 0;
};
} // namespace

/// What it takes to have the target of `copy` live from `start`, in the place
/// of the source. None if that may raise the footprint.
static std::optional<Cost> costOfTarget(const Handover &copy, Operation *start,
                                        const Workshop &shop,
                                        const std::optional<Load> &load) {
  const Ledger &ledger = shop.ledger;
  const Buffer &from = *ledger.bufferOf(copy.from);
  const Buffer &to = *ledger.bufferOf(copy.to);
  if (ledger.isGiven(copy.to))
    return Cost();
  if (!to.isLocal())
    return std::nullopt;

  Point first = ledger.graph.pointsOf(start).first;
  auto next = to.entries.lower_bound(first);
  bool isUsedEarlier = next != to.entries.begin();
  if (!next->second.overwrites && isUsedEarlier &&
      std::prev(next)->second.writes &&
      ledger.leadsTo(std::prev(next)->second.op, start))
    return Cost();
  if (next->second.op != copy.op && next->second.op == from.first().op)
    return Cost();

  // Without an overwrite to start from, a life would reach back further.
  bool isWhole = ledger.isWhole(copy.to);
  bool isNew = !isUsedEarlier && to.home() == start->getBlock();
  if (!to.madeBy<memref::AllocOp>() || !from.madeBy<memref::AllocOp>() ||
      !canStartEarlier(to, shop) ||
      !(isNew ||
        (isWhole && from.first().overwrites && from.first().op == start)))
    return std::nullopt;
  if (isWhole ? isAlike(copy.to, copy.from, shop)
              : to.isReturned && !shop.hasHeapTemporaries)
    return Cost();

  bool hasGaps = llvm::any_of(llvm::drop_begin(from.entries), [](auto &entry) {
    return entry.second.overwrites;
  });
  if (!load || hasGaps || next->first == first)
    return std::nullopt;
  Cost cost{{first, next->first - 1}, load->bytesOf(to) - load->bytesOf(from)};
  return load->hasRoom(cost.points, cost.bytes) ? std::optional(cost)
                                                : std::nullopt;
}

static void makeInTarget(const Handover &copy, Workshop &shop,
                         std::optional<Load> &load) {
  const Ledger &ledger = shop.ledger;
  Buffer &from = *ledger.bufferOf(copy.from);
  const Buffer &to = *ledger.bufferOf(copy.to);
  Block *block = copy.op->getBlock();
  if (!from.isAllocated() || from.last().op != copy.op ||
      !isConfinedTo(from, block, ledger) || !hasDistinctElements(copy.to) ||
      !canGiveWay(copy.from, copy.to, copy.op, shop))
    return;

  Operation *start = block->findAncestorOpInBlock(*from.first().op);
  constexpr int maxNeighbours = 64;
  int neighbours = 0;
  for (auto next = to.entries.lower_bound(ledger.graph.pointsOf(start).first);
       next != to.entries.end() && next->second.op != copy.op; ++next)
    if (++neighbours > maxNeighbours ||
        !isUndisturbed(next->second.op, copy, ledger))
      return;
  std::optional<Cost> cost = costOfTarget(copy, start, shop, load);
  if (!cost)
    return;

  Operation *anchor = start;
  for (Operation *user : shop.editor.lastingUsersOf(from)) {
    Operation *peer = block->findAncestorOpInBlock(*user);
    if (!peer)
      return;
    if (shop.editor.isBefore(peer, anchor))
      anchor = peer;
  }
  shop.editor.foldSizes(from);
  if (!shop.editor.hoist(copy.to, anchor, copy.from))
    return;
  if (cost->bytes)
    load->add(cost->points, cost->bytes);
  elide(copy, copy.from, copy.to, shop);
}

static void elideAll(Workshop &shop) {
  SmallVector<Operation *> copies = findCopies(shop);
  std::optional<Load> load;
  if (llvm::any_of(copies, [&](Operation *op) {
        Value to = endsOf(op).to;
        return shop.ledger.bufferOf(to)->isLocal() && !shop.ledger.isWhole(to);
      }))
    load.emplace(shop.ledger);

  for (Operation *op : copies) {
    Handover copy = endsOf(op);
    if (copy.from == copy.to) {
      shop.editor.erase(op);
    } else if (canMerge(copy, shop) && isWorthMerging(copy, shop)) {
      merge(copy, shop);
      shop.editor.erase(op);
    } else {
      readSourceInstead(copy, shop);
    }
  }
  for (Operation *op : llvm::reverse(copies))
    if (!shop.editor.isErased(op))
      makeInTarget(endsOf(op), shop, load);
}

bool berth::elideCopies(Program &program, const CompileOptions &options) {
  return rewriteFunctions(program, options, mayCopy, elideAll);
}
