#include "Schedule/Tile/TilingSearch.h"

#include <cmath>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr int64_t maxTrips = int64_t(1) << 22;
constexpr size_t maxLoopDepth = 3, maxTracedNodes = 400'000;
/// For one end of a loop, the starts that are tried because fewer bytes are
/// live there, and because they are reached in less time.
constexpr int maxLighterStarts = 8, maxFasterStarts = 4;
/// No more is tried for a range whose loops add less than this share of its
/// time.
constexpr double negligibleShare = 0.002;
/// How near `findSmallest` comes to the lowest room that it could fit.
constexpr double roomPrecision = 1.01;
/// A try that would save less than this share of the peak gets less effort.
constexpr double fullEffortSaving = 0.25;
/// The limits that are tried first, as shares of the time without loops.
constexpr double tighterLimits[] = {0.03, 0.25, 1, 4};

/// The loops that differ only in the size of their tile.
struct TilingSearch::TileCandidates {
  double cyclesAddedBy(const TileNest &body) const {
    return std::max(0.0, body.cyclesOf(body.begin, body.end) -
                             outer->cyclesOf(body.begin, body.end));
  }
  /// Returns the plan of the loop whose body is `body`, planned as `inside`.
  TilePlan planOf(const TileNest &body, TilePlan inside) const {
    return {{{*body.loops().back(), std::move(inside.loops)}},
            body.outerBytes + inside.peak,
            cyclesAddedBy(body) + inside.addedCycles};
  }

  const TileNest *outer = nullptr;
  TileChoice choice;
  /// The sizes, in ascending order, and the bodies that have been made so far.
  SmallVector<int64_t, 16> tiles;
  std::map<size_t, std::optional<TileNest>> bodies;
};

static size_t signatureOf(const TileableDims &dims, int position) {
  const GraphNode &node = dims.graph.nodes[position];
  llvm::hash_code code = llvm::hash_combine(
      ArrayRef(node.extents), int64_t(node.arithmetic.cycles), node.hasAssert);
  auto distanceTo = [&](int64_t other) {
    return std::clamp<int64_t>(other - position, -maxNodesInLoop,
                               maxNodesInLoop);
  };
  auto add = [&](const TensorAccess &access) {
    code = llvm::hash_combine(code, ArrayRef(access.strides));
    int index = access.tensor;
    if (index == none || !dims.graph.tensors[index].elementBytes)
      return;
    const GraphTensor &tensor = dims.graph.tensors[index];
    code = llvm::hash_combine(code, access.offset, tensor.role, tensor.outlives,
                              tensor.elementBytes, tensor.padding.has_value(),
                              ArrayRef(dims.shapeOf(index)),
                              distanceTo(dims.users.lifetimeOf(index).begin),
                              distanceTo(dims.users.lastUseOf(index)));
  };
  llvm::for_each(node.reads, add);
  llvm::for_each(node.outputs, add);
  return code;
}

TilingSearch::TilingSearch(const TileableDims &dims, TimeEstimate estimate,
                           int64_t effort)
    : dims(dims), whole(dims, estimate), fullEffort(effort) {
  for (int position = 0; position < whole.end; ++position)
    signatures.push_back(signatureOf(dims, position));
}

TilingSearch::CachedTrace TilingSearch::traceCached(const TileChoice &choice) {
  if (tracedNodes > maxTracedNodes) {
    traces.clear();
    tracedNodes = 0;
  }
  auto [found, isNew] = traces.try_emplace(
      {choice.begin, choice.end, choice.axis * 2 + choice.usesLineBuffers,
       choice.tile});
  if (isNew) {
    TracedLoop traced = traceLoop(dims, choice);
    found->second.missingFactor = traced.missingFactor;
    if (traced.loop)
      found->second.loop = std::make_shared<FusedLoop>(std::move(*traced.loop));
    constexpr int nodesOfOverhead = 8;
    tracedNodes += choice.end - choice.begin + nodesOfOverhead;
    effortLeft -= choice.end - choice.begin;
  }
  return found->second;
}

/// Returns a multiple of `unit` near `tile` that leaves the last tile as full
/// as it can: a divisor of `extent`, if one has at most a quarter fewer trips.
static int64_t evenTileNear(int64_t tile, int64_t extent, int64_t unit) {
  constexpr int64_t maxTries = 64;
  int64_t trips = llvm::divideCeil(extent, tile);
  for (int64_t fewer = trips;
       fewer > 1 && fewer * 4 > trips * 3 && trips - fewer < maxTries; --fewer)
    if (extent % (fewer * unit) == 0)
      return extent / fewer;
  return llvm::alignTo(llvm::divideCeil(extent, trips), unit);
}

/// Returns multiples of `unit`, each about a quarter more than the last.
static SmallVector<int64_t, 16> tileSizesFor(int64_t extent, int64_t unit) {
  SmallVector<int64_t, 16> tiles;
  for (int64_t tile = unit; tile < extent;) {
    int64_t even = evenTileNear(tile, extent, unit);
    if (even < extent && (tiles.empty() || even > tiles.back()))
      tiles.push_back(even);
    tile = llvm::alignTo(std::max(tile, even) * 5 / 4 + 1, unit);
  }
  return tiles;
}

SmallVector<TilingSearch::TileCandidates, 0>
TilingSearch::candidatesFor(const TileNest &nest, int begin, int end) {
  SmallVector<TileCandidates, 0> all;
  const GraphNode &last = dims.graph.nodes[end - 1];
  for (int axis : tileableLoopsOf(last)) {
    if (nest.isTiled(end - 1, axis))
      continue;
    int64_t extent = last.extents[axis];
    TileChoice choice{begin, end, axis, 1 + extent / maxTrips};
    CachedTrace smallest = traceCached(choice);
    while (smallest.missingFactor) {
      choice.tile *= smallest.missingFactor;
      if (choice.tile >= extent)
        break;
      smallest = traceCached(choice);
    }
    if (!smallest.loop)
      continue;
    SmallVector<int64_t, 16> tiles = tileSizesFor(extent, choice.tile);
    if (tiles.empty())
      continue;
    // Two loops around the same nodes need to be tried in only one order.
    bool hasSameNodes =
        !nest.loops().empty() && nest.begin == begin && nest.end == end;
    if (!hasSameNodes || nest.usesLineBuffers() ||
        axis >= nest.loops().back()->axis)
      all.push_back({&nest, choice, tiles, {}});
    choice.usesLineBuffers = true;
    if (smallest.loop->hasHalo && !nest.usesLineBuffers())
      all.push_back({&nest, choice, tiles, {}});
  }
  return all;
}

/// Returns the body for the tile size numbered `index`; null if there is none.
const TileNest *TilingSearch::bodyOf(TileCandidates &candidates, size_t index) {
  auto [found, isNew] = candidates.bodies.try_emplace(index);
  if (isNew) {
    TileChoice &choice = candidates.choice;
    choice.tile = candidates.tiles[index];
    effortLeft -= choice.end - choice.begin;
    if (CachedTrace traced = traceCached(choice); traced.loop)
      if (std::optional<TileNest> body = candidates.outer->enter(traced.loop))
        found->second.emplace(std::move(*body));
  }
  return found->second ? &*found->second : nullptr;
}

/// Bisects for the largest tile that fits, and keeps the fastest on the way.
std::optional<TilePlan>
TilingSearch::fitWithoutInnerLoops(TileCandidates &candidates, int64_t room,
                                   double limit) {
  std::optional<TilePlan> best;
  // The smallest tile goes first, since it rules out most candidates.
  for (size_t low = 0, high = candidates.tiles.size(), index = 0; low < high;
       index = (low + high) / 2) {
    const TileNest *body = bodyOf(candidates, index);
    int64_t peak = body && body->outerBytes <= room ? body->untiledPeak() : 0;
    if (!body || body->outerBytes + peak > room) {
      high = index;
      continue;
    }
    low = index + 1;
    if (candidates.cyclesAddedBy(*body) < limit) {
      best = candidates.planOf(*body, {{}, peak, 0});
      limit = best->addedCycles;
    }
  }
  return best;
}

std::optional<TilePlan>
TilingSearch::fitWithInnerLoops(TileCandidates &candidates, int64_t room,
                                double limit) {
  const TileNest *smallest = bodyOf(candidates, 0);
  if (!smallest || smallest->outerBytes >= room)
    return std::nullopt;
  // The smallest tile that leaves time for the inner loops is likeliest to fit.
  constexpr double outerShare = 0.8;
  size_t index = *llvm::partition_point(
      llvm::seq(candidates.tiles.size()), [&](size_t index) {
        const TileNest *body = bodyOf(candidates, index);
        return body && candidates.cyclesAddedBy(*body) > outerShare * limit;
      });
  std::optional<TilePlan> best;
  while (index < candidates.tiles.size()) {
    const TileNest *body = bodyOf(candidates, index);
    if (!body || body->outerBytes >= room)
      break;
    std::optional<TilePlan> inside =
        fitBody(*body, room - body->outerBytes,
                limit - candidates.cyclesAddedBy(*body));
    if (!inside)
      break;
    best = candidates.planOf(*body, std::move(*inside));
    limit = best->addedCycles;
    // Large tiles differ little in time, so every other one is skipped.
    constexpr int64_t largeTile = 8;
    index += candidates.tiles[index] >= largeTile ? 2 : 1;
  }
  return best;
}

/// Returns the fastest loop around the nodes from `begin` up to `end`. Here
/// `room` and the peak leave out what is live before `begin`.
std::optional<TilePlan> TilingSearch::fitLoop(const TileNest &nest, int begin,
                                              int end, int64_t room,
                                              double limit) {
  SmallVector<TileCandidates, 0> all = candidatesFor(nest, begin, end);
  std::optional<TilePlan> best;
  auto consider = [&](std::optional<TilePlan> plan) {
    if (plan && plan->addedCycles < limit) {
      limit = plan->addedCycles;
      best = std::move(plan);
    }
  };
  for (TileCandidates &candidates : all)
    consider(fitWithoutInnerLoops(candidates, room, limit));
  if (nest.loops().size() + 1 == maxLoopDepth || end - begin == 1)
    return best;
  for (TileCandidates &candidates : all)
    if (effortLeft > 0 &&
        limit > 2 * negligibleShare * nest.cyclesOf(begin, end))
      consider(fitWithInnerLoops(candidates, room, limit));
  return best;
}

static void shiftLoops(std::vector<TileTree> &loops, int distance) {
  for (TileTree &tree : loops) {
    tree.choice.begin += distance;
    tree.choice.end += distance;
    shiftLoops(tree.inner, distance);
  }
}

/// As `fitLoop` for an outermost loop, with the answers for like ranges reused.
std::optional<TilePlan>
TilingSearch::fitLoopCached(int begin, int end, int64_t room, double limit) {
  std::vector<CachedAnswer> &known =
      answers[llvm::hash_value(ArrayRef(signatures).slice(begin, end - begin))];
  // A plan that was the fastest in more room is so here if it fits, and a
  // failure with more room and time is one here.
  auto applies = [&](const CachedAnswer &answer) {
    return room <= answer.room &&
           (answer.plan ? answer.plan->peak <= room : limit <= answer.limit);
  };
  auto answer = llvm::find_if(known, applies);
  if (answer == known.end()) {
    answer = known.insert(
        known.end(), {room, limit, fitLoop(whole, begin, end, room, limit)});
    if (answer->plan)
      shiftLoops(answer->plan->loops, -begin);
  }
  if (!answer->plan || answer->plan->addedCycles >= limit)
    return std::nullopt;
  TilePlan plan = *answer->plan;
  shiftLoops(plan.loops, begin);
  return plan;
}

namespace {
/// The fastest known path to each gap of a body. The gap numbered `n` is the
/// one before the node at position `n`.
class GapPaths {
public:
  GapPaths(int begin, int end) : begin(begin), paths(end - begin + 1) {
    paths.front().emplace();
  }

  bool reaches(int gap) const { return paths[gap - begin].has_value(); }
  double cyclesTo(int gap) const { return pathTo(gap).total.addedCycles; }

  /// Makes the path to `from`, and then `step`, the path to `to`.
  void extend(int from, int to, TilePlan step) {
    step.peak = std::max(step.peak, pathTo(from).total.peak);
    step.addedCycles += cyclesTo(from);
    paths[to - begin] = {from, std::move(step)};
  }

  TilePlan planTo(int end) const {
    TilePlan plan{{}, pathTo(end).total.peak, cyclesTo(end)};
    for (int gap = end; gap != begin; gap = pathTo(gap).previous)
      llvm::append_range(plan.loops, pathTo(gap).total.loops);
    std::reverse(plan.loops.begin(), plan.loops.end());
    return plan;
  }

private:
  struct GapPath {
    int previous = none;
    /// The peak and the time of the path, and the loop of its last step alone.
    TilePlan total;
  };

  const GapPath &pathTo(int gap) const { return *paths[gap - begin]; }

  int begin;
  std::vector<std::optional<GapPath>> paths;
};

/// Picks the starts that are tried for one end of a loop, from the nearest
/// back. A start is worth trying if it beats all nearer ones in live bytes or
/// in time.
class LoopStartFilter {
public:
  bool accepts(int64_t liveBytes, double cycles) {
    bool isWorthTrying =
        liveBytes < fewestBytes
            ? lighterStarts++ < maxLighterStarts
            : cycles < fewestCycles && fasterStarts++ < maxFasterStarts;
    if (isWorthTrying) {
      fewestBytes = std::min(fewestBytes, liveBytes);
      fewestCycles = std::min(fewestCycles, cycles);
    }
    return isWorthTrying;
  }

private:
  int64_t fewestBytes = INT64_MAX;
  double fewestCycles = HUGE_VAL;
  int lighterStarts = 0, fasterStarts = 0;
};
} // namespace

/// Returns the fastest sequence of nodes and loops for the body of `nest`.
std::optional<TilePlan> TilingSearch::fitBody(const TileNest &nest,
                                              int64_t room, double limit) {
  GapPaths paths(nest.begin, nest.end);
  for (int end = nest.begin + 1, reached = nest.begin; end <= nest.end; ++end) {
    if (end - reached > maxNodesInLoop)
      return std::nullopt;
    if (nest.liveBytesBefore(end) > room)
      continue;
    if (paths.reaches(end - 1))
      if (int64_t bytes = nest.liveBytesAt(end - 1); bytes <= room)
        paths.extend(end - 1, end, {{}, bytes, 0});

    LoopStartFilter starts;
    for (int begin = end - 1;
         begin >= std::max(nest.begin, end - maxNodesInLoop); --begin) {
      if (!paths.reaches(begin))
        continue;
      // A loop must beat the path that is known, by more than is negligible.
      bool hasPath = paths.reaches(end);
      double left =
          (hasPath ? paths.cyclesTo(end) : limit) - paths.cyclesTo(begin);
      double margin = hasPath ? negligibleShare * nest.cyclesOf(begin, end) : 0;
      int64_t live = nest.liveBytesBefore(begin);
      if (left <= margin || !starts.accepts(live, paths.cyclesTo(begin)))
        continue;
      std::optional<TilePlan> step =
          nest.loops().empty() ? fitLoopCached(begin, end, room - live, left)
                               : fitLoop(nest, begin, end, room - live, left);
      if (step) {
        step->peak += live;
        paths.extend(begin, end, std::move(*step));
      }
    }
    if (paths.reaches(end))
      reached = end;
  }
  if (!paths.reaches(nest.end))
    return std::nullopt;
  return paths.planTo(nest.end);
}

/// As `fitBody` for the whole graph, but fails early where it must.
std::optional<TilePlan> TilingSearch::fitGraph(int64_t room, double limit) {
  if (room <
      std::max(whole.liveBytesBefore(0), whole.liveBytesBefore(whole.end)))
    return std::nullopt;
  // One loop would have to span each run of gaps in which too much is live.
  for (int gap = 1, lastFitting = 0; gap < whole.end; ++gap)
    if (whole.liveBytesBefore(gap) <= room)
      lastFitting = gap;
    else if (gap - lastFitting >= maxNodesInLoop)
      return std::nullopt;
  return fitBody(whole, room, limit);
}

/// Returns the limits to try, in ascending order.
SmallVector<double> TilingSearch::limitsUpTo(double limit) const {
  SmallVector<double> limits;
  for (double share : tighterLimits)
    if (share * untiledCycles() < limit)
      limits.push_back(share * untiledCycles());
  limits.push_back(limit);
  return limits;
}

std::optional<TilePlan> TilingSearch::findFastest(int64_t room, double limit) {
  if (TilePlan plain = untiled(); plain.peak <= room)
    return plain;
  for (double tighter : limitsUpTo(limit)) {
    effortLeft = fullEffort;
    if (std::optional<TilePlan> found = fitGraph(room, tighter))
      return found;
  }
  return std::nullopt;
}

std::optional<TilePlan> TilingSearch::findLoop(int begin, int end, int64_t room,
                                               double limit) {
  effortLeft = fullEffort * (end - begin) / whole.end;
  int64_t live = whole.liveBytesBefore(begin);
  std::optional<TilePlan> plan = fitLoopCached(begin, end, room - live, limit);
  if (plan)
    plan->peak += live;
  return plan;
}

TilePlan TilingSearch::findSmallest(double limit, int64_t enough,
                                    function_ref<void(int64_t)> onProgress) {
  TilePlan best = untiled();
  // No loop helps with these bytes, which may well be a result and no arena. So
  // all ratios below are of the bytes above them.
  int64_t base =
      std::max(whole.liveBytesBefore(0), whole.liveBytesBefore(whole.end));
  double descent = 0.5;
  for (double tighter : limitsUpTo(limit)) {
    effortLeft = fullEffort;
    // The room falls by `descent` until a try fails, and is then bisected.
    std::optional<double> failed;
    while (best.peak > std::max(enough, base)) {
      auto reached = double(best.peak - base);
      if (failed &&
          reached <= roomPrecision * *failed + double(dims.graph.alignment))
        break;
      double next =
          failed ? std::sqrt((*failed + 1) * reached) : descent * reached;
      int64_t room =
          std::clamp(base + int64_t(std::ceil(next)), enough, best.peak - 1);
      double saving = double(best.peak - room) / reached;
      auto deserved = int64_t(double(fullEffort) * saving / fullEffortSaving);
      int64_t heldBack = std::max<int64_t>(0, effortLeft - deserved);
      effortLeft -= heldBack;
      if (std::optional<TilePlan> found = fitGraph(room, tighter))
        best = std::move(*found);
      else
        failed = double(room - base);
      effortLeft += heldBack;
      onProgress(best.peak);
    }
    descent = 0.8;
  }
  return best;
}
