// The one model of what a graph costs, in memory and in time.
//
// Time is in additions. It is a guess at any reasonable code generator, and is
// only ever compared with itself.

#ifndef BERTH_SCHEDULE_GRAPH_COSTS_H
#define BERTH_SCHEDULE_GRAPH_COSTS_H

#include "Schedule/Graph/Users.h"

namespace berth::schedule {

/// How a loop around a node divides the node's iterations among its trips.
struct Share {
  /// The node's loop that is divided; if none, each trip runs all of them.
  int loop = none;
  /// The trips in which the node runs.
  int64_t trips = 1;
  /// The iterations of `loop` in all of them together, and the most in one.
  int64_t iterations = 1, length = 1;
};

/// The arithmetic alone, which only recomputation adds to.
double workOf(const Node &node, llvm::ArrayRef<Share> shares = {});
/// With the cost of starting, of reading again, and of short rows.
double timeOf(const Node &node, llvm::ArrayRef<Share> shares = {});
double timeOfCopies(double copies, double elements);

double workOf(const Graph &graph);
double timeOf(const Graph &graph);

/// The bytes that are live at each node, if none works in place.
std::vector<int64_t> loadsOf(const Graph &graph, const Users &users);

/// A tensor that `node` reads and could write its first output over, if that
/// tensor died there and the output had no other writer.
llvm::SmallVector<int, 2> overwritable(const Graph &graph, const Node &node);

/// The max load without tiles.
int64_t peakOf(const Graph &graph, bool inPlace);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_COSTS_H
