// A chosen tiling as a tree of loop bodies, which can be measured, printed and
// lowered.

#ifndef BERTH_SCHEDULE_TILE_TILEDBODY_H
#define BERTH_SCHEDULE_TILE_TILEDBODY_H

#include "Schedule/Tile/TileNest.h"

namespace berth::schedule {

/// The choices of a tile loop and of the loops within it.
struct TileTree {
  TileChoice choice;
  std::vector<TileTree> inner;
};

struct TiledBody;

/// One step of a body: a node, or a loop around several.
struct BodyStep {
  /// The positions of its nodes, without `end`.
  int begin = 0, end = 0;
  /// The body of the loop; null for a node.
  const TiledBody *loop = nullptr;
};

/// A body, and the bodies of the loops in it.
struct TiledBody {
  /// Traces `loops` within `nest`, and leaves out any that cannot be traced.
  /// The search reuses loops between ranges of nodes that only hash alike, and
  /// the nodes are right without a loop.
  TiledBody(TileNest nest, llvm::ArrayRef<TileTree> loops);

  llvm::SmallVector<BodyStep> steps() const;
  /// Returns the most bytes that are live during `step`, of those that this
  /// body and its loops store.
  int64_t peakOf(const BodyStep &step) const;
  int64_t peak() const;
  /// Returns the time of all runs of `step`, by the estimate of `nest`.
  double cyclesOf(const BodyStep &step) const;
  double cycles() const;
  double work() const;

  TileNest nest;
  std::vector<TiledBody> inner;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_TILEDBODY_H
