// Buffers that meet in one value, as a loop's old and new ones do or those of
// two branches, would each live as long as that value. Instead they share
// slots. Each allocation takes the first slot that none of its rivals has: the
// holders that are live there. So one slot more than rivals is enough, and the
// choice is a few comparisons of addresses, with no state to carry.

#include "Analysis/Access.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

namespace {
struct Member {
  unsigned origin;
  memref::AllocOp alloc;
  SmallVector<Value> rivals;
};

struct Group {
  SmallVector<Member> members;
  OriginSet origins;
  size_t slots = 0;
  /// The slots are allocated before it, where no earlier one is in use.
  Operation *anchor = nullptr;
};
} // namespace

static SmallVector<Value> liveBefore(Operation *op, const OriginSet &origins,
                                     const Facts &facts) {
  Point point = facts.graph.pointsOf(op).first;
  SmallVector<Value> live = facts.ownership.liveAt(point, origins);
  llvm::erase_if(live,
                 [&](Value holder) { return holder.getDefiningOp() == op; });
  return live;
}

static std::optional<Group> form(ArrayRef<unsigned> origins,
                                 const Facts &facts) {
  Group group;
  SmallVector<Operation *> allocs;
  for (unsigned origin : origins)
    group.origins.set(origin);
  for (unsigned origin : origins) {
    auto alloc =
        facts.pointsTo.origins()[origin].value.getDefiningOp<memref::AllocOp>();
    group.members.push_back(
        {origin, alloc, liveBefore(alloc, group.origins, facts)});
    group.slots = std::max(group.slots, group.members.back().rivals.size() + 1);
    allocs.push_back(alloc);
  }
  group.anchor = facts.graph.commonDominatorOf(allocs);
  while (group.anchor &&
         !liveBefore(group.anchor, group.origins, facts).empty())
    group.anchor = facts.graph.lastDominatorOf(group.anchor->getBlock());
  if (!group.anchor || group.slots > maxSlots ||
      facts.graph.nearestUnorderedParentOf(group.anchor) !=
          facts.graph.nearestUnorderedParentOf(allocs.front()))
    return std::nullopt;
  return group;
}

/// The origins that meet in some value, and are alike enough to share slots.
static SmallVector<SmallVector<unsigned>>
findMeetings(const Facts &facts, const Decision &decision) {
  size_t count = facts.pointsTo.origins().size();
  using Likeness = std::tuple<Type, Attribute, Operation *>;
  SmallVector<std::optional<Likeness>> likeness(count);
  const OriginSet &io = facts.pointsTo.ioOrigins();
  for (unsigned origin = 0; origin < count; ++origin)
    if (memref::AllocOp alloc = facts.placeable(origin, decision);
        alloc && !io.test(origin) && (facts.usesArena || isTable(alloc)) &&
        facts.pointsTo.origins()[origin].tables.empty())
      likeness[origin] = {alloc.getType().getElementType(), spaceOf(alloc),
                          facts.graph.nearestUnorderedParentOf(alloc)};

  llvm::IntEqClasses classes(count);
  DenseSet<const OriginSet *> seen;
  for (Value value : facts.pointsTo.values()) {
    if (!facts.ownership.takesOver(value) ||
        !seen.insert(&facts.pointsTo.originsOf(value)).second)
      continue;
    llvm::SmallDenseMap<Likeness, unsigned> first;
    for (unsigned origin : facts.pointsTo.originsOf(value))
      if (likeness[origin])
        classes.join(first.try_emplace(*likeness[origin], origin).first->second,
                     origin);
  }
  llvm::MapVector<unsigned, SmallVector<unsigned>> meetings;
  for (unsigned origin = 0; origin < count; ++origin)
    if (likeness[origin])
      meetings[classes.findLeader(origin)].push_back(origin);
  return llvm::to_vector(llvm::make_second_range(meetings));
}

/// All of a meeting share if that takes less room. Otherwise only those that
/// need several instances get slots, each its own.
static void chooseGroups(ArrayRef<unsigned> meeting, Facts &facts,
                         const Decision &decision, std::vector<Group> &groups) {
  SmallVector<Group, 1> apart;
  double bytesApart = 0, largest = 0;
  bool isResult = false;
  bool mayHost = facts.options.level >= OptLevel::O2;
  for (unsigned origin : meeting) {
    std::optional<Group> own;
    if (facts.lifetimes.outlivesNextInstance(origin))
      own = form(origin, facts);
    auto bytes = double(facts.extents.typicalBytesOf(
        *facts.extents.of(facts.pointsTo.origins()[origin].value)));
    mayHost &= facts.lifetimes.isReturned(origin) &&
               facts.placeable(origin, decision).getType().hasStaticShape() &&
               (origin == meeting.front() || bytes == largest);
    bytesApart += bytes * double(own ? own->slots : 1);
    largest = std::max(largest, bytes);
    isResult |= facts.lifetimes.isReturned(origin);
    if (own)
      apart.push_back(std::move(*own));
  }
  std::optional<Group> together;
  if (meeting.size() > 1)
    together = form(meeting, facts);
  // On the heap, exclusive results take only what the one that runs needs; but
  // those of one size lose nothing as one buffer, which can then be a host. The
  // entries of a table can be followed only if it stays in one place.
  if (together &&
      (isTable(together->members.front().alloc) ||
       (largest * double(together->slots) < bytesApart &&
        (together->slots > 1 || !isResult || facts.isInner || mayHost))))
    groups.push_back(std::move(*together));
  else
    llvm::append_range(groups, apart);
}

static Value writeChoice(OpBuilder &builder, const Member &member,
                         ArrayRef<Value> slots, Value slotBytes,
                         const PointsTo &pointsTo) {
  Location location = member.alloc->getLoc();
  SmallVector<Value> addresses = llvm::map_to_vector(
      member.rivals, [&](Value rival) { return writeAddress(builder, rival); });
  Value choice = slots[addresses.size()];
  for (Value slot : llvm::reverse(slots.take_front(addresses.size()))) {
    Value start = writeAddress(builder, slot), isFree;
    for (auto [rival, address] : llvm::zip(member.rivals, addresses)) {
      Value differs =
          pointsTo.hasOffsetBase(rival)
              ? arith::CmpIOp::create(
                    builder, location, arith::CmpIPredicate::uge,
                    arith::SubIOp::create(builder, location, address, start),
                    slotBytes)
              : arith::CmpIOp::create(builder, location,
                                      arith::CmpIPredicate::ne, address, start);
      isFree = isFree
                   ? arith::AndIOp::create(builder, location, isFree, differs)
                   : differs;
    }
    choice = arith::SelectOp::create(builder, location, isFree, slot, choice);
  }
  return choice;
}

static void writeGroup(const Group &group, Facts &facts,
                       Replacements &replacements) {
  Formulas &formulas = facts.extents.formulas;
  memref::AllocOp first = group.members.front().alloc;
  MemRefType type = first.getType();
  Value elements = formulas.constant(0);
  int64_t alignment = 1;
  bool isOneType = type.hasStaticShape();
  for (const Member &member : group.members) {
    memref::AllocOp alloc = member.alloc;
    elements = formulas.make<arith::MaxSIOp>(
        elements, facts.extents.elementsOf(*facts.extents.of(alloc)));
    alignment = std::max(alignment, facts.alignmentOf(alloc));
    isOneType &= alloc.getType() == type;
  }
  std::optional<int64_t> count = getConstantIntValue(elements);
  if (!isOneType)
    type = MemRefType::Builder(type).setShape(
        {count.value_or(ShapedType::kDynamic)});
  Value bytes = formulas.make<arith::MulIOp>(
      elements, formulas.constant(facts.extents.of(first)->elementBytes));

  OpBuilder builder(group.anchor);
  SmallVector<Value> slots;
  for (size_t i = 0; i < group.slots; ++i) {
    Location location =
        group.members[std::min(i, group.members.size() - 1)].alloc->getLoc();
    auto slot =
        writeAlloc(builder, location, facts.options.policy, type,
                   count ? ValueRange() : ValueRange(elements), alignment);
    slot->setAttr(marks::slot, builder.getI64IntegerAttr(group.slots));
    slots.push_back(slot);
  }

  for (const Member &member : group.members) {
    memref::AllocOp alloc = member.alloc;
    facts.extents.hold(alloc);
    builder.setInsertionPoint(alloc);
    Value instance = writeChoice(builder, member, slots, bytes, facts.pointsTo);
    if (!isOneType)
      instance = writeDenseView(builder, alloc.getLoc(), instance,
                                alloc.getType(), alloc.getDynamicSizes());
    else if (member.rivals.empty())
      instance =
          memref::CastOp::create(builder, alloc.getLoc(), type, instance);
    instance.getDefiningOp()->setAttr(marks::instance,
                                      builder.getI64IntegerAttr(alignment));
    replacements.add(member.origin, instance);
  }
}

bool berth::shareSlots(Facts &facts, const Decision &decision) {
  std::vector<Group> groups;
  for (ArrayRef<unsigned> meeting : findMeetings(facts, decision))
    chooseGroups(meeting, facts, decision, groups);
  Replacements replacements;
  for (const Group &group : groups)
    writeGroup(group, facts, replacements);
  return replacements.apply(facts, decision);
}
