#include "Compiler/Search.h"

#include "Compiler/Budget.h"
#include "Compiler/Scratchpad.h"
#include "Conversion/Tapes/Tape.h"
#include "Schedule/Objective.h"
#include "Transforms/AffineStaging/StageNestsPass.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-search"

using namespace mlir;
using namespace berth;

using SharedTrial = SettingsSearch::SharedTrial;

/// How often a target load or a staging capacity is lowered.
constexpr int maxCorrections = 6;
/// The part of its arena that one point of the curve aims below the last.
constexpr double curveStep = 0.3;

/// The goal that every program meets, and so gives the fastest one.
constexpr ShrinkGoal fastestGoal{EntrySlowdown::Negligible, INT64_MAX};

static int64_t arenaAndResultBytes(const FunctionPlan &function) {
  return arenaBytes(function) + function.resultBytes.value_or(0);
}

/// Returns how many functions have no bound, and the bytes of all functions.
static std::pair<int, int64_t> footprintOf(const Plan &plan) {
  std::pair<int, int64_t> sum;
  for (const FunctionPlan &function : plan.functions) {
    sum.first += !isBounded(function);
    sum.second += arenaAndResultBytes(function);
  }
  return sum;
}

/// Returns `challenger` if it has failed or takes less memory than `best`.
static SharedTrial smallerOf(SharedTrial best, SharedTrial challenger) {
  if (challenger->hasFailed)
    return challenger;
  if (footprintOf(challenger->plan) >= footprintOf(best->plan)) {
    LDBG() << "drop " << challenger->settings << ": no smaller than "
           << best->settings;
    return best;
  }
  LDBG() << "keep " << challenger->settings << ": smaller than "
         << best->settings;
  return challenger;
}

bool SettingsSearch::meetsBudget(const SearchTrial &trial) const {
  return !trial.hasFailed &&
         (!options.budget || (isBounded(trial.entry) &&
                              arenaBytes(trial.entry) <= *options.budget));
}

//===- The staging capacity -----------------------------------------------===//

/// Staging counts only its own buffers. The program may have others in the
/// scratchpad, and the arena there may have gaps.
SearchTrial SettingsSearch::fitScratchpad(SearchSettings settings) {
  int64_t capacity = *options.scratchpad;
  SearchTrial trial;
  ScratchpadUse use;
  auto isFinal = [&](int64_t stagingCapacity) {
    settings.stagingCapacity = stagingCapacity;
    trial = evaluator.evaluate(settings);
    if (trial.hasFailed)
      return true;
    use = scratchpadUseOf(trial.plan, trial.module->getContext());
    bool fits = !trial.shortfall && use.isBounded() && use.bytes <= capacity;
    LDBG() << (fits ? "keep" : "drop") << " the staging capacity "
           << stagingCapacity << ": the plan takes " << use.bytes
           << " of the scratchpad's " << capacity << " bytes";
    return fits;
  };
  auto refuse = [&](function_ref<void()> report) {
    trial.hasFailed = trial.overflowsScratchpad = true;
    trial.placementDiagnostics =
        HeldDiagnostics::during(trial.module->getContext(), report);
    return std::move(trial);
  };

  // With no capacity, what is left is the program's own.
  if (isFinal(capacity) || isFinal(0))
    return trial;
  if (!use.isBounded() || use.bytes > capacity)
    return refuse([&] { reportOwnBuffers(use, capacity); });

  int64_t room = capacity - use.bytes;
  for (int tries = 1; !isFinal(room); ++tries) {
    if (std::optional<ScratchpadShortfall> shortfall = trial.shortfall) {
      shortfall->bytes += capacity - room;
      return refuse([&] { (void)emitNoNestFits(*shortfall, capacity); });
    }
    // The same excess may well come back, so each step is longer.
    int64_t step = (use.bytes - capacity) << tries;
    room = tries < maxCorrections ? std::max<int64_t>(room - step, 0) : 0;
  }
  return trial;
}

//===- The shrinker's goal ------------------------------------------------===//

SharedTrial SettingsSearch::tryGoal(const std::optional<ShrinkGoal> &goal) {
  for (const SharedTrial &trial : known)
    if (trial->settings.shrink == goal)
      return trial;
  SearchSettings settings{checkpoints, goal};
  auto trial = std::make_shared<SearchTrial>(
      options.scratchpad ? fitScratchpad(settings)
                         : evaluator.evaluate(settings));
  if (!goal || !goal->targetLoad)
    known.push_back(trial);
  return trial;
}

/// No level gives a larger program than the one before it.
SharedTrial SettingsSearch::smallestAt(OptLevel level) {
  SharedTrial best = tryGoal(ShrinkGoal{EntrySlowdown::Negligible});
  auto mayHaveGrown = [](const FunctionPlan &function) {
    return function.savings.isRewritten &&
           arenaAndResultBytes(function) > function.savings.before;
  };
  if (!best->hasFailed && llvm::any_of(best->plan.functions, mayHaveGrown))
    best = smallerOf(best, tryGoal(std::nullopt));
  if (!best->hasFailed && level == OptLevel::Oz)
    best = smallerOf(best, tryGoal(ShrinkGoal{EntrySlowdown::Moderate}));
  return best;
}

/// `smallest` is the trial of -Oz. Neither it nor the other depends on the
/// budget, so the size that they reach is met when it is given as one.
SharedTrial SettingsSearch::smallestAtAnyCost(const SharedTrial &smallest) {
  SharedTrial other = tryGoal(ShrinkGoal{EntrySlowdown::Any});
  if (other->hasFailed)
    return other;
  bool isSmaller = isBounded(other->entry) &&
                   (!isBounded(smallest->entry) ||
                    arenaBytes(other->entry) < arenaBytes(smallest->entry));
  LDBG() << (isSmaller ? "keep " : "drop ") << other->settings
         << (isSmaller ? ": smaller than " : ": no smaller than ")
         << smallest->settings;
  return isSmaller ? other : smallest;
}

SharedTrial SettingsSearch::fastestWithinBudget() {
  auto isFinal = [&](const SearchTrial &trial) {
    if (trial.hasFailed)
      return true;
    bool fits = meetsBudget(trial);
    LDBG() << (fits ? "keep " : "drop ") << trial.settings
           << (fits ? ": within" : ": over") << " the budget of "
           << *options.budget;
    return fits;
  };
  auto timeOf = [](const SearchTrial &trial) {
    return trial.entry.savings.time.ratio();
  };

  SharedTrial trial = tryGoal(fastestGoal);
  if (isFinal(*trial))
    return trial;
  // The shrinker's load counts the results, and the budget does not.
  int64_t load = *options.budget + trial->entry.resultBytes.value_or(0);
  for (int tries = 0; tries < maxCorrections; ++tries) {
    trial = tryGoal(ShrinkGoal{EntrySlowdown::Any, load});
    if (isFinal(*trial)) {
      bool isAsFastAsO2 =
          !tries &&
          timeOf(*trial) <=
              1 + scheduleLimitsFor(SlowdownLimit::Negligible).tilingSlowdown;
      if (trial->hasFailed || isAsFastAsO2)
        return trial;
      // Placement may make less of a load than was aimed at, or more.
      SharedTrial usual = smallestAt(OptLevel::O2);
      if (usual->hasFailed)
        return usual;
      bool isFaster = meetsBudget(*usual) && timeOf(*usual) < timeOf(*trial);
      LDBG() << (isFaster ? "keep " : "drop ") << usual->settings
             << (isFaster ? ": within the budget, and faster"
                          : ": over the budget, or no faster");
      return isFaster ? usual : trial;
    }
    if (!isBounded(trial->entry))
      return trial;
    int64_t reached = trial->shrunk.load;
    if (!reached || reached > load)
      break;
    // The same excess may well come back, so each step is longer.
    int64_t excess = arenaBytes(trial->entry) - *options.budget;
    load = std::max(reached / 2, reached - excess - (reached / 128 << tries));
  }
  trial = smallestAt(OptLevel::Oz);
  return isFinal(*trial) ? trial : smallestAtAnyCost(trial);
}

//===- The checkpoints ----------------------------------------------------===//

void SettingsSearch::setCheckpoints(unsigned count) {
  if (std::exchange(checkpoints, count) != count)
    known.clear();
}

SharedTrial SettingsSearch::bestWith(unsigned count) {
  setCheckpoints(count);
  if (options.level < OptLevel::O2)
    return tryGoal(std::nullopt);
  if (!options.budget)
    return smallestAt(options.level);
  if (options.level == OptLevel::Oz)
    if (SharedTrial smallest = smallestAt(OptLevel::Oz);
        smallest->hasFailed || meetsBudget(*smallest))
      return smallest;
  return fastestWithinBudget();
}

/// Tapes stay whole unless that misses the budget. More checkpoints then mean
/// fewer replayed steps, so the most that fit are best.
SharedTrial SettingsSearch::run() {
  SharedTrial best = bestWith(0);
  if (!evaluator.variesCheckpoints() || meetsBudget(*best))
    return best;

  int64_t most = std::min<int64_t>(
      maxUsefulCheckpoints(evaluator.tapedProgram(), *options.budget),
      UINT_MAX);
  LDBG() << "whole tapes do not fit; the loops can use up to " << most
         << " checkpoints";
  if (most)
    best = bestWith(1);
  if (!meetsBudget(*best)) {
    // The tapes are not to blame for any other failure.
    if (!best->hasFailed)
      reportUnreplayable(evaluator.tapedProgram());
    return best;
  }

  // A search by halves that starts near the top, where the answer mostly is.
  int64_t least = 1;
  for (int64_t drop = 1; least < most; drop *= 4) {
    int64_t next = std::max(most + 1 - drop, (least + most + 1) / 2);
    drop = std::min(drop, most);
    SharedTrial trial = bestWith(next);
    bool fits = meetsBudget(*trial);
    LDBG() << (fits ? "keep " : "drop ") << next << " checkpoints";
    if (fits) {
      least = next;
      best = trial;
    } else {
      most = next - 1;
    }
  }
  return best;
}

//===- The curve ----------------------------------------------------------===//

/// Returns the points that no other beats in both time and size, fastest first.
static std::vector<CurvePoint> paretoFrontOf(std::vector<CurvePoint> points) {
  llvm::sort(points, [](const CurvePoint &a, const CurvePoint &b) {
    return std::pair(a.time, a.arenaBytes) < std::pair(b.time, b.arenaBytes);
  });
  std::vector<CurvePoint> front;
  for (const CurvePoint &point : points)
    if (front.empty() || point.arenaBytes < front.back().arenaBytes)
      front.push_back(point);
  return front;
}

/// Returns the target load for the point after `trial`, which aimed at `load`.
static int64_t nextLoadOnCurve(const SearchTrial &trial, int64_t load) {
  // An arena without a bound gets one only if time may be spent.
  if (!isBounded(trial.entry))
    return load == INT64_MAX ? load - 1 : 0;
  int64_t arena = arenaBytes(trial.entry);
  return arena ? trial.shrunk.load - 1 - int64_t(curveStep * double(arena)) : 0;
}

SharedTrial SettingsSearch::traceCurve(const SearchTrial &chosen,
                                       std::vector<CurvePoint> &curve) {
  setCheckpoints(chosen.settings.checkpoints);
  std::vector<CurvePoint> points;
  auto add = [&](const SearchTrial &trial) {
    const RewriteSavings &savings = trial.entry.savings;
    if (isBounded(trial.entry))
      points.push_back({arenaBytes(trial.entry), savings.work.ratio(),
                        savings.time.ratio()});
  };
  add(chosen);
  if (options.level >= OptLevel::O2) {
    SharedTrial smallest = smallestAt(OptLevel::Oz);
    SharedTrial least =
        smallest->hasFailed ? smallest : smallestAtAnyCost(smallest);
    if (least->hasFailed)
      return least;
    add(*smallest);
    add(*least);
    for (int64_t load = INT64_MAX; load > least->shrunk.load;) {
      SharedTrial trial =
          tryGoal(load == INT64_MAX ? fastestGoal
                                    : ShrinkGoal{EntrySlowdown::Any, load});
      if (trial->hasFailed)
        return trial;
      if (trial->shrunk.load > load)
        break;
      if (arenaBytes(trial->entry) >= arenaBytes(least->entry))
        add(*trial);
      load = nextLoadOnCurve(*trial, load);
    }
  }
  curve = paretoFrontOf(std::move(points));
  return nullptr;
}

#undef DEBUG_TYPE
