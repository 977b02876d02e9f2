// Two sparse passes over basic blocks for each buffer: backwards from its uses,
// for where its bytes may still be read, then forwards within that, for where
// they have been written. Both stay where an owner is live.

#include "Analysis/Lifetimes.h"

#include "Analysis/Access.h"
#include "Analysis/Transfers.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// Whether `view` is all of `buffer`, as a dense view with as many elements is.
static bool coversBuffer(Value view, Value buffer) {
  if (view == buffer)
    return true;
  auto part = dyn_cast<MemRefType>(view.getType());
  auto whole = dyn_cast<MemRefType>(buffer.getType());
  auto isDense = [](MemRefType type) {
    return type && type.hasStaticShape() && type.getLayout().isIdentity();
  };
  return isDense(part) && isDense(whole) &&
         part.getElementType() == whole.getElementType() &&
         part.getNumElements() == whole.getNumElements();
}

Lifetimes::Lifetimes(const FlowGraph &graph, const PointsTo &pointsTo,
                     const Ownership &ownership)
    : graph(graph), pointsTo(pointsTo), ownership(ownership),
      events(pointsTo.origins().size()), widened(pointsTo.widenedOrigins()) {
  findPassedOn();
  for (Operation *op : graph.ops())
    for (OpOperand &use : op->getOpOperands())
      if (isMemRef(use.get()))
        addEvents(use);

  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    if (!origin.isOwned())
      continue;
    SmallVector<AccessEvent, 4> &list = events[index];
    Operation *op = origin.value.getDefiningOp();
    bool arrivesFilled = origin.kind == Origin::Kind::Fresh;
    list.push_back({graph.stepOf(op),
                    arrivesFilled ? AccessEvent::Kind::Overwrite
                                  : AccessEvent::Kind::Allocate,
                    op});
    // Of the events of one step, the first in the order of kinds counts.
    llvm::sort(list, [](const AccessEvent &a, const AccessEvent &b) {
      return std::pair(a.points.first, a.kind) <
             std::pair(b.points.first, b.kind);
    });
    list.erase(llvm::unique(list,
                            [](const AccessEvent &a, const AccessEvent &b) {
                              return a.points.first == b.points.first;
                            }),
               list.end());
  }
}

void Lifetimes::findPassedOn() {
  for (Value value : pointsTo.values()) {
    if (ownership.takesOwnership(value))
      for (const Flow &flow : pointsTo.flowsInto(value))
        passedOn.add(flow.from);
    if (!pointsTo.originsOf(value).intersects(widened))
      continue;
    for (const LiveSegment &segment : ownership.liveSegmentsOf(value))
      widenedPoints = {std::min(widenedPoints.first, segment.points.first),
                       std::max(widenedPoints.last, segment.points.last)};
  }
}

void Lifetimes::addEvents(OpOperand &use) {
  Operation *op = use.getOwner();
  if (graph.isReturn(op))
    returned |= pointsTo.originsOf(use.get());
  OperandAccess access = describeAccess(use, graph);
  if (!access.touchesBytes() || pointsTo.isWidened(use.get()))
    return;

  PointRange step = graph.stepOf(op);
  if (graph.isSequential(op) && !graph.unorderedParentOf(op))
    step.last = step.first;
  OriginSet origins = pointsTo.originsOf(use.get());
  origins.subtract(widened);
  for (unsigned index : origins) {
    const Origin &origin = pointsTo.origins()[index];
    if (!origin.isOwned())
      continue;
    if (startsTransfer(op))
      for (Operation *wait : waitsFor(op))
        events[index].push_back(
            {graph.stepOf(wait), AccessEvent::Kind::Touch, wait});
    bool overwrites = access.overwrites && !graph.unorderedParentOf(op) &&
                      ownership.ownersOf(use.get()) == ArrayRef(origin.value) &&
                      coversBuffer(use.get(), origin.value);
    events[index].push_back(
        {step,
         overwrites ? AccessEvent::Kind::Overwrite : AccessEvent::Kind::Touch,
         op});
  }
}

/// Returns the values while any of which a buffer of `origin` may be used: its
/// owners, unless its set is widened, and those of the tables that hold it.
SmallVector<Value, 1> Lifetimes::valuesKeeping(unsigned origin) const {
  SmallVector<Value, 1> values;
  if (!widened.test(origin))
    values = ownership.ownersOfOrigin(origin);
  for (unsigned table : pointsTo.origins()[origin].tables)
    llvm::append_range(values, pointsTo.tables()[table].owners);
  return values;
}

PointSet Lifetimes::ownedPoints(unsigned origin) const {
  SmallVector<PointRange> ranges;
  if (widened.test(origin))
    ranges.push_back(widenedPoints);
  for (Value owner : valuesKeeping(origin))
    for (const LiveSegment &segment : ownership.liveSegmentsOf(owner))
      ranges.push_back(segment.points);
  return PointSet(std::move(ranges));
}

bool Lifetimes::outlivesNextInstance(unsigned origin) const {
  Value value = pointsTo.origins()[origin].value;
  for (unsigned index : pointsTo.origins()[origin].tables) {
    if (pointsTo.tables()[index].moves && value.getDefiningOp() &&
        graph.mayRepeat(value.getDefiningOp(), &graph.function()->getRegion(0)))
      return true;
    for (Value table : pointsTo.tables()[index].allocations)
      if (ownership.isLiveAfter(table, graph.definitionOf(value)) &&
          table.getParentBlock() != value.getParentBlock() &&
          graph.mayRepeat(value.getDefiningOp(), table.getParentRegion()))
        return true;
  }
  if (!isPassedOn(origin))
    return false;
  // What is loaded from a table may be any entry, even one that is yet to come.
  if (!pointsTo.origins()[origin].tables.empty() && value.getDefiningOp() &&
      !graph.mayRepeat(value.getDefiningOp(), &graph.function()->getRegion(0)))
    return false;
  OriginSet only;
  only.set(origin);
  return llvm::any_of(
      ownership.liveAt(graph.definitionOf(value), only), [&](Value owner) {
        return owner != value &&
               ownership.isLiveAfter(owner, graph.definitionOf(value));
      });
}

Lifetimes::Basis Lifetimes::basisOf(unsigned origin) const {
  const Origin &source = pointsTo.origins()[origin];
  assert(source.isOwned() && "only an owned buffer has a lifetime");
  if (source.escapesAt)
    return Basis::Escapes;
  if (source.isExposed())
    return Basis::Exposed;
  if (widened.test(origin))
    return Basis::Widened;
  return outlivesNextInstance(origin) ? Basis::SeveralInstances
                                      : Basis::Accesses;
}

PointSet Lifetimes::lifetimeOf(unsigned origin) const {
  Basis basis = basisOf(origin);
  if (basis == Basis::Escapes)
    return PointSet({{graph.definitionOf(pointsTo.origins()[origin].value),
                      graph.lastPoint()}});
  return basis == Basis::Accesses ? accessedPoints(origin)
                                  : ownedPoints(origin);
}

PointSet Lifetimes::accessedPoints(unsigned origin) const {
  llvm::SmallMapVector<unsigned, SmallVector<AccessEvent, 2>, 2> byBlock;
  for (const AccessEvent &event : events[origin])
    byBlock[graph.flowBlockAt(event.points.first)].push_back(event);

  // Backwards: where a later access may see the contents.
  PointSet owned = ownedPoints(origin);
  llvm::SetVector<unsigned> neededOnEntry;
  DenseSet<unsigned> neededOnExit;
  for (auto &[block, list] : byBlock)
    if (list.front().kind == AccessEvent::Kind::Touch)
      neededOnEntry.insert(block);
  for (size_t i = 0; i < neededOnEntry.size(); ++i) {
    for (unsigned before : graph.flowBlocks()[neededOnEntry[i]].predecessors) {
      if (!owned.contains(graph.flowBlocks()[before].points.last))
        continue;
      neededOnExit.insert(before);
      if (!byBlock.contains(before))
        neededOnEntry.insert(before);
    }
  }

  // Forwards: where, within that, an earlier access may have left contents.
  llvm::SetVector<unsigned> liveOnEntry;
  auto leave = [&](unsigned block) {
    if (neededOnExit.contains(block))
      for (unsigned after : graph.flowBlocks()[block].successors)
        if (neededOnEntry.contains(after))
          liveOnEntry.insert(after);
  };
  for (auto &[block, list] : byBlock)
    if (list.back().kind != AccessEvent::Kind::Allocate)
      leave(block);
  SmallVector<PointRange> ranges;
  for (size_t next = 0; next != liveOnEntry.size();) {
    unsigned block = liveOnEntry[next++];
    if (!byBlock.contains(block)) {
      ranges.push_back(graph.flowBlocks()[block].points);
      leave(block);
    }
  }

  // The ranges within the blocks that have events.
  for (auto &[block, list] : byBlock) {
    PointRange points = graph.flowBlocks()[block].points;
    std::optional<Point> writtenSince;
    if (liveOnEntry.contains(block))
      writtenSince = points.first;
    for (const AccessEvent &event : list) {
      if (event.kind == AccessEvent::Kind::Allocate) {
        writtenSince.reset();
        continue;
      }
      bool continues = writtenSince && event.kind == AccessEvent::Kind::Touch;
      ranges.push_back(
          {continues ? *writtenSince : event.points.first, event.points.last});
      writtenSince = event.points.last;
    }
    if (writtenSince && neededOnExit.contains(block))
      ranges.push_back({*writtenSince, points.last});
  }
  return PointSet(std::move(ranges));
}
