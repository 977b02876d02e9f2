// The body of some nested loops, or with none the whole graph: what is stored
// in it, and what that costs. The search and the lowering both ask this one
// model.
//
// A tensor is stored in the innermost body that it is local to. The overlap
// that a rolling loop carries is a buffer of its own outside that loop, so that
// the window is live only while it is worked on.

#ifndef BERTH_SCHEDULE_TILE_NEST_H
#define BERTH_SCHEDULE_TILE_NEST_H

#include "Schedule/Tile/Loop.h"

#include <memory>

namespace berth::schedule {

/// A loop, and the loops within it. Nodes that are in none run as they are.
struct Tiles {
  LoopChoice choice;
  std::vector<Tiles> inner;
};

class Nest {
public:
  explicit Nest(const Axes &axes);
  /// The body of `loop` within this one. None if the loops do not go together.
  std::optional<Nest> enter(std::shared_ptr<const Loop> loop) const;

  /// From the outermost.
  llvm::ArrayRef<std::shared_ptr<const Loop>> loops() const { return around; }
  bool rolls() const;
  bool cuts(int position, int loop) const;

  /// Whether it is stored in this body, unless a loop within takes it.
  bool holds(int tensor) const;
  /// What is stored of a tensor that is local to the first `depth` loops.
  Shape storedShape(int tensor, size_t depth) const;
  /// What the innermost loop carries of a tensor from trip to trip.
  Shape carriedShape(int tensor) const;

  /// Of the tensors that it holds, the bytes that are live before a node.
  int64_t liveBefore(int position) const { return live[position - begin]; }
  /// The same while the node runs by itself, and the highest of those.
  int64_t loadAt(int position) const;
  int64_t flatPeak() const;
  /// The outputs that the node, run by itself, stores over its operands.
  llvm::SmallVector<Overwrite, 1> overwritesAt(int position) const;

  /// Of all the runs of the nodes from `first` up to `last`.
  double timeOf(int first, int last) const {
    return elapsed[last - begin] - elapsed[first - begin];
  }
  double workAt(int position) const;

  const Axes &axes;
  int begin = 0, end = 0;
  /// What the innermost loop adds to the load outside it.
  int64_t external = 0;
  /// The outputs that the innermost loop stores over what it reads.
  llvm::SmallVector<Overwrite, 1> overwrites;

private:
  Nest(const Nest &outer, std::shared_ptr<const Loop> loop);

  bool admits(const Loop &loop) const;
  void measure(llvm::ArrayRef<int> tensors);
  int64_t bytesOf(int tensor) const;
  llvm::SmallVector<Share, 3> sharesOf(int position) const;
  double timeToPrepare(int tensor) const;
  bool mayShare(const Overwrite &overwrite) const;
  llvm::SmallVector<Overwrite, 1> findOverwrites(const Loop &loop) const;

  llvm::SmallVector<std::shared_ptr<const Loop>, 3> around;
  /// Those of all the loops.
  llvm::SmallVector<Overwrite, 2> promised;
  llvm::SmallVector<int64_t, 16> live;
  llvm::SmallVector<double, 16> elapsed;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_NEST_H
