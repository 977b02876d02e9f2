// How printouts and traces name ops and buffers: by their source locations, so
// that one buffer can be followed from one printout to the next.

#ifndef BERTH_ANALYSIS_LABELS_H
#define BERTH_ANALYSIS_LABELS_H

#include "Analysis/FlowGraph.h"

#include <string>

namespace berth {

/// Returns "net.mlir:12:8", or else the name that `location` has, or else "?".
std::string labelOf(mlir::Location location);

/// Returns "linalg.fill at net.mlir:12:8".
std::string labelOf(mlir::Operation *op);

/// Returns the label of the op that defines `value`, with "result 1 of " before
/// it if there are several; or "argument 0 of @f"; or "argument 1 of scf.for at
/// net.mlir:12:8".
std::string labelOf(mlir::Value value);

/// Names the program points of one function by the ops at them.
class PointLabels {
public:
  explicit PointLabels(const FlowGraph &graph);

  /// Returns the label of the op at `point`, with "the end of " or "the start
  /// of the block of " before it where the point is not the op's first.
  std::string labelOf(Point point) const;

private:
  const FlowGraph &graph;
  /// The op at each point. The point of a block has the block's first op.
  std::vector<mlir::Operation *> opAt;
};

} // namespace berth

#endif // BERTH_ANALYSIS_LABELS_H
