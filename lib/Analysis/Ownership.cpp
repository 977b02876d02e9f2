// Liveness is found for each owner by walking back from its uses, which costs
// the size of the answer. A use in a nested region counts as a use by the whole
// op around it.

#include "Analysis/Ownership.h"

#include "Analysis/Access.h"
#include "Analysis/Labels.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

using namespace mlir;
using namespace berth;

Ownership::Ownership(const FlowGraph &graph, const PointsTo &pointsTo)
    : graph(graph), pointsTo(pointsTo), entries(pointsTo.origins().size()) {
  for (Value value : pointsTo.values()) {
    if (pointsTo.isOwnedSource(value))
      owning.insert(value);
    for (unsigned origin : pointsTo.originsAt(value)) {
      entries[origin].push_back(value);
      if (pointsTo.origins()[origin].addressTakenAt)
        addressTaken.set(origin);
    }
  }
  // A value that is found to take ownership has already passed on what it first
  // seemed to borrow, so the round is repeated.
  while (resolveBorrowing())
    ;

  DenseMap<Value, SmallVector<Value>> borrowers = findBorrowers();
  for (auto [index, value] : llvm::enumerate(pointsTo.values())) {
    if (!takesOwnership(value))
      continue;
    findLiveSegments(value, borrowers[value]);
    for (const LiveSegment &segment : liveSegmentsOf(value))
      byPoints.insert(segment.points.first, segment.points.last, index);
  }
  byPoints.create();
}

/// Returns, for each value that takes ownership, itself and its borrowers.
DenseMap<Value, SmallVector<Value>> Ownership::findBorrowers() const {
  DenseMap<Value, SmallVector<Value>> borrowers;
  for (Value value : pointsTo.values())
    for (Value owner : ownersOf(value))
      if (takesOwnership(owner))
        borrowers[owner].push_back(value);
  return borrowers;
}

/// Carries each owner forward along the flows, as far as it is in scope. A
/// value beyond that takes ownership. Returns whether there were new such
/// values.
bool Ownership::resolveBorrowing() {
  size_t known = owning.size();
  std::deque<std::pair<Value, Value>> work;
  for (Value value : pointsTo.values()) {
    owners[value].clear();
    if (pointsTo.isSource(value) || takesOwnership(value)) {
      owners[value].push_back(value);
      work.emplace_back(value, value);
    }
  }
  for (; !work.empty(); work.pop_front()) {
    auto [from, owner] = work.front();
    for (Value to : pointsTo.flowsOutOf(from)) {
      SmallVector<Value, 1> &lenders = owners[to];
      if (takesOwnership(to) || llvm::is_contained(lenders, owner))
        continue;
      if (graph.precedes(owner, to)) {
        lenders.push_back(owner);
      } else if (llvm::any_of(pointsTo.flowsInto(to), [&](const Flow &flow) {
                   return flow.from == from && flow.edge;
                 })) {
        owning.insert(to);
        lenders.assign(1, to);
      } else {
        // The buffer leaves an unordered region, and has escaped.
        continue;
      }
      work.emplace_back(to, lenders.back());
    }
  }
  return owning.size() != known;
}

/// Whether `use` needs its buffer only until control leaves the op.
bool Ownership::isPassedOn(OpOperand &use) const {
  Operation *op = use.getOwner();
  if (graph.isReturn(op))
    return true;
  bool forwarded = false;
  for (const Edge &edge : graph.edgesFrom(op)) {
    for (auto [operand, input] : edge.forwarded) {
      if (operand != &use)
        continue;
      if (graph.isSequential(op) && !takesOwnership(input))
        return false;
      forwarded = true;
    }
  }
  return forwarded;
}

void Ownership::findLiveSegments(Value owner, ArrayRef<Value> borrowers) {
  Block *home = owner.getParentBlock();
  llvm::SmallMapVector<Block *, LiveSegment, 2> found;
  found[home];

  auto need = [&](Operation *user, bool passedOn) {
    LiveSegment &segment = found[user->getBlock()];
    if (segment.lastUser == user) {
      segment.passedOn &= passedOn;
    } else if (!segment.lastUser || graph.pointsOf(segment.lastUser).first <
                                        graph.pointsOf(user).first) {
      segment.lastUser = user;
      segment.passedOn = passedOn;
    }
  };
  for (Value value : borrowers) {
    for (OpOperand &use : value.getUses()) {
      Operation *user =
          home->getParent()->findAncestorOpInRegion(*use.getOwner());
      if (user && !describeAccess(use, graph).frees)
        need(user, user == use.getOwner() && isPassedOn(use));
    }
    for (Operation *wait : pointsTo.waitsOn(value))
      if (Operation *user = home->getParent()->findAncestorOpInRegion(*wait))
        need(user, /*passedOn=*/false);
  }
  // An address may be used for as long as the owner is in scope.
  if (pointsTo.originsOf(owner).intersects(addressTaken))
    for (Block *block : graph.dominatedBy(home))
      if (&block->back() != owner.getDefiningOp())
        need(&block->back(), endsBlock(&block->back()));

  for (size_t i = 1; i < found.size(); ++i) {
    Block *block = (found.begin() + i)->first;
    found[block].liveIn = true;
    for (Block *predecessor : block->getPredecessors())
      found[predecessor].liveOut = true;
  }

  SmallVector<LiveSegment, 1> &result = segments[owner];
  for (auto [block, segment] : found) {
    segment.block = block;
    segment.points = graph.pointsOf(block);
    if (block == home)
      segment.points.first = graph.definitionOf(owner);
    if (!segment.liveOut && !segment.lastUser)
      segment.points.last = segment.points.first;
    else if (!segment.liveOut)
      segment.points.last = segment.passedOn
                                ? graph.pointsOf(segment.lastUser).first
                                : graph.pointsOf(segment.lastUser).last;
    result.push_back(segment);
  }
  llvm::sort(result, [](const LiveSegment &a, const LiveSegment &b) {
    return a.points.first < b.points.first;
  });
}

SmallVector<Value, 1> Ownership::ownersOfOrigin(unsigned origin) const {
  llvm::SmallSetVector<Value, 8> reached(entries[origin].begin(),
                                         entries[origin].end());
  for (size_t i = 0; i < reached.size(); ++i)
    reached.insert_range(pointsTo.flowsOutOf(reached[i]));
  return llvm::filter_to_vector<1>(
      reached, [&](Value value) { return takesOwnership(value); });
}

ArrayRef<LiveSegment> Ownership::liveSegmentsOf(Value owner) const {
  auto found = segments.find(owner);
  return found == segments.end() ? ArrayRef<LiveSegment>() : found->second;
}

const LiveSegment *Ownership::liveSegmentAt(Value owner, Point point) const {
  ArrayRef<LiveSegment> all = liveSegmentsOf(owner);
  const LiveSegment *segment = llvm::partition_point(
      all, [&](const LiveSegment &s) { return s.points.last < point; });
  return segment != all.end() && segment->points.contains(point) ? segment
                                                                 : nullptr;
}

bool Ownership::isLiveAfter(Value owner, Point point) const {
  const LiveSegment *segment = liveSegmentAt(owner, point);
  return segment && (segment->liveOut || point < segment->points.last);
}

SmallVector<Value> Ownership::liveAt(Point point,
                                     const OriginSet &origins) const {
  SmallVector<unsigned> indices;
  if (!segments.empty())
    for (const auto *segment : byPoints.getContaining(point))
      if (pointsTo.originsOf(pointsTo.values()[segment->value()])
              .intersects(origins))
        indices.push_back(segment->value());
  llvm::sort(indices);
  return llvm::map_to_vector(
      indices, [&](unsigned index) { return pointsTo.values()[index]; });
}

/// Traces the pair backwards, always from the one defined later. They can share
/// a buffer only if some path leads to a pair of one value with itself.
bool Ownership::mayOwnSameInstance(Value a, Value b) const {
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

void Ownership::print(raw_ostream &os) const {
  DenseMap<Value, SmallVector<Value>> borrowers = findBorrowers();
  for (Value owner : pointsTo.values()) {
    if (!takesOwnership(owner))
      continue;
    os << "  owner " << labelOf(owner) << "\n";
    for (const LiveSegment &segment : liveSegmentsOf(owner)) {
      os << "    live " << segment.points;
      if (segment.liveOut)
        os << ", and out of its block\n";
      else if (!segment.lastUser)
        os << ", unused\n";
      else
        os << (segment.passedOn ? ", passed on by " : ", last needed by ")
           << labelOf(segment.lastUser) << "\n";
    }
    for (Value borrower : borrowers[owner])
      if (borrower != owner)
        os << "    lends to " << labelOf(borrower) << "\n";
  }
}
