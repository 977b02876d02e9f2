// The time of a node, tiled or not, in the cycles of the target's cost model.
//
// Both estimates count the same starts and the same traffic. They differ in how
// they price an iteration:
//
// - The *nominal* time charges its arithmetic, whatever the loop order. It
//   measures what a schedule adds to the program: recomputation, repeated reads
//   and short rows. It is the same on all targets. Slowdown limits are shares
//   of it, so the max load that a level reaches does not depend on the target.
// - The *kernel* time charges what `selectKernel` says, so it knows when a tile
//   or a strided view defeats vectorization. It chooses among schedules of the
//   same size, and it is the estimate that users see.

#ifndef BERTH_SCHEDULE_GRAPH_TIME_H
#define BERTH_SCHEDULE_GRAPH_TIME_H

#include "Schedule/Graph/TensorGraph.h"
#include "Target/Kernel.h"

namespace berth::schedule {

/// How one tile loop around a node divides the node's iterations.
struct TileTrips {
  /// The node's loop that is tiled. With none, each trip runs the whole node.
  int loop = none;
  /// The trips of the tile loop in which the node runs.
  int64_t trips = 1;
  /// The iterations of `loop` in all those trips, and the most in one trip.
  int64_t iterations = 1, length = 1;
};

/// Returns the arithmetic alone, which only recomputation adds to. `tiling` has
/// an entry for each tile loop around the node.
double workOf(const GraphNode &node, llvm::ArrayRef<TileTrips> tiling = {});
double workOf(const TensorGraph &graph);

double nominalCycles(const GraphNode &node,
                     llvm::ArrayRef<TileTrips> tiling = {});

/// One tile of a node, and the kernel that runs it.
struct NodeKernel {
  Shape tileShape;
  KernelChoice choice;
  /// The kernel time of all the node's tiles.
  double cycles = 0;
};

/// Returns the kernel for the tiles of `node`. `operands` has those of its
/// reads and outputs that are in memory, with the strides that they have there.
NodeKernel selectNodeKernel(const GraphNode &node,
                            llvm::SmallVector<KernelOperand, 4> operands,
                            llvm::ArrayRef<TileTrips> tiling,
                            const Target &target);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_TIME_H
