// Liveness is found per holder by walking back from its uses, which costs the
// size of the answer. A use in a nested region counts as a use by the whole op
// around it.

#include "Analysis/Ownership.h"

#include "Analysis/Access.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

using namespace mlir;
using namespace berth;

Ownership::Ownership(const FlowGraph &graph, const PointsTo &pointsTo)
    : graph(graph), pointsTo(pointsTo), entries(pointsTo.origins().size()) {
  for (Value value : pointsTo.values()) {
    if (pointsTo.isOwnedSource(value))
      takers.insert(value);
    for (unsigned origin : pointsTo.originsAt(value)) {
      entries[origin].push_back(value);
      if (pointsTo.origins()[origin].addressTakenAt)
        pinned.set(origin);
    }
  }
  // A value that is found to take over has already passed on what it first
  // seemed to borrow, so the round is repeated.
  while (resolveBorrowing())
    ;

  DenseMap<Value, SmallVector<Value>> borrowers;
  for (Value value : pointsTo.values())
    for (Value holder : ownersOf(value))
      if (takesOver(holder))
        borrowers[holder].push_back(value);
  for (auto [index, value] : llvm::enumerate(pointsTo.values())) {
    if (!takesOver(value))
      continue;

    findStretches(value, borrowers[value]);
    for (const LiveSegment &stretch : liveSegmentsOf(value))
      byPoints.insert(stretch.points.first, stretch.points.last, index);
  }
  byPoints.create();
}

/// Says whether it found more values that take over.
bool Ownership::resolveBorrowing() {
  size_t known = takers.size();
  std::deque<std::pair<Value, Value>> work;
  for (Value value : pointsTo.values()) {
    borrowed[value].clear();
    if (pointsTo.isSource(value) || takesOver(value)) {
      borrowed[value].push_back(value);
      work.emplace_back(value, value);
    }
  }
  for (; !work.empty(); work.pop_front()) {
    auto [from, holder] = work.front();
    for (Value to : pointsTo.flowsOutOf(from)) {
      SmallVector<Value, 1> &holders = borrowed[to];
      if (takesOver(to) || llvm::is_contained(holders, holder))
        continue;
      if (graph.precedes(holder, to)) {
        holders.push_back(holder);
      } else if (llvm::any_of(pointsTo.flowsInto(to), [&](const Flow &flow) {
                   return flow.from == from && flow.edge;
                 })) {
        takers.insert(to);
        holders.assign(1, to);
      } else {
        // It leaves an opaque region, and has escaped.
        continue;
      }
      work.emplace_back(to, holders.back());
    }
  }
  return takers.size() != known;
}

bool Ownership::isPassedOn(OpOperand &use) const {
  Operation *op = use.getOwner();
  if (graph.isReturn(op))
    return true;
  bool forwarded = false;
  for (const Edge &edge : graph.edgesFrom(op)) {
    for (auto [operand, input] : edge.forwarded) {
      if (operand != &use)
        continue;
      if (graph.isSequential(op) && !takesOver(input))
        return false;
      forwarded = true;
    }
  }
  return forwarded;
}

void Ownership::findStretches(Value holder, ArrayRef<Value> borrowers) {
  Block *home = holder.getParentBlock();
  llvm::SmallMapVector<Block *, LiveSegment, 2> found;
  found[home];

  auto need = [&](Operation *user, bool passedOn) {
    LiveSegment &stretch = found[user->getBlock()];
    if (stretch.lastUser == user) {
      stretch.passedOn &= passedOn;
    } else if (!stretch.lastUser || graph.pointsOf(stretch.lastUser).first <
                                        graph.pointsOf(user).first) {
      stretch.lastUser = user;
      stretch.passedOn = passedOn;
    }
  };
  for (Value value : borrowers) {
    for (OpOperand &use : value.getUses()) {
      Operation *user =
          home->getParent()->findAncestorOpInRegion(*use.getOwner());
      if (user && accessOf(use, graph) != Access::Free)
        need(user, user == use.getOwner() && isPassedOn(use));
    }
    for (Operation *wait : pointsTo.waitsOn(value))
      if (Operation *user = home->getParent()->findAncestorOpInRegion(*wait))
        need(user, /*passedOn=*/false);
  }
  if (pointsTo.originsOf(holder).intersects(pinned))
    for (Block *block : graph.dominatedBy(home))
      if (&block->back() != holder.getDefiningOp())
        need(&block->back(), endsBlock(&block->back()));

  for (size_t i = 1; i < found.size(); ++i) {
    Block *block = (found.begin() + i)->first;
    found[block].liveIn = true;
    for (Block *predecessor : block->getPredecessors())
      found[predecessor].liveOut = true;
  }

  SmallVector<LiveSegment, 1> &result = stretches[holder];
  for (auto [block, stretch] : found) {
    stretch.block = block;
    stretch.points = graph.pointsOf(block);
    if (block == home)
      stretch.points.first = graph.definitionOf(holder);
    if (!stretch.liveOut && !stretch.lastUser)
      stretch.points.last = stretch.points.first;
    else if (!stretch.liveOut)
      stretch.points.last = stretch.passedOn
                                ? graph.pointsOf(stretch.lastUser).first
                                : graph.pointsOf(stretch.lastUser).last;
    result.push_back(stretch);
  }
  llvm::sort(result, [](const LiveSegment &a, const LiveSegment &b) {
    return a.points.first < b.points.first;
  });
}

SmallVector<Value, 1> Ownership::takersOf(unsigned origin) const {
  llvm::SmallSetVector<Value, 8> reached(entries[origin].begin(),
                                         entries[origin].end());
  for (size_t i = 0; i < reached.size(); ++i)
    reached.insert_range(pointsTo.flowsOutOf(reached[i]));
  return llvm::filter_to_vector<1>(
      reached, [&](Value value) { return takesOver(value); });
}

ArrayRef<LiveSegment> Ownership::liveSegmentsOf(Value holder) const {
  auto found = stretches.find(holder);
  return found == stretches.end() ? ArrayRef<LiveSegment>() : found->second;
}

const LiveSegment *Ownership::liveSegmentAt(Value holder, Point point) const {
  ArrayRef<LiveSegment> all = liveSegmentsOf(holder);
  const LiveSegment *stretch = llvm::partition_point(
      all, [&](const LiveSegment &s) { return s.points.last < point; });
  return stretch != all.end() && stretch->points.contains(point) ? stretch
                                                                 : nullptr;
}

bool Ownership::isLiveAfter(Value holder, Point point) const {
  const LiveSegment *stretch = liveSegmentAt(holder, point);
  return stretch && (stretch->liveOut || point < stretch->points.last);
}

SmallVector<Value> Ownership::liveAt(Point point,
                                     const OriginSet &origins) const {
  SmallVector<unsigned> indices;
  if (!stretches.empty())
    for (const auto *stretch : byPoints.getContaining(point))
      if (pointsTo.originsOf(pointsTo.values()[stretch->value()])
              .intersects(origins))
        indices.push_back(stretch->value());
  llvm::sort(indices);
  return llvm::map_to_vector(
      indices, [&](unsigned index) { return pointsTo.values()[index]; });
}

/// Traces the pair backwards, always from the one defined later. They can share
/// a buffer only if some path leads to a pair of one value with itself.
bool Ownership::mayShare(Value a, Value b) const {
  llvm::SetVector<std::pair<Value, Value>> pairs;
  auto add = [&](Value x, Value y) {
    for (Value first : ownersOf(x))
      for (Value second : ownersOf(y))
        if (pointsTo.originsOf(first).intersects(pointsTo.originsOf(second)))
          pairs.insert({first, second});
  };
  add(a, b);
  for (size_t next = 0; next != pairs.size();) {
    auto [earlier, later] = pairs[next++];
    if (graph.precedes(later, earlier))
      std::swap(earlier, later);
    if (graph.precedes(earlier, later)) {
      // What a table holds was stored at no particular time.
      if (pointsTo.tableAt(later.getDefiningOp()))
        return true;
      for (const Flow &flow : pointsTo.flowsInto(later))
        add(earlier, flow.from);
      continue;
    }
    // Defined together: by one call, or by the same edges.
    if (earlier == later || pointsTo.isSource(earlier) ||
        pointsTo.isSource(later))
      return true;
    for (const Flow &first : pointsTo.flowsInto(earlier))
      for (const Flow &second : pointsTo.flowsInto(later))
        if (first.edge == second.edge)
          add(first.from, second.from);
  }
  return false;
}
