// A portfolio of strategies.
//
// Invariant: a round's outcome is that of running its lanes in order, each from
// the progress at the round's start, up to the first that closes the gap.
// Threads only run later lanes ahead of time, so they cannot change the answer.

#include "Solver/Portfolio.h"

#include "Solver/FirstFit.h"
#include "Solver/Shelves.h"
#include "Solver/Urgency.h"

#include <atomic>
#include <limits>
#include <thread>

namespace berth::solver {
namespace {

/// Slices grow to the largest. Below `smallestSharedSlice`, starting threads
/// would take longer than the round.
constexpr Work smallestSlice = 5'000;
constexpr Work smallestSharedSlice = 100'000;
constexpr Work largestSlice = 500'000;

struct Recipe {
  decltype(&makeWholeStrategy) make;
  Aim aim;
  bool levelByLevel;
  Work sharesWithoutGaps, sharesWithGaps;
};

/// The exact strategies. Without gaps the max load can nearly always be
/// reached, and the task is to find the packing. With gaps it often cannot, and
/// cores both prove that and find what can.
constexpr Recipe recipes[] = {{makeWholeStrategy, Aim::LowerBound, false, 2, 2},
                              {makeCoreStrategy, Aim::LowerBound, true, 1, 3},
                              {makeCoreStrategy, Aim::LowerBound, true, 0, 2},
                              {makeCoreStrategy, Aim::Highest, true, 0, 2},
                              {makeWholeStrategy, Aim::LowerBound, true, 2, 0},
                              {makeWholeStrategy, Aim::Between, true, 2, 1},
                              {makeWholeStrategy, Aim::Between, false, 2, 0},
                              {makeWholeStrategy, Aim::Highest, false, 1, 1}};

/// Keeps first fit's time and the search's memory linear in the number of
/// ranges, beyond a few thousand items.
bool canAffordOverlaps(const Part &part) {
  int64_t limit = int64_t{1} << 23;
  for (const Item &item : part.items)
    limit += 64 * item.ranges.size();
  return Overlaps::countVisits(part) <= limit;
}

/// Runs tasks from 0 up, and returns how many there are up to and including the
/// first that returns true. Those after it may or may not have run.
template <typename Task>
size_t runUntilFirst(size_t count, size_t threads, Task task) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> needed = count;
  auto takeTasks = [&] {
    for (size_t i = next++; i < needed; i = next++)
      if (task(i)) {
        size_t seen = needed;
        while (i < seen && !needed.compare_exchange_weak(seen, i + 1))
          continue;
      }
  };
  std::vector<std::thread> workers;
  for (size_t i = 1; i < std::min(threads, count); ++i)
    workers.emplace_back(takeTasks);
  takeTasks();
  for (std::thread &worker : workers)
    worker.join();
  return needed;
}

} // namespace

Portfolio::Portfolio(const Part &part, Bytes lowerBound,
                     std::optional<Bytes> capacity, Rules rules,
                     Deadline deadline)
    : task{part, nullptr, rules, deadline},
      progress{lowerBound, {{}, std::numeric_limits<Bytes>::max()}, capacity} {
  packGreedily();
  if (progress.best.offsets.empty())
    progress.offer(shelveTheRest(part, part.getPins()));
}

void Portfolio::packGreedily() {
  const Part &part = task.part;
  Work uncharged = 0;
  if (!task.deadline.hasPassed() && canAffordOverlaps(part)) {
    task.overlaps = &overlaps.emplace(part);
    progress.offer(FirstFit(part, *overlaps)
                       .pack(orderBySize(part), uncharged, task.deadline));
    if (progress.isClosed() || part.hasGaps())
      return;
  }
  if (task.deadline.hasPassed())
    return;
  skyline.emplace(part);
  if (!task.deadline.hasPassed())
    progress.offer(skyline->pack(Urgency(part, {}).getOrder(uncharged),
                                 uncharged, task.deadline));
}

void Portfolio::addLanes() {
  const Part &part = task.part;
  bool gaps = part.hasGaps();
  for (uint64_t seed = 0; seed < std::size(recipes); ++seed) {
    const Recipe &recipe = recipes[seed];
    Work shares = gaps ? recipe.sharesWithGaps : recipe.sharesWithoutGaps;
    if (overlaps && shares > 0 &&
        (task.rules.cores || recipe.make != makeCoreStrategy))
      lanes.push_back(
          {recipe.make(task, recipe.aim, {seed, recipe.levelByLevel}), shares});
  }
  if (!skyline)
    skyline.emplace(part);
  for (uint64_t seed = 0; seed < (gaps && overlaps ? 1 : 3); ++seed)
    lanes.push_back({makeBoostStrategy(task, *skyline, seed), 1});
  // About enough for the search to place every item once.
  slice = std::min(largestSlice, smallestSlice + 100 * std::ssize(part.items));
}

Work Portfolio::runRound(Bytes lowerBound, Work budget, unsigned threads) {
  const Part &part = task.part;
  if (lanes.empty())
    addLanes();
  progress.raiseBound(lowerBound);
  // The search and first fit jump about, so on a large part they miss the
  // cache.
  Work price = overlaps ? std::min<Work>(3, 1 + part.items.size() / 30'000) : 1;
  Work shares = 0;
  for (const Lane &lane : lanes)
    shares += lane.shares;
  Work share = std::clamp<Work>(budget / price / shares, 1, slice);
  slice = std::min(largestSlice, slice + slice / 2);
  if (share < smallestSharedSlice)
    threads = 1;
  else if (threads == 0)
    threads = std::thread::hardware_concurrency();

  std::vector<Progress> outcomes(lanes.size(), progress);
  std::vector<Work> spent(lanes.size());
  size_t ran = runUntilFirst(lanes.size(), threads, [&](size_t i) {
    Work granted = lanes[i].allowance + share * lanes[i].shares;
    Work allowance = granted;
    while (allowance > 0 && !outcomes[i].isClosed() &&
           !task.deadline.hasPassed())
      lanes[i].strategy->step(outcomes[i], allowance);
    lanes[i].allowance = allowance;
    spent[i] = granted - allowance;
    return outcomes[i].isClosed();
  });

  Work work = 0;
  for (size_t i = 0; i < ran; ++i) {
    progress.raiseBound(outcomes[i].lowerBound);
    progress.offer(std::move(outcomes[i].best));
    work += price * spent[i];
  }
  if (progress.isClosed())
    lanes.clear();
  return work;
}

} // namespace berth::solver
