// TRANSITION: old names, kept until their users have moved.

#ifndef BERTH_SCHEDULE_RAISE_DESCRIBE_H
#define BERTH_SCHEDULE_RAISE_DESCRIBE_H

#include "Analysis/Views.h"
#include "Schedule/Raise/RaiseOp.h"

namespace berth::schedule {

using Linear = AccessMap;

inline bool isPlainView(mlir::Operation *op) {
  std::optional<ViewInfo> view = describeView(op);
  return view && view->isPlain;
}

struct Node : GraphNode {
  llvm::SmallVector<AccessMap *> walks() { return accesses(); }
  mlir::Operation *origin;
};

struct Description {
  Node node;
  llvm::SmallVector<mlir::Value> roots;
};

inline std::optional<Description> describe(mlir::Operation *op,
                                           const mlir::DataLayout &layout) {
  std::optional<RaisedOp> raised = raiseOp(op, layout);
  if (!raised)
    return std::nullopt;
  return Description{{std::move(raised->node), op}, std::move(raised->roots)};
}

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_DESCRIBE_H
