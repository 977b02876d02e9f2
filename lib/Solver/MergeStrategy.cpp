// Runs a portfolio of its own on the part with its items merged. Its packings
// carry over, but its bounds do not.

#include "Solver/Merging.h"
#include "Solver/Portfolio.h"

namespace berth::solver {
namespace {

class MergeStrategy final : public Strategy {
public:
  explicit MergeStrategy(const Task &task) : task(task) {}

  void step(Progress &progress, Work &allowance) override {
    if (portfolio)
      allowance -= portfolio->runRound(progress.lowerBound, allowance, 1);
    else
      allowance -= start(progress);
    if (!portfolio)
      return;
    const Progress &inner = portfolio->getProgress();
    if (inner.best.height < progress.best.height)
      progress.offer(merging->expand(inner.best));
    spent = inner.isClosed() || inner.lowerBound > progress.getHighest();
  }

  bool isSpent() const override { return spent; }

private:
  /// Merging is free, like the first greedy packings. Otherwise it would use up
  /// the first round, which may be all that a large part gets.
  Work start(const Progress &progress) {
    merging.emplace(task.part, task.deadline);
    // Otherwise it would only repeat what the other strategies do.
    spent = 3 * merging->countBlocks() > 2 * task.part.items.size();
    if (spent)
      return 0;
    merged = merging->makePart();
    Rules rules = task.rules;
    rules.merges = false;
    portfolio.emplace(merged,
                      std::max(progress.lowerBound, boundByLoad(merged)),
                      progress.capacity, rules, task.deadline);
    return 500 * merged.items.size();
  }

  Task task;
  std::optional<Merging> merging;
  Part merged;
  std::optional<Portfolio> portfolio;
  bool spent = false;
};

} // namespace

std::unique_ptr<Strategy> makeMergeStrategy(const Task &task) {
  return std::make_unique<MergeStrategy>(task);
}

} // namespace berth::solver
