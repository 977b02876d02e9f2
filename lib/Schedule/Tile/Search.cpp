#include "Schedule/Tile/Search.h"

#include <cmath>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr int maxNodesInLoop = 96;
constexpr int64_t maxTrips = int64_t(1) << 22;
constexpr size_t maxDepth = 3, maxTracedNodes = 400'000;
/// For one end: the starts that are tried for less live data, and for less
/// time.
constexpr int maxLighterStarts = 8, maxFasterStarts = 4;
/// No more is tried for a range whose loops add less than this part of its
/// time.
constexpr double negligible = 0.002;
/// How near `smallest` comes to the lowest room that it could fit.
constexpr double precision = 1.01;
/// A try that would save less than this part of the peak gets less effort.
constexpr double fullStake = 0.25;

/// As parts of the time without loops.
constexpr double usualLimits[] = {0.03, 0.25, 1, 4};

/// The loops that differ only in their tile.
struct Search::Family {
  const Nest *outer = nullptr;
  LoopChoice choice;
  /// Ascending.
  SmallVector<int64_t, 16> tiles;
  std::map<size_t, std::optional<Nest>> bodies;

  double addedBy(const Nest &body) const {
    return std::max(0.0, body.timeOf(body.begin, body.end) -
                             outer->timeOf(body.begin, body.end));
  }
  /// `body`, with the loops and the peak of `inside`.
  Tiling around(const Nest &body, Tiling inside) const {
    return {{{*body.loops().back(), std::move(inside.loops)}},
            body.external + inside.peak,
            addedBy(body) + inside.added};
  }
};

static size_t signatureOf(const Axes &axes, int position) {
  const Node &node = axes.graph.nodes[position];
  llvm::hash_code code = llvm::hash_combine(ArrayRef(node.extents),
                                            int64_t(node.cost), node.asserts);
  auto near = [&](int other) {
    return std::clamp(other - position, -maxNodesInLoop, maxNodesInLoop);
  };
  auto add = [&](const Use &use) {
    code = llvm::hash_combine(code, ArrayRef(use.strides));
    if (use.tensor == none || !axes.graph.tensors[use.tensor].elementBytes)
      return;
    const Tensor &tensor = axes.graph.tensors[use.tensor];
    Life life = axes.users.lifeOf(use.tensor);
    code = llvm::hash_combine(code, use.offset, tensor.role, tensor.outlives,
                              tensor.elementBytes, tensor.border.has_value(),
                              ArrayRef(axes.shapeOf(use.tensor)),
                              near(life.first), near(life.last));
  };
  llvm::for_each(node.reads, add);
  llvm::for_each(node.outputs, add);
  return code;
}

Search::Search(const Axes &axes, int64_t effort)
    : axes(axes), whole(axes), fullEffort(effort) {
  for (int position = 0; position < whole.end; ++position)
    signatures.push_back(signatureOf(axes, position));
}

Search::Traced Search::trace(const LoopChoice &choice) {
  if (tracedNodes > maxTracedNodes) {
    traced.clear();
    tracedNodes = 0;
  }
  auto [found, isNew] = traced.try_emplace(
      {choice.begin, choice.end, choice.axis * 2 + choice.rolls, choice.tile});
  if (isNew) {
    if (std::optional<Loop> loop = makeLoop(axes, choice, found->second.factor))
      found->second.loop = std::make_shared<Loop>(std::move(*loop));
    tracedNodes += choice.end - choice.begin + 8;
    effort -= choice.end - choice.begin;
  }
  return found->second;
}

/// Multiples of `unit`, each about a quarter more than the last, that leave as
/// little over as they can.
static SmallVector<int64_t, 16> tilesFor(int64_t extent, int64_t unit) {
  SmallVector<int64_t, 16> tiles;
  for (int64_t tile = unit; tile < extent;) {
    int64_t trips = llvm::divideCeil(extent, tile);
    int64_t even = llvm::alignTo(llvm::divideCeil(extent, trips), unit);
    for (int64_t fewer = trips;
         fewer > 1 && fewer * 4 > trips * 3 && trips - fewer < 64; --fewer) {
      if (extent % (fewer * unit) == 0) {
        even = extent / fewer;
        break;
      }
    }
    if (even < extent && (tiles.empty() || even > tiles.back()))
      tiles.push_back(even);
    tile = llvm::alignTo(std::max(tile, even) * 5 / 4 + 1, unit);
  }
  return tiles;
}

SmallVector<Search::Family, 0> Search::familiesOf(const Nest &nest, int begin,
                                                  int end) {
  SmallVector<Family, 0> families;
  const Node &last = axes.graph.nodes[end - 1];
  for (int axis : axesOf(last)) {
    if (nest.cuts(end - 1, axis))
      continue;
    LoopChoice choice{begin, end, axis, 1 + last.extents[axis] / maxTrips};
    Traced found = trace(choice);
    while (found.factor && (choice.tile *= found.factor) < last.extents[axis])
      found = trace(choice);
    if (!found.loop)
      continue;
    // The same two loops the other way round are tried already.
    bool isSwapped = !nest.loops().empty() && !nest.rolls() &&
                     nest.begin == begin && nest.end == end &&
                     axis < nest.loops().back()->axis;
    SmallVector<int64_t, 16> tiles = tilesFor(last.extents[axis], choice.tile);
    if (tiles.empty())
      continue;
    if (!isSwapped)
      families.push_back({&nest, choice, tiles, {}});
    choice.rolls = true;
    if (found.loop->hasHalo && !nest.rolls())
      families.push_back({&nest, choice, tiles, {}});
  }
  return families;
}

const Nest *Search::bodyOf(Family &family, size_t index) {
  auto [found, isNew] = family.bodies.try_emplace(index);
  if (isNew) {
    family.choice.tile = family.tiles[index];
    effort -= family.choice.end - family.choice.begin;
    if (Traced loop = trace(family.choice); loop.loop)
      if (std::optional<Nest> body = family.outer->enter(loop.loop))
        found->second.emplace(std::move(*body));
  }
  return found->second ? &*found->second : nullptr;
}

std::optional<Tiling> Search::tryFlat(Family &family, int64_t room,
                                      double limit) {
  std::optional<Tiling> best;
  // The smallest tile goes first, since most families end there.
  for (size_t low = 0, high = family.tiles.size(), index = 0; low < high;
       index = (low + high) / 2) {
    const Nest *body = bodyOf(family, index);
    int64_t peak = body && body->external <= room ? body->flatPeak() : 0;
    if (!body || body->external + peak > room) {
      high = index;
      continue;
    }
    low = index + 1;
    if (family.addedBy(*body) < limit) {
      best = family.around(*body, {{}, peak, 0});
      limit = best->added;
    }
  }
  return best;
}

std::optional<Tiling> Search::tryNested(Family &family, int64_t room,
                                        double limit) {
  const Nest *smallest = bodyOf(family, 0);
  if (!smallest || smallest->external >= room)
    return std::nullopt;
  // The smallest tile that leaves time for the inner loops is likeliest to fit.
  constexpr double outerShare = 0.8;
  size_t index =
      *llvm::partition_point(llvm::seq(family.tiles.size()), [&](size_t index) {
        const Nest *body = bodyOf(family, index);
        return body && family.addedBy(*body) > outerShare * limit;
      });
  std::optional<Tiling> best;
  for (; index < family.tiles.size(); ++index) {
    const Nest *body = bodyOf(family, index);
    if (!body || body->external >= room)
      break;
    std::optional<Tiling> inside =
        solve(*body, room - body->external, limit - family.addedBy(*body));
    if (!inside)
      break;
    best = family.around(*body, std::move(*inside));
    limit = best->added;
    // Large tiles differ little in time.
    index += family.tiles[index] >= 8;
  }
  return best;
}

std::optional<Tiling> Search::bestLoop(const Nest &nest, int begin, int end,
                                       int64_t room, double limit) {
  SmallVector<Family, 0> families = familiesOf(nest, begin, end);
  std::optional<Tiling> best;
  auto consider = [&](std::optional<Tiling> tiling) {
    if (tiling && tiling->added < limit) {
      limit = tiling->added;
      best = std::move(tiling);
    }
  };
  for (Family &family : families)
    consider(tryFlat(family, room, limit));
  if (nest.loops().size() + 1 == maxDepth || end - begin == 1)
    return best;
  for (Family &family : families)
    if (effort > 0 && limit > 2 * negligible * nest.timeOf(begin, end))
      consider(tryNested(family, room, limit));
  return best;
}

static void shift(std::vector<Tiles> &loops, int distance) {
  for (Tiles &tiles : loops) {
    tiles.choice.begin += distance;
    tiles.choice.end += distance;
    shift(tiles.inner, distance);
  }
}

std::optional<Tiling> Search::recall(int begin, int end, int64_t room,
                                     double limit) {
  std::vector<Answer> &known =
      answers[llvm::hash_value(ArrayRef(signatures).slice(begin, end - begin))];
  auto settles = [&](const Answer &answer) {
    return room <= answer.room && (answer.tiling ? answer.tiling->peak <= room
                                                 : limit <= answer.limit);
  };
  auto answer = llvm::find_if(known, settles);
  if (answer == known.end()) {
    answer = known.insert(
        known.end(), {room, limit, bestLoop(whole, begin, end, room, limit)});
    if (answer->tiling)
      shift(answer->tiling->loops, -begin);
  }
  if (!answer->tiling || answer->tiling->added >= limit)
    return std::nullopt;
  Tiling tiling = *answer->tiling;
  shift(tiling.loops, begin);
  return tiling;
}

std::optional<Tiling> Search::solve(const Nest &nest, int64_t room,
                                    double limit) {
  struct Path {
    int previous = none;
    /// Its loop is that of the last step alone.
    Tiling tiling;
  };
  std::vector<std::optional<Path>> paths(nest.end - nest.begin + 1);
  auto pathTo = [&](int gap) -> auto & { return paths[gap - nest.begin]; };
  auto extend = [&](int from, int to, Tiling step) {
    step.peak = std::max(step.peak, pathTo(from)->tiling.peak);
    step.added += pathTo(from)->tiling.added;
    pathTo(to) = {from, std::move(step)};
  };
  paths.front().emplace();

  for (int end = nest.begin + 1, reached = nest.begin; end <= nest.end; ++end) {
    if (end - reached > maxNodesInLoop)
      return std::nullopt;
    if (nest.liveBefore(end) > room)
      continue;
    if (int64_t load = pathTo(end - 1) ? nest.loadAt(end - 1) : room + 1;
        load <= room)
      extend(end - 1, end, {{}, load, 0});

    int64_t lightest = INT64_MAX;
    double fastest = HUGE_VAL;
    int lighter = 0, faster = 0;
    for (int begin = end - 1;
         begin >= std::max(nest.begin, end - maxNodesInLoop); --begin) {
      if (!pathTo(begin))
        continue;
      int64_t live = nest.liveBefore(begin);
      double before = pathTo(begin)->tiling.added;
      double left = (pathTo(end) ? pathTo(end)->tiling.added : limit) - before;
      if (left <= (pathTo(end) ? negligible * nest.timeOf(begin, end) : 0) ||
          !(live < lightest ? lighter++ < maxLighterStarts
                            : before < fastest && faster++ < maxFasterStarts))
        continue;
      lightest = std::min(lightest, live);
      fastest = std::min(fastest, before);
      if (std::optional<Tiling> step =
              nest.loops().empty()
                  ? recall(begin, end, room - live, left)
                  : bestLoop(nest, begin, end, room - live, left)) {
        step->peak += live;
        extend(begin, end, std::move(*step));
      }
    }
    if (pathTo(end))
      reached = end;
  }
  if (!paths.back())
    return std::nullopt;
  Tiling all{{}, paths.back()->tiling.peak, paths.back()->tiling.added};
  for (int gap = nest.end; gap != nest.begin; gap = pathTo(gap)->previous)
    llvm::append_range(all.loops, pathTo(gap)->tiling.loops);
  std::reverse(all.loops.begin(), all.loops.end());
  return all;
}

std::optional<Tiling> Search::fit(int64_t room, double limit) {
  if (room < std::max(whole.liveBefore(0), whole.liveBefore(whole.end)))
    return std::nullopt;
  // No loop is long enough to get over a stretch with no room in any gap.
  for (int gap = 1, open = 0; gap < whole.end; ++gap)
    if (whole.liveBefore(gap) <= room)
      open = gap;
    else if (gap - open >= maxNodesInLoop)
      return std::nullopt;
  return solve(whole, room, limit);
}

SmallVector<double> Search::limitsUpTo(double limit) const {
  SmallVector<double> limits;
  for (double part : usualLimits)
    if (part * flatTime() < limit)
      limits.push_back(part * flatTime());
  limits.push_back(limit);
  return limits;
}

std::optional<Tiling> Search::fastest(int64_t room, double limit) {
  if (Tiling plain = flat(); plain.peak <= room)
    return plain;
  for (double tighter : limitsUpTo(limit)) {
    effort = fullEffort;
    if (std::optional<Tiling> found = fit(room, tighter))
      return found;
  }
  return std::nullopt;
}

Tiling Search::smallest(double limit, int64_t enough,
                        function_ref<void(int64_t)> onProgress) {
  Tiling best = flat();
  // No loop helps with this part, which may well be a result and no arena.
  int64_t base = std::max(whole.liveBefore(0), whole.liveBefore(whole.end));
  double step = 0.5;
  for (double tighter : limitsUpTo(limit)) {
    effort = fullEffort;
    // It steps down until it fails, and then bisects.
    std::optional<double> failed;
    while (best.peak > std::max(enough, base)) {
      auto reached = double(best.peak - base);
      if (failed &&
          reached <= precision * *failed + double(axes.graph.alignment))
        break;
      double above =
          failed ? std::sqrt((*failed + 1) * reached) : step * reached;
      int64_t room =
          std::clamp(base + int64_t(std::ceil(above)), enough, best.peak - 1);
      double stake = double(best.peak - room) / reached;
      int64_t spare = std::max<int64_t>(
          0, effort - int64_t(double(fullEffort) * stake / fullStake));
      effort -= spare;
      if (std::optional<Tiling> found = fit(room, tighter))
        best = std::move(*found);
      else
        failed = double(room - base);
      effort += spare;
      onProgress(best.peak);
    }
    step = 0.8;
  }
  return best;
}
