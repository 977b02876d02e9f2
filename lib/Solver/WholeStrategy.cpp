// Drives the exact search of a whole part from one capacity to the next.

#include "Solver/FirstFit.h"
#include "Solver/Search.h"
#include "Solver/Strategy.h"

namespace berth::solver {
namespace {

class WholeStrategy final : public Strategy {
public:
  WholeStrategy(const Part &part, const Overlaps &overlaps, Aim aim,
                Rules rules, Style style)
      : part(part), overlaps(overlaps), aim(aim), rules(rules), style(style) {}

  void step(Progress &progress, Work &allowance) override {
    Bytes capacity = chooseCapacity(progress);
    Work work = 2 * part.items.size();
    if (!search || capacity > search->getCapacity()) {
      search.emplace(part, overlaps, capacity, rules, style);
      ++style.seed;
    } else if (capacity < search->getCapacity()) {
      search->lowerCapacity(capacity);
    }

    Work before = allowance;
    switch (search->run(allowance)) {
    case Verdict::Fits:
      progress.offer(
          FirstFit(part, overlaps).compact(search->getOffsets(), work));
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
    Bytes highest = progress.best.height - 1;
    if (aim == Aim::LowerBound)
      return progress.lowerBound;
    if (aim == Aim::BelowBest)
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

  const Part &part;
  const Overlaps &overlaps;
  Aim aim;
  Rules rules;
  Style style;
  std::optional<Search> search;
  /// For `Aim::Between`: the stride is the gap halved this often, and changes
  /// when the work since the last verdict passes the patience.
  int halvings = 1;
  Work stalled = 0;
  Work patience = 4'000'000;
};

} // namespace

std::unique_ptr<Strategy> makeWholeStrategy(const Part &part,
                                            const Overlaps &overlaps, Aim aim,
                                            Rules rules, Style style) {
  return std::make_unique<WholeStrategy>(part, overlaps, aim, rules, style);
}

} // namespace berth::solver
