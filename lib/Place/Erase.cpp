#include "Place/Erase.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

void berth::eraseFrees(ArrayRef<Operation *> frees) {
  llvm::SetVector<Operation *> suspects;
  auto erase = [&](Operation *op) {
    if (isa<scf::IfOp>(op->getParentOp()))
      suspects.insert(op->getParentOp());
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (Operation *definer = operand.getDefiningOp())
          suspects.insert(definer);
    });
    op->walk([&](Operation *nested) { suspects.remove(nested); });
    op->erase();
  };

  for (Operation *op : frees) {
    // `bufferization.dealloc` says which buffers the program still has to free.
    OpBuilder builder(op);
    for (Value owns : op->getResults())
      owns.replaceAllUsesWith(arith::ConstantOp::create(
          builder, op->getLoc(), builder.getBoolAttr(false)));
    erase(op);
  }
  // An allocation stays, used or not: the plan lists it.
  while (!suspects.empty())
    if (Operation *op = suspects.pop_back_val();
        op->use_empty() && isMemoryEffectFree(op) && isOpTriviallyDead(op))
      erase(op);
}
