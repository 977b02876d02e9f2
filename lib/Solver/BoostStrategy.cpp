// Repeats the skyline packer, each time promoting what is live where it came
// out too high. It proves nothing, but its cost does not grow with the number
// of items live at once: a step is one pass of the packer.

#include "Solver/Luby.h"
#include "Solver/Skyline.h"
#include "Solver/Strategy.h"
#include "Solver/Urgency.h"

namespace berth::solver {
namespace {

struct BoostRecipe {
  Urgency::Recipe urgency;
  Fill fill = Fill::Strict;
};

/// Promoting sections spreads the waste evenly.
constexpr BoostRecipe levelling[] = {
    {{.squarings = 5, .roots = 6, .sectionBoost = 1}, Fill::Thrifty},
    {{.squarings = 6, .roots = 5, .sectionBoost = 1}, Fill::Thrifty},
    {{.squarings = -1, .roots = 8, .sectionBoost = 1}}};

/// Promoting items unties a knot by luck, and soon or never.
constexpr BoostRecipe untying[] = {
    {{.squarings = 3, .roots = 10, .itemBoost = 0.5}},
    {{.squarings = 3, .roots = 0, .itemBoost = 0.5}},
    {{.squarings = -1, .roots = 10, .itemBoost = 0.5}},
    {{.squarings = -1, .roots = 0, .itemBoost = 0.5}}};

class BoostStrategy final : public Strategy {
public:
  BoostStrategy(const Task &task, const Skyline &skyline, Promote promote,
                uint64_t seed, Packing start)
      : task(task), skyline(skyline), promote(promote), seed(seed),
        last(std::move(start)) {}

  void step(Progress &progress, Work &allowance) override {
    if (passesLeft-- == 0)
      restart();
    Work work = 0;
    if (!last.offsets.empty())
      urgency->learn(last, progress.getGoal(), work);
    last = skyline.pack(urgency->getOrder(work), work, task.deadline, fill);
    if (last.height < progress.best.height)
      progress.offer(last);
    allowance -= work;
  }

private:
  void restart() {
    std::span<const BoostRecipe> recipes = untying;
    if (promote == Promote::Sections)
      recipes = levelling;
    const BoostRecipe &recipe = recipes[(seed + restarts) % recipes.size()];
    urgency.emplace(task.part, recipe.urgency, seed << 24 | restarts);
    fill = recipe.fill;
    if (restarts++ > 0 || promote == Promote::Items)
      last = {};
    passesLeft = (promote == Promote::Sections ? 12 : 6) * luby(restarts) - 1;
  }

  Task task;
  const Skyline &skyline;
  Promote promote;
  uint64_t seed;
  uint64_t restarts = 0;
  int64_t passesLeft = 0;
  std::optional<Urgency> urgency;
  Fill fill = Fill::Strict;
  Packing last;
};

} // namespace

std::unique_ptr<Strategy> makeBoostStrategy(const Task &task,
                                            const Skyline &skyline,
                                            Promote promote, uint64_t seed,
                                            const Packing &start) {
  return std::make_unique<BoostStrategy>(task, skyline, promote, seed, start);
}

} // namespace berth::solver
