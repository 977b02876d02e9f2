#include "Transforms/AffineStaging/BandEvaluator.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Returns none if the dependences forbid the choice.
std::optional<BandEvaluator::OrderedTileLoops>
BandEvaluator::orderTileLoops(const BandTileChoice &choice) {
  OrderedTileLoops ordered;
  BandTileSizes outerSizes(choice.sizes.size(), untiled);
  for (unsigned loop : choice.order) {
    int64_t size = choice.sizes[loop];
    if (size == untiled)
      continue;
    if (!band.mayTile(loop, outerSizes))
      return std::nullopt;
    const LoopBand::LoopSpan &span = band.spanOf(loop, outerSizes);
    ordered.loops.push_back(loop);
    ordered.tileCounts.push_back(
        std::max(1.0, span.typicalTrips / double(size)));
    ordered.ranges.push_back(&span.range);
    outerSizes[loop] = size;
  }
  return ordered;
}

/// How many of a level's own tile loops, from the innermost, are coalesced and
/// pipelined. One more joins while the loops inside it have fixed bounds, and
/// no group loses its multi-buffering.
size_t BandEvaluator::countPipelinedLoops(ArrayRef<GroupInTile> staged,
                                          ArrayRef<unsigned> ownLoops,
                                          const BandTileSizes &sizes) const {
  auto countMultiBuffered = [&](size_t numLoops) {
    return llvm::count_if(staged, [&](GroupInTile one) {
      return band.mayMultiBuffer(one.group, *one.footprint,
                                 ownLoops.take_back(numLoops), sizes);
    });
  };
  auto withInnermost = countMultiBuffered(1);
  if (!withInnermost)
    return 0;
  size_t count = 1;
  while (count < ownLoops.size() &&
         band.isRectangular(ownLoops[ownLoops.size() - count]) &&
         countMultiBuffered(count + 1) == withInnermost)
    ++count;
  return count;
}

/// Adds the buffers and transfers of one level to `cost`, and the buffers to
/// `level` unless that is null.
void BandEvaluator::addLevel(const LevelShape &shape,
                             const BandTileSizes &sizes, BandCost &cost,
                             StagingLevel *level) {
  double pipelineSteps = 1;
  for (double count : shape.tileCounts.take_back(shape.numPipelinedLoops))
    pipelineSteps *= std::ceil(count);

  int64_t pipelineTags = 0;
  bool hasBlockingTransfer = false;
  for (auto [group, footprint] : shape.groups) {
    bool isMultiBuffered =
        shape.numPipelinedLoops &&
        band.mayMultiBuffer(group, *footprint,
                            shape.loops.take_back(shape.numPipelinedLoops),
                            sizes);
    // A short last tile is started like any other, but moves fewer bytes.
    double tiles = 1, fullTiles = 1;
    for (auto [loop, count] : llvm::zip(shape.loops, shape.tileCounts)) {
      tiles *= std::ceil(count);
      fullTiles *= band.movesGroup(loop, group) ? count : std::ceil(count);
    }
    unsigned slots = 1;
    for (TransferDirection direction : bothDirections) {
      const auto &transfer = footprint->transferIn(direction);
      if (!transfer)
        continue;
      TransferVolume volume{fullTiles * transfer->typical.bytes,
                            tiles * transfer->typical.starts,
                            tiles * transfer->typical.rows};
      // In a pipeline, only the first fetch and last write-back are waited for.
      cost.cycles += transferCycles(band.model().target, volume,
                                    isMultiBuffered ? 1 / pipelineSteps : 1);
      cost.maxBytesMoved += fullTiles * transfer->maxBytes;
      if (isMultiBuffered) {
        ++slots;
        pipelineTags += transfer->maxStarts;
      } else {
        hasBlockingTransfer = true;
      }
    }
    cost.liveBytes += capacity.roundUp(slots * footprint->bytes);
    if (level)
      level->buffers.push_back({band.groups()[group].array,
                                band.groups()[group].accesses,
                                band.footprintOf(group, sizes), slots});
  }
  cost.liveBytes += capacity.bytesForTags(pipelineTags);
  // The tag of a blocking transfer lives only as long as that.
  cost.peakBytes = std::max(
      cost.peakBytes,
      cost.liveBytes + capacity.bytesForTags(hasBlockingTransfer ? 1 : 0));
}

BandCost BandEvaluator::evaluate(const BandTileChoice &choice,
                                 SmallVectorImpl<StagingLevel> *levels) {
  assert(!groups.empty() && "a tiling stages at least one group");
  std::optional<OrderedTileLoops> ordered = orderTileLoops(choice);
  if (!ordered)
    return {};

  SmallVector<SmallVector<GroupInTile, 4>, 8> byDepth(ordered->loops.size() +
                                                      1);
  for (unsigned group : groups) {
    const Footprint *footprint = band.footprintOf(group, choice.sizes).get();
    if (!footprint)
      return {};
    size_t depth = ordered->loops.size();
    while (depth && !band.movesGroup(ordered->loops[depth - 1], group))
      --depth;
    byDepth[depth].push_back({group, footprint});
  }
  // A tile loop inside all buffers would serve nothing.
  while (byDepth.back().empty())
    byDepth.pop_back();

  BandCost cost{0, 0, 0, 0};
  size_t outerDepth = 0;
  for (auto [depth, staged] : llvm::enumerate(byDepth)) {
    if (staged.empty())
      continue;
    LevelShape shape{staged, ArrayRef(ordered->loops).take_front(depth),
                     ArrayRef(ordered->tileCounts).take_front(depth)};
    bool wantsPipeline =
        choice.multiBuffered == MultiBufferedLevels::All ||
        (choice.multiBuffered == MultiBufferedLevels::Innermost &&
         depth + 1 == byDepth.size());
    if (depth && wantsPipeline)
      shape.numPipelinedLoops = countPipelinedLoops(
          staged, shape.loops.drop_front(outerDepth), choice.sizes);

    StagingLevel *level = levels ? &levels->emplace_back() : nullptr;
    addLevel(shape, choice.sizes, cost, level);
    if (level) {
      level->numPipelinedLoops = shape.numPipelinedLoops;
      for (size_t i = outerDepth; i < depth; ++i) {
        unsigned loop = ordered->loops[i];
        level->loops.push_back({*band.loops()[loop]->loop, choice.sizes[loop],
                                *ordered->ranges[i]});
      }
    }
    outerDepth = depth;
  }
  return cost;
}

BandTiling BandEvaluator::tilingOf(const BandTileChoice &choice) {
  BandTiling tiling;
  tiling.cost = evaluate(choice, &tiling.levels);
  assert(!tiling.levels.empty() && "the choice is illegal, or has no bound");
  return tiling;
}
