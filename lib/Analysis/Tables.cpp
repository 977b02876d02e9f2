#include "Analysis/Tables.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

std::optional<Table> berth::tableOf(Value value, const FlowGraph &graph,
                                    OnlyLooks onlyLooks) {
  auto type = dyn_cast<MemRefType>(value.getType());
  auto entry = type ? dyn_cast<MemRefType>(type.getElementType()) : nullptr;
  if (!entry || !entry.isStrided())
    return std::nullopt;
  Table table{value, {}, {}};
  for (OpOperand &use : value.getUses()) {
    Operation *op = use.getOwner();
    if (isa<memref::LoadOp, affine::AffineLoadOp>(op)) {
      table.loads.push_back(op);
    } else if (isa<memref::StoreOp, affine::AffineStoreOp>(op)) {
      // Stores that may run at once would race with our look at the entries.
      if (use.getOperandNumber() == 0 || graph.opaqueParentOf(op))
        return std::nullopt;
      table.stores.push_back(op);
    } else if (!isa<memref::DimOp, memref::DeallocOp>(op) &&
               !(isa<CallOpInterface>(op) && onlyLooks(use))) {
      return std::nullopt;
    }
  }
  auto inOrder = [&](Operation *a, Operation *b) {
    return graph.pointsOf(a).first < graph.pointsOf(b).first;
  };
  llvm::sort(table.stores, inOrder);
  llvm::sort(table.loads, inOrder);
  return table;
}
