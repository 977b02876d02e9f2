// Repeats the skyline packer, each time promoting the items that are live where
// it came out too high. It proves nothing, but its cost does not grow with the
// number of items live at once: a step is one pass of the packer.

#include "Solver/Skyline.h"
#include "Solver/Strategy.h"
#include "Solver/Urgency.h"

namespace berth::solver {
namespace {

/// By load, by lifetime and by area.
constexpr Urgency::Recipe recipes[] = {
    {.squarings = 5, .roots = 6, .sectionBoost = 0.6, .itemBoost = 0},
    {.squarings = -1, .roots = 10, .sectionBoost = 0, .itemBoost = 0.5},
    {.squarings = -1, .roots = 0, .sectionBoost = 0, .itemBoost = 0.5}};

class BoostStrategy final : public Strategy {
public:
  BoostStrategy(const Task &task, const Skyline &skyline, uint64_t seed)
      : task(task), skyline(skyline), seed(seed) {}

  void step(Progress &progress, Work &allowance) override {
    if (!urgency)
      urgency.emplace(task.part, recipes[seed % std::size(recipes)], seed);
    Work work = 0;
    Packing packing =
        skyline.pack(urgency->getOrder(work), work, task.deadline);
    if (!task.deadline.hasPassed())
      urgency->learn(packing, progress.getGoal(), work);
    progress.offer(std::move(packing));
    allowance -= work;
  }

private:
  Task task;
  const Skyline &skyline;
  uint64_t seed;
  std::optional<Urgency> urgency;
};

} // namespace

std::unique_ptr<Strategy>
makeBoostStrategy(const Task &task, const Skyline &skyline, uint64_t seed) {
  return std::make_unique<BoostStrategy>(task, skyline, seed);
}

} // namespace berth::solver
