// The skyline is a row of terraces, held as two stacks on either side of a
// cursor. The cursor walks downhill into a valley. That takes an item, or else
// rises to its lower wall.
//
// Invariant: nothing is placed above a terrace, and the terraces cover every
// section. Cost: O(n) queries of a RangeTree, each close to the one before.

#include "Solver/Terraces.h"

#include "Solver/Shelves.h"

#include <cmath>

namespace berth::solver {

class Terraces::Pass {
public:
  Pass(const Terraces &shared, std::span<const ItemId> order, Fill fill,
       Work &work);
  Packing run(const Deadline &deadline);

private:
  struct Terrace {
    Range range;
    Units level;
  };
  /// The level of the walls at both ends of the part.
  static constexpr Units sky = std::numeric_limits<Units>::max();

  void walkDownhill();
  RangeTree::Found reconsider(RangeTree::Found found);
  void place(RangeTree::Slot slot);

  const Terraces &shared;
  Fill fill;
  Work &work;
  RangeTree tree;
  std::vector<Units> offsets;
  std::vector<Terrace> left{{{}, sky}}, right{{{}, sky}};
  Terrace here;
};

static std::vector<Range> listRanges(const Part &part) {
  std::vector<Range> ranges;
  ranges.reserve(part.items.size());
  for (const Item &item : part.items)
    ranges.push_back(item.ranges.front());
  return ranges;
}

Terraces::Terraces(const Part &part)
    : part(part), tree(listRanges(part)), bricks(part.items.size()) {
  for (ItemId id = 0; id < std::ssize(bricks); ++id) {
    const Item &item = part.items[id];
    bricks[tree.getSlot(id)] = {item.ranges.front(), item.size, id,
                                item.alignment > 1 || item.shift > 0};
    meanSize += item.size;
  }
  meanSize /= bricks.size();
  // About the share of its area that an item wastes anyway.
  patience = std::min(0.03, std::sqrt(meanSize / std::ranges::max(part.loads)));
}

Terraces::Pass::Pass(const Terraces &shared, std::span<const ItemId> order,
                     Fill fill, Work &work)
    : shared(shared), fill(fill), work(work), tree(shared.tree),
      offsets(order.size(), noOffset),
      here{{0, static_cast<SectionId>(shared.part.loads.size())}, 0} {
  std::vector<RangeTree::Rank> ranks(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank)
    ranks[order[rank]] = rank;
  tree.setRanks(ranks, work);
  work += 100 + 10 * order.size();
}

/// Joins the terraces of one level on the way.
void Terraces::Pass::walkDownhill() {
  for (;; work += 3) {
    bool leftwards = left.back().level <= here.level;
    if (!leftwards && right.back().level > here.level)
      return;
    std::vector<Terrace> &ahead = leftwards ? left : right;
    Terrace next = ahead.back();
    ahead.pop_back();
    if (next.level < here.level)
      (leftwards ? right : left).push_back(std::exchange(here, next));
    else if (leftwards)
      here.range.begin = next.range.begin;
    else
      here.range.end = next.range.end;
  }
}

/// Room that is left beside a wall is wasted up to that wall's top. So it is
/// worth a shorter item to keep close to the higher wall, and a thin layer of
/// waste to let a very low wall join the valley.
RangeTree::Found Terraces::Pass::reconsider(RangeTree::Found found) {
  auto [valley, level] = here;
  const Brick &first = shared.bricks[found.slot];
  double before = left.back().level - level;
  double after = right.back().level - level;
  if (first.range == valley)
    return found;
  if (std::min(before, after) < shared.patience * first.size)
    return {};

  before = std::min(before, 2 * shared.meanSize) + shared.meanSize / 32;
  after = std::min(after, 2 * shared.meanSize) + shared.meanSize / 32;
  Range reach{valley.end, valley.begin};
  if (before > 1.25 * after && first.range.begin > valley.begin)
    reach.begin = valley.begin + (first.range.begin - valley.begin) / 2;
  else if (after > 1.25 * before && first.range.end < valley.end)
    reach.end = valley.end - (valley.end - first.range.end) / 2;
  else
    return found;
  auto getWaste = [&](Range range) {
    return before * (range.begin - valley.begin) +
           after * (valley.end - range.end);
  };
  RangeTree::Found closer = tree.findBest(valley, reach, work);
  return closer && getWaste(shared.bricks[closer.slot].range) <
                       getWaste(first.range)
             ? closer
             : found;
}

void Terraces::Pass::place(RangeTree::Slot slot) {
  auto [range, size, id, aligned] = shared.bricks[slot];
  auto [valley, level] = here;
  offsets[id] = level;
  if (aligned) {
    const Item &item = shared.part.items[id];
    offsets[id] = item.alignUp(std::max(level, item.shift));
  }
  tree.setRank(slot, RangeTree::unranked, work);
  if (valley.begin < range.begin)
    left.push_back({{valley.begin, range.begin}, level});
  if (range.end < valley.end)
    right.push_back({{range.end, valley.end}, level});
  here = {range, offsets[id] + size};
  work += 20;
}

Packing Terraces::Pass::run(const Deadline &deadline) {
  size_t steps = 0;
  for (size_t unplaced = offsets.size(); unplaced > 0;) {
    if (deadline.hasPassedAt(++steps))
      return shelveTheRest(shared.part, std::move(offsets));
    walkDownhill();
    RangeTree::Found found = tree.findBest(here.range, work);
    if (found && fill == Fill::Thrifty)
      found = reconsider(found);
    if (found) {
      place(found.slot);
      --unplaced;
    } else {
      here.level = std::min(left.back().level, right.back().level);
    }
  }
  return makePacking(shared.part, std::move(offsets));
}

Packing Terraces::pack(std::span<const ItemId> order, Fill fill, Work &work,
                       const Deadline &deadline) const {
  return Pass(*this, order, fill, work).run(deadline);
}

} // namespace berth::solver
