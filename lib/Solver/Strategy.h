// A strategy is one way to narrow the gap between a part's best packing and
// the lower bound. It works in slices, and shares nothing while it does.

#ifndef BERTH_SOLVER_STRATEGY_H
#define BERTH_SOLVER_STRATEGY_H

#include "Solver/Branching.h"

#include <memory>

namespace berth::solver {

/// What is known about a part.
struct Progress {
  /// No packing of the whole problem is lower, so no part needs to be.
  Bytes lowerBound = 0;
  Packing best;

  bool isClosed() const { return best.height <= lowerBound; }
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
  /// step that cannot be interrupted leaves a debt. `progress` is not closed,
  /// and is at least as good as after the last step.
  virtual void step(Progress &progress, Work &allowance) = 0;
};

/// The capacity that an exact strategy tries.
enum class Aim {
  /// A tight capacity prunes best, and success ends the solve.
  LowerBound,
  /// Long strides while they succeed, and shorter ones while they stall.
  Between,
  /// Just under the best packing: failure proves that one the least.
  BelowBest
};

/// Repeats the skyline packer, promoting the items where it came out too high.
std::unique_ptr<Strategy> makeBoostStrategy(const Part &part, uint64_t seed);

/// Searches the whole part.
std::unique_ptr<Strategy> makeWholeStrategy(const Part &part,
                                            const Overlaps &overlaps, Aim aim,
                                            Rules rules, Style style);

/// Searches a growing core, and leaves the other items to first fit. Aims at
/// the lower bound or below the best.
std::unique_ptr<Strategy> makeCoreStrategy(const Part &part,
                                           const Overlaps &overlaps, Aim aim,
                                           Rules rules, Style style);

} // namespace berth::solver

#endif // BERTH_SOLVER_STRATEGY_H
