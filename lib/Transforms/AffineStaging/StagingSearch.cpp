#include "Transforms/AffineStaging/StagingSearch.h"

#include "Analysis/Labels.h"
#include "Transforms/AffineStaging/BandTileSearch.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// A group stays resident across a whole block, or up to this many parts of it.
constexpr size_t maxResidentParts = 8;
/// With up to this many candidates to be resident, each subset is tried.
constexpr size_t maxCandidatesForSubsets = 3;
/// After this many decisions for nodes, only the likeliest choices are tried.
constexpr size_t maxDecisions = 3000;

/// Those of the sorted `accesses` that lie in `nodes`.
static std::vector<unsigned> accessesIn(ArrayRef<NestNode> nodes,
                                        ArrayRef<unsigned> accesses) {
  return {llvm::lower_bound(accesses, nodes.front().firstAccess),
          llvm::lower_bound(accesses, nodes.back().endAccess)};
}

static void removeAccesses(std::vector<unsigned> &pending,
                           ArrayRef<unsigned> staged) {
  llvm::erase_if(pending, [&](unsigned access) {
    return llvm::binary_search(staged, access);
  });
}

/// Adds `inner`, which runs `times` times in each execution of `outer`.
static void addInner(StagingDecision &outer,
                     std::shared_ptr<const StagingDecision> inner,
                     double times = 1) {
  outer.cost += times * inner->cost;
  if (!inner->isEmpty())
    outer.inner.push_back(std::move(inner));
}

static void addInner(StagingDecision &outer, StagingDecision inner,
                     double times = 1) {
  addInner(outer, std::make_shared<StagingDecision>(std::move(inner)), times);
}

/// A decision that any other one beats.
static StagingDecision infeasibleDecision() {
  StagingDecision decision;
  decision.cost = HUGE_VAL;
  return decision;
}

bool StagingSearch::isOverBudget() const {
  return decisions.size() > maxDecisions;
}

StagingDecision StagingSearch::decide(ScratchpadCapacity capacity) {
  capacity.bytes -= capacity.bytes % capacity.alignment;
  auto all = llvm::seq<unsigned>(model.accesses.size());
  return decideBlock(model.nodes, capacity,
                     PendingAccesses(all.begin(), all.end()));
}

std::optional<int64_t>
StagingSearch::findMinCapacity(ScratchpadCapacity tooSmall) {
  auto suffices = [&](int64_t bytes) {
    return !decide({bytes, tooSmall.alignment}).isEmpty();
  };
  if (!suffices(maxScratchpadBytes))
    return std::nullopt;
  int64_t low = tooSmall.bytes, high = tooSmall.roundUp(low + 1);
  for (; !suffices(high); high = std::min(2 * high, maxScratchpadBytes))
    low = high;
  while (high - low > tooSmall.alignment) {
    int64_t middle = tooSmall.roundUp(low + (high - low) / 2);
    if (middle >= high)
      break;
    if (suffices(middle))
      high = middle;
    else
      low = middle;
  }
  return high;
}

//===- Siblings -----------------------------------------------------------===//

/// Cuts a block into *parts*: each loop, each barrier, and each run of nodes
/// between those. Returns the index of each part's first node, then the end.
static SmallVector<size_t> findPartBoundaries(ArrayRef<NestNode> nodes) {
  auto standsAlone = [](const NestNode &node) {
    return node.hasLoop || node.barrier;
  };
  SmallVector<size_t> boundaries{0};
  for (size_t i = 1; i <= nodes.size(); ++i)
    if (i == nodes.size() || standsAlone(nodes[i - 1]) || standsAlone(nodes[i]))
      boundaries.push_back(i);
  return boundaries;
}

StagingDecision StagingSearch::decideBlock(ArrayRef<NestNode> nodes,
                                           ScratchpadCapacity capacity,
                                           const PendingAccesses &pending) {
  SmallVector<size_t> boundaries = findPartBoundaries(nodes);
  size_t numParts = boundaries.size() - 1;
  auto partsBetween = [&](size_t begin, size_t end) {
    return nodes.slice(boundaries[begin], boundaries[end] - boundaries[begin]);
  };

  /// The best way to stage the first parts: its cost, and its last decision.
  struct BestPrefix {
    double cost = 0;
    size_t lastBegin = 0;
    StagingDecision last;
  };
  std::vector<BestPrefix> prefixes(numParts + 1);
  for (size_t end = 1; end <= numParts; ++end) {
    StagingDecision alone =
        decideEachNode(partsBetween(end - 1, end), capacity, pending);
    prefixes[end] = {prefixes[end - 1].cost + alone.cost, end - 1,
                     std::move(alone)};
    for (size_t begin = end - 1; begin--;) {
      bool isWholeBlock = end - begin == numParts;
      if (!isWholeBlock && (end - begin > maxResidentParts || isOverBudget()))
        continue;
      ArrayRef<NestNode> parts = partsBetween(begin, end);
      StagingDecision together =
          decideResidents(parts, capacity, accessesIn(parts, pending));
      double cost = prefixes[begin].cost + together.cost;
      if (isCheaper(cost, prefixes[end].cost))
        prefixes[end] = {cost, begin, std::move(together)};
    }
  }
  StagingDecision decision;
  for (size_t end = numParts; end; end = prefixes[end].lastBegin)
    addInner(decision, std::move(prefixes[end].last));
  std::reverse(decision.inner.begin(), decision.inner.end());
  return decision;
}

StagingDecision StagingSearch::decideEachNode(ArrayRef<NestNode> nodes,
                                              ScratchpadCapacity capacity,
                                              const PendingAccesses &pending) {
  StagingDecision decision;
  for (const NestNode &node : nodes)
    addInner(decision, decideNode(node, capacity, accessesIn(node, pending)));
  return decision;
}

/// Returns a buffer for each group that could stay resident across `nodes`.
ArrayRef<StagingBuffer>
StagingSearch::findResidentCandidates(ArrayRef<NestNode> nodes,
                                      const PendingAccesses &pending) {
  auto [entry, isNew] =
      residentCandidates.try_emplace({nodes.data(), nodes.size(), pending});
  std::vector<StagingBuffer> &candidates = entry->second;
  if (!isNew || !model.obstacleAround(nodes).empty())
    return candidates;
  IterationDomain domain(model, nodes.front().point);
  for (const ReferenceGroup &group : findReferenceGroups(
           dependences, nodes, pending, domain, MergeRule::IfSmaller)) {
    // A group that lies in one loop is staged no worse by that loop.
    auto hasWholeGroup = [&](const NestNode &node) {
      return node.hasLoop && node.containsAccess(group.accesses.front()) &&
             node.containsAccess(group.accesses.back());
    };
    if (llvm::any_of(nodes, hasWholeGroup))
      continue;
    if (std::optional<Footprint> footprint = computeFootprint(group, domain))
      candidates.push_back(
          {group.array, group.accesses,
           std::make_shared<Footprint>(std::move(*footprint))});
  }
  return candidates;
}

/// How many accesses `buffer` serves in one iteration of the outermost `depth`
/// loops.
static double countAccesses(const NestModel &model, const StagingBuffer &buffer,
                            unsigned depth) {
  double total = 0;
  for (unsigned access : buffer.accesses) {
    double times = 1;
    for (VariableId loop :
         llvm::drop_begin(model.accesses[access].loops, depth))
      times *= model.variables[loop].typicalTrips;
    total += times;
  }
  return total;
}

/// Returns the best decision that keeps at least one group resident across all
/// of `nodes`, or an infeasible one.
StagingDecision StagingSearch::decideResidents(ArrayRef<NestNode> nodes,
                                               ScratchpadCapacity capacity,
                                               const PendingAccesses &pending) {
  auto bytesOf = [&](const StagingBuffer *buffer) {
    return capacity.roundUp(buffer->footprint->bytes);
  };
  auto accessesPerByte = [&](const StagingBuffer *buffer) {
    return countAccesses(model, *buffer, nodes.front().depth) /
           double(bytesOf(buffer));
  };
  SmallVector<const StagingBuffer *> fitting;
  for (const StagingBuffer &buffer : findResidentCandidates(nodes, pending))
    if (bytesOf(&buffer) + capacity.bytesForTags(1) <= capacity.bytes)
      fitting.push_back(&buffer);
  // The candidates lie in one array, so their addresses break ties by order.
  llvm::sort(fitting, [&](const StagingBuffer *a, const StagingBuffer *b) {
    return std::pair(-accessesPerByte(a), a) <
           std::pair(-accessesPerByte(b), b);
  });

  StagingDecision best = infeasibleDecision();
  if (fitting.size() > maxCandidatesForSubsets) {
    for (size_t count = fitting.size(); count; count -= 1 + count / 16)
      tryResidents(nodes, ArrayRef(fitting).take_front(count), capacity,
                   pending, best);
    return best;
  }
  for (unsigned subset = (1U << fitting.size()) - 1; subset; --subset) {
    SmallVector<const StagingBuffer *> residents;
    for (auto [index, buffer] : llvm::enumerate(fitting))
      if (subset >> index & 1)
        residents.push_back(buffer);
    tryResidents(nodes, residents, capacity, pending, best);
  }
  return best;
}

/// Replaces `best` if keeping `residents` across `nodes` fits and is cheaper.
void StagingSearch::tryResidents(ArrayRef<NestNode> nodes,
                                 ArrayRef<const StagingBuffer *> residents,
                                 ScratchpadCapacity capacity,
                                 PendingAccesses pending,
                                 StagingDecision &best) {
  StagingDecision decision{nodes, {StagingLevel()}, {}, 0};
  for (const StagingBuffer *buffer : residents) {
    decision.levels[0].buffers.push_back(*buffer);
    capacity = capacity.minus(capacity.roundUp(buffer->footprint->bytes));
    removeAccesses(pending, buffer->accesses);
    for (TransferDirection direction : bothDirections)
      if (const auto &transfer = buffer->footprint->transferIn(direction))
        decision.cost += transferCycles(model.target, transfer->typical);
  }
  if (capacity.bytes < capacity.bytesForTags(1) || decision.cost >= best.cost)
    return;
  addInner(decision, decideEachNode(nodes, capacity, pending));
  if (decision.cost < best.cost)
    best = std::move(decision);
}

//===- One node -----------------------------------------------------------===//

/// Decides for the blocks of `node`, and stages nothing around `node` itself.
StagingDecision StagingSearch::decideInside(const NestNode &node,
                                            ScratchpadCapacity capacity,
                                            const PendingAccesses &pending) {
  StagingDecision decision;
  if (node.blocks.empty())
    for (unsigned access : pending)
      decision.cost += mainMemoryCycles(
          model.target, double(model.arrayOf(access).elementBytes));
  double times = node.loop ? model.variables[*node.loop].typicalTrips : 1;
  for (const std::vector<NestNode> &block : node.blocks)
    if (!block.empty())
      addInner(decision,
               decideBlock(block, capacity, accessesIn(block, pending)), times);
  return decision;
}

LoopBand &StagingSearch::bandOf(const NestNode &root, GroupingSample sample,
                                const PendingAccesses &pending) {
  std::optional<LoopBand> &band = bands[{&root, sample, pending}];
  if (!band)
    band.emplace(model, dependences, root, pending, sample);
  return *band;
}

static const NestNode &innermostLoopOf(const LoopBand &band,
                                       const NestNode &root) {
  return band.loops().empty() ? root : *band.loops().back();
}

static bool hasLoopsInBody(const NestNode &loop) {
  return llvm::any_of(loop.blocks.front(),
                      [](const NestNode &inner) { return inner.hasLoop; });
}

/// Replaces `best` if staging just `groups` in the tiles of `band` is cheaper.
/// `rest` has the other pending accesses. Returns whether the groups fit.
bool StagingSearch::tryGroups(const NestNode &root, LoopBand &band,
                              ArrayRef<unsigned> groups,
                              ScratchpadCapacity capacity,
                              const PendingAccesses &rest,
                              StagingDecision &best) {
  const NestNode &innermost = innermostLoopOf(band, root);
  double timesInnermost = 1;
  for (const NestNode *loop : band.loops())
    if (loop != &innermost)
      timesInnermost *= model.variables[*loop->loop].typicalTrips;

  // Inner loops may need the scratchpad for the rest, so the band is tried with
  // ever smaller shares of it.
  bool fits = false;
  for (int64_t share = capacity.bytes; share;) {
    std::optional<BandTiling> tiling =
        searchBandTiling(band, groups, {share, capacity.alignment});
    if (!tiling)
      break;
    fits = true;
    int64_t taken = tiling->cost.liveBytes;
    StagingDecision decision{
        root, std::move(tiling->levels), {}, tiling->cost.cycles};
    if (decision.cost >= best.cost)
      break;
    addInner(decision, decideInside(innermost, capacity.minus(taken), rest),
             timesInnermost);
    if (decision.cost < best.cost)
      best = std::move(decision);
    if (rest.empty() || !hasLoopsInBody(innermost))
      break;
    share = std::min(share, taken + capacity.bytesForTags(1)) * 2 / 3;
  }
  return fits;
}

/// Returns the groups of `band` that may fit. The last is the first to give up:
/// the largest, and of those the one with the fewest accesses.
static SmallVector<unsigned> rankGroups(LoopBand &band,
                                        ScratchpadCapacity capacity) {
  SmallVector<unsigned> groups;
  for (auto [index, group] : llvm::enumerate(band.groups())) {
    std::optional<int64_t> minBytes = band.minBytesOf(index);
    if (minBytes && *minBytes < capacity.bytes) {
      groups.push_back(index);
      continue;
    }
    LDBG() << "the group of "
           << labelOf(
                  band.model().accesses[group.accesses.front()].op->getLoc())
           << " is not staged in a band of " << band.loops().size() << " with "
           << capacity.bytes << " bytes free: its smallest tile "
           << (minBytes ? "has " + std::to_string(*minBytes) + " bytes"
                        : "has no bound");
  }
  auto rankOf = [&](unsigned group) {
    return std::tuple(capacity.roundUp(*band.minBytesOf(group)),
                      -int64_t(band.groups()[group].accesses.size()), group);
  };
  llvm::sort(groups,
             [&](unsigned a, unsigned b) { return rankOf(a) < rankOf(b); });
  return groups;
}

/// Replaces `best` if a tiling of `band` is cheaper, with all its groups or
/// with fewer. Returns true if staging inside `root` cannot beat that tiling,
/// since it covers every access and no group is larger than it need be.
bool StagingSearch::tryBand(const NestNode &root, LoopBand &band,
                            ScratchpadCapacity capacity,
                            const PendingAccesses &pending,
                            StagingDecision &best) {
  bool hasInnerLoops = hasLoopsInBody(innermostLoopOf(band, root));
  for (SmallVector<unsigned> groups = rankGroups(band, capacity);
       !groups.empty(); groups.pop_back()) {
    PendingAccesses rest = pending;
    for (unsigned group : groups)
      removeAccesses(rest, band.groups()[group].accesses);
    if (!tryGroups(root, band, groups, capacity, rest, best)) {
      LDBG() << groups.size() << " groups do not fit " << capacity.bytes
             << " bytes together at " << labelOf(root.op->getLoc());
      continue;
    }
    // Only an inner loop could make use of a group that is left out.
    if (!hasInnerLoops)
      return rest.empty() &&
             llvm::none_of(band.groups(), [](const ReferenceGroup &group) {
               return group.isForcedByDependence;
             });
    if (isOverBudget())
      break;
  }
  return false;
}

static bool haveSameGroups(const LoopBand &a, const LoopBand &b) {
  return llvm::equal(a.groups(), b.groups(),
                     [](const ReferenceGroup &x, const ReferenceGroup &y) {
                       return x.accesses == y.accesses;
                     });
}

StagingSearch::SharedDecision
StagingSearch::decideNode(const NestNode &node, ScratchpadCapacity capacity,
                          const PendingAccesses &pending) {
  if (pending.empty())
    return std::make_shared<StagingDecision>();
  if (!node.hasLoop || capacity.bytes <= capacity.bytesForTags(1))
    return std::make_shared<StagingDecision>(
        decideInside(node, {0, capacity.alignment}, pending));
  std::tuple key(&node, capacity.bytes, pending);
  if (auto known = decisions.find(key); known != decisions.end())
    return known->second;

  StagingDecision best = infeasibleDecision();
  bool isFinal = false;
  if (node.loop) {
    if (std::string obstacle = model.obstacleAround(node); obstacle.empty()) {
      LoopBand &byTile = bandOf(node, GroupingSample::SmallTile, pending);
      isFinal = tryBand(node, byTile, capacity, pending, best);
      LoopBand &byWhole = bandOf(node, GroupingSample::WholeBand, pending);
      if (!haveSameGroups(byTile, byWhole))
        isFinal |= tryBand(node, byWhole, capacity, pending, best);
    } else {
      LDBG() << "nothing is staged around " << labelOf(node.op->getLoc())
             << ": " << obstacle;
    }
  }
  if (!isFinal) {
    StagingDecision deeper = decideInside(node, capacity, pending);
    if (deeper.cost < best.cost)
      best = std::move(deeper);
  }
  return decisions[key] = std::make_shared<StagingDecision>(std::move(best));
}

#undef DEBUG_TYPE
