#include "Schedule/Schedule.h"

#include "Schedule/Graph/Memory.h"
#include "Schedule/Lower/Erase.h"
#include "Schedule/Lower/LowerRegion.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-tile"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

RegionSchedule::RegionSchedule(FusionRegion raised)
    : region(std::move(raised)), workAsWritten(workOf(region.graph)) {}

bool RegionSchedule::isGain() const {
  constexpr double clearlyFaster = 0.999;
  if (plan.peak != region.peakAsWritten)
    return plan.peak < region.peakAsWritten;
  return body->cycles() < clearlyFaster * region.cyclesAsWritten;
}

int64_t FunctionSchedule::maxLoad() const {
  int64_t load = loadOutsideRegions;
  for (const RegionSchedule &scheduled : regions)
    load = std::max(load, scheduled.region.outsideBytes +
                              std::min(scheduled.plan.peak,
                                       scheduled.region.peakAsWritten));
  return load;
}

/// Runs the rewrites of a graph, in their order.
static void rewriteGraph(RegionSchedule &scheduled,
                         const ScheduleLimits &limits) {
  TensorGraph &graph = scheduled.region.graph;
  RewriteLog &log = scheduled.log;
  bool inPlace = false;
  auto run = [&](StringRef name, function_ref<void()> rewrite) {
    log.begin(name);
    rewrite();
    assert(graph.writesBeforeReading() && "a rewrite must keep writers first");
    scheduled.rewrites.push_back({name, maxLoadOf(graph, inPlace)});
  };
  run("copies", [&] { absorbCopies(graph, log); });
  run("order", [&] { reorder(graph); });
  run("fusion", [&] { fuseElementwise(graph, log); });
  // Lowering writes in place wherever it can, so this only changes the measure.
  run("in place", [&] { inPlace = true; });
  run("order", [&] { reorder(graph); });
  run("remaking",
      [&] { rematerialize(graph, limits.rematerializationSlowdown, log); });
  run("joins", [&] { elideConcats(graph, log); });
  run("order", [&] { reorder(graph); });
}

namespace {
/// The search for the tiles of one region.
struct RegionSearch {
  RegionSearch(RegionSchedule &scheduled, int64_t effort)
      : scheduled(scheduled),
        search(*scheduled.dims, TimeEstimate::Nominal, effort) {
    scheduled.plan = search.untiled();
  }

  /// Tiles the region down to the function's max load `enough`, or as near as
  /// `objective` allows.
  void shrink(int64_t enough, const Objective &objective) {
    int64_t outside = scheduled.region.outsideBytes;
    double limit = scheduleLimitsFor(objective.slowdownLimit).tilingSlowdown *
                   search.untiledCycles();
    auto report = [&](int64_t peak) {
      if (objective.onProgress)
        objective.onProgress(std::max(enough, outside + peak));
    };
    if (!objective.targetLoad)
      scheduled.plan = search.findSmallest(limit, enough - outside, report);
    else if (auto found = search.findFastest(enough - outside, limit))
      scheduled.plan = std::move(*found);
    settledLoad = std::max(enough, scheduled.maxLoad());
  }

  /// Gives back time where another region has kept the max load at `load`.
  void relax(int64_t load) {
    if (settledLoad == load)
      return;
    if (auto faster = search.findFastest(load - scheduled.region.outsideBytes,
                                         scheduled.plan.addedCycles))
      scheduled.plan = std::move(*faster);
  }

  RegionSchedule &scheduled;
  TilingSearch search;
  /// The function's max load, as far as it was known when `shrink` ended.
  int64_t settledLoad = 0;
};
} // namespace

/// Prices the loops of the region's plan by their kernels, and replaces each by
/// a faster loop around the same nodes if there is one. Such a loop tiles
/// another dimension where the first choice would defeat vectorization. It may
/// not need more bytes, since placement may have a use for those below the max
/// load.
static void chooseByKernels(RegionSchedule &scheduled, int64_t effort) {
  // The estimate does not see unrolling or most cache effects, so a loop is
  // replaced only by one that takes at most this share of its time.
  constexpr double clearGain = 0.75;
  const TiledBody &current = scheduled.body.emplace(
      TileNest(*scheduled.dims, TimeEstimate::Kernel), scheduled.plan.loops);
  if (current.inner.size() != scheduled.plan.loops.size())
    return;
  std::optional<TilingSearch> search;
  std::vector<TileTree> loops = scheduled.plan.loops;
  for (auto [tree, body] : llvm::zip(loops, current.inner)) {
    int begin = tree.choice.begin, end = tree.choice.end;
    double untiled = current.nest.cyclesOf(begin, end);
    double limit = clearGain * body.cycles() - untiled;
    if (limit <= 0)
      continue;
    if (!search)
      search.emplace(*scheduled.dims, TimeEstimate::Kernel, effort);
    int64_t room = current.peakOf({begin, end, &body});
    if (auto faster = search->findLoop(begin, end, room, limit))
      tree = std::move(faster->loops.front());
  }
  if (!search)
    return;

  // The search may have reused a loop of other nodes, so the result is checked.
  TiledBody changed(current.nest, loops);
  if (changed.peak() > current.peak() || changed.cycles() >= current.cycles())
    return;
  double added = changed.cycles() - search->untiledCycles();
  scheduled.plan = {std::move(loops), changed.peak(), added};
  scheduled.body.emplace(std::move(changed));
}

/// Chooses the tile loops of all regions. The nominal time decides how low the
/// max load goes, and the kernel time which loops are used for that load.
static void tileRegions(FunctionSchedule &schedule) {
  const Objective &objective = schedule.objective;
  size_t allNodes = 0;
  for (const RegionSchedule &scheduled : schedule.regions)
    allNodes += scheduled.region.graph.nodes.size();
  auto effortFor = [&](const RegionSchedule &scheduled) -> int64_t {
    return scheduleLimitsFor(objective.slowdownLimit).effort *
           scheduled.region.graph.nodes.size() / (allNodes + 1);
  };
  std::vector<RegionSearch> searches;
  searches.reserve(schedule.regions.size());
  for (RegionSchedule &scheduled : schedule.regions)
    searches.emplace_back(scheduled, effortFor(scheduled));

  // The highest region goes first, since no other needs to get below it.
  auto highestFirst = llvm::to_vector(llvm::make_pointer_range(searches));
  llvm::sort(highestFirst, [](const RegionSearch *a, const RegionSearch *b) {
    return std::pair(b->scheduled.maxLoad(), a) <
           std::pair(a->scheduled.maxLoad(), b);
  });
  int64_t load =
      std::max(schedule.loadOutsideRegions, objective.targetLoad.value_or(0));
  for (RegionSearch *region : highestFirst) {
    region->shrink(load, objective);
    load = region->settledLoad;
  }
  for (RegionSearch &region : searches) {
    region.relax(load);

    chooseByKernels(region.scheduled, effortFor(region.scheduled));
  }
}

FunctionSchedule schedule::decideSchedule(const FunctionModel &model,
                                          const BufferAliasAnalysis &aliases,
                                          const Policy &policy,
                                          const Objective &objective) {
  FunctionRegions found = findFusionRegions(model, aliases, policy);
  FunctionSchedule schedule{model.function,
                            objective,
                            {},
                            std::move(found.unraisedOps),
                            found.loadOutsideRegions};
  for (FusionRegion &region : found.regions) {
    RegionSchedule &scheduled =
        schedule.regions.emplace_back(std::move(region));
    rewriteGraph(scheduled, scheduleLimitsFor(objective.slowdownLimit));
    scheduled.dims.emplace(scheduled.region.graph);
  }
  tileRegions(schedule);
  LDBG_OS([&](raw_ostream &os) { schedule.print(os); });
  return schedule;
}

/// Credits each rewrite with what it took off the function's max load.
static void creditRewrites(const FunctionSchedule &schedule,
                           RewriteSavings &savings) {
  auto note = [&](StringRef name,
                  function_ref<int64_t(const RegionSchedule &)> peakOf) {
    int64_t load = schedule.loadOutsideRegions;
    for (const RegionSchedule &scheduled : schedule.regions)
      load = std::max(load, scheduled.region.outsideBytes + peakOf(scheduled));
    savings.note(name, load);
  };
  note("", [](const RegionSchedule &scheduled) {
    return scheduled.region.peakAsWritten;
  });
  if (schedule.regions.empty())
    return;
  for (auto [index, result] :
       llvm::enumerate(schedule.regions.front().rewrites))
    note(result.name, [&](const RegionSchedule &scheduled) {
      return scheduled.rewrites[index].peak;
    });
  savings.note("tiles", schedule.maxLoad());
}

void schedule::applySchedule(const FunctionSchedule &schedule,
                             const Policy &policy, RewriteSavings &savings) {
  creditRewrites(schedule, savings);
  std::vector<Operation *> replaced;
  for (const RegionSchedule &scheduled : schedule.regions) {
    const FusionRegion &region = scheduled.region;
    double work = scheduled.workAsWritten, cycles = region.cyclesAsWritten;
    if (scheduled.isGain()) {
      lowerRegion(region, *scheduled.body, policy);
      llvm::append_range(replaced, region.ops);
      work = scheduled.body->work();
      cycles = scheduled.body->cycles();
    }
    savings.work.add({scheduled.workAsWritten, work});
    savings.time.add({region.cyclesAsWritten, cycles});
  }
  eraseWithOperands(replaced);
  savings.isRewritten |= !replaced.empty();
}

#undef DEBUG_TYPE
