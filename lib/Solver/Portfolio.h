// Everything that is tried on one part: greedy packings, then rounds in which
// several strategies work side by side.

#ifndef BERTH_SOLVER_PORTFOLIO_H
#define BERTH_SOLVER_PORTFOLIO_H

#include "Solver/Skyline.h"
#include "Solver/Strategy.h"

namespace berth::solver {

class Portfolio {
public:
  /// Packs the part greedily, stopping early at the bound or the capacity.
  Portfolio(const Part &part, Bytes lowerBound, std::optional<Bytes> capacity,
            Rules rules, Deadline deadline);
  Portfolio(const Portfolio &) = delete;
  Portfolio &operator=(const Portfolio &) = delete;

  const Part &getPart() const { return task.part; }
  const Progress &getProgress() const { return progress; }

  /// Runs one round, of about `budget` at most, and returns its work.
  Work runRound(Bytes lowerBound, Work budget, unsigned threads);

private:
  struct Lane {
    std::unique_ptr<Strategy> strategy;
    /// How many slices of work it gets in each round: in the opening, which is
    /// all that most parts need, and after it.
    Work early = 1;
    Work late = 1;
    /// For how many more rounds it gets extra, because it improved on the best.
    int favour = 0;
    /// Negative after a step that overran.
    Work allowance = 0;
  };

  bool wantsGreedy() const;
  void packByFirstFit();
  void packBySkyline();
  void addLanes();
  Work getShares(const Lane &lane) const;
  Work runLane(Lane &lane, Work share, Progress &outcome) const;

  Task task;
  std::optional<Overlaps> overlaps;
  std::optional<Skyline> skyline;
  Progress progress;
  std::vector<Lane> lanes;
  Work slice = 0;
  int rounds = 0;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_PORTFOLIO_H
