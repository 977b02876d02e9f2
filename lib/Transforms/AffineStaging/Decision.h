// How a draft is staged: a plain value, which `rewrite` carries out.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DECISION_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DECISION_H

#include "Transforms/AffineStaging/Footprint.h"

#include <memory>

namespace berth::staging {

/// What is left of the scratchpad, and how much of it things take.
struct Room {
  static constexpr int64_t tagBytes = 4;

  int64_t taken(int64_t size) const { return llvm::alignTo(size, alignment); }
  int64_t takenByTags(int64_t count) const { return taken(count * tagBytes); }
  Room less(int64_t size) const { return {bytes - size, alignment}; }

  int64_t bytes = 0;
  int64_t alignment = 1;
};

struct StagingBuffer {
  const Group *group = nullptr;
  const Footprint *footprint = nullptr;
  /// More than one if it is filled or emptied while other tiles are computed.
  unsigned slots = 1;
};

struct TileLoop {
  Variable loop = 0;
  int64_t size = 1;
  /// Where its tiles may start, given those of the tile loops around it.
  Bounds range;
};

/// Some tile loops, and the buffers that are staged inside them.
struct Level {
  llvm::SmallVector<TileLoop, 2> loops;
  llvm::SmallVector<StagingBuffer> buffers;
  /// So many of the innermost loops become one, which is double buffered.
  unsigned overlapped = 0;
};

/// For one or more siblings. The levels go around them, from the outermost.
struct Decision {
  llvm::ArrayRef<Node> nodes;
  llvm::SmallVector<Level, 1> levels;
  /// For what lies in them, in the order of the text. It has only those that
  /// stage something.
  std::vector<std::shared_ptr<const Decision>> inner;
  /// Of one run. The unit is the time to move a byte.
  double cost = 0;

  bool isEmpty() const { return levels.empty() && inner.empty(); }
};

/// The cost is nearly all in the bytes. The rest decides between ways to move
/// about as many.
namespace costs {
constexpr double start = 1, row = 0.25;
/// For each byte that the processor has to wait for.
constexpr double waiting = 0.03;
/// For each byte that it loads or stores in slow memory.
constexpr double miss = 8;
} // namespace costs

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DECISION_H
