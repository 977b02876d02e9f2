// Writes one tile of one node as a linalg op on views. For rows `%i` to `%i +
// 4` of `y[8*d0 + d1] <- exp(x[8*d0 + d1])`:
//
//   %first = arith.muli %i, %c8
//   %x4 = memref.reinterpret_cast %x to offset: [%first], sizes: [4, 8] ...
//   %y4 = memref.reinterpret_cast %y to offset: [%first], sizes: [4, 8] ...
//   linalg.exp ins(%x4) outs(%y4)

#ifndef BERTH_SCHEDULE_LOWER_NODEWRITER_H
#define BERTH_SCHEDULE_LOWER_NODEWRITER_H

#include "Builders/ArithWriter.h"
#include "Schedule/Graph/TensorGraph.h"
#include "berth/Policy.h"

namespace berth::schedule {

/// The iterations of one of a node's loops that a tile runs.
struct IterationRange {
  IndexExpr begin, size;
};

/// Where the elements of an access are, for one tile.
struct LoweredOperand {
  bool operator==(const LoweredOperand &) const = default;

  /// A memref, or a scalar that all iterations take; null for a `linalg.index`.
  mlir::Value base;
  /// The element of the tile's first iteration, and the stride of each loop.
  IndexExpr offset;
  Shape strides;
};

/// One tile of a node, with an operand for each of its reads and outputs.
struct NodeTile {
  const GraphNode &node;
  llvm::ArrayRef<IterationRange> ranges;
  llvm::ArrayRef<LoweredOperand> reads, outputs;
};

class NodeWriter {
public:
  NodeWriter(mlir::ImplicitLocOpBuilder &builder, const Policy &policy)
      : builder(builder), policy(policy) {}

  /// Writes `tile`, whose outputs must hold the initial values of its sums.
  void writeNode(const NodeTile &tile);
  /// Writes a copy or a fill, along the loops that move in `to`.
  void writeCopy(llvm::ArrayRef<IterationRange> ranges,
                 const LoweredOperand &from, const LoweredOperand &to);

private:
  mlir::Value writeView(mlir::Value base, const IndexExpr &offset,
                        llvm::ArrayRef<IndexExpr> sizes,
                        llvm::ArrayRef<int64_t> strides);
  mlir::Value writeRepeated(mlir::Type element, mlir::Value scalar,
                            llvm::ArrayRef<IndexExpr> sizes);
  std::pair<mlir::Value, mlir::AffineMap>
  writeOperand(const LoweredOperand &operand,
               llvm::ArrayRef<IterationRange> ranges,
               llvm::ArrayRef<unsigned> loops);
  void writeBroadcast(llvm::ArrayRef<IterationRange> ranges,
                      const LoweredOperand &from, const LoweredOperand &to);
  bool writeNamed(const NodeTile &tile);
  void writeNamedBody(const GraphNode &node, mlir::Operation *op);
  void writeGeneric(const NodeTile &tile);
  llvm::SmallVector<mlir::Value> writeReads(const NodeTile &tile,
                                            llvm::ArrayRef<unsigned> loops,
                                            mlir::ValueRange arguments);
  void writePayloads(const GraphNode &node, llvm::ArrayRef<mlir::Value> reads,
                     mlir::ValueRange outputs,
                     const mlir::IRMapping &gatheredViews);

  mlir::ImplicitLocOpBuilder &builder;
  const Policy &policy;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_NODEWRITER_H
