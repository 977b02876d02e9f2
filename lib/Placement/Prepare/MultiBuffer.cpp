#include "Placement/Prepare/MultiBuffer.h"

#include "Analysis/Access.h"
#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "Builders/ViewOps.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/Guards.h"
#include "Placement/Prepare/ReplaceAllocs.h"
#include "Placement/Rewrite/ReservationWriter.h"
#include "Placement/Trace.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral multiBufferStep = "multi-buffering";

namespace {
/// An allocation that is to take a slot.
struct SlotUser {
  unsigned origin;
  memref::AllocOp alloc;
  /// The owners that may have a slot of the group when `alloc` runs.
  SmallVector<Value> liveOwners;
};

/// Allocations that share slots.
struct SlotGroup {
  SmallVector<SlotUser> users;
  size_t slotCount = 0;
  /// The op before which the slots are allocated. No earlier slot is in use
  /// there.
  Operation *anchor = nullptr;
};
} // namespace

//===- Deciding -----------------------------------------------------------===//

static memref::AllocOp allocOfOrigin(unsigned origin,
                                     const FunctionAnalyses &analyses) {
  return analyses.pointsTo.origins()[origin]
      .value.getDefiningOp<memref::AllocOp>();
}

/// Returns the owners of buffers of `origins` that are live before `op`.
static SmallVector<Value> ownersLiveBefore(Operation *op,
                                           const OriginSet &origins,
                                           const FunctionAnalyses &analyses) {
  SmallVector<Value> live =
      analyses.ownership.liveAt(analyses.graph.pointsOf(op).first, origins);
  llvm::erase_if(live,
                 [&](Value owner) { return owner.getDefiningOp() == op; });
  return live;
}

/// Traces why the users of `group` do not get its slots.
static void traceDeclinedGroup(const SlotGroup &group, const Twine &reason) {
  for (const SlotUser &user : group.users)
    traceStep(multiBufferStep, user.alloc->getLoc(),
              Twine(group.users.size() > 1 ? "shares no slots with its phi web"
                                           : "declined") +
                  ", since " + reason);
}

/// Returns the group in which `origins` share slots, if they can.
static std::optional<SlotGroup> formGroup(ArrayRef<unsigned> origins,
                                          const FunctionAnalyses &analyses) {
  const FlowGraph &graph = analyses.graph;
  OriginSet members;
  for (unsigned origin : origins)
    members.set(origin);
  SlotGroup group;
  SmallVector<Operation *> allocs;
  for (unsigned origin : origins) {
    memref::AllocOp alloc = allocOfOrigin(origin, analyses);
    SmallVector<Value> live = ownersLiveBefore(alloc, members, analyses);
    group.slotCount = std::max(group.slotCount, live.size() + 1);
    group.users.push_back({origin, alloc, std::move(live)});
    allocs.push_back(alloc);
  }
  group.anchor = graph.commonDominatorOf(allocs);
  while (group.anchor &&
         !ownersLiveBefore(group.anchor, members, analyses).empty())
    group.anchor = graph.lastDominatorOf(group.anchor->getBlock());

  if (group.slotCount > maxSlots)
    traceDeclinedGroup(group, "it would need " + Twine(group.slotCount) +
                                  " slots, and the limit is " +
                                  Twine(maxSlots));
  else if (!group.anchor)
    traceDeclinedGroup(group, "an instance is live at each op before it");
  else if (graph.nearestUnorderedParentOf(group.anchor) !=
           graph.nearestUnorderedParentOf(allocs.front()))
    traceDeclinedGroup(group,
                       "the slots would lie outside its unordered region");
  else
    return group;
  return std::nullopt;
}

/// Returns why an owned buffer can have no slot at all, or null.
static const char *whyNoSlot(unsigned origin, const FunctionAnalyses &analyses,
                             const StorageAssignment &assignment) {
  memref::AllocOp alloc = placeableAllocOf(origin, analyses, assignment);
  if (!alloc)
    return "it is no managed allocation whose size is known on entry";
  if (analyses.pointsTo.ioOrigins().test(origin))
    return "the caller must know where it lies";
  if (!analyses.usesArena && !isTable(alloc))
    return "its function has no arena";
  if (!analyses.pointsTo.origins()[origin].tables.empty())
    return "it is stored in a memref table";
  return nullptr;
}

/// Returns the phi webs, split so that the origins of each have one element
/// type, one memory space and one unordered region. An origin that meets no
/// other is a web of its own.
static SmallVector<SmallVector<unsigned>>
findPhiWebs(const FunctionAnalyses &analyses,
            const StorageAssignment &assignment) {
  const PointsTo &pointsTo = analyses.pointsTo;
  size_t count = pointsTo.origins().size();
  using SlotKey = std::tuple<Type, Attribute, Operation *>;
  SmallVector<std::optional<SlotKey>> keys(count);
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    if (!origin.isOwned())
      continue;
    if (const char *reason = whyNoSlot(index, analyses, assignment)) {
      if (analyses.lifetimes.isPassedOn(index))
        traceDeclined(multiBufferStep, origin.value.getLoc(), reason);
      continue;
    }
    memref::AllocOp alloc = allocOfOrigin(index, analyses);
    keys[index] = {alloc.getType().getElementType(), spaceOf(alloc),
                   analyses.graph.nearestUnorderedParentOf(alloc)};
  }

  llvm::IntEqClasses classes(count);
  // Widened values share one set, which is read only once.
  DenseSet<const OriginSet *> seen;
  for (Value value : pointsTo.values()) {
    if (!analyses.ownership.takesOwnership(value) ||
        !seen.insert(&pointsTo.originsOf(value)).second)
      continue;
    llvm::SmallDenseMap<SlotKey, unsigned> firstWithKey;
    for (unsigned origin : pointsTo.originsOf(value)) {
      if (!keys[origin])
        continue;
      firstWithKey.try_emplace(*keys[origin], origin);
      classes.join(firstWithKey.at(*keys[origin]), origin);
    }
  }
  llvm::MapVector<unsigned, SmallVector<unsigned>> webs;
  for (unsigned origin = 0; origin < count; ++origin)
    if (keys[origin])
      webs[classes.findLeader(origin)].push_back(origin);
  return llvm::to_vector(llvm::make_second_range(webs));
}

static double typicalBytesOf(memref::AllocOp alloc,
                             const FunctionAnalyses &analyses) {
  return double(analyses.reservations.at(alloc).typicalBytes);
}

/// Returns why the allocations of `group` are better off apart, or null.
/// `bytesApart` is what they take then.
static const char *whyKeepApart(const SlotGroup &group, double bytesApart,
                                const FunctionAnalyses &analyses) {
  // The entries of a table can be followed only if it stays in one place.
  if (isTable(allocOfOrigin(group.users.front().origin, analyses)))
    return nullptr;
  double largest = 0;
  for (const SlotUser &user : group.users)
    largest = std::max(largest, typicalBytesOf(user.alloc, analyses));
  if (largest * double(group.slotCount) >= bytesApart)
    return "slots of the largest size would take no less room";

  auto isReturned = [&](const SlotUser &user) {
    return analyses.lifetimes.isReturned(user.origin);
  };
  if (group.slotCount > 1 || analyses.isInternal ||
      llvm::none_of(group.users, isReturned))
    return nullptr;
  // Exclusive results of one static size lose nothing as one buffer, which can
  // then be a reusable output.
  auto isLargestStaticResult = [&](const SlotUser &user) {
    memref::AllocOp alloc = user.alloc;
    return isReturned(user) && alloc.getType().hasStaticShape() &&
           typicalBytesOf(alloc, analyses) == largest;
  };
  if (analyses.options.level >= OptLevel::O2 &&
      llvm::all_of(group.users, isLargestStaticResult))
    return nullptr;
  return "on the heap, exclusive results take only what the one that runs "
         "needs";
}

/// Returns one group for all of `web`, if that takes less room. Otherwise only
/// the origins that need several instances get slots, each its own.
static SmallVector<SlotGroup, 1>
chooseGroups(ArrayRef<unsigned> web, const FunctionAnalyses &analyses) {
  SmallVector<SlotGroup, 1> apart;
  double bytesApart = 0;
  for (unsigned origin : web) {
    std::optional<SlotGroup> own;
    if (analyses.lifetimes.outlivesNextInstance(origin))
      own = formGroup(origin, analyses);
    bytesApart += typicalBytesOf(allocOfOrigin(origin, analyses), analyses) *
                  double(own ? own->slotCount : 1);
    if (own)
      apart.push_back(std::move(*own));
  }
  if (web.size() == 1)
    return apart;
  std::optional<SlotGroup> together = formGroup(web, analyses);
  if (!together)
    return apart;
  if (const char *reason = whyKeepApart(*together, bytesApart, analyses)) {
    traceDeclinedGroup(*together, reason);
    return apart;
  }
  return {std::move(*together)};
}

//===- Rewriting ----------------------------------------------------------===//

namespace {
/// Writes the slots of one group, and the choices among them.
class SlotWriter {
public:
  SlotWriter(const SlotGroup &group, const FunctionAnalyses &analyses,
             ReservationWriter &sizes)
      : group(group), analyses(analyses), sizes(sizes), builder(group.anchor) {}

  /// Adds the memref that stands for each allocation to `replacements`.
  void write(SmallVectorImpl<AllocReplacement> &replacements) {
    writeSlots();
    for (const SlotUser &user : group.users) {
      traceStep(multiBufferStep, user.alloc->getLoc(),
                "it takes one of " + Twine(group.slotCount) + " slots");
      replacements.emplace_back(user.origin, writeInstance(user));
    }
  }

private:
  /// Allocates slots that are large enough, and aligned enough, for each user.
  void writeSlots() {
    SizeContext &context = analyses.sizes.context();
    memref::AllocOp first = group.users.front().alloc;
    MemRefType type = first.getType();
    SizeExpr elements = context.constant(0);
    haveUsersType = type.hasStaticShape();
    for (const SlotUser &user : group.users) {
      memref::AllocOp alloc = user.alloc;
      elements = signedMax(
          elements, analyses.reservations.at(alloc).elementCount(context));
      alignment = std::max(alignment, analyses.alignmentOf(alloc));
      haveUsersType &= alloc.getType() == type;
    }
    slotBytes = elements * analyses.reservations.at(first).elementBytes;

    SmallVector<Value, 1> dynamicSizes;
    if (!elements.asConstant())
      dynamicSizes.push_back(sizes.materialize(elements));
    if (!haveUsersType)
      type = MemRefType::Builder(type).setShape(
          {elements.asConstant().value_or(ShapedType::kDynamic)});
    for (size_t i = 0; i < group.slotCount; ++i) {
      const SlotUser &user = group.users[std::min(i, group.users.size() - 1)];
      Value slot =
          writeAlloc(builder, user.alloc->getLoc(), analyses.options.policy,
                     type, dynamicSizes, alignment);
      marks::slot.set(slot, group.slotCount);
      slots.push_back(slot);
    }
  }

  /// Writes whether `owner`, at `address`, lies outside the slot at `start`.
  Value writeIsOutside(Location location, Value owner, Value address,
                       Value start) {
    if (!analyses.pointsTo.hasOffsetBase(owner))
      return arith::CmpIOp::create(builder, location, arith::CmpIPredicate::ne,
                                   address, start);
    Value bytes = sizes.materialize(slotBytes);
    Value distance = arith::SubIOp::create(builder, location, address, start);
    return arith::CmpIOp::create(builder, location, arith::CmpIPredicate::uge,
                                 distance, bytes);
  }

  /// Writes the choice of the first slot that no live owner has.
  Value writeChoice(const SlotUser &user) {
    Location location = user.alloc->getLoc();
    SmallVector<Value> addresses =
        llvm::map_to_vector(user.liveOwners, [&](Value owner) {
          return writeAddress(builder, owner);
        });
    // If each earlier slot is taken, the next one must be free.
    Value choice = slots[addresses.size()];
    for (Value slot :
         llvm::reverse(ArrayRef(slots).take_front(addresses.size()))) {
      Value start = writeAddress(builder, slot);
      Value isFree;
      for (auto [owner, address] : llvm::zip(user.liveOwners, addresses)) {
        Value isOutside = writeIsOutside(location, owner, address, start);
        isFree =
            isFree ? arith::AndIOp::create(builder, location, isFree, isOutside)
                   : isOutside;
      }
      choice = arith::SelectOp::create(builder, location, isFree, slot, choice);
    }
    return choice;
  }

  Value writeInstance(const SlotUser &user) {
    memref::AllocOp alloc = user.alloc;
    sizes.checkSizes(alloc, analyses.reservations.at(alloc));
    builder.setInsertionPoint(alloc);
    Value instance = writeChoice(user);
    if (!haveUsersType)
      instance = writeDenseView(builder, alloc.getLoc(), instance,
                                alloc.getType(), alloc.getDynamicSizes());
    else if (user.liveOwners.empty())
      // The mark needs an op of the instance's own.
      instance = memref::CastOp::create(builder, alloc.getLoc(),
                                        alloc.getType(), instance);
    marks::instance.set(instance, alignment);
    return instance;
  }

  const SlotGroup &group;
  const FunctionAnalyses &analyses;
  ReservationWriter &sizes;
  OpBuilder builder;
  SmallVector<Value> slots;
  /// Whether the slots have the one static type of all users. If not, they are
  /// flat.
  bool haveUsersType = false;
  SizeExpr slotBytes;
  int64_t alignment = 1;
};
} // namespace

bool berth::multiBuffer(const FunctionAnalyses &analyses,
                        const StorageAssignment &assignment) {
  std::vector<SlotGroup> groups;
  for (ArrayRef<unsigned> web : findPhiWebs(analyses, assignment))
    llvm::append_range(groups, chooseGroups(web, analyses));
  if (groups.empty())
    return false;

  ReservationWriter sizes(analyses.graph.function());
  SmallVector<AllocReplacement> replacements;
  for (const SlotGroup &group : groups)
    SlotWriter(group, analyses, sizes).write(replacements);
  replaceAllocs(replacements, analyses.pointsTo, assignment);
  return true;
}
