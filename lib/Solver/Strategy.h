// A strategy is one way to narrow the gap between a part's best packing and
// the lower bound. It works in slices, and shares nothing while it does.

#ifndef BERTH_SOLVER_STRATEGY_H
#define BERTH_SOLVER_STRATEGY_H

#include "Solver/Branching.h"
#include "Solver/Deadline.h"
#include "Solver/Rules.h"

#include <memory>

namespace berth::solver {

class Skyline;

/// What is known about a part.
struct Progress {
  /// No packing of the whole problem is lower, so no part needs to be.
  Bytes lowerBound = 0;
  /// A strategy sees only the height of the packings that others found.
  Packing best;
  /// If there is one, all that matters is whether the part fits within it.
  std::optional<Bytes> capacity = std::nullopt;

  /// The height at which there is no need to go on.
  Bytes getGoal() const { return std::max(lowerBound, capacity.value_or(0)); }
  /// The greatest height that is still worth a search.
  Bytes getHighest() const { return capacity.value_or(best.height - 1); }
  bool isClosed() const {
    return best.height <= getGoal() || lowerBound > getHighest();
  }
  void offer(Packing packing) {
    if (packing.height < best.height)
      best = std::move(packing);
  }
  void raiseBound(Bytes bound) { lowerBound = std::max(lowerBound, bound); }
};

class Strategy {
public:
  virtual ~Strategy() = default;

  /// Does one step, and takes its work from `allowance`, which is positive. A
  /// step that only the deadline can interrupt leaves a debt. `progress` is not
  /// closed, and is at least as good as after the last step.
  virtual void step(Progress &progress, Work &allowance) = 0;

  /// Whether it has nothing left to try.
  virtual bool isSpent() const { return false; }
};

/// What all strategies for one part work from.
struct Task {
  const Part &part;
  /// Null if they would be too large, which rules out the exact strategies.
  const Overlaps *overlaps = nullptr;
  Rules rules = {};
  Deadline deadline = {};
};

/// The capacity that an exact strategy tries.
enum class Aim {
  /// A tight capacity prunes best, and success ends the solve.
  LowerBound,
  /// Long strides while they succeed, and shorter ones while they stall.
  Between,
  /// The highest that is of use: failure ends the solve.
  Highest
};

enum class Promote { Sections, Items };

/// Repeats the skyline packer, promoting what is live where it came out too
/// high. Sections are first promoted by what `start` shows.
std::unique_ptr<Strategy> makeBoostStrategy(const Task &task,
                                            const Skyline &skyline,
                                            Promote promote, uint64_t seed,
                                            const Packing &start);

/// Packs the part with its items merged.
std::unique_ptr<Strategy> makeMergeStrategy(const Task &task);

/// Searches the whole part.
std::unique_ptr<Strategy> makeWholeStrategy(const Task &task, Aim aim,
                                            Style style);

/// Searches a growing core, and leaves the other items to first fit. It does
/// not aim between.
std::unique_ptr<Strategy> makeCoreStrategy(const Task &task, Aim aim,
                                           Style style);

} // namespace berth::solver

#endif // BERTH_SOLVER_STRATEGY_H
