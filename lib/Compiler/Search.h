// The search for the settings of a compile: the checkpoints, the shrinker's
// goal and the staging capacity.
//
// Each step knows only its own measure: the shrinker a max load, staging its
// own buffers, a tape its slots. Only placement gives the real sizes. So the
// search evaluates whole settings, reads the sizes, and corrects one setting at
// a time, the last step's first. Each correction is tried a bounded number of
// times.

#ifndef BERTH_COMPILER_SEARCH_H
#define BERTH_COMPILER_SEARCH_H

#include "Compiler/Evaluator.h"

namespace berth {

class SettingsSearch {
public:
  /// A trial that several steps of the search may hold.
  using SharedTrial = std::shared_ptr<SearchTrial>;

  SettingsSearch(Evaluator &evaluator, const CompileOptions &options)
      : evaluator(evaluator), options(options) {}

  /// Returns the best trial. It misses the budget if all trials do, and is a
  /// failed one if a step cannot be done.
  SharedTrial run();

  /// Fills `curve` with the trades of memory for time that have the checkpoints
  /// of `chosen`. Returns a trial that failed, or else null.
  SharedTrial traceCurve(const SearchTrial &chosen,
                         std::vector<CurvePoint> &curve);

  /// Whether `trial` has a plan, and that is within the budget if there is one.
  bool meetsBudget(const SearchTrial &trial) const;

private:
  // Each of these returns a failed trial as soon as it meets one.
  SharedTrial bestWith(unsigned count);
  SharedTrial smallestAt(OptLevel level);
  SharedTrial fastestWithinBudget();
  SharedTrial smallestAtAnyCost(const SharedTrial &smallest);
  SharedTrial tryGoal(const std::optional<ShrinkGoal> &goal);
  SearchTrial fitScratchpad(SearchSettings settings);

  void setCheckpoints(unsigned count);

  Evaluator &evaluator;
  const CompileOptions &options;
  unsigned checkpoints = 0;
  /// The trials with these checkpoints whose goals have no target load. The
  /// search for a budget comes back to them.
  std::vector<SharedTrial> known;
};

} // namespace berth

#endif // BERTH_COMPILER_SEARCH_H
