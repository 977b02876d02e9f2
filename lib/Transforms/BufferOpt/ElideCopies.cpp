// Three ways to do without a copy, tried in this order.
//
// If the source dies and the target is new, the two are coalesced. If neither
// is written while the target is read, the readers read the source:
//
//     memref.copy %a, %b
//     use(%b)                             ->      use(%a)
//     use(%a)                                     use(%a)
//
// If the source is made only to be copied, it is built in the target:
//
//     linalg.fill outs(%a)                        %part = memref.subview %b
//     %part = memref.subview %b           ->      linalg.fill outs(%part)
//     memref.copy %a, %part

#include "Analysis/Views.h"
#include "Transforms/BufferOpt/ArenaLoad.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/CopyForms.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Substitution.h"
#include "Transforms/BufferOpt/Tracing.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

/// Whether the allocation `gone` can be replaced by `kept`, the other operand
/// of the copy of `attempt`.
static bool canReplace(Value gone, Value kept, const RewriteAttempt &attempt,
                       const RewriteContext &context) {
  TrackedBuffer *buffer = context.lists.bufferOf(gone);
  if (buffer->owner != gone || buffer == context.lists.bufferOf(kept))
    return attempt.refuse("it would replace a view");
  if (buffer->isPassedOn || buffer->isReturned)
    return attempt.refuse(
        "it would replace a buffer that is passed on or returned");
  if (hasAffineSizeUse(gone))
    return attempt.refuse("an affine op uses a size of the buffer to replace");
  if (!isRelocatable(gone, context.callees.relocatable))
    return attempt.refuse("a user may depend on the buffer's address");
  if (!canTakeType(gone, cast<MemRefType>(kept.getType()), attempt.op))
    return attempt.refuse(
        "a user cannot take the other's type, or would be slower");
  return true;
}

static void elide(const RewriteAttempt &attempt, Value gone, Value kept,
                  RewriteContext &context) {
  attempt.accept();
  context.editor.replace(*context.lists.bufferOf(gone), kept);
  context.editor.erase(attempt.op);
}

//===- Reading the source -------------------------------------------------===//

/// Whether the source of `copy`, if it lived until `lastReader`, would take no
/// more memory than the target does.
static bool canOutliveCopy(const CoalescingCandidate &copy,
                           Operation *lastReader, RewriteContext &context) {
  const AccessLists &lists = context.lists;
  const TrackedBuffer &from = *lists.bufferOf(copy.from);
  const TrackedBuffer &to = *lists.bufferOf(copy.to);
  if (lists.lastsWholeCall(copy.from))
    return true;
  if (!from.isLocal())
    return false;
  // An access within the last reader may come before the reader's own.
  PointRange points = lists.graph.pointsOf(lastReader);
  Point end = lastReader == to.last().op ? points.first : points.last;
  if (lists.isNeededAt(from, lastReader, end))
    return true;
  return context.forecast.canLiveLonger(from) && to.madeBy<memref::AllocOp>() &&
         canStandFor(copy.from, copy.to, context);
}

/// Has the readers of the target read the source. Returns whether it could.
static bool readSourceInstead(const CoalescingCandidate &copy,
                              RewriteContext &context) {
  RewriteAttempt attempt{"read source", copy.op};
  const AccessLists &lists = context.lists;
  const TrackedBuffer &from = *lists.bufferOf(copy.from);
  const TrackedBuffer &to = *lists.bufferOf(copy.to);
  if (!to.isAllocated())
    return attempt.refuse("the target is not a local allocation");
  if (to.writes.size() != 1 || to.first().op != copy.op)
    return attempt.refuse("the target is used earlier, or written again");

  Block *block = copy.op->getBlock();
  Operation *lastReader = block->findAncestorOpInBlock(*to.last().op);
  if (!lastReader && (from.isLocal() || to.home() != block))
    return attempt.refuse("the target is read beyond this block");
  bool mayChange =
      lastReader ? from.isWrittenIn({lists.graph.pointsOf(copy.op).first,
                                     lists.graph.pointsOf(lastReader).last})
                 : !from.writes.empty();
  if (mayChange)
    return attempt.refuse("the source may be written while the target is read");
  if (!canReplace(copy.to, copy.from, attempt, context))
    return false;
  if (!context.editor.dominatesUsers(copy.from, to))
    return attempt.refuse("the target is viewed before the source is in scope");
  if (!canOutliveCopy(copy, lastReader, context))
    return attempt.refuse("the source may take more memory if it lives longer");
  elide(attempt, copy.to, copy.from, context);
  return true;
}

//===- Building in the target ---------------------------------------------===//

/// Whether no two indices of `memref` lead to one element.
static bool hasDistinctElements(Value memref) {
  auto isDense = [](Value value) {
    auto type = dyn_cast<MemRefType>(value.getType());
    return type && type.getLayout().isIdentity();
  };
  return isDense(stripViews(memref, [&](const ViewInfo &view) {
    return view.isInjective && !isDense(view.result);
  }));
}

static bool areDisjointSubviews(Value a, Value b, SymbolicSizes &sizes) {
  auto first = a.getDefiningOp<memref::SubViewOp>();
  auto second = b.getDefiningOp<memref::SubViewOp>();
  if (!first || !second || first.getSource() != second.getSource() ||
      !first.hasUnitStride() || !second.hasUnitStride() ||
      !hasDistinctElements(first.getSource()))
    return false;
  auto endsBefore = [&](memref::SubViewOp low, memref::SubViewOp high) {
    for (auto [start, size, next] :
         llvm::zip(low.getMixedOffsets(), low.getMixedSizes(),
                   high.getMixedOffsets()))
      if (sizes.isAtMost(sizes.exprOfMixed(start) + sizes.exprOfMixed(size),
                         sizes.exprOfMixed(next)))
        return true;
    return false;
  };
  return endsBefore(first, second) || endsBefore(second, first);
}

/// Whether `op`, which touches the buffer of the copy's target, would do the
/// same if the source were built in that target.
static bool isUndisturbed(Operation *op, const CoalescingCandidate &copy,
                          RewriteContext &context) {
  if (!isa<linalg::LinalgOp, memref::CopyOp, memref::LoadOp, memref::StoreOp>(
          op))
    return false;
  const AccessLists &lists = context.lists;
  TrackedBuffer *to = lists.bufferOf(copy.to);
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  // The first to write the source may read the target, element by element.
  const TrackedBuffer &from = *lists.bufferOf(copy.from);
  bool mayUpdate = linalgOp && op == from.first().op &&
                   op->getBlock() == copy.op->getBlock() &&
                   from.first().overwrites &&
                   op->getOperands().back() == copy.from;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &use) {
    return !isMemRef(use.get()) ||
           !llvm::is_contained(lists.buffersOf(use.get()), to) ||
           areDisjointSubviews(use.get(), copy.to, context.sizes) ||
           (mayUpdate && use.get() == copy.to &&
            readsWhereItWrites(linalgOp, use));
  });
}

/// Whether each access of the target's buffer from `start` up to the copy is
/// undisturbed. Only so many are looked at, to keep the time linear.
static bool isTargetFreeFrom(Operation *start, const CoalescingCandidate &copy,
                             RewriteContext &context) {
  constexpr int maxAccesses = 64;
  const TrackedBuffer &to = *context.lists.bufferOf(copy.to);
  auto next =
      to.accesses.lower_bound(context.lists.graph.pointsOf(start).first);
  for (int count = 0; next != to.accesses.end() && next->second.op != copy.op;
       ++next, ++count)
    if (count == maxAccesses || !isUndisturbed(next->second.op, copy, context))
      return false;
  return true;
}

namespace {
/// Bytes that an elision adds to the load.
struct AddedLoad {
  PointRange points;
  int64_t bytes = 0;
};
} // namespace

/// Returns what it adds to have the target of `copy` live from `start`, in the
/// place of the source; or none if that may raise the footprint.
static std::optional<AddedLoad>
loadAddedByTarget(const CoalescingCandidate &copy, Operation *start,
                  const RewriteContext &context,
                  const std::optional<ArenaLoad> &load) {
  const AccessLists &lists = context.lists;
  const TrackedBuffer &from = *lists.bufferOf(copy.from);
  const TrackedBuffer &to = *lists.bufferOf(copy.to);
  if (lists.lastsWholeCall(copy.to))
    return AddedLoad();
  if (!to.isLocal())
    return std::nullopt;

  // The target may be live at `start` already.
  Point first = lists.graph.pointsOf(start).first;
  auto next = to.accesses.lower_bound(first);
  bool isUsedEarlier = next != to.accesses.begin();
  if (!next->second.overwrites && isUsedEarlier &&
      std::prev(next)->second.writes &&
      lists.leadsTo(std::prev(next)->second.op, start))
    return AddedLoad();
  if (next->second.op != copy.op && next->second.op == from.first().op)
    return AddedLoad();

  if (!to.madeBy<memref::AllocOp>() || !from.madeBy<memref::AllocOp>() ||
      !context.forecast.canStartEarlier(to))
    return std::nullopt;
  // Unless it is new or overwritten there, its life would reach back further.
  bool isWhole = lists.isWhole(copy.to);
  bool isNew = !isUsedEarlier && to.home() == start->getBlock();
  bool isOverwritten =
      isWhole && from.first().overwrites && from.first().op == start;
  if (!isNew && !isOverwritten)
    return std::nullopt;
  bool costsNothing =
      isWhole ? canStandFor(copy.to, copy.from, context)
              : to.isReturned && !context.forecast.hasHeapTemporaries();
  if (costsNothing)
    return AddedLoad();

  // A larger target needs room beside all else that is live.
  bool hasGaps =
      llvm::any_of(llvm::drop_begin(from.accesses),
                   [](auto &access) { return access.second.overwrites; });
  if (!load || hasGaps || next->first == first)
    return std::nullopt;
  AddedLoad added{{first, next->first - 1},
                  load->bytesOf(to) - load->bytesOf(from)};
  if (!load->hasRoom(added.points, added.bytes))
    return std::nullopt;
  return added;
}

/// Returns the first op of the block of `start` that is `start` or has a user
/// of `buffer`; or null if a user lies outside that block.
static Operation *firstUserOf(const TrackedBuffer &buffer, Operation *start,
                              BufferEditor &editor) {
  Operation *first = start;
  for (Operation *user : editor.remainingUsersOf(buffer)) {
    Operation *peer = start->getBlock()->findAncestorOpInBlock(*user);
    if (!peer)
      return nullptr;
    if (editor.isBefore(peer, first))
      first = peer;
  }
  return first;
}

/// Has the writers of the source write the target. Returns whether it could.
static bool buildInTarget(const CoalescingCandidate &copy,
                          RewriteContext &context,
                          std::optional<ArenaLoad> &load) {
  RewriteAttempt attempt{"build in target", copy.op};
  TrackedBuffer &from = *context.lists.bufferOf(copy.from);
  Block *block = copy.op->getBlock();
  if (!from.isAllocated())
    return attempt.refuse("the source is not a local allocation");
  if (from.last().op != copy.op)
    return attempt.refuse("the source is used later");
  if (!context.lists.isConfinedTo(from, block))
    return attempt.refuse("the source is needed outside this run of the block");
  if (!hasDistinctElements(copy.to))
    return attempt.refuse("elements of the target may coincide");
  if (!canReplace(copy.from, copy.to, attempt, context))
    return false;

  Operation *start = block->findAncestorOpInBlock(*from.first().op);
  if (!isTargetFreeFrom(start, copy, context))
    return attempt.refuse("the target may be used while the source is built");
  std::optional<AddedLoad> added =
      loadAddedByTarget(copy, start, context, load);
  if (!added)
    return attempt.refuse(
        "the target may take more memory if it starts earlier");
  Operation *anchor = firstUserOf(from, start, context.editor);
  if (!anchor)
    return attempt.refuse("the source is viewed outside this block");
  context.editor.foldSizes(from);
  if (!context.editor.hoist(copy.to, anchor, /*avoided=*/copy.from))
    return attempt.refuse(
        "the target cannot be made before the source is used");
  if (added->bytes)
    load->add(added->points, added->bytes);
  elide(attempt, copy.from, copy.to, context);
  return true;
}

//===- All copies ---------------------------------------------------------===//

static void elideCopiesIn(RewriteContext &context) {
  SmallVector<Operation *> copies = findCopies(context);
  if (copies.empty())
    return;
  context.traceSizes();
  // The load is measured before any edit, and only if it may be asked for.
  std::optional<ArenaLoad> load;
  if (llvm::any_of(copies, [&](Operation *op) {
        Value to = endsOf(op).to;
        return context.lists.bufferOf(to)->isLocal() &&
               !context.lists.isWhole(to);
      }))
    load.emplace(context.lists, context.options.policy);

  for (Operation *op : copies) {
    CoalescingCandidate copy = endsOf(op);
    if (copy.from == copy.to) {
      context.editor.erase(op);
    } else if (canCoalesce(copy, context) && isWorthCoalescing(copy, context)) {
      coalesce(copy, context);
      context.editor.erase(op);
    } else {
      readSourceInstead(copy, context);
    }
  }
  for (Operation *op : llvm::reverse(copies))
    if (!context.editor.isErased(op))
      buildInTarget(endsOf(op), context, load);
}

ChangedFunctions bufferopt::elideCopies(const RewriteScope &scope) {
  return rewriteFunctions(scope, mayCopy, elideCopiesIn);
}
