// The control flow of one function, regions and branches alike, as one graph
// over numbered points.
//
// An op with regions is *sequential* if it says through RegionBranchOpInterface
// how control moves among them, one at a time. Any other is *opaque*: its
// regions may run in any order or all at once, so to the graph it is one step.

#ifndef BERTH_ANALYSIS_FLOWGRAPH_H
#define BERTH_ANALYSIS_FLOWGRAPH_H

#include "Analysis/PointSet.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <vector>

namespace berth {

/// One way for control to leave a terminator, or to enter a sequential op.
struct Edge {
  /// Where control goes; null if to the point after the sequential op.
  mlir::Block *block = nullptr;
  /// Each operand that is passed along, and the value that receives it.
  llvm::SmallVector<std::pair<mlir::OpOperand *, mlir::Value>, 2> forwarded;
};

/// Consecutive points that always run one after another.
struct Segment {
  PointRange points;
  llvm::SmallVector<unsigned, 2> predecessors;
  llvm::SmallVector<unsigned, 2> successors;
};

/// Whether nothing may be inserted after `op`.
bool endsBlock(mlir::Operation *op);

/// Whether a region of a sequential op may run twice in one run of that op.
bool isRepetitive(mlir::Region &region);

/// Whether `op` has regions, and is sequential.
bool runsSequentially(mlir::Operation *op);

/// The edges that enter a sequential op, or leave a terminator within its
/// function. For a branch they are in the order of its successors.
llvm::SmallVector<Edge, 0> findEdges(mlir::Operation *op);

class FlowGraph {
public:
  explicit FlowGraph(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface function() const { return root; }
  /// The ops of the function at any depth, in the order of their points.
  llvm::ArrayRef<mlir::Operation *> ops() const { return order; }

  /// An op with regions has a point before them and a point after them.
  PointRange pointsOf(mlir::Operation *op) const { return info(op).points; }
  /// A block has a point of its own, ahead of its ops.
  PointRange pointsOf(mlir::Block *block) const { return blocks.at(block); }
  Point definitionOf(mlir::Value value) const;
  /// The points during which `op` may be at work on its operands.
  PointRange stepOf(mlir::Operation *op) const;

  bool isSequential(mlir::Operation *op) const { return info(op).sequential; }
  /// The outermost opaque op around `op`, if any.
  mlir::Operation *unorderedParentOf(mlir::Operation *op) const {
    return info(op).opaqueParent;
  }
  mlir::Operation *nearestUnorderedParentOf(mlir::Operation *op) const;
  /// Whether `op` hands its operands to the function's caller.
  bool isReturn(mlir::Operation *op) const;
  /// What `findEdges` gives.
  llvm::ArrayRef<Edge> edgesFrom(mlir::Operation *op) const {
    return info(op).edges;
  }

  /// Whether `op` may run twice in one run of `scope`, a region around it.
  bool mayRepeat(mlir::Operation *op, mlir::Region *scope) const;

  /// The last op that runs before `block` on every way to it; null for the
  /// function's first block.
  mlir::Operation *lastDominatorOf(mlir::Block *block) const;
  /// The last op that each of `ops` is, lies in, or is reached through.
  mlir::Operation *
  commonDominatorOf(llvm::ArrayRef<mlir::Operation *> ops) const;
  bool isReachable(mlir::Operation *op) const;

  /// Whether `a` is defined already wherever `b` is being defined.
  bool precedes(mlir::Value a, mlir::Value b) const;
  /// Whether `value` is defined already wherever `op` runs.
  bool isInScopeAt(mlir::Value value, mlir::Operation *op) const {
    return dominance.properlyDominates(value, op);
  }
  /// The blocks that are only reached through `block`, itself included.
  llvm::SmallVector<mlir::Block *> dominatedBy(mlir::Block *block) const;

  llvm::ArrayRef<Segment> segments() const { return allSegments; }
  unsigned segmentAt(Point point) const;

private:
  struct OpInfo {
    PointRange points;
    bool sequential = false;
    mlir::Operation *opaqueParent = nullptr;
    llvm::SmallVector<Edge, 0> edges;
  };

  const OpInfo &info(mlir::Operation *op) const { return infos.at(op); }
  void number(mlir::Region &region, bool inSequential,
              mlir::Operation *opaqueParent);
  void startSegment();
  void connectSegments();

  mlir::FunctionOpInterface root;
  mlir::DominanceInfo dominance;
  Point next = 0;
  std::vector<mlir::Operation *> order;
  llvm::DenseMap<mlir::Operation *, OpInfo> infos;
  llvm::DenseMap<mlir::Block *, PointRange> blocks;
  std::vector<Segment> allSegments;
  llvm::DenseSet<mlir::Block *> inCycles;
};

} // namespace berth

#endif // BERTH_ANALYSIS_FLOWGRAPH_H
