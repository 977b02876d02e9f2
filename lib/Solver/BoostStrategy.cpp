// Repeats the skyline packer, each time promoting what is live where it came
// out too high. It proves nothing, but its cost does not grow with the number
// of items live at once: a step is one pass of the packer.

#include "Solver/Luby.h"
#include "Solver/Skyline.h"
#include "Solver/Strategy.h"
#include "Solver/Urgency.h"

namespace berth::solver {
namespace {

/// Promoting sections spreads the waste evenly, and gains little by little.
constexpr Urgency::Recipe levelling[] = {
    {.squarings = 5, .roots = 5, .sectionBoost = 1},
    {.squarings = 4, .roots = 4, .sectionBoost = 2}};

/// Promoting items unties a knot by luck, and soon or never, so it restarts.
constexpr Urgency::Recipe untying[] = {
    {.squarings = 3, .roots = 10, .itemBoost = 0.5},
    {.squarings = 3, .roots = 0, .itemBoost = 0.5},
    {.squarings = -1, .roots = 10, .itemBoost = 0.5},
    {.squarings = -1, .roots = 0, .itemBoost = 0.5}};

class BoostStrategy final : public Strategy {
public:
  BoostStrategy(const Task &task, const Skyline &skyline, Promote promote,
                uint64_t seed)
      : task(task), skyline(skyline), promote(promote), seed(seed) {}

  void step(Progress &progress, Work &allowance) override {
    if (passesLeft-- == 0)
      restart();
    Work work = 0;
    if (!last.offsets.empty())
      urgency->learn(last, progress.getGoal(), work);
    last = skyline.pack(urgency->getOrder(work), work, task.deadline);
    if (last.height < progress.best.height)
      progress.offer(last);
    allowance -= work;
  }

private:
  void restart() {
    bool sections = promote == Promote::Sections;
    uint64_t turn = seed + restarts++;
    urgency.emplace(task.part,
                    sections ? levelling[turn % std::size(levelling)]
                             : untying[turn % std::size(untying)],
                    seed << 24 | restarts);
    passesLeft = (sections ? 32 : 6) * luby(restarts) - 1;
    last = {};
  }

  Task task;
  const Skyline &skyline;
  Promote promote;
  uint64_t seed;
  uint64_t restarts = 0;
  int64_t passesLeft = 0;
  std::optional<Urgency> urgency;
  Packing last;
};

} // namespace

std::unique_ptr<Strategy> makeBoostStrategy(const Task &task,
                                            const Skyline &skyline,
                                            Promote promote, uint64_t seed) {
  return std::make_unique<BoostStrategy>(task, skyline, promote, seed);
}

} // namespace berth::solver
