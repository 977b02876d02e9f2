#include "Transforms/AffineStaging/Decide.h"

using namespace mlir;
using namespace berth::staging;

/// Besides the whole of a block, stretches of up to so many parts are tried.
constexpr size_t maxParts = 8;
/// Of up to so many groups, each subset is tried.
constexpr size_t maxForSubsets = 3;
/// Past this many decisions, only the likeliest ways are tried.
constexpr size_t maxDecisions = 3000;

static std::vector<unsigned> among(ArrayRef<unsigned> accesses,
                                   ArrayRef<Node> nodes) {
  return {llvm::lower_bound(accesses, nodes.front().firstAccess),
          llvm::lower_bound(accesses, nodes.back().endAccess)};
}

static void remove(std::vector<unsigned> &accesses, const Group &group) {
  llvm::erase_if(accesses, [&](unsigned access) {
    return llvm::binary_search(group.accesses, access);
  });
}

static void nestIn(Decision &outer, std::shared_ptr<const Decision> inner,
                   double times) {
  outer.cost += times * inner->cost;
  if (!inner->isEmpty())
    outer.inner.push_back(std::move(inner));
}

static void nestIn(Decision &outer, Decision inner, double times) {
  nestIn(outer, std::make_shared<Decision>(std::move(inner)), times);
}

Decision Decider::decide(Room room) {
  room.bytes -= room.bytes % room.alignment;
  auto all = llvm::seq<unsigned>(nest.accesses.size());
  return inBlock(nest.nodes, room, Accesses(all.begin(), all.end()));
}

Decision Decider::eachOf(ArrayRef<Node> nodes, Room room,
                         const Accesses &open) {
  Decision decision;
  for (const Node &node : nodes)
    nestIn(decision, at(node, room, among(open, node)), 1);
  return decision;
}

Decision Decider::inBlock(ArrayRef<Node> nodes, Room room,
                          const Accesses &open) {
  // A part is a loop, a barrier, or all that lies between two such.
  SmallVector<size_t> cuts{0};
  auto standsAlone = [](const Node &node) {
    return node.hasLoop || node.barrier;
  };
  for (size_t i = 1; i <= nodes.size(); ++i)
    if (i == nodes.size() || standsAlone(nodes[i - 1]) || standsAlone(nodes[i]))
      cuts.push_back(i);
  size_t parts = cuts.size() - 1;

  struct Step {
    double cost = 0;
    size_t from = 0;
    Decision last;
  };
  std::vector<Step> steps(parts + 1);
  for (size_t end = 1; end <= parts; ++end) {
    steps[end].cost = HUGE_VAL;
    for (size_t from = end; from--;) {
      if (end - from > 1 && end - from < parts &&
          (end - from > maxParts || decisions.size() > maxDecisions))
        continue;
      ArrayRef<Node> stretch = nodes.slice(cuts[from], cuts[end] - cuts[from]);
      Decision last = end - from == 1
                          ? eachOf(stretch, room, open)
                          : across(stretch, room, among(open, stretch));
      double cost = steps[from].cost + last.cost;
      if (end - from == 1 || cost < steps[end].cost * (1 - 1e-9))
        steps[end] = {cost, from, std::move(last)};
    }
  }
  Decision decision;
  for (size_t end = parts; end; end = steps[end].from)
    nestIn(decision, std::move(steps[end].last), 1);
  std::reverse(decision.inner.begin(), decision.inner.end());
  return decision;
}

/// How often `access` runs each time that its loops from `depth` on do.
static double timesOf(const Nest &nest, unsigned access, unsigned depth) {
  double times = 1;
  for (Variable loop : llvm::drop_begin(nest.accesses[access].loops, depth))
    times *= nest.variables[loop].trips;
  return times;
}

Decision Decider::across(ArrayRef<Node> nodes, Room room,
                         const Accesses &open) {
  auto [entry, isNew] =
      residents.try_emplace({nodes.data(), nodes.size(), open});
  std::vector<Resident> &all = entry->second;
  if (isNew && nest.obstacleAround(nodes).empty()) {
    Scope scope(nest, nodes.front().position);
    for (Group &group :
         findGroups(dependences, nodes, open, scope, /*needsGain=*/true)) {
      // What lies in one loop alone is staged no worse by that loop.
      if (llvm::any_of(nodes, [&](const Node &node) {
            return node.hasLoop &&
                   among(group.accesses, node).size() == group.accesses.size();
          }))
        continue;
      if (std::optional<Footprint> footprint = footprintOf(group, scope))
        all.push_back({std::move(group), std::move(*footprint)});
    }
  }
  auto bytesOf = [&](const Resident *resident) {
    return room.taken(resident->footprint.elements *
                      nest.arrays[resident->group.array].elementBytes);
  };
  auto densityOf = [&](const Resident *resident) {
    double times = 0;
    for (unsigned access : resident->group.accesses)
      times += timesOf(nest, access, nodes.front().depth);
    return times / double(bytesOf(resident));
  };
  SmallVector<const Resident *> fitting;
  for (const Resident &resident : all)
    if (bytesOf(&resident) + room.takenByTags(1) <= room.bytes)
      fitting.push_back(&resident);
  llvm::sort(fitting, [&](const Resident *a, const Resident *b) {
    return std::pair(-densityOf(a), a) < std::pair(-densityOf(b), b);
  });

  Decision best;
  best.cost = HUGE_VAL;
  auto consider = [&](function_ref<bool(size_t)> isTaken) {
    Decision decision{nodes, {Level()}, {}, 0};
    Accesses rest = open;
    Room left = room;
    for (auto [index, resident] : llvm::enumerate(fitting)) {
      if (!isTaken(index))
        continue;
      const Footprint &footprint = resident->footprint;
      decision.levels[0].buffers.push_back({&resident->group, &footprint, 1});
      left = left.less(bytesOf(resident));
      remove(rest, resident->group);
      for (const auto *transfer : {&footprint.fetch, &footprint.writeBack})
        if (*transfer)
          decision.cost += (*transfer)->bytes * (1 + costs::waiting) +
                           (*transfer)->starts * costs::start +
                           (*transfer)->rows * costs::row;
    }
    if (left.bytes < room.takenByTags(1) || decision.cost >= best.cost)
      return;
    nestIn(decision, eachOf(nodes, left, rest), 1);
    if (decision.cost < best.cost)
      best = std::move(decision);
  };
  if (fitting.size() <= maxForSubsets)
    for (unsigned subset = (1U << fitting.size()) - 1; subset; --subset)
      consider([&](size_t index) { return subset >> index & 1; });
  else
    for (size_t count = fitting.size(); count; count -= 1 + count / 16)
      consider([&](size_t index) { return index < count; });
  return best;
}

Decision Decider::within(const Node &node, Room room, const Accesses &open) {
  Decision decision;
  if (node.blocks.empty())
    for (unsigned access : open)
      decision.cost += costs::miss * double(nest.arrayOf(access).elementBytes);
  for (const std::vector<Node> &block : node.blocks)
    if (!block.empty())
      nestIn(decision, inBlock(block, room, among(open, block)),
             node.loop ? nest.variables[*node.loop].trips : 1);
  return decision;
}

/// Says whether to go deeper can do no better.
bool Decider::tile(const Node &node, Band &band, Room room,
                   const Accesses &open, Decision &best) {
  SmallVector<const Node *> loops = bandAt(nest, node);
  const Node &last = loops.empty() ? node : *loops.back();
  double times = 1;
  for (const Node *loop : ArrayRef(loops).drop_back(!loops.empty()))
    times *= nest.variables[*loop->loop].trips;
  bool hasInnerLoops = llvm::any_of(
      last.blocks.front(), [](const Node &inner) { return inner.hasLoop; });

  SmallVector<unsigned> groups;
  for (unsigned group = 0; group < band.groups().size(); ++group)
    if (band.leastBytes(group).value_or(INT64_MAX) < room.bytes)
      groups.push_back(group);
  // From the end go the largest, and of those the least used.
  auto rankOf = [&](unsigned group) {
    return std::tuple(room.taken(*band.leastBytes(group)),
                      -int64_t(band.groups()[group].accesses.size()), group);
  };
  llvm::sort(groups,
             [&](unsigned a, unsigned b) { return rankOf(a) < rankOf(b); });

  for (; !groups.empty(); groups.pop_back()) {
    Accesses rest = open;
    for (unsigned group : groups)
      remove(rest, band.groups()[group]);
    bool fits = false;
    // What is left for inner loops needs room too.
    for (int64_t share = room.bytes, next = 0; share; share = next) {
      std::optional<Tiling> tiling =
          band.choose(groups, {share, room.alignment});
      if (!tiling)
        break;
      fits = true;
      Decision decision{node, std::move(tiling->levels), {}, tiling->cost};
      if (decision.cost >= best.cost)
        break;
      nestIn(decision, within(last, room.less(tiling->bytes), rest), times);
      if (decision.cost < best.cost)
        best = std::move(decision);
      next = rest.empty() || !hasInnerLoops
                 ? 0
                 : std::min(share, tiling->bytes + room.takenByTags(1)) * 2 / 3;
    }
    if (fits && (!hasInnerLoops || decisions.size() > maxDecisions))
      return rest.empty() && !hasInnerLoops &&
             llvm::none_of(band.groups(),
                           [](const Group &group) { return group.isForced; });
  }
  return false;
}

Decider::Shared Decider::at(const Node &node, Room room, const Accesses &open) {
  if (open.empty() || !node.hasLoop || room.bytes <= room.takenByTags(1))
    room.bytes = 0;
  if (!room.bytes)
    return std::make_shared<Decision>(open.empty() ? Decision()
                                                   : within(node, room, open));
  std::tuple key(&node, room.bytes, open);
  if (auto known = decisions.find(key); known != decisions.end())
    return known->second;

  Decision best;
  best.cost = HUGE_VAL;
  bool isSettled = false;
  if (node.loop && nest.obstacleAround(node).empty()) {
    const Band *tried = nullptr;
    for (bool inTiles : {true, false}) {
      std::optional<Band> &band = bands[{&node, inTiles, open}];
      if (!band)
        band.emplace(nest, dependences, node, open, inTiles);
      if (!tried || !llvm::equal(tried->groups(), band->groups(),
                                 [](const Group &a, const Group &b) {
                                   return a.accesses == b.accesses;
                                 }))
        isSettled |= tile(node, *band, room, open, best);
      tried = &*band;
    }
  }
  if (!isSettled)
    if (Decision deeper = within(node, room, open); deeper.cost < best.cost)
      best = std::move(deeper);
  return decisions[key] = std::make_shared<Decision>(std::move(best));
}
