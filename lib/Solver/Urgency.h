// The order in which the skyline prefers items: by length of life, where a
// section counts for more the less room it has to waste.

#ifndef BERTH_SOLVER_URGENCY_H
#define BERTH_SOLVER_URGENCY_H

#include "Solver/Part.h"

#include <random>

namespace berth::solver {

class Urgency {
public:
  struct Recipe {
    /// A section's weight starts as its share of the max load, squared this
    /// often. Negative for equal weights.
    int squarings = 5;
    /// An item's size counts by its square root, taken this often.
    int roots = 6;
    /// How strongly `learn` promotes the sections that came out too high,
    double sectionBoost = 0;
    /// and at random the items that are live there.
    double itemBoost = 0;
  };

  Urgency(const Part &part, Recipe recipe, uint64_t seed = 0);

  std::vector<ItemId> getOrder(Work &work) const;

  /// Takes note of where a packing is above the goal.
  void learn(const Packing &packing, Bytes goal, Work &work);

private:
  std::vector<Bytes> findTops(const Packing &packing) const;
  void boostSections(std::span<const Bytes> tops, Bytes goal, Bytes height);
  void boostItems(std::span<const Bytes> tops, Bytes goal);

  const Part &part;
  Recipe recipe;
  std::mt19937_64 random;
  std::vector<double> sectionWeights, itemWeights;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_URGENCY_H
