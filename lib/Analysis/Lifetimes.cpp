// Two sparse passes over segments for each buffer: backwards from its uses, for
// where its bytes may still be read, then forwards within that, for where they
// have been written. Both stay where a holder is live.

#include "Analysis/Lifetimes.h"

#include "Analysis/Access.h"
#include "Analysis/Transfers.h"

using namespace mlir;
using namespace berth;

/// A dense view with as many elements as its buffer is all of that buffer.
static bool coversWhole(Value view, Value buffer) {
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
      events(pointsTo.origins().size()), crowded(pointsTo.widenedOrigins()) {
  findSharing();
  for (Operation *op : graph.ops())
    for (OpOperand &use : op->getOpOperands())
      if (isMemRef(use.get()))
        record(use);

  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    if (!origin.isOwned())
      continue;
    SmallVector<Event, 4> &list = events[index];
    Operation *op = origin.value.getDefiningOp();
    bool arrivesFilled = origin.kind == Origin::Kind::Handed;
    list.push_back({graph.stepOf(op), arrivesFilled ? Event::Kind::Overwrite
                                                    : Event::Kind::Allocate});
    // Of the events of one step, the one that says least counts.
    llvm::sort(list, [](const Event &a, const Event &b) {
      return std::pair(a.points.first, a.kind) <
             std::pair(b.points.first, b.kind);
    });
    list.erase(llvm::unique(list,
                            [](const Event &a, const Event &b) {
                              return a.points.first == b.points.first;
                            }),
               list.end());
  }
}

void Lifetimes::findSharing() {
  for (Value value : pointsTo.values()) {
    if (ownership.takesOver(value))
      for (const Flow &flow : pointsTo.flowsInto(value))
        passedOn.add(flow.from);
    if (!pointsTo.originsOf(value).intersects(crowded))
      continue;
    for (const LiveSegment &stretch : ownership.liveSegmentsOf(value))
      crowdedPoints = {std::min(crowdedPoints.first, stretch.points.first),
                       std::max(crowdedPoints.last, stretch.points.last)};
  }
}

void Lifetimes::record(OpOperand &use) {
  Operation *op = use.getOwner();
  if (graph.isReturn(op))
    returned |= pointsTo.originsOf(use.get());
  Access access = accessOf(use, graph);
  if (access == Access::None || access == Access::Free ||
      pointsTo.isWidened(use.get()))
    return;

  PointRange step = graph.stepOf(op);
  if (graph.isSequential(op) && !graph.unorderedParentOf(op))
    step.last = step.first;
  OriginSet origins = pointsTo.originsOf(use.get());
  origins.subtract(crowded);
  for (unsigned index : origins) {
    const Origin &origin = pointsTo.origins()[index];
    if (!origin.isOwned())
      continue;
    if (startsTransfer(op))
      for (Operation *wait : waitsFor(op))
        events[index].push_back({graph.stepOf(wait), Event::Kind::Touch});
    bool overwrites = access == Access::Overwrite &&
                      !graph.unorderedParentOf(op) &&
                      ownership.ownersOf(use.get()) == ArrayRef(origin.value) &&
                      coversWhole(use.get(), origin.value);
    events[index].push_back(
        {step, overwrites ? Event::Kind::Overwrite : Event::Kind::Touch});
  }
}

PointSet Lifetimes::heldPoints(unsigned origin) const {
  SmallVector<PointRange> ranges;
  if (crowded.test(origin))
    ranges.push_back(crowdedPoints);
  else
    for (Value holder : ownership.takersOf(origin))
      for (const LiveSegment &stretch : ownership.liveSegmentsOf(holder))
        ranges.push_back(stretch.points);
  for (unsigned table : pointsTo.origins()[origin].tables)
    for (Value keeper : pointsTo.tables()[table].keepers)
      for (const LiveSegment &stretch : ownership.liveSegmentsOf(keeper))
        ranges.push_back(stretch.points);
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
      ownership.liveAt(graph.definitionOf(value), only), [&](Value holder) {
        return holder != value &&
               ownership.isLiveAfter(holder, graph.definitionOf(value));
      });
}

PointSet Lifetimes::of(unsigned origin) const {
  const Origin &source = pointsTo.origins()[origin];
  PointSet held = heldPoints(origin);
  if (source.escapesAt)
    return PointSet({{graph.definitionOf(source.value),
                      graph.segments().back().points.last}});
  if (source.isExposed() || crowded.test(origin) ||
      outlivesNextInstance(origin))
    return held;

  llvm::SmallMapVector<unsigned, SmallVector<Event, 2>, 2> bySegment;
  for (const Event &event : events[origin])
    bySegment[graph.segmentAt(event.points.first)].push_back(event);

  llvm::SetVector<unsigned> neededOnEntry;
  DenseSet<unsigned> neededOnExit;
  for (auto &[segment, list] : bySegment)
    if (list.front().kind == Event::Kind::Touch)
      neededOnEntry.insert(segment);
  for (size_t i = 0; i < neededOnEntry.size(); ++i) {
    for (unsigned before : graph.segments()[neededOnEntry[i]].predecessors) {
      if (!held.contains(graph.segments()[before].points.last))
        continue;
      neededOnExit.insert(before);
      if (!bySegment.contains(before))
        neededOnEntry.insert(before);
    }
  }

  llvm::SetVector<unsigned> liveOnEntry;
  auto leave = [&](unsigned segment) {
    if (neededOnExit.contains(segment))
      for (unsigned after : graph.segments()[segment].successors)
        if (neededOnEntry.contains(after))
          liveOnEntry.insert(after);
  };
  for (auto &[segment, list] : bySegment)
    if (list.back().kind != Event::Kind::Allocate)
      leave(segment);
  SmallVector<PointRange> ranges;
  for (size_t next = 0; next != liveOnEntry.size();) {
    unsigned segment = liveOnEntry[next++];
    if (!bySegment.contains(segment)) {
      ranges.push_back(graph.segments()[segment].points);
      leave(segment);
    }
  }

  for (auto &[segment, list] : bySegment) {
    PointRange points = graph.segments()[segment].points;
    std::optional<Point> writtenSince;
    if (liveOnEntry.contains(segment))
      writtenSince = points.first;
    for (const Event &event : list) {
      if (event.kind == Event::Kind::Allocate) {
        writtenSince.reset();
        continue;
      }
      bool continues = writtenSince && event.kind == Event::Kind::Touch;
      ranges.push_back(
          {continues ? *writtenSince : event.points.first, event.points.last});
      writtenSince = event.points.last;
    }
    if (writtenSince && neededOnExit.contains(segment))
      ranges.push_back({*writtenSince, points.last});
  }
  return PointSet(std::move(ranges));
}
