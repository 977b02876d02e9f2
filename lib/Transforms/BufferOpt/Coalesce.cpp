#include "Transforms/BufferOpt/Coalesce.h"

#include "Analysis/Views.h"
#include "Transforms/BufferOpt/Substitution.h"
#include "Transforms/BufferOpt/Tracing.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

static uint64_t askedAlignment(Operation *allocation) {
  auto asked = allocation->getAttrOfType<IntegerAttr>("alignment");
  return asked ? asked.getInt() : 1;
}

/// Returns the allocations that `buffer` may be; none unless each is known.
static SmallVector<Operation *, 2>
allocationsOf(const TrackedBuffer &buffer, const RewriteContext &context) {
  if (buffer.isAllocated())
    return {buffer.owner.getDefiningOp()};
  const PointsTo &pointsTo = context.lists.pointsTo;
  SmallVector<Operation *, 2> allocations;
  for (unsigned index : pointsTo.originsOf(buffer.owner)) {
    Value value = pointsTo.origins()[index].value;
    auto alloc = value.getDefiningOp<memref::AllocOp>();
    if (!alloc)
      alloc = context.forecast.allocationBehind(value);
    if (!alloc)
      return {};
    allocations.push_back(alloc);
  }
  return allocations;
}

bool bufferopt::canStandFor(Value memref, Value allocation,
                            const RewriteContext &context) {
  const AccessLists &lists = context.lists;
  TrackedBuffer *buffer = lists.bufferOf(memref);
  if (!buffer || !buffer->isLocal() ||
      memref.getType() != allocation.getType() || !lists.isWhole(memref) ||
      !lists.receivesWhole(buffer->owner))
    return false;
  SmallVector<Operation *, 2> allocations = allocationsOf(*buffer, context);
  uint64_t asked = askedAlignment(allocation.getDefiningOp());
  uint64_t given = context.options.policy.alignmentIn(
      cast<MemRefType>(memref.getType()).getMemorySpace());
  // More alignment would round the size up for longer.
  return !allocations.empty() && llvm::all_of(allocations, [&](Operation *op) {
    uint64_t has = askedAlignment(op);
    return isa<memref::AllocOp>(op)
               ? std::max(has, given) == std::max(asked, given)
               : has >= asked && has <= std::max(asked, given);
  });
}

/// Whether `to` has to be the buffer that stays, since views of it are made
/// before `from` is in scope.
static bool keepsTarget(const CoalescingCandidate &candidate,
                        RewriteContext &context) {
  return !context.editor.dominatesUsers(candidate.from,
                                        *context.lists.bufferOf(candidate.to));
}

namespace {
/// The conditions of `canCoalesce`, for a local source and an allocated target.
struct CoalescingCheck {
  /// Whether the op is the last access of the source and the first of the
  /// target, each time that its block runs.
  bool livesMeetAtOp() const {
    const AccessLists &lists = context.lists;
    Operation *op = candidate.op;
    Block *block = op->getBlock();
    if (from.last().op != op)
      return attempt.refuse("the source is used later");
    PointRange points = lists.graph.pointsOf(op);
    auto first = to.accesses.lower_bound(lists.graph.pointsOf(block).first);
    assert(first != to.accesses.end() && "the op writes the target");
    if (first->first != points.first)
      return attempt.refuse("the target is used earlier");
    auto second = std::next(first);
    if (second != to.accesses.end() && points.contains(second->first))
      return attempt.refuse("the target is used in the op's body");
    if (!lists.isConfinedTo(from, block))
      return attempt.refuse(
          "the source is needed outside this run of the block");
    if (!areMadeTogether() &&
        (leavesItsOwner(to) || !lists.isConfinedTo(to, block)))
      return attempt.refuse(
          "the target is needed outside this run of the block");
    return true;
  }

  /// Whether the users of the target would do the same on the source.
  bool sourceFitsUsers() const {
    if (!canStandFor(candidate.from, candidate.to, context))
      return attempt.refuse("the source is not a whole buffer of the target's "
                            "type and alignment");
    if (!context.sizes.haveEqualShapes(candidate.from, candidate.to))
      return attempt.refuse("the sizes are not proven equal");
    if (hasAffineSizeUse(candidate.to))
      return attempt.refuse("an affine op uses a size of the target");
    return true;
  }

  /// Whether the source can be stored where the target has to be.
  bool sourceFitsStorage() const {
    bool isOnStack = from.madeBy<memref::AllocaOp>();
    if (isOnStack && leavesItsOwner(to))
      return attempt.refuse(
          "the source is on the stack, and the target outlives it");
    if (!isOnStack && to.madeBy<memref::AllocaOp>())
      return attempt.refuse(
          "the target would move from the stack to the arena");
    // What a branch, a loop or a call gives may have one of several offsets.
    if (to.isIo && (!from.madeBy<memref::AllocOp>() ||
                    stripViews(candidate.from) != from.owner))
      return attempt.refuse("the target needs one fixed offset in the arena");
    return true;
  }

  /// Whether the target can replace the source, and not the other way round.
  bool targetCanStay() const {
    if (!areMadeTogether() || from.owner != candidate.from ||
        !from.madeBy<memref::AllocOp>())
      return attempt.refuse("the target is viewed early, and the source is no "
                            "allocation beside it");
    // Moving all of a chain into each next target would take quadratic time.
    constexpr unsigned maxMoved = 64;
    if (from.accesses.size() > maxMoved ||
        !llvm::hasNItemsOrLess(from.owner.getUses(), maxMoved))
      return attempt.refuse(
          "the target is viewed early, and the source has too many uses");
    if (hasAffineSizeUse(from.owner))
      return attempt.refuse("an affine op uses a size of the source");
    if (!canStandFor(candidate.to, candidate.from, context))
      return attempt.refuse("the target lacks the source's alignment");
    if (!context.editor.dominatesUsers(candidate.to, from))
      return attempt.refuse(
          "neither buffer is in scope at all uses of the other");
    return true;
  }

  bool areMadeTogether() const {
    return from.home() == candidate.op->getBlock() && to.home() == from.home();
  }
  static bool leavesItsOwner(const TrackedBuffer &buffer) {
    return buffer.isPassedOn || buffer.isReturned;
  }

  const CoalescingCandidate &candidate;
  const TrackedBuffer &from, &to;
  RewriteContext &context;
  RewriteAttempt attempt;
};
} // namespace

bool bufferopt::canCoalesce(const CoalescingCandidate &candidate,
                            RewriteContext &context) {
  RewriteAttempt attempt{"coalesce", candidate.op};
  TrackedBuffer *from = context.lists.bufferOf(candidate.from);
  TrackedBuffer *to = context.lists.bufferOf(candidate.to);
  if (!from || !from->isLocal())
    return attempt.refuse("the source is not one local buffer");
  if (!to || !to->isAllocated() || to->owner != candidate.to)
    return attempt.refuse("the target is not a local allocation");
  if (from == to)
    return attempt.refuse("the source is a view of the target");
  CoalescingCheck check{candidate, *from, *to, context, attempt};
  return check.livesMeetAtOp() && check.sourceFitsUsers() &&
         check.sourceFitsStorage() &&
         (!keepsTarget(candidate, context) || check.targetCanStay());
}

bool bufferopt::closesLoop(const TrackedBuffer &from, const TrackedBuffer &to) {
  Block *body = from.home();
  return isa<BlockArgument>(from.owner) && to.isPassedOn && !to.isReturned &&
         from.origins.intersects(to.origins) && to.home() == body &&
         to.last().op == &body->back();
}

bool bufferopt::isWorthCoalescing(const CoalescingCandidate &candidate,
                                  RewriteContext &context) {
  const TrackedBuffer &from = *context.lists.bufferOf(candidate.from);
  const TrackedBuffer &to = *context.lists.bufferOf(candidate.to);
  RewriteAttempt attempt{"coalesce", candidate.op};
  const PlacementForecast &forecast = context.forecast;
  if (closesLoop(from, to))
    return true;
  if (!forecast.canLiveLonger(from))
    return attempt.refuse("the source may take more memory if it lives longer");
  if (!forecast.canStartEarlier(to))
    return attempt.refuse(
        "the target may take more memory if it starts earlier");
  if (from.isAllocated() || (!to.isReturned && !to.isPassedOn))
    return true;
  // A static result of a call is as good as an allocation, if it goes on the
  // heap.
  bool isHeapResult = to.isReturned && forecast.allocationBehind(from.owner) &&
                      context.options.results == Results::Heap &&
                      cast<MemRefType>(from.owner.getType()).hasStaticShape();
  return isHeapResult ||
         attempt.refuse(
             "the source may not be built where the target is wanted");
}

void bufferopt::coalesce(const CoalescingCandidate &candidate,
                         RewriteContext &context) {
  RewriteAttempt{"coalesce", candidate.op}.accept();
  auto [gone, kept] = keepsTarget(candidate, context)
                          ? std::pair(candidate.from, candidate.to)
                          : std::pair(candidate.to, candidate.from);
  // The program may count on the alignment that it asked for.
  auto alloc = context.lists.bufferOf(kept)->madeBy<memref::AllocOp>();
  if (uint64_t asked = askedAlignment(gone.getDefiningOp());
      alloc && askedAlignment(alloc) < asked)
    alloc.setAlignment(asked);
  context.editor.replace(*context.lists.bufferOf(gone), kept);
}
