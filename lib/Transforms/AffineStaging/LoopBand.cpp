#include "Transforms/AffineStaging/LoopBand.h"

#include "Analysis/Labels.h"
#include "llvm/Support/DebugLog.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

constexpr size_t maxBandLoops = 12;
/// The tile size of `GroupingSample::SmallTile`.
constexpr int64_t sampleTileSize = 4;
/// Longer loops get the tile candidates of one of this length.
constexpr double maxTripsForCandidates = 0x1p30;

/// Why `loop` cannot be in the band that starts at `root`; empty if it can.
static StringRef obstacleToTiling(const NestModel &model, const NestNode &loop,
                                  const NestNode &root) {
  const NestVariable &variable = model.variables[*loop.loop];
  if (!variable.hasUnitStep)
    return "it does not count indices by a constant step";
  if (loop.op->getNumResults() && &loop != &root)
    return "it carries values, and is not the first loop of the band";
  for (const NestExpr &bound : variable.range.allBounds())
    if (bound.hasOverflowed() || model.usesSymbolFrom(bound, root.point))
      return "a bound is not linear in what is known before the band";
  return "";
}

SmallVector<const NestNode *> staging::findBandLoops(const NestModel &model,
                                                     const NestNode &root) {
  SmallVector<const NestNode *> loops;
  for (const NestNode *node = &root;
       node->loop && loops.size() < maxBandLoops;) {
    if (StringRef obstacle = obstacleToTiling(model, *node, root);
        !obstacle.empty()) {
      LDBG() << "the loop at " << labelOf(node->op->getLoc())
             << " is not tiled with that at " << labelOf(root.op->getLoc())
             << ": " << obstacle;
      break;
    }
    loops.push_back(node);
    const std::vector<NestNode> &body = node->blocks.front();
    if (node->op->getNumResults() || body.size() != 1)
      break;
    node = &body.front();
  }
  return loops;
}

/// The variables that decide where `group` lies, or whether it is written.
static llvm::SmallDenseSet<VariableId>
findMovingVariables(const ReferenceGroup &group, const IterationDomain &whole) {
  const NestModel &model = whole.model();
  llvm::SmallDenseSet<VariableId> moving;
  auto addVariablesOf = [&](const NestExpr &expr) {
    moving.insert_range(llvm::make_first_range(expr.terms()));
  };
  auto varies = [&](const NestExpr &expr) {
    return llvm::any_of(expr.terms(), [&](NestExpr::Term term) {
      return whole.varies(term.first);
    });
  };
  for (unsigned index : group.accesses) {
    const ArrayAccess &access = model.accesses[index];
    llvm::for_each(access.subscripts, addVariablesOf);
    for (VariableId loop : llvm::reverse(access.loops)) {
      auto bounds = model.variables[loop].range.allBounds();
      // A tile of a loop with varying bounds may be empty, and write nothing.
      if (access.isWrite && llvm::any_of(bounds, varies))
        moving.insert(loop);
      if (moving.contains(loop))
        llvm::for_each(bounds, addVariablesOf);
    }
  }
  return moving;
}

LoopBand::LoopBand(const NestModel &model, Dependences &dependences,
                   const NestNode &root, ArrayRef<unsigned> accesses,
                   GroupingSample sample)
    : nest(model), root(root), loopNodes(findBandLoops(model, root)) {
  IterationDomain whole(model, root.point);
  for (const NestNode *node : loopNodes) {
    variables.push_back(*node->loop);
    hulls.push_back(whole.hullOf(variables));
  }
  BandTileSizes sampleSizes(variables.size(), untiled);
  for (unsigned loop = 0; loop < variables.size(); ++loop) {
    tileCandidates.push_back(findTileCandidates(loop));
    // A loop with few candidates is short, and is sampled whole.
    if (sample == GroupingSample::SmallTile &&
        tileCandidates[loop].size() > sampleTileSize)
      sampleSizes[loop] = sampleTileSize;
  }
  findBackwardDependences(dependences);
  referenceGroups =
      findReferenceGroups(dependences, root, accesses,
                          domainOfTile(sampleSizes), MergeRule::IfNoLarger);
  for (const ReferenceGroup &group : referenceGroups) {
    llvm::SmallDenseSet<VariableId> moving = findMovingVariables(group, whole);
    llvm::SmallBitVector &inBand = movingLoops.emplace_back();
    for (VariableId variable : variables)
      inBand.push_back(moving.contains(variable));
  }
}

/// The fewest iterations of the innermost loop that advance its subscripts by
/// whole vectors of 32-bit elements, and so of any wider ones too.
int64_t LoopBand::iterationsPerVector() const {
  int64_t lanes = nest.target.lanesOf(Builder(root.op).getI32Type());
  int64_t step = 0;
  for (unsigned access : root.accesses())
    for (const NestExpr &subscript : nest.accesses[access].subscripts)
      step = std::gcd(step, subscript.coefficientOf(variables.back()));
  return lanes / std::gcd(lanes, step);
}

/// Each candidate divides the loop into nearly equal tiles, so that no short
/// one is left at the end. The number of tiles grows by about an eighth from
/// one candidate to the next.
BandTileSizes LoopBand::findTileCandidates(unsigned loop) const {
  if (hulls[loop].lower.empty() || hulls[loop].upper.empty())
    return {untiled};
  IterationDomain whole(nest, root.point);
  const NestVariable &variable = nest.variables[variables[loop]];
  int64_t maxTrips = whole.maxCountOf(variable.range).value_or(INT64_MAX);
  double typicalTrips =
      whole.typicalCountOf(hulls[loop]).value_or(variable.typicalTrips);
  int64_t trips =
      std::min({typicalTrips, double(maxTrips), maxTripsForCandidates});
  int64_t unit = loop + 1 == variables.size() ? iterationsPerVector() : 1;

  BandTileSizes sizes;
  for (int64_t tiles = 1; tiles < 2 * trips; tiles += 1 + tiles / 8) {
    int64_t size = llvm::divideCeil(trips, tiles);
    if (size > unit)
      size = llvm::alignTo(size, unit);
    if (size < maxTrips && !llvm::is_contained(sizes, size))
      sizes.push_back(size);
  }
  llvm::sort(sizes);
  sizes.push_back(untiled);
  return sizes;
}

void LoopBand::findBackwardDependences(Dependences &dependences) {
  unsigned numLoops = variables.size();
  backwardLoops.assign(numLoops, llvm::SmallBitVector(numLoops));
  auto addDependence = [&](unsigned source, unsigned sink, unsigned outer) {
    for (unsigned inner = outer + 1; inner < numLoops; ++inner) {
      if (backwardLoops[outer][inner] ||
          !dependences.isCarriedBackward(source, sink, root.depth + outer,
                                         root.depth + inner))
        continue;
      backwardLoops[outer].set(inner);
      LDBG() << nest.nameOf(variables[inner]) << " is tiled only within one "
             << "iteration of " << nest.nameOf(variables[outer])
             << ": a dependence from "
             << labelOf(nest.accesses[source].op->getLoc()) << " to "
             << labelOf(nest.accesses[sink].op->getLoc())
             << " may run backward in it";
    }
  };
  for (unsigned outer = 0; outer + 1 < numLoops; ++outer)
    for (unsigned source : root.accesses())
      for (unsigned sink : nest.arrayOf(source).accesses)
        if (root.containsAccess(sink) &&
            dependences.isCarried(source, sink, root.depth + outer))
          addDependence(source, sink, outer);
}

bool LoopBand::mayTile(unsigned loop, const BandTileSizes &outerSizes) const {
  for (unsigned outer = 0; outer < loop; ++outer)
    if (backwardLoops[outer][loop] && outerSizes[outer] != 1)
      return false;
  return true;
}

bool LoopBand::isRectangular(unsigned loop) const {
  return hulls[loop] == nest.variables[variables[loop]].range;
}

IterationDomain LoopBand::domainOfTile(const BandTileSizes &sizes) const {
  IterationDomain domain(nest, root.point);
  for (auto [loop, size, hull] : llvm::zip(variables, sizes, hulls))
    if (size != untiled)
      domain.restrictToTile(loop, size, hull);
  return domain;
}

const LoopBand::LoopSpan &LoopBand::spanOf(unsigned loop,
                                           BandTileSizes outerSizes) {
  if (isRectangular(loop))
    outerSizes.clear();
  auto [entry, isNew] = spans.try_emplace({loop, outerSizes});
  LoopSpan &span = entry->second;
  if (isNew) {
    IterationDomain domain = domainOfTile(outerSizes);
    span.range = domain.hullOf(ArrayRef(variables).take_front(loop + 1));
    span.range.intersect(hulls[loop]);
    domain.simplify(span.range);
    span.typicalTrips =
        domain.typicalCountOf(span.range)
            .value_or(nest.variables[variables[loop]].typicalTrips);
  }
  return span;
}

const std::shared_ptr<const Footprint> &
LoopBand::footprintOf(unsigned group, BandTileSizes sizes) {
  for (auto [loop, size] : llvm::enumerate(sizes))
    if (!movesGroup(loop, group))
      size = untiled;
  auto [entry, isNew] = footprints.try_emplace({group, sizes});
  if (isNew)
    if (std::optional<Footprint> footprint =
            computeFootprint(referenceGroups[group], domainOfTile(sizes)))
      entry->second = std::make_shared<Footprint>(std::move(*footprint));
  return entry->second;
}

std::optional<int64_t> LoopBand::minBytesOf(unsigned group) {
  BandTileSizes smallest;
  for (const BandTileSizes &candidates : tileCandidates)
    smallest.push_back(candidates.front());
  if (const auto &footprint = footprintOf(group, smallest))
    return footprint->bytes;
  return std::nullopt;
}

/// Whether the boxes of two different tiles of `loop` never meet, whatever the
/// other `tileLoops` do. That holds if in some dimension the box moves with
/// `loop` alone, and by more than its length.
bool LoopBand::areTilesDisjoint(const Footprint &footprint, unsigned loop,
                                ArrayRef<unsigned> tileLoops,
                                int64_t size) const {
  auto rateIn = [&](const NestExpr &bound, unsigned tileLoop) {
    return bound.coefficientOf(nest.tileVariableOf(variables[tileLoop]));
  };
  auto separates = [&](const NestExpr &lower, const NestExpr &upper) {
    std::optional<int64_t> length = (upper - lower).asConstant();
    std::optional<int64_t> step =
        (NestExpr(rateIn(lower, loop)) * size).asConstant();
    if (!length || !step || !*step || *length >= std::abs(*step))
      return false;
    return llvm::none_of(tileLoops, [&](unsigned other) {
      return other != loop && rateIn(lower, other);
    });
  };
  for (const StridedRange &dimension : footprint.box)
    for (const NestExpr &lower : dimension.range.lower)
      for (const NestExpr &upper : dimension.range.upper)
        if (separates(lower, upper))
          return true;
  return false;
}

bool LoopBand::mayMultiBuffer(unsigned group, const Footprint &footprint,
                              ArrayRef<unsigned> tileLoops,
                              const BandTileSizes &sizes) const {
  const ReferenceGroup &own = referenceGroups[group];
  size_t accessesInBand = 0;
  bool isWritten = false;
  for (unsigned access : nest.arrays[own.array].accesses) {
    if (!root.containsAccess(access))
      continue;
    ++accessesInBand;
    isWritten |= nest.accesses[access].isWrite;
  }
  if (!isWritten)
    return true;
  // Another group of the array could touch elements that are in flight.
  if (accessesInBand != own.accesses.size())
    return false;
  return llvm::all_of(tileLoops, [&](unsigned loop) {
    return areTilesDisjoint(footprint, loop, tileLoops, sizes[loop]);
  });
}

#undef DEBUG_TYPE
