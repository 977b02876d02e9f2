// A loop that runs consecutive nodes piece by piece.
//
// Its last node is cut into tiles along one of its loops. What each tile needs
// is traced back through the uses, which cuts the other nodes. A tensor that is
// made and dies within the loop then needs only a window. Where windows
// overlap, either the overlap is computed again, or the loop *rolls*: each node
// computes only what is new, and the overlap is carried to the next trip, as in
// a line buffer.
//
// A loop cuts at most one loop of each node and one dimension of each tensor,
// so nested loops that cut different ones can be worked out apart.

#ifndef BERTH_SCHEDULE_TILE_LOOP_H
#define BERTH_SCHEDULE_TILE_LOOP_H

#include "Schedule/Graph/Costs.h"
#include "Schedule/Tile/Axes.h"

namespace berth::schedule {

/// In trip `t`, the `length` indices from `rate * t + begin`. Those outside the
/// extent are left out.
struct Slide {
  int64_t end() const { return begin + length; }
  bool operator==(const Slide &) const = default;

  int64_t rate = 0, begin = 0, length = 0;
};

/// With a rate of 0, the node runs whole in each trip. With a rate and no loop,
/// it runs whole in the trips whose slide contains 0.
struct Cut : Slide {
  Share share = {};
  /// The loop is a reduction, so the output adds up over the trips.
  bool accumulates = false;
  bool rolls = false;
};

/// What one trip uses of a tensor. Rate and dimension are as in `Cut`.
struct Window : Slide {
  int dimension = none;
  /// Nothing outside the loop uses the tensor, so only the window is stored.
  bool isLocal = false;
  /// The first this many indices are kept from the trip before.
  int64_t carried = 0;
  bool isRead = false;
};

/// All that defines a loop.
struct LoopChoice {
  int begin = 0, end = 0;
  /// The loop of the last node that is cut.
  int axis = none;
  int64_t tile = 0;
  bool rolls = false;
};

struct Loop : LoopChoice {
  const Cut &cutOf(int position) const { return cuts[position - begin]; }
  /// Null unless only a window of the tensor is stored.
  const Window *localWindowOf(int tensor) const;
  int64_t trips() const { return lastTrip - firstTrip + 1; }

  int64_t firstTrip = 0, lastTrip = 0;
  std::vector<Cut> cuts;
  llvm::DenseMap<int, Window> windows;
  /// The tensors that are first written in it.
  llvm::SmallVector<int> local, leaving;
  /// Whether a node computes more in a trip than is new.
  bool hasHalo = false;
};

/// The loops of a node that tiles may cut without reordering a sum.
llvm::SmallVector<int> axesOf(const Node &node);

/// None if the nodes cannot be cut so. If that is because the tile must be a
/// multiple of a larger one, `factor` says by how much; otherwise it is 0.
std::optional<Loop> makeLoop(const Axes &axes, const LoopChoice &choice,
                             int64_t &factor);

/// An output that is stored where a tensor was.
struct Overwrite {
  int position = none, from = none, to = none;
};

/// Whether the node writes only what `loop` has finished with. It must be the
/// last node to read that.
bool allows(const Axes &axes, const Loop &loop, const Overwrite &overwrite);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_LOOP_H
