// Writes a part of one node as a linalg op on views.

#ifndef BERTH_SCHEDULE_LOWER_OPS_H
#define BERTH_SCHEDULE_LOWER_OPS_H

#include "Schedule/Graph/Graph.h"
#include "Schedule/Lower/Index.h"
#include "berth/Policy.h"

namespace berth::schedule {

/// The iterations of one loop that are run.
struct Span {
  Index begin, size;
};

/// Where the elements of a use are: at `offset` in the first iteration that is
/// run. `base` is a memref, or else the one scalar; null for an index.
struct Operand {
  bool operator==(const Operand &) const = default;

  mlir::Value base;
  Index offset;
  Shape strides;
};

class OpWriter {
public:
  OpWriter(mlir::ImplicitLocOpBuilder &builder, const Policy &policy)
      : builder(builder), policy(policy) {}

  /// The outputs must already hold what the node starts from.
  void writeNode(const Node &node, llvm::ArrayRef<Span> spans,
                 llvm::ArrayRef<Operand> reads,
                 llvm::ArrayRef<Operand> outputs);
  void writeCopy(llvm::ArrayRef<Span> spans, const Operand &from,
                 const Operand &to);

private:
  struct Part;

  mlir::Value writeView(mlir::Value base, const Index &offset,
                        llvm::ArrayRef<Index> sizes,
                        llvm::ArrayRef<int64_t> strides);
  mlir::Value writeRepeated(mlir::Type element, mlir::Value scalar,
                            llvm::ArrayRef<Index> sizes);
  std::pair<mlir::Value, mlir::AffineMap>
  writeOperand(const Operand &operand, llvm::ArrayRef<Span> spans,
               llvm::ArrayRef<unsigned> loops);
  bool writeNamed(const Part &part);
  void writeGeneric(const Part &part);
  void writeBody(const Part &part, llvm::ArrayRef<mlir::Value> reads,
                 mlir::ValueRange outputs, mlir::IRMapping &views);

  mlir::ImplicitLocOpBuilder &builder;
  const Policy &policy;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_OPS_H
