// The best item for a valley is then the one that leaves the least weight
// uncovered, so holes go where there is room for them.
//
// Only arithmetic that IEEE 754 rounds exactly is used, so the order is the
// same on every machine. Cost: linear in the ranges and sections.

#include "Solver/Urgency.h"

#include <cmath>
#include <numeric>

namespace berth::solver {

/// Rescales `weights`, so that any number of passes neither overflows nor
/// underflows.
static void normalize(std::vector<double> &weights, double least) {
  double scale = 1 / std::ranges::max(weights);
  for (double &weight : weights)
    weight = std::max(weight * scale, least);
}

/// Lighter sections would be lost in the sum of a million others.
constexpr double lightestSection = 1e-7;
constexpr double lightestItem = 1e-100;

Urgency::Urgency(const Part &part, Recipe recipe, uint64_t seed)
    : part(part), recipe(recipe), random(seed),
      sectionWeights(part.loads.size(), 1), itemWeights(part.items.size()) {
  if (recipe.squarings >= 0) {
    sectionWeights.assign(part.loads.begin(), part.loads.end());
    normalize(sectionWeights, lightestSection);
  }
  for (int i = 0; i < recipe.squarings; ++i)
    for (double &weight : sectionWeights)
      weight = std::max(weight * weight, lightestSection);
  std::ranges::transform(part.items, itemWeights.begin(), &Item::size);
  for (int i = 0; i < recipe.roots; ++i)
    for (double &weight : itemWeights)
      weight = std::sqrt(weight);
}

std::vector<ItemId> Urgency::getOrder(Work &work) const {
  std::vector<double> before(sectionWeights.size() + 1);
  std::partial_sum(sectionWeights.begin(), sectionWeights.end(),
                   before.begin() + 1);
  work += 25 * part.items.size();
  return sortItems(part, [&](ItemId id) {
    double length = 0;
    // The skyline knows a buffer by its first piece.
    for (ItemId piece = id; piece < part.getPieces(id).end; ++piece)
      for (auto [begin, end] : part.items[piece].ranges)
        length += before[end] - before[begin];
    return length * itemWeights[id];
  });
}

/// The height that each section needs: a segment tree, written range by range
/// and then pushed down.
std::vector<Bytes> Urgency::findTops(const Packing &packing) const {
  size_t count = part.loads.size();
  std::vector<Bytes> tree(2 * count);
  for (ItemId id = 0; id < std::ssize(part.items); ++id) {
    Bytes top = part.getTop(id, packing.offsets[id]);
    for (Range range : part.items[id].ranges)
      for (size_t left = count + range.begin, right = count + range.end;
           left < right; left = (left + 1) / 2, right /= 2) {
        tree[left] = std::max(tree[left], left % 2 == 1 ? top : 0);
        tree[right - 1] = std::max(tree[right - 1], right % 2 == 1 ? top : 0);
      }
  }
  for (size_t node = 2; node < tree.size(); ++node)
    tree[node] = std::max(tree[node], tree[node / 2]);
  return {tree.begin() + count, tree.end()};
}

void Urgency::boostSections(std::span<const Bytes> tops, Bytes goal,
                            Bytes height) {
  // If even the average of the heavy sections is above the goal, the most that
  // can be had is to level them.
  double weighted = 0;
  double total = 0;
  for (size_t section = 0; section < tops.size(); ++section) {
    weighted += sectionWeights[section] * tops[section];
    total += sectionWeights[section];
  }
  double middle = std::max<double>(goal, weighted / total);
  double scale = recipe.sectionBoost / (std::max(height - middle, 0.0) + 1);
  for (size_t section = 0; section < tops.size(); ++section) {
    double excess = (tops[section] - middle) * scale;
    sectionWeights[section] *=
        excess > 0 ? 1 + excess
                   : 1 / (1 + std::min(-excess, recipe.sectionBoost));
  }
  normalize(sectionWeights, lightestSection);
}

void Urgency::boostItems(std::span<const Bytes> tops, Bytes goal) {
  std::vector<SectionId> hotBefore(tops.size() + 1);
  for (size_t section = 0; section < tops.size(); ++section)
    hotBefore[section + 1] = hotBefore[section] + (tops[section] > goal);
  for (size_t id = 0; id < itemWeights.size(); ++id)
    if (std::ranges::any_of(part.items[id].ranges, [&](Range range) {
          return hotBefore[range.end] > hotBefore[range.begin];
        }))
      itemWeights[id] *= 1 + recipe.itemBoost * (random() % 1024) / 1024;
  normalize(itemWeights, lightestItem);
}

void Urgency::learn(const Packing &packing, Bytes goal, Work &work) {
  work += 40 * part.items.size();
  std::vector<Bytes> tops = findTops(packing);
  if (recipe.sectionBoost > 0)
    boostSections(tops, goal, packing.height);
  if (recipe.itemBoost > 0)
    boostItems(tops, goal);
}

} // namespace berth::solver
