// The values that keep buffers alive, and the points at which they do.
//
// Most memref values only *borrow*: they are views of, or choices among, values
// that are in scope wherever they are. The rest are *holders*: values through
// which a buffer enters the function, and block arguments or region results
// that carry one beyond the scope of its earlier holder.
//
// Invariant: a buffer can be used again only while one of its holders is live.

#ifndef BERTH_ANALYSIS_OWNERSHIP_H
#define BERTH_ANALYSIS_OWNERSHIP_H

#include "Analysis/PointsTo.h"
#include "llvm/ADT/IntervalTree.h"

namespace berth {

/// The part of one block in which a holder is live.
struct LiveSegment {
  mlir::Block *block = nullptr;
  PointRange points;
  /// The last op of `block` that needs the holder, if any does.
  mlir::Operation *lastUser = nullptr;
  /// Whether `lastUser` needs it only until control leaves by an edge.
  bool passedOn = false;
  bool liveIn = false;
  bool liveOut = false;
};

class Ownership {
public:
  /// Frees are not counted as uses: they are about to be replaced.
  Ownership(const FlowGraph &graph, const PointsTo &pointsTo);

  /// Whether `value` takes over the buffers that flow into it.
  bool takesOver(mlir::Value value) const { return takers.contains(value); }
  /// The holders that `value` borrows from; itself, if it is one.
  llvm::ArrayRef<mlir::Value> ownersOf(mlir::Value value) const {
    return borrowed.at(value);
  }
  /// The values that take over buffers of an origin, its own among them.
  llvm::SmallVector<mlir::Value, 1> takersOf(unsigned origin) const;

  /// Where a holder that may own a buffer is live, in the order of points.
  llvm::ArrayRef<LiveSegment> liveSegmentsOf(mlir::Value holder) const;
  const LiveSegment *liveSegmentAt(mlir::Value holder, Point point) const;
  bool isLiveAfter(mlir::Value holder, Point point) const;

  /// The holders that are live at `point` and may have a buffer of `origins`,
  /// in the order of their definitions.
  llvm::SmallVector<mlir::Value> liveAt(Point point,
                                        const OriginSet &origins) const;

  /// Whether two holders, both in scope, may hold the same buffer at once.
  bool mayShare(mlir::Value a, mlir::Value b) const;

private:
  bool resolveBorrowing();
  void findStretches(mlir::Value holder, llvm::ArrayRef<mlir::Value> borrowers);
  bool isPassedOn(mlir::OpOperand &use) const;

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  llvm::DenseSet<mlir::Value> takers;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 1>> borrowed;
  /// The values as which each origin enters.
  std::vector<llvm::SmallVector<mlir::Value, 1>> entries;
  OriginSet pinned;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<LiveSegment, 1>> stretches;
  /// Each stretch, with the index of its holder in `PointsTo::values()`.
  using StretchTree = llvm::IntervalTree<Point, unsigned>;
  StretchTree::Allocator allocator;
  StretchTree byPoints{allocator};
};

} // namespace berth

#endif // BERTH_ANALYSIS_OWNERSHIP_H
