// The search works on the section with the least slack, divided by how often it
// has overflowed. If that section's best item would overhang a lower
// floor, it goes there first. So only what lies beneath the urgent section is
// placed before it, and a step costs the same however long the part is.

#include "Solver/Branching.h"

#include <cmath>
#include <numeric>

namespace berth::solver {

constexpr size_t mostSectionsToScan = 1024;

Branching::Branching(const Part &part, const Overlaps &overlaps,
                     const Frontier &frontier, Style style, Work &work)
    : part(part), overlaps(overlaps), frontier(frontier), style(style),
      work(work), random(style.seed), peaks(part.items.size()),
      priorities(part.items.size()), weights(part.loads.size(), 1),
      agenda(part.loads.size()), progress(part.items.size() + 1) {
  std::iota(agenda.begin(), agenda.end(), 0);
  for (size_t i = 0; i < peaks.size(); ++i)
    for (auto [begin, end] : part.items[i].ranges) {
      work += end - begin;
      for (SectionId section = begin; section < end; ++section)
        peaks[i] = std::max(peaks[i], part.loads[section]);
    }
}

/// No one order suits all parts, and chance alone has a heavy tail, so restarts
/// take turns among these, with a little noise.
Branching::Priority Branching::drawPriority(ItemId id) {
  const Item &item = part.items[id];
  work += 10 + item.ranges.size();
  double chance = static_cast<double>(random() >> 11) * 0x1p-53;
  double noise = 1 + chance / 3;
  double length = item.countSections();
  double size = item.size;
  if (style.byLength)
    return {length * (1 + chance / 10) *
                std::sqrt(std::sqrt(std::sqrt(std::sqrt(size)))),
            0};
  switch ((style.seed + restarts) % 5) {
  case 0:
    return {length * size * noise, 0};
  case 1:
    return {peaks[id], length * noise};
  case 2:
    return {length * noise, 0};
  case 3:
    return {size * noise, 0};
  default:
    return {chance, 0};
  }
}

void Branching::restart(Units newCeiling) {
  ceiling = newCeiling;
  for (ItemId id = 0; id < std::ssize(priorities); ++id)
    priorities[id] = drawPriority(id);
  ++restarts;

  std::vector<std::pair<double, SectionId>> slacks;
  slacks.reserve(agenda.size());
  for (SectionId section = 0; section < std::ssize(agenda); ++section) {
    weights[section] -= (weights[section] - 1) / 8;
    slacks.emplace_back(getSlack(section), section);
  }
  std::ranges::sort(slacks);
  for (size_t i = 0; i < agenda.size(); ++i)
    agenda[i] = slacks[i].second;
  work += 20 * agenda.size();
}

double Branching::getSlack(SectionId section) const {
  Units slack =
      ceiling - frontier.getFloor(section) - frontier.getLoad(section);
  // The margin lets the weights tell full sections apart.
  Units margin = 2 + ceiling / (style.byLength ? 20 : 100);
  return static_cast<double>(slack + margin) / weights[section];
}

/// The tightest of the lowest sections, out of the range and one more.
SectionId Branching::findLowest(Range range, SectionId lowest) {
  work += 6 + range.end - range.begin;
  Units floor = frontier.getFloor(lowest);
  double slack = getSlack(lowest);
  for (SectionId section = range.begin; section < range.end; ++section)
    if (frontier.getFloor(section) < floor ||
        (frontier.getFloor(section) == floor && getSlack(section) < slack)) {
      lowest = section;
      floor = frontier.getFloor(section);
      slack = getSlack(section);
    }
  return lowest;
}

SectionId Branching::findMostUrgent() {
  size_t depth = frontier.countPlaced();
  size_t next = progress[depth];
  for (; frontier.getLoad(agenda[next]) == 0; ++next)
    ++work;
  progress[depth + 1] = next;
  return agenda[next];
}

ItemId Branching::findBestAtFloor(SectionId section) {
  work += 10 + overlaps.members(section).size();
  ItemId best = -1;
  for (ItemId id : overlaps.members(section))
    if (frontier.getOpenRelease(id) == frontier.getFloor(section) &&
        (best < 0 || priorities[id] > priorities[best]))
      best = id;
  return best;
}

ItemId Branching::choose() {
  SectionId section = findMostUrgent();
  if (style.levelByLevel && agenda.size() <= mostSectionsToScan)
    return findBestAtFloor(
        findLowest({0, static_cast<SectionId>(agenda.size())}, section));
  for (;;) {
    ItemId id = findBestAtFloor(section);
    SectionId lowest = section;
    for (Range range : part.items[id].ranges)
      lowest = findLowest(range, lowest);
    if (std::exchange(section, lowest) == lowest)
      return id;
  }
}

} // namespace berth::solver
