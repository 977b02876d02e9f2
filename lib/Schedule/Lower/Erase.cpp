#include "Schedule/Lower/Erase.h"

#include "Analysis/Views.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static bool makesPlainView(Operation *op) {
  std::optional<ViewInfo> view = describeView(op);
  return view && view->isPlain;
}

/// Adds the views and frees of `buffer`, each before what it uses. Returns
/// whether it has no other users.
static bool collectViewsAndFrees(Value buffer, SetVector<Operation *> &users) {
  return llvm::all_of(buffer.getUsers(), [&](Operation *user) {
    bool isViewOrFree = isa<memref::DeallocOp>(user) ||
                        (makesPlainView(user) &&
                         collectViewsAndFrees(user->getResult(0), users));
    users.insert(user);
    return isViewOrFree;
  });
}

void schedule::eraseWithOperands(ArrayRef<Operation *> ops) {
  SetVector<Operation *> work;
  DenseSet<Operation *> erased;
  auto erase = [&](Operation *op) {
    op->walk([&](Operation *inner) {
      erased.insert(inner);
      for (Value operand : inner->getOperands())
        if (Operation *source = operand.getDefiningOp();
            source && !op->isAncestor(source))
          work.insert(source);
    });
    op->erase();
  };
  llvm::for_each(ops, erase);

  while (!work.empty()) {
    Operation *op = work.pop_back_val();
    if (erased.contains(op))
      continue;
    SetVector<Operation *> users;
    if (isa<memref::AllocOp>(op) &&
        collectViewsAndFrees(op->getResult(0), users))
      llvm::for_each(users, erase);
    if (isOpTriviallyDead(op))
      erase(op);
    else if (makesPlainView(op))
      if (Operation *source = op->getOperand(0).getDefiningOp())
        work.insert(source);
  }
}
