// The body of some nested tile loops, or with none the whole graph: what is
// stored in it, and what that costs. The search, the lowering and the printer
// all ask this one model.
//
// A tensor is stored in the innermost body that it is local to. A line buffer
// is a buffer of its own outside its loop, so that the window is live only
// while it is worked on.

#ifndef BERTH_SCHEDULE_TILE_TILENEST_H
#define BERTH_SCHEDULE_TILE_TILENEST_H

#include "Schedule/Tile/FusedLoop.h"

#include <memory>

namespace berth::schedule {

/// Which of the two estimates of `Time.h` is meant.
enum class TimeEstimate { Nominal, Kernel };

class TileNest {
public:
  /// Makes the nest of no loops.
  TileNest(const TileableDims &dims, TimeEstimate estimate);
  /// Returns the body of `loop` within this one, if the loops can be nested.
  std::optional<TileNest> enter(std::shared_ptr<const FusedLoop> loop) const;

  /// Returns the loops around the body, from the outermost.
  llvm::ArrayRef<std::shared_ptr<const FusedLoop>> loops() const {
    return enclosing;
  }
  bool usesLineBuffers() const;
  /// Returns whether one of the loops tiles the loop `axis` of a node.
  bool isTiled(int position, int axis) const;

  /// Returns whether `tensor` is stored in this body, or in a loop within it.
  bool stores(int tensor) const;
  /// Returns what is stored of a tensor that is local to the first `depth`
  /// loops.
  Shape storedShape(int tensor, size_t depth) const;
  /// Returns the shape of a tensor's line buffer in the innermost loop.
  Shape lineBufferShape(int tensor) const;

  /// Returns the bytes that this body stores and that are live before a node.
  int64_t liveBytesBefore(int position) const {
    return liveBytes[position - begin];
  }
  /// Returns those that are live while the node runs, in no further loop.
  int64_t liveBytesAt(int position) const;
  /// Returns the most of `liveBytesAt`.
  int64_t untiledPeak() const;
  /// Returns the output that a node in no further loop stores over an operand.
  std::optional<InPlaceWrite> inPlaceWriteAt(int position) const;

  /// Returns the time of all the runs of the nodes from `first` up to `last`.
  double cyclesOf(int first, int last) const {
    return cyclesBefore[last - begin] - cyclesBefore[first - begin];
  }
  double workAt(int position) const;
  /// Returns the kernel of a node in no further loop.
  NodeKernel kernelAt(int position) const;

  const TileableDims &dims;
  const TimeEstimate estimate;
  /// The positions of the nodes in the body, without `end`.
  int begin = 0, end = 0;
  /// What the innermost loop adds to the live bytes of the body around it: its
  /// escaping tensors and its line buffers.
  int64_t outerBytes = 0;
  /// The escaping tensors that the innermost loop stores over what it reads.
  llvm::SmallVector<InPlaceWrite, 1> inPlaceWrites;

private:
  TileNest(const TileNest &outer, std::shared_ptr<const FusedLoop> loop);

  bool canNest(const FusedLoop &loop) const;
  void measureBytes(llvm::ArrayRef<int> tensors);
  void measureCycles();
  int64_t bytesOf(int tensor) const;
  size_t depthOf(int tensor) const;
  llvm::SmallVector<TileTrips, 3> tripsOf(int position) const;
  double cyclesToPrepare(int tensor) const;
  bool areStoredAlike(int from, int to) const;
  llvm::SmallVector<InPlaceWrite, 1>
  findInPlaceWrites(const FusedLoop &loop) const;

  llvm::SmallVector<std::shared_ptr<const FusedLoop>, 3> enclosing;
  /// The in-place writes of all the loops, which inner loops must keep safe.
  llvm::SmallVector<InPlaceWrite, 2> allInPlaceWrites;
  /// Both have an entry for each position, and one for `end`.
  std::vector<int64_t> liveBytes;
  llvm::SmallVector<double, 16> cyclesBefore;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_TILENEST_H
