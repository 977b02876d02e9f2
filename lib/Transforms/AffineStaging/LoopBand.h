// A *band* is a loop and the loops that are perfectly nested in it. This says
// how a band may be tiled, and what each reference group needs in one tile.
//
// The tile loops go around the band in any order, and the band's own loops keep
// theirs. A dependence that loop p carries may have a negative distance in an
// inner loop q. Then q may be tiled only inside tiles of p that have one
// iteration. So each element sees its loads and stores in their original order,
// and sums keep every bit.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_LOOPBAND_H
#define BERTH_TRANSFORMS_AFFINESTAGING_LOOPBAND_H

#include "Transforms/AffineStaging/Footprint.h"
#include "llvm/ADT/SmallBitVector.h"

#include <memory>

namespace berth::staging {

/// Returns the loops of the band that starts at `root`, from the outermost.
/// There are none if `root` itself cannot be tiled.
llvm::SmallVector<const NestNode *> findBandLoops(const NestModel &model,
                                                  const NestNode &root);

/// A tile size for each loop of a band.
using BandTileSizes = llvm::SmallVector<int64_t, 8>;
/// The tile size of a loop that is not tiled.
constexpr int64_t untiled = 0;

/// The boxes by which a band decides which accesses share a buffer.
enum class GroupingSample { SmallTile, WholeBand };

/// Loops are given by their index in the band, and groups by theirs in
/// `groups()`.
class LoopBand {
public:
  /// `accesses` are those in `root` that are still to be staged.
  LoopBand(const NestModel &model, Dependences &dependences,
           const NestNode &root, llvm::ArrayRef<unsigned> accesses,
           GroupingSample sample);

  const NestModel &model() const { return nest; }
  llvm::ArrayRef<const NestNode *> loops() const { return loopNodes; }
  llvm::ArrayRef<ReferenceGroup> groups() const { return referenceGroups; }

  /// The tile sizes that are worth trying, in ascending order, then `untiled`.
  llvm::ArrayRef<int64_t> tileCandidatesOf(unsigned loop) const {
    return tileCandidates[loop];
  }
  /// Whether the dependences allow a tile loop for `loop` inside those of
  /// `outerSizes`, in which each other loop is `untiled`.
  bool mayTile(unsigned loop, const BandTileSizes &outerSizes) const;
  /// Whether the bounds of `loop` are the same in each iteration of the others.
  bool isRectangular(unsigned loop) const;

  /// The iterations of one loop within a tile of some others.
  struct LoopSpan {
    LinearRange range;
    double typicalTrips = 1;
  };
  const LoopSpan &spanOf(unsigned loop, BandTileSizes outerSizes);

  /// Whether the footprint of `group` may differ between tiles of `loop`.
  bool movesGroup(unsigned loop, unsigned group) const {
    return movingLoops[group][loop];
  }
  /// The footprint of `group` in one tile; null if it has no bound.
  const std::shared_ptr<const Footprint> &footprintOf(unsigned group,
                                                      BandTileSizes sizes);
  /// The bytes of `group` with the smallest tiles, if they have a bound.
  std::optional<int64_t> minBytesOf(unsigned group);
  /// Whether the transfers of one tile of `group` may run while the
  /// neighbouring tiles of `tileLoops` are computed.
  bool mayMultiBuffer(unsigned group, const Footprint &footprint,
                      llvm::ArrayRef<unsigned> tileLoops,
                      const BandTileSizes &sizes) const;

private:
  BandTileSizes findTileCandidates(unsigned loop) const;
  int64_t iterationsPerVector() const;
  void findBackwardDependences(Dependences &dependences);
  IterationDomain domainOfTile(const BandTileSizes &sizes) const;
  bool areTilesDisjoint(const Footprint &footprint, unsigned loop,
                        llvm::ArrayRef<unsigned> tileLoops, int64_t size) const;

  const NestModel &nest;
  const NestNode &root;
  llvm::SmallVector<const NestNode *> loopNodes;
  llvm::SmallVector<VariableId> variables;
  /// For each loop, its values in all iterations of the loops around it.
  llvm::SmallVector<LinearRange, 0> hulls;
  llvm::SmallVector<BandTileSizes> tileCandidates;
  /// For each loop, the inner loops in which a dependence that it carries may
  /// have a negative distance.
  llvm::SmallVector<llvm::SmallBitVector> backwardLoops;
  std::vector<ReferenceGroup> referenceGroups;
  /// For each group, the loops that move it.
  llvm::SmallVector<llvm::SmallBitVector> movingLoops;

  std::map<std::pair<unsigned, BandTileSizes>, std::shared_ptr<const Footprint>>
      footprints;
  std::map<std::pair<unsigned, BandTileSizes>, LoopSpan> spans;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_LOOPBAND_H
