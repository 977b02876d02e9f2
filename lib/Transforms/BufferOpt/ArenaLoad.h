// The live bytes of a function's arena at each point, for the rewrites that
// shorten one lifetime at the cost of another.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_ARENALOAD_H
#define BERTH_TRANSFORMS_BUFFEROPT_ARENALOAD_H

#include "Support/LiveBytesTree.h"
#include "Transforms/BufferOpt/AccessLists.h"
#include "berth/Policy.h"

namespace berth::bufferopt {

class ArenaLoad {
public:
  /// The function must not have been edited since `lists` were built.
  ArenaLoad(const AccessLists &lists, const Policy &policy);

  /// Returns the bytes that `buffer` takes in the arena while it is live. That
  /// is an estimate for a dynamic size, and 0 for a result.
  int64_t bytesOf(const TrackedBuffer &buffer) const;
  void add(PointRange points, int64_t bytes);
  int64_t maxIn(PointRange points) const;
  int64_t maxLoad() const { return tree.maxLoad(); }
  /// Whether `bytes` more at `points` surely stay within the first max load.
  bool hasRoom(PointRange points, int64_t bytes) const {
    return isExact && maxIn(points) + bytes <= firstMaxLoad;
  }

private:
  int64_t bytesOf(mlir::Value memref) const;
  std::vector<int64_t> measure(const AccessLists &lists);

  const Policy &policy;
  mlir::DataLayout layout;
  /// False if the arena holds what is not counted exactly: dynamic sizes,
  /// slots, callees' workspaces, or buffers of several memory spaces.
  bool isExact = true;
  LiveBytesTree tree;
  int64_t firstMaxLoad;
};

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_ARENALOAD_H
