// Computes a tensor again, from what is live anyway, in place of keeping it:
//
//   t1 = f(t0); use(t1)          t1 = f(t0); use(t1)
//   ...                     =>   ...
//   use(t1, t0)                  t2 = f(t0); use(t2, t0)
//
// The choice is greedy, in the order of the reads.

#include "Schedule/Graph/Memory.h"
#include "Schedule/Graph/Time.h"
#include "Schedule/Rewrites/Rewrites.h"
#include "Support/LiveBytesTree.h"

#include <map>
#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

constexpr size_t maxRepeatedNodes = 8;
/// A tensor is not worth any time if it is less than this share of the live
/// bytes.
constexpr double minRematerializedShare = 0.02;

namespace {
class Rematerializer {
public:
  Rematerializer(TensorGraph &graph, double slowdown, RewriteLog &log)
      : graph(graph), log(log), users(graph), live(liveBytesOf(graph, users)),
        slowdown(slowdown),
        latestCopy(llvm::to_vector(llvm::seq<int>(graph.tensors.size()))),
        lastRead(graph.tensors.size(), none), cyclesBefore(1) {
    for (const GraphNode &node : graph.nodes)
      cyclesBefore.push_back(cyclesBefore.back() + nominalCycles(node));
  }

  void run() {
    for (auto [position, node] : llvm::enumerate(graph.nodes)) {
      for (const TensorRead &read : node.reads)
        if (read.tensor != none)
          visitRead(read.tensor, position);
      for (TensorRead &read : newNodes.emplace_back(node).reads)
        if (read.tensor != none)
          read.tensor = latestCopy[read.tensor];
    }
    graph.nodes = std::move(newNodes);
  }

private:
  /// The positions of the nodes that are repeated for one tensor.
  using NodePositions = std::set<int>;

  void visitRead(int tensor, int position) {
    int previous = std::exchange(lastRead[tensor], position);
    Interval idle{previous + 1, position};
    if (previous == none || idle.empty() ||
        !graph.tensors[tensor].isTemporary())
      return;
    NodePositions slice;
    RefusalText refusal = collectSlice(tensor, position, slice);
    if (refusal.empty())
      refusal = checkGain(tensor, idle, slice);
    log.record(graph, tensor, "it is computed again for a later reader",
               refusal);
    if (!refusal.empty())
      return;
    spentCycles += cyclesOf(slice);
    live.add(idle, -graph.bytesOf(tensor));
    repeat(slice, tensor);
  }

  /// Adds the nodes that compute `tensor` from what is live at `position`.
  RefusalText collectSlice(int tensor, int position,
                           NodePositions &slice) const {
    if (!graph.tensors[tensor].isTemporary())
      return "an input that it comes from is dead by then";
    for (int writer : users.writersOf(tensor)) {
      const GraphNode &node = graph.nodes[writer];
      if (!slice.insert(writer).second)
        continue;
      if (writer >= position)
        return "part of it is written later";
      if (node.outputs.size() != 1)
        return "an op that it comes from has several outputs";
      if (slice.size() > maxRepeatedNodes)
        return "too many ops would run again";
      for (const TensorRead &read : node.reads) {
        bool isAvailable = read.tensor == none || !graph.bytesOf(read.tensor) ||
                           users.lastUseOf(read.tensor) >= position;
        if (isAvailable)
          continue;
        RefusalText refusal = collectSlice(read.tensor, position, slice);
        if (!refusal.empty())
          return refusal;
      }
    }
    return {};
  }

  double cyclesOf(const NodePositions &slice) const {
    double cycles = 0;
    for (int position : slice)
      cycles += nominalCycles(graph.nodes[position]);
    return cycles;
  }

  /// Returns why it does not pay to drop `tensor` while it is `idle`, if so.
  RefusalText checkGain(int tensor, Interval idle,
                        const NodePositions &slice) const {
    double cycles = cyclesOf(slice);
    double idleCycles = cyclesBefore[idle.end] - cyclesBefore[idle.begin];
    if (cycles > slowdown * idleCycles ||
        spentCycles + cycles > slowdown * cyclesBefore.back())
      return "computing it again would pass the slowdown limit";
    int64_t bytes = graph.bytesOf(tensor), highest = live.maxIn(idle);
    if (double(bytes) < minRematerializedShare * double(highest))
      return "it is a small part of the live bytes";

    std::set<int> recomputed;
    for (int position : slice)
      recomputed.insert(graph.nodes[position].outputs.front().tensor);
    int64_t scratchBytes = -bytes;
    for (int other : recomputed)
      scratchBytes += graph.bytesOf(other);
    if (scratchBytes &&
        live.maxIn({idle.end, idle.end + 1}) + scratchBytes > highest)
      return "the temporaries of computing it again would raise the live bytes";
    return {};
  }

  /// Appends copies of the nodes of `slice`, which write new tensors.
  void repeat(const NodePositions &slice, int tensor) {
    std::map<int, int> copies;
    for (int position : slice) {
      GraphNode &node = newNodes.emplace_back(graph.nodes[position]);
      for (TensorRead &read : node.reads)
        if (read.tensor != none)
          read.tensor = copies.contains(read.tensor) ? copies[read.tensor]
                                                     : latestCopy[read.tensor];
      int &output = node.outputs.front().tensor;
      if (!copies.contains(output))
        copies[output] = graph.add(graph.tensors[output]);
      output = copies[output];
    }
    latestCopy[tensor] = copies[tensor];
  }

  TensorGraph &graph;
  RewriteLog &log;
  TensorUsers users;
  LiveBytesTree live;
  double slowdown, spentCycles = 0;
  /// For each tensor, the copy that its next reader takes, and the position of
  /// its last read so far.
  SmallVector<int> latestCopy, lastRead;
  /// For each position, the nominal time of the nodes before it.
  std::vector<double> cyclesBefore;
  std::vector<GraphNode> newNodes;
};
} // namespace

void schedule::rematerialize(TensorGraph &graph, double slowdown,
                             RewriteLog &log) {
  Rematerializer(graph, slowdown, log).run();
}
