// One tile loop, which runs consecutive nodes piece by piece. An iteration of a
// tile loop is a *trip*.
//
// The last node is tiled along one of its loops. What each tile needs is traced
// back through the access maps, which tiles the other nodes. A tensor that is
// made and dies within the loop is *local*, and only a *sliding window* of it
// is stored. Where the windows of two trips overlap, the overlap is a *halo*.
// Either it is computed again, or each node computes only what is new and the
// halo is carried to the next trip in a *line buffer*.
//
// A tile loop tiles at most one loop of each node and one dimension of each
// tensor, so nested loops that tile different ones can be traced apart.

#ifndef BERTH_SCHEDULE_TILE_FUSEDLOOP_H
#define BERTH_SCHEDULE_TILE_FUSEDLOOP_H

#include "Schedule/Graph/Time.h"
#include "Schedule/Tile/TileableDims.h"
#include "llvm/ADT/DenseMap.h"

namespace berth::schedule {

/// The indices that trip `t` takes: `length` of them, from `step * t + begin`.
/// Those outside the extent are left out.
struct TileRange {
  int64_t end() const { return begin + length; }
  bool operator==(const TileRange &) const = default;

  int64_t step = 0, begin = 0, length = 0;
};

/// The iterations of a node in each trip. With a step of 0, the node runs whole
/// in each trip. With a step and no tiled loop, it runs whole in the trips
/// whose range contains 0.
struct NodeTiling : TileRange {
  TileTrips counts = {};
  /// Whether the tiled loop is a reduction, so the output adds up over trips.
  bool accumulates = false;
  /// Whether the node leaves out what it computed in earlier trips.
  bool skipsHalo = false;
};

/// The part of a tensor that each trip uses. With a step of 0 or no dimension,
/// that is the whole tensor.
struct SlidingWindow : TileRange {
  int dimension = none;
  /// Whether nothing outside the loop uses the tensor.
  bool isLocal = false;
  /// How many indices at the window's start come from the line buffer.
  int64_t carried = 0;
  /// Whether a node in the loop reads the tensor.
  bool isRead = false;
};

/// All that defines a tile loop.
struct TileChoice {
  /// The positions of the nodes in the loop, without `end`.
  int begin = 0, end = 0;
  /// The loop of the last node that is tiled, and the size of its tiles.
  int axis = none;
  int64_t tile = 0;
  bool usesLineBuffers = false;
};

/// A tile loop, with all that follows from its choice.
struct FusedLoop : TileChoice {
  const NodeTiling &tilingOf(int position) const {
    return nodeTilings[position - begin];
  }
  /// Returns the window of `tensor` if it is local, and otherwise null.
  const SlidingWindow *localWindowOf(int tensor) const;
  int64_t trips() const { return lastTrip - firstTrip + 1; }
  /// Returns the trips in which `range` has an index below `extent`.
  Interval activeTrips(const TileRange &range, int64_t extent) const;

  /// The first trip is negative if line buffers must be filled beforehand.
  int64_t firstTrip = 0, lastTrip = 0;
  std::vector<NodeTiling> nodeTilings;
  llvm::DenseMap<int, SlidingWindow> windows;
  /// The tensors that are first written in the loop: those that are local, and
  /// those that are stored outside it.
  llvm::SmallVector<int> local, escaping;
  /// Whether some node needs more in a trip than is new.
  bool hasHalo = false;
};

/// Returns the loops of a node that can be tiled without reordering a sum.
llvm::SmallVector<int> tileableLoopsOf(const GraphNode &node);

struct TracedLoop {
  /// Absent if the nodes cannot be tiled as asked.
  std::optional<FusedLoop> loop;
  /// If only the size of the tile is at fault, the factor that it lacks.
  int64_t missingFactor = 0;
};

TracedLoop traceLoop(const TileableDims &dims, const TileChoice &choice);

/// The node at `position` stores the tensor `to` in the buffer of `from`.
struct InPlaceWrite {
  int position = none, from = none, to = none;
};

/// Returns whether, in each trip, the node overwrites only what later trips do
/// not read. The node must be the last reader of `write.from`.
bool isSafeAcrossTrips(const TileableDims &dims, const FusedLoop &loop,
                       const InPlaceWrite &write);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_FUSEDLOOP_H
