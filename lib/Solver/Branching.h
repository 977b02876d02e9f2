// Chooses which item the exact search places next.

#ifndef BERTH_SOLVER_BRANCHING_H
#define BERTH_SOLVER_BRANCHING_H

#include "Solver/Frontier.h"

#include <random>

namespace berth::solver {

/// What makes two searches of one part differ.
struct Style {
  uint64_t seed = 0;
  /// Fill the whole part level by level, instead of the tightest sections
  /// first. It scans every section at every step, so large parts ignore it.
  bool levelByLevel = false;
  /// Always prefer the longest lived, and restart less often. That wins on the
  /// hardest parts, but loses on some that other orders find easy.
  bool byLength = false;
};

class Branching {
public:
  Branching(const Part &part, const Overlaps &overlaps,
            const Frontier &frontier, Style style, Work &work);

  /// Moves on to other priorities. Nothing may be placed.
  void restart(Units newCeiling);

  /// Makes a section more urgent, because it overflowed.
  void blame(SectionId section) { weights[section] += 1; }

  /// An unplaced item that meets none with a lower release. There must be an
  /// unplaced item.
  ItemId choose();

private:
  using Priority = std::pair<double, double>;

  Priority drawPriority(ItemId id);
  double getSlack(SectionId section) const;
  SectionId findLowest(Range range, SectionId lowest);
  SectionId findMostUrgent();
  ItemId findBestAtFloor(SectionId section);

  const Part &part;
  const Overlaps &overlaps;
  const Frontier &frontier;
  Style style;
  Work &work;
  std::mt19937_64 random;
  Units ceiling = 0;
  uint64_t restarts = 0;

  /// For each item, the greatest load of its sections.
  std::vector<Units> peaks;
  std::vector<Priority> priorities;
  std::vector<double> weights;
  /// The sections, most urgent first.
  std::vector<SectionId> agenda;
  /// For each number of placed items, how much of the agenda was finished.
  std::vector<size_t> progress;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_BRANCHING_H
