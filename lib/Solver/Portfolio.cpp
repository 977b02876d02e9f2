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

constexpr int openingRounds = 16;
constexpr int favouredRounds = 8;
constexpr Work favourFactor = 3;

/// Numbers of items. The larger a part, the fewer searches it gets: they would
/// rarely finish, and each keeps a long trail.
constexpr size_t smallPart = 2000;
constexpr size_t largePart = 30'000;
constexpr size_t hugePart = 200'000;

struct Recipe {
  decltype(&makeWholeStrategy) make;
  Aim aim;
  bool levelByLevel, byLength;
  /// The shares without gaps, early and late, and with gaps.
  Work early, late, withGaps;
  size_t mostItems = largePart;
};

/// The exact strategies. Without gaps the max load can nearly always be
/// reached, and the task is to find the packing. With gaps it often cannot, and
/// cores both prove that and find what can.
constexpr Recipe recipes[] = {
    {makeWholeStrategy, Aim::LowerBound, false, false, 2, 1, 2, hugePart},
    {makeCoreStrategy, Aim::LowerBound, true, false, 1, 1, 3, SIZE_MAX},
    {makeCoreStrategy, Aim::LowerBound, true, false, 0, 0, 2, hugePart},
    {makeCoreStrategy, Aim::Highest, true, false, 0, 0, 2, hugePart},
    {makeWholeStrategy, Aim::LowerBound, true, true, 2, 2, 0},
    {makeWholeStrategy, Aim::Between, true, true, 2, 6, 1},
    {makeWholeStrategy, Aim::Between, false, true, 1, 4, 0},
    {makeWholeStrategy, Aim::Highest, false, false, 1, 1, 1}};

/// Keeps first fit's time and the search's memory linear in the number of
/// ranges, beyond a few thousand items.
bool canAffordOverlaps(const Part &part) {
  int64_t limit = int64_t{1} << 23;
  for (const Item &item : part.items)
    limit += 64 * item.ranges.size();
  return Overlaps::countVisits(part) <= limit;
}

/// Runs jobs from 0 up, and returns how many there are up to and including the
/// first that returns true. Those after it may or may not have run.
template <typename Job>
size_t runUntilFirst(size_t count, size_t threads, Job job) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> needed = count;
  auto takeJobs = [&] {
    for (size_t i = next++; i < needed; i = next++)
      if (job(i)) {
        size_t seen = needed;
        while (i < seen && !needed.compare_exchange_weak(seen, i + 1))
          continue;
      }
  };
  std::vector<std::thread> workers;
  for (size_t i = 1; i < std::min(threads, count); ++i)
    workers.emplace_back(takeJobs);
  takeJobs();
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
  // The quicker one goes first.
  bool gaps = part.hasGaps();
  if (!gaps && part.items.size() > largePart) {
    packBySkyline();
    packByFirstFit();
  } else {
    packByFirstFit();
    if (!gaps || !overlaps)
      packBySkyline();
  }
  if (progress.best.offsets.empty())
    progress.offer(shelveTheRest(part, part.getPins()));
}

/// Even a part that cannot fit gets one packing worth reporting.
bool Portfolio::wantsGreedy() const {
  return (progress.best.offsets.empty() || !progress.isClosed()) &&
         !task.deadline.hasPassed();
}

void Portfolio::packByFirstFit() {
  if (!wantsGreedy() || !canAffordOverlaps(task.part))
    return;
  Work uncharged = 0;
  task.overlaps = &overlaps.emplace(task.part);
  progress.offer(FirstFit(task.part, *overlaps)
                     .pack(orderBySize(task.part), uncharged, task.deadline));
}

void Portfolio::packBySkyline() {
  if (!wantsGreedy())
    return;
  Work uncharged = 0;
  skyline.emplace(task.part);
  if (!task.deadline.hasPassed())
    progress.offer(skyline->pack(Urgency(task.part, {}).getOrder(uncharged),
                                 uncharged, task.deadline));
}

void Portfolio::addLanes() {
  const Part &part = task.part;
  size_t count = part.items.size();
  // A huge part may get only the opening round, and if it merges at all, that
  // is its best hope.
  if (task.rules.merges)
    lanes.push_back({makeMergeStrategy(task), count > hugePart ? 8 : 2, 8});
  bool gaps = part.hasGaps();
  for (uint64_t seed = 0; overlaps && seed < std::size(recipes); ++seed) {
    const Recipe &recipe = recipes[seed];
    Work early = gaps ? recipe.withGaps : recipe.early;
    Style style{seed, recipe.levelByLevel, recipe.byLength};
    if (early > 0 && count <= recipe.mostItems &&
        (task.rules.cores || recipe.make != makeCoreStrategy))
      lanes.push_back({recipe.make(task, recipe.aim, style), early,
                       gaps ? early : recipe.late});
  }

  // The skyline is the best hope for a large part, and a poor one for a small.
  if (!skyline)
    skyline.emplace(part);
  bool promising = count > smallPart && !(gaps && overlaps);
  auto addBoost = [&](Promote promote, uint64_t seed) {
    Work shares = promising ? 4 : 1;
    lanes.push_back(
        {makeBoostStrategy(task, *skyline, promote, seed, progress.best),
         shares, shares});
  };
  if (promising)
    addBoost(Promote::Sections, 0);
  addBoost(count > hugePart ? Promote::Sections : Promote::Items, 1);
  if (promising && count <= hugePart)
    addBoost(Promote::Items, 0);
  // About enough for the search to place every item once, but at most one
  // pass of the skyline on a huge part, so that its lanes take turns.
  slice = smallestSlice + (count > hugePart ? 50 : 100) * count;
}

Work Portfolio::getShares(const Lane &lane) const {
  if (rounds < openingRounds)
    return lane.early;
  return lane.late * (lane.favour > 0 ? favourFactor : 1);
}

/// Returns the work done.
Work Portfolio::runLane(Lane &lane, Work share, Progress &outcome) const {
  Work granted = lane.allowance + share * getShares(lane);
  lane.allowance = granted;
  while (lane.allowance > 0 && !outcome.isClosed() &&
         !lane.strategy->isSpent() && !task.deadline.hasPassed())
    lane.strategy->step(outcome, lane.allowance);
  return granted - lane.allowance;
}

Work Portfolio::runRound(Bytes lowerBound, Work budget, unsigned threads) {
  progress.raiseBound(lowerBound);
  if (progress.isClosed())
    return 0;
  if (lanes.empty())
    addLanes();
  // On a large part, every strategy misses the cache.
  Work price = std::min<Work>(3, 1 + task.part.items.size() / 50'000);
  Work shares = 0;
  for (const Lane &lane : lanes)
    shares += getShares(lane);
  // Any less, and it would take too many rounds to pay off one step's debt.
  Work least = task.part.items.size();
  Work share = std::clamp<Work>(budget / price / shares, least, slice);
  slice = std::max(slice, std::min(largestSlice, slice + slice / 2));
  if (share < smallestSharedSlice)
    threads = 1;
  else if (threads == 0)
    threads = std::thread::hardware_concurrency();

  const Progress before{
      progress.lowerBound, {{}, progress.best.height}, progress.capacity};
  std::vector<Progress> outcomes(lanes.size(), before);
  std::vector<Work> spent(lanes.size());
  size_t ran = runUntilFirst(lanes.size(), threads, [&](size_t i) {
    spent[i] = runLane(lanes[i], share, outcomes[i]);
    return outcomes[i].isClosed();
  });

  Work work = 0;
  for (size_t i = 0; i < ran; ++i) {
    bool improved = outcomes[i].best.height < before.best.height;
    lanes[i].favour =
        improved ? favouredRounds : std::max(lanes[i].favour - 1, 0);
    progress.raiseBound(outcomes[i].lowerBound);
    progress.offer(std::move(outcomes[i].best));
    work += price * spent[i];
  }
  rounds = std::min(rounds + 1, openingRounds);
  std::erase_if(lanes, [&](const Lane &lane) {
    return progress.isClosed() || lane.strategy->isSpent();
  });
  return work;
}

} // namespace berth::solver
