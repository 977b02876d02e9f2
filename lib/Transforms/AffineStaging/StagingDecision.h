// How the nodes of a nest are staged. A decision is a plain value that refers
// only to the `NestModel`; `applyStaging` carries it out.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_STAGINGDECISION_H
#define BERTH_TRANSFORMS_AFFINESTAGING_STAGINGDECISION_H

#include "Transforms/AffineStaging/Footprint.h"

#include <memory>

namespace berth::staging {

/// The scratchpad buffer of one reference group.
struct StagingBuffer {
  unsigned array = 0;
  llvm::SmallVector<unsigned> accesses;
  /// The footprint, which the many decisions of a search share.
  std::shared_ptr<const Footprint> footprint;
  /// The tiles that it holds at once. With multi-buffering there is one slot
  /// for the tile being computed, and one for each direction of transfer.
  unsigned slots = 1;
};

/// A loop over the tiles of one loop of the nest.
struct StagingTileLoop {
  VariableId loop = 0;
  int64_t size = 1;
  /// Where its tiles may start, given the tiles of the loops around it.
  LinearRange range;
};

/// Some tile loops, from the outermost, and the buffers that are filled just
/// inside them.
struct StagingLevel {
  llvm::SmallVector<StagingTileLoop, 2> loops;
  llvm::SmallVector<StagingBuffer> buffers;
  /// How many of the innermost loops are coalesced into one, in which transfers
  /// run during the computation. It is 0 without multi-buffering.
  unsigned numPipelinedLoops = 0;
};

struct StagingDecision {
  bool isEmpty() const { return levels.empty() && inner.empty(); }
  /// Prints the levels and the inner decisions, one line for each tile loop,
  /// buffer and transfer.
  void print(llvm::raw_ostream &out, const NestModel &model,
             unsigned indent = 0) const;

  /// The siblings that the levels go around. With tile loops, there is one.
  llvm::ArrayRef<NestNode> nodes;
  /// The levels, from the outermost.
  llvm::SmallVector<StagingLevel, 1> levels;
  /// The decisions for what lies further in, in the order of the text. None of
  /// them is empty.
  std::vector<std::shared_ptr<const StagingDecision>> inner;
  /// The estimated cycles of one execution, for its transfers and for the
  /// accesses that stay in main memory.
  double cost = 0;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_STAGINGDECISION_H
