// Says what one tiling of a band takes of the scratchpad, and what it costs.
//
// Each group is staged just inside the last tile loop that moves it. The groups
// at one depth, with the tile loops that lead there, make a `StagingLevel`.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_BANDEVALUATOR_H
#define BERTH_TRANSFORMS_AFFINESTAGING_BANDEVALUATOR_H

#include "Transforms/AffineStaging/LoopBand.h"
#include "Transforms/AffineStaging/ScratchpadCapacity.h"
#include "Transforms/AffineStaging/StagingDecision.h"

namespace berth::staging {

/// The levels in which each group that allows it is multi-buffered.
enum class MultiBufferedLevels { None, Innermost, All };

/// A point of the search space.
struct BandTileChoice {
  BandTileSizes sizes;
  /// The loops of the band, in the order of their tile loops.
  llvm::SmallVector<unsigned, 8> order;
  MultiBufferedLevels multiBuffered = MultiBufferedLevels::None;
};

/// The default is the cost of a choice that is illegal or has no bound.
struct BandCost {
  /// What the buffers and tags take while the innermost body runs.
  int64_t liveBytes = INT64_MAX;
  /// The most that they take at any time.
  int64_t peakBytes = INT64_MAX;
  double cycles = HUGE_VAL;
  /// The bytes that are moved if each box is at its largest.
  double maxBytesMoved = HUGE_VAL;
};

struct BandTiling {
  llvm::SmallVector<StagingLevel, 1> levels;
  BandCost cost;
};

class BandEvaluator {
public:
  /// `groups` are those of `band` that are to be staged.
  BandEvaluator(LoopBand &band, llvm::ArrayRef<unsigned> groups,
                ScratchpadCapacity capacity)
      : band(band), groups(groups), capacity(capacity) {}

  BandCost costOf(const BandTileChoice &choice) {
    return evaluate(choice, /*levels=*/nullptr);
  }
  /// The levels of a legal choice, and its cost.
  BandTiling tilingOf(const BandTileChoice &choice);

private:
  /// The tile loops of a choice, from the outermost.
  struct OrderedTileLoops {
    llvm::SmallVector<unsigned, 8> loops;
    /// The typical number of tiles of each. A short last tile counts in part.
    llvm::SmallVector<double, 8> tileCounts;
    llvm::SmallVector<const LinearRange *, 8> ranges;
  };
  struct GroupInTile {
    unsigned group;
    const Footprint *footprint;
  };
  /// One level while it is being evaluated.
  struct LevelShape {
    llvm::ArrayRef<GroupInTile> groups;
    /// All tile loops around its buffers, and their numbers of tiles.
    llvm::ArrayRef<unsigned> loops;
    llvm::ArrayRef<double> tileCounts;
    size_t numPipelinedLoops = 0;
  };

  BandCost evaluate(const BandTileChoice &choice,
                    llvm::SmallVectorImpl<StagingLevel> *levels);
  std::optional<OrderedTileLoops> orderTileLoops(const BandTileChoice &choice);
  size_t countPipelinedLoops(llvm::ArrayRef<GroupInTile> staged,
                             llvm::ArrayRef<unsigned> ownLoops,
                             const BandTileSizes &sizes) const;
  void addLevel(const LevelShape &shape, const BandTileSizes &sizes,
                BandCost &cost, StagingLevel *level);

  LoopBand &band;
  llvm::ArrayRef<unsigned> groups;
  ScratchpadCapacity capacity;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_BANDEVALUATOR_H
