// The values that keep buffers alive, and the points at which they do.
//
// Most memref values are *borrowers*: views of, or choices among, values that
// are in scope wherever they are. The rest are *owners*: the values through
// which a buffer enters the function, and the block arguments and region
// results that carry one beyond the scope of its earlier owner.
//
// Invariant: a buffer can be used again only while one of its owners is live.

#ifndef BERTH_ANALYSIS_OWNERSHIP_H
#define BERTH_ANALYSIS_OWNERSHIP_H

#include "Analysis/PointsTo.h"
#include "llvm/ADT/IntervalTree.h"

namespace berth {

/// The part of one block in which an owner is live.
struct LiveSegment {
  mlir::Block *block = nullptr;
  PointRange points;
  /// The last op of `block` that needs the owner, if any does.
  mlir::Operation *lastUser = nullptr;
  /// Whether `lastUser` needs the owner only until control leaves by an edge.
  bool passedOn = false;
  bool liveIn = false;
  bool liveOut = false;
};

class Ownership {
public:
  /// The program's frees do not count as uses: they are about to be replaced.
  Ownership(const FlowGraph &graph, const PointsTo &pointsTo);

  /// Whether `value` is an owner that may have to free its buffer, or pass it
  /// on. An argument or a global is an owner that does not.
  bool takesOwnership(mlir::Value value) const {
    return owning.contains(value);
  }
  /// Returns the owners that `value` borrows from, or itself if it is one.
  llvm::ArrayRef<mlir::Value> ownersOf(mlir::Value value) const {
    return owners.at(value);
  }
  /// Returns the values that take ownership of buffers of `origin`, its own
  /// value among them.
  llvm::SmallVector<mlir::Value, 1> ownersOfOrigin(unsigned origin) const;

  /// Returns where `owner` is live, in the order of points. That is only known
  /// of a value that takes ownership.
  llvm::ArrayRef<LiveSegment> liveSegmentsOf(mlir::Value owner) const;
  /// Returns the one of those segments that has `point`, or null.
  const LiveSegment *liveSegmentAt(mlir::Value owner, Point point) const;
  bool isLiveAfter(mlir::Value owner, Point point) const;

  /// Returns the owners that are live at `point` and may have a buffer of
  /// `origins`, in the order of their definitions.
  llvm::SmallVector<mlir::Value> liveAt(Point point,
                                        const OriginSet &origins) const;

  /// Whether two values, both in scope, may refer to the same instance of one
  /// origin. Unlike an alias query, this tells apart the buffers that a loop
  /// allocates in different iterations, and takes different origins to be
  /// apart.
  bool mayOwnSameInstance(mlir::Value a, mlir::Value b) const;

  /// Prints each value that takes ownership, with its live segments and
  /// borrowers.
  void print(llvm::raw_ostream &os) const;

private:
  bool resolveBorrowing();
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value>>
  findBorrowers() const;
  void findLiveSegments(mlir::Value owner,
                        llvm::ArrayRef<mlir::Value> borrowers);
  bool isPassedOn(mlir::OpOperand &use) const;

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  /// The values that take ownership.
  llvm::DenseSet<mlir::Value> owning;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 1>> owners;
  /// For each origin, the values as which it enters.
  std::vector<llvm::SmallVector<mlir::Value, 1>> entries;
  OriginSet addressTaken;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<LiveSegment, 1>> segments;
  /// Each segment, with the index of its owner in `PointsTo::values()`.
  using SegmentTree = llvm::IntervalTree<Point, unsigned>;
  SegmentTree::Allocator allocator;
  SegmentTree byPoints{allocator};
};

} // namespace berth

#endif // BERTH_ANALYSIS_OWNERSHIP_H
