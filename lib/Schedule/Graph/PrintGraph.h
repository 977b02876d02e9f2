// Prints a graph. Tensors are t0, t1, ..., nodes are n0, n1, ... by position,
// and a node's loops are d0, d1, ...:
//
//   t2 = temporary 4x8xf32, 128 bytes, at f.mlir:5:8
//   n1 = linalg.matmul at f.mlir:5:8, loops 4x8x16
//     t2[8*d0 + d1] <- t0[16*d0 + d2], t1[d1 + 8*d2], init t3[0]

#ifndef BERTH_SCHEDULE_GRAPH_PRINTGRAPH_H
#define BERTH_SCHEDULE_GRAPH_PRINTGRAPH_H

#include "Schedule/Graph/TensorGraph.h"

namespace berth::schedule {

/// Returns a shape as `4x8`, or `1` if it has no dimension.
std::string shapeText(llvm::ArrayRef<int64_t> shape);

/// Prints the tensors that some node accesses, and then the nodes.
void printGraph(const TensorGraph &graph, llvm::raw_ostream &os,
                unsigned indent = 0);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_PRINTGRAPH_H
