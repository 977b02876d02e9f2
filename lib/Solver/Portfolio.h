// Everything that is tried on one part: greedy packings, then rounds in which
// several strategies work side by side.

#ifndef BERTH_SOLVER_PORTFOLIO_H
#define BERTH_SOLVER_PORTFOLIO_H

#include "Solver/Strategy.h"

namespace berth::solver {

class Portfolio {
public:
  /// Packs the part greedily, stopping early at `lowerBound`.
  Portfolio(const Part &part, Bytes lowerBound);
  Portfolio(const Portfolio &) = delete;
  Portfolio &operator=(const Portfolio &) = delete;

  const Progress &getProgress() const { return progress; }

  /// Runs one round, of about `budget` at most, and returns its work. The best
  /// packing must be above `lowerBound`.
  Work runRound(Bytes lowerBound, Work budget, const Options &options);

private:
  struct Lane {
    std::unique_ptr<Strategy> strategy;
    /// How many slices of work it gets in each round.
    Work shares = 1;
    /// Negative after a step that overran.
    Work allowance = 0;
  };

  void addLanes(Rules rules);

  const Part &part;
  /// Absent if it would be too large, which rules out all but the skyline.
  std::optional<Overlaps> overlaps;
  Progress progress;
  std::vector<Lane> lanes;
  Work slice = 0;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_PORTFOLIO_H
