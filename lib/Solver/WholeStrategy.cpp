// Drives the exact search of a whole part from one capacity to the next.

#include "Solver/FirstFit.h"
#include "Solver/Search.h"
#include "Solver/Strategy.h"

namespace berth::solver {
namespace {

class WholeStrategy final : public Strategy {
public:
  WholeStrategy(const Task &task, Aim aim, Style style)
      : task(task), part(task.part), aim(aim), style(style) {}

  void step(Progress &progress, Work &allowance) override {
    Bytes capacity = chooseCapacity(progress);
    Work work = 2 * part.items.size();
    if (!search || capacity > search->getCapacity()) {
      search.emplace(part, *task.overlaps, capacity, task.rules, style);
      ++style.seed;
    } else if (capacity < search->getCapacity()) {
      search->lowerCapacity(capacity);
    }

    Work before = allowance;
    switch (search->run(allowance)) {
    case Verdict::Fits:
      progress.offer(FirstFit(part, *task.overlaps)
                         .compact(search->getOffsets(), work, task.deadline));
      halvings = std::max(halvings - 1, 1);
      stalled = 0;
      break;
    case Verdict::DoesNotFit:
      progress.raiseBound(findHeightAbove(part, capacity));
      stalled = 0;
      break;
    case Verdict::Undecided:
      stalled += before - allowance;
      break;
    }
    allowance -= work;
  }

private:
  Bytes chooseCapacity(const Progress &progress) {
    Bytes highest = progress.getHighest();
    if (aim == Aim::LowerBound)
      return progress.lowerBound;
    if (aim == Aim::Highest)
      return highest;

    if (stalled > patience) {
      stalled = 0;
      patience += patience / 2;
      halvings = halvings % mostHalvings + 1;
    } else if (search && search->getCapacity() >= progress.lowerBound &&
               search->getCapacity() <= highest) {
      return search->getCapacity();
    }
    return highest - ((highest - progress.lowerBound) >> halvings);
  }

  static constexpr int mostHalvings = 4;

  Task task;
  const Part &part;
  Aim aim;
  Style style;
  std::optional<Search> search;
  /// For `Aim::Between`: the stride is the gap halved this often, and changes
  /// when the work since the last verdict passes the patience.
  int halvings = 1;
  Work stalled = 0;
  Work patience = 10'000'000;
};

} // namespace

std::unique_ptr<Strategy> makeWholeStrategy(const Task &task, Aim aim,
                                            Style style) {
  return std::make_unique<WholeStrategy>(task, aim, style);
}

} // namespace berth::solver
