// The bytes that a function's arena holds at each point, for the rewrites that
// shorten one lifetime at the cost of another. A segment tree: each question
// and each change takes logarithmic time.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_LOAD_H
#define BERTH_TRANSFORMS_BUFFEROPT_LOAD_H

#include "Transforms/BufferOpt/Ledger.h"

namespace berth::buffers {

class Load {
public:
  /// The function must still be as the model has it.
  explicit Load(Ledger &ledger);

  /// What `buffer` adds while it lives. A dynamic size counts as a typical one.
  int64_t bytesOf(const Buffer &buffer) const;
  void add(PointRange points, int64_t bytes);
  int64_t maxIn(PointRange points) const;
  int64_t max() const { return nodes[1].max; }
  /// Whether `bytes` more at `points` surely stay within the first max load.
  bool hasRoom(PointRange points, int64_t bytes) const {
    return isExact && maxIn(points) + bytes <= limit;
  }

private:
  struct Node {
    int64_t added = 0;
    int64_t max = 0;
  };

  int64_t bytesOf(mlir::Value memref) const;
  void add(size_t node, PointRange span, PointRange points, int64_t bytes);
  int64_t maxIn(size_t node, PointRange span, PointRange points) const;

  const Policy &policy;
  mlir::DataLayout layout;
  PointRange all;
  std::vector<Node> nodes;
  int64_t limit = 0;
  /// Not so with dynamic sizes, slots, callees' arenas or memory spaces.
  bool isExact = true;
};

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_LOAD_H
