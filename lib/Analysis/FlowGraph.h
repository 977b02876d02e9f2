// The control flow of one function, regions and branches alike, as one graph
// over numbered program points.
//
// An op with regions is *sequential* if it says through RegionBranchOpInterface
// how control moves among them, one at a time. Any other is *unordered*: its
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

/// A basic block of the graph: consecutive points that always run one after
/// another. A sequential op splits its `mlir::Block` into several.
struct FlowBlock {
  PointRange points;
  /// Indices into `FlowGraph::flowBlocks()`.
  llvm::SmallVector<unsigned, 2> predecessors;
  llvm::SmallVector<unsigned, 2> successors;
};

/// Whether nothing may be inserted after `op`.
bool endsBlock(mlir::Operation *op);

/// Whether a region of a sequential op may run twice in one run of that op.
bool isRepetitive(mlir::Region &region);

/// Whether `op` has regions, and is sequential.
bool runsSequentially(mlir::Operation *op);

/// Returns the edges that enter a sequential op, or leave a terminator within
/// its function. For a branch they are in the order of its successors.
llvm::SmallVector<Edge, 0> findEdges(mlir::Operation *op);

/// Returns the edges that enter `op`, then those of each terminator directly in
/// its regions.
llvm::SmallVector<Edge, 0> findEdgesWithin(mlir::Operation *op);

class FlowGraph {
public:
  explicit FlowGraph(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface function() const { return root; }
  /// Returns the function's ops at any depth, in the order of their points.
  llvm::ArrayRef<mlir::Operation *> ops() const { return order; }
  /// Whether `op` is one of those, and not an op that was made later.
  bool contains(mlir::Operation *op) const { return infos.contains(op); }

  /// Returns the one point of `op` or, if it has regions, the range from a
  /// point before them to a point after them.
  PointRange pointsOf(mlir::Operation *op) const { return info(op).points; }
  /// Returns the points of `block`: one of its own, then those of its ops.
  PointRange pointsOf(mlir::Block *block) const { return blocks.at(block); }
  Point lastPoint() const { return next - 1; }
  /// Returns the point at which `value` gets its value.
  Point definitionOf(mlir::Value value) const;
  /// Returns the points during which `op` may be at work on its operands: those
  /// of the outermost unordered op around it, or else its own.
  PointRange stepOf(mlir::Operation *op) const;

  bool isSequential(mlir::Operation *op) const { return info(op).sequential; }
  /// Returns the outermost unordered op around `op`, or null.
  mlir::Operation *unorderedParentOf(mlir::Operation *op) const {
    return info(op).unorderedParent;
  }
  /// Returns the innermost unordered op around `op`, or null.
  mlir::Operation *nearestUnorderedParentOf(mlir::Operation *op) const;
  /// Whether `op` returns its operands to the function's caller.
  bool isReturn(mlir::Operation *op) const;
  /// Returns `findEdges(op)`, as it was when the graph was built.
  llvm::ArrayRef<Edge> edgesFrom(mlir::Operation *op) const {
    return info(op).edges;
  }

  /// Whether `op` may run twice in one run of `scope`, a region around it.
  bool mayRepeat(mlir::Operation *op, mlir::Region *scope) const;

  /// Returns the last op that runs before `block` on every path to it; null for
  /// the function's first block.
  mlir::Operation *lastDominatorOf(mlir::Block *block) const;
  /// Returns the last op that each of `ops` is, lies in, or is reached through.
  mlir::Operation *
  commonDominatorOf(llvm::ArrayRef<mlir::Operation *> ops) const;
  bool isReachable(mlir::Operation *op) const;

  /// Whether `a` is defined already wherever `b` is being defined.
  bool precedes(mlir::Value a, mlir::Value b) const;
  /// Whether `value` is defined already wherever `op` runs.
  bool isInScopeAt(mlir::Value value, mlir::Operation *op) const {
    return dominance.properlyDominates(value, op);
  }
  /// Returns the blocks that are only reached through `block`, itself included.
  llvm::SmallVector<mlir::Block *> dominatedBy(mlir::Block *block) const;

  /// Returns the basic blocks, in the order of their points.
  llvm::ArrayRef<FlowBlock> flowBlocks() const { return allFlowBlocks; }
  /// Returns the index of the basic block that has `point`.
  unsigned flowBlockAt(Point point) const;

private:
  struct OpInfo {
    PointRange points;
    bool sequential = false;
    mlir::Operation *unorderedParent = nullptr;
    llvm::SmallVector<Edge, 0> edges;
  };

  const OpInfo &info(mlir::Operation *op) const { return infos.at(op); }
  void number(mlir::Region &region, bool inSequential,
              mlir::Operation *unorderedParent);
  void startFlowBlock();
  void connectFlowBlocks();

  mlir::FunctionOpInterface root;
  mlir::DominanceInfo dominance;
  Point next = 0;
  std::vector<mlir::Operation *> order;
  llvm::DenseMap<mlir::Operation *, OpInfo> infos;
  llvm::DenseMap<mlir::Block *, PointRange> blocks;
  std::vector<FlowBlock> allFlowBlocks;
  llvm::DenseSet<mlir::Block *> inCycles;
};

} // namespace berth

#endif // BERTH_ANALYSIS_FLOWGRAPH_H
