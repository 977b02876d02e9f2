// Nogoods are found again by watching one bound of each.
//
// Invariant: a nogood watches a bound that the releases do not meet. Undoing
// only lowers releases, so it costs nothing; a raise costs a scan of each
// nogood whose watched bound it meets.

#include "Solver/Nogoods.h"

namespace berth::solver {

void Conflict::cap(ItemId id, Units level) {
  caps.push_back({id, std::min(level, takeCap(id).value_or(level))});
}

std::optional<Units> Conflict::takeCap(ItemId id) {
  auto found = std::ranges::find(caps, id, &OffsetBound::item);
  if (found == caps.end())
    return std::nullopt;
  Units level = found->level;
  caps.erase(found);
  return level;
}

void Conflict::appendTo(std::vector<OffsetBound> &bounds) const {
  for (ItemId id : items)
    if (levels[id] > 0)
      bounds.push_back({id, levels[id]});
}

void Conflict::clear() {
  for (ItemId id : items) {
    levels[id] = 0;
    listed[id] = false;
  }
  items.clear();
  caps.clear();
}

void Nogoods::add(const Conflict &conflict, ItemId unmet) {
  watches[unmet].push_back({conflict.getLevel(unmet), nogoods.size()});
  nogoods.push_back({{}, ++added});
  conflict.appendTo(nogoods.back().bounds);
  work += 40 + 2 * nogoods.back().bounds.size();
}

bool Nogoods::watchUnmetBound(size_t nogood, std::span<const Units> releases) {
  std::vector<OffsetBound> &bounds = nogoods[nogood].bounds;
  size_t i = 0;
  while (i < bounds.size() && releases[bounds[i].item] >= bounds[i].level)
    ++i;
  work += 16 + i;
  if (i == bounds.size())
    return false;
  watches[bounds[i].item].push_back({bounds[i].level, nogood});
  // Bounds that are often unmet drift to the front.
  std::swap(bounds[i], bounds[i / 2]);
  return true;
}

std::span<const OffsetBound> Nogoods::findMet(ItemId raised,
                                              std::span<const Units> releases) {
  std::vector<Watch> &list = watches[raised];
  work += list.size();
  for (size_t i = 0; i < list.size();) {
    if (list[i].level > releases[raised]) {
      ++i;
    } else if (watchUnmetBound(list[i].nogood, releases)) {
      list[i] = list.back();
      list.pop_back();
    } else {
      Nogood &met = nogoods[list[i].nogood];
      met.lastUsed = added;
      return met.bounds;
    }
  }
  return {};
}

void Nogoods::forgetSome(std::span<const Units> releases) {
  constexpr size_t kept = 2000;
  constexpr int64_t agePerBound = 50;
  if (nogoods.size() < 2 * kept)
    return;
  std::vector<std::pair<int64_t, size_t>> ranking;
  ranking.reserve(nogoods.size());
  for (const Nogood &nogood : nogoods)
    ranking.emplace_back(agePerBound * std::ssize(nogood.bounds) -
                             nogood.lastUsed,
                         ranking.size());
  std::ranges::sort(ranking);
  work += 40 * ranking.size();

  std::vector<Nogood> all = std::exchange(nogoods, {});
  for (std::vector<Watch> &list : watches)
    list.clear();
  for (size_t i = 0; i < kept; ++i) {
    nogoods.push_back(std::move(all[ranking[i].second]));
    watchUnmetBound(i, releases);
  }
}

} // namespace berth::solver
